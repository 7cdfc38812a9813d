"""Parity on recorded speech, from 16 kHz and from MP3 sources."""

import librosa
import numpy as np
import pytest

import pyvoice
from tests.parity.test_speech import whisper_reference
from tests.support.bounds import (
    assert_families_match,
    assert_fbank_parity,
    assert_kaldi_mfcc_parity,
    assert_parity,
    assert_shape_parity,
    assert_yin_parity,
    by_family,
    recipe,
)
from tests.support.kaldi import kaldi_features
from tests.support.signals import SR

pytestmark = pytest.mark.usefixtures("isa")

TUNING = 0.13


@pytest.fixture(scope="session")
def speech(speech_files):
    return [pyvoice.load(path)[0] for path in speech_files]


@pytest.fixture(scope="session")
def fixed_tuning_references(speech, speech_files):
    assert {".mp3", ".flac"} <= {path.suffix for path in speech_files[::8]}
    return [(y, recipe(librosa, y, SR, TUNING, TUNING)) for y in speech[::8]]


@pytest.fixture(scope="session")
def reference_vectors(speech):
    families = [recipe(librosa, y, SR) for y in speech]
    return [{name: rows.mean(axis=1) for name, rows in each.items()} for each in families]


def test_frames(fixed_tuning_references):
    extractor = pyvoice.Extractor(tuning=TUNING)
    for y, reference in fixed_tuning_references:
        assert_families_match(by_family(extractor, extractor.frames(y, SR)), reference, y)
        assert_families_match(recipe(pyvoice, y, SR, TUNING, TUNING), reference, y)


def has_digital_silence(y):
    return np.abs(pyvoice.util.frame(y, frame_length=2048, hop_length=512)).max(axis=0).min() < 1e-7


def test_vectors_with_estimated_tuning(speech, reference_vectors):
    extractor = pyvoice.Extractor()
    flipped = 0
    for y, reference in zip(speech, reference_vectors, strict=True):
        ours = by_family(extractor, pyvoice.extract(y, SR))
        for family in ("mfcc", "mel", "contrast"):
            assert_parity(family, ours[family], reference[family])
        chroma_agrees = np.abs(ours["chroma"] - reference["chroma"]).max() <= 1e-4
        tonnetz_agrees = np.abs(ours["tonnetz"] - reference["tonnetz"]).max() <= 1e-3
        flipped += not (chroma_agrees and (tonnetz_agrees or has_digital_silence(y)))
    # A near tie in the tuning histogram may go the other way.
    assert flipped <= 0.01 * len(speech)


@pytest.mark.parametrize("name", ["centroid", "bandwidth", "rolloff", "flatness"])
def test_spectral_shape(speech, name):
    ours, reference = (
        np.hstack([getattr(lib.feature, f"spectral_{name}")(y=y) for y in speech[::2]])
        for lib in (pyvoice, librosa)
    )
    assert_shape_parity(name, ours, reference)


def test_yin(speech):
    ours, reference = (
        np.hstack([lib.yin(y, fmin=65, fmax=500) for y in speech[::2]])
        for lib in (pyvoice, librosa)
    )
    assert_yin_parity(ours, reference)


def test_kaldi_and_whisper(speech_files):
    for path in speech_files[::8]:
        y, _ = pyvoice.load(path, sr=16000)
        assert_fbank_parity(pyvoice.speech.fbank(y, n_mels=80), kaldi_features(y, n_mels=80))
        assert_kaldi_mfcc_parity(pyvoice.speech.mfcc(y), kaldi_features(y, True))
        ours = pyvoice.speech.whisper_log_mel(y, n_mels=128)
        np.testing.assert_allclose(ours, whisper_reference(y, 128), atol=1e-4)
