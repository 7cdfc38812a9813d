"""The Kaldi and Whisper front ends, against kaldi-native-fbank and transformers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import WhisperFeatureExtractor

import pyvoice
from pyvoice import speech
from tests.support.bounds import assert_fbank_parity, assert_kaldi_mfcc_parity
from tests.support.kaldi import kaldi_features
from tests.support.signals import SR, clips, kaldi_settings, noise, vowel

pytestmark = pytest.mark.usefixtures("isa")


@pytest.mark.parametrize("n_mels", [23, 80])
def test_kaldi_defaults(voice, n_mels):
    ours = speech.fbank(voice, sr=SR, n_mels=n_mels)
    assert (ours.dtype, ours.flags.c_contiguous) == (np.float32, True)
    assert_fbank_parity(ours, kaldi_features(voice, sr=SR, n_mels=n_mels))
    ours = speech.mfcc(voice, sr=SR, n_mels=n_mels)
    assert_kaldi_mfcc_parity(ours, kaldi_features(voice, True, sr=SR, n_mels=n_mels))


@given(clips(), kaldi_settings, st.booleans(), st.booleans())
def test_fbank_options(y, settings, use_log_fbank, use_power):
    settings = {"use_log_fbank": use_log_fbank, "use_power": use_power, **settings}
    ours, reference = speech.fbank(y + 0.01, **settings), kaldi_features(y + 0.01, **settings)
    if settings["use_energy"]:
        column = -1 if settings["htk_compat"] else 0
        np.testing.assert_allclose(ours[:, column], reference[:, column], atol=1e-3)
        ours, reference = np.delete(ours, column, 1), np.delete(reference, column, 1)
    if not use_log_fbank:
        ours, reference = np.log(ours), np.log(reference)
    scale = 1 if use_power else 2
    assert_fbank_parity(ours * scale, reference * scale)


@given(clips(), kaldi_settings, st.integers(1, 20), st.sampled_from([0, 22, 7.5]))
def test_mfcc_options(y, settings, n_mfcc, lifter):
    settings = {"n_mfcc": n_mfcc, "cepstral_lifter": lifter, **settings}
    assert_kaldi_mfcc_parity(speech.mfcc(y, **settings), kaldi_features(y, True, **settings))


@pytest.mark.parametrize("n", [1, 79, 80, 399, 400, 560])
@pytest.mark.parametrize("snip_edges", [True, False])
def test_short_clips_have_kaldis_frames(n, snip_edges):
    y = noise(n)
    ours = speech.fbank(y, snip_edges=snip_edges)
    np.testing.assert_allclose(ours, kaldi_features(y, snip_edges=snip_edges), atol=1e-3)


def test_integers_channels_and_silence():
    pcm = (noise(2, 3000) * 32768).astype(np.int16)
    pcm[1] = 0
    ours = speech.fbank(pcm)
    np.testing.assert_array_equal(ours, speech.fbank(pcm.astype("f"), scale_to_int16=False))
    for frames, channel in zip(ours, pcm, strict=True):
        assert_fbank_parity(frames, kaldi_features(channel / 32768))


def test_dither_has_kaldis_level():
    silence = np.zeros(160000, np.float32)
    ours = speech.fbank(silence, dither=2.0, use_energy=True)
    reference = kaldi_features(silence, dither=2.0, use_energy=True)
    np.testing.assert_allclose(ours.mean(axis=0), reference.mean(axis=0), atol=0.25)
    np.testing.assert_allclose(ours.std(axis=0), reference.std(axis=0), rtol=0.25)


def whisper_reference(y, n_mels=80, **options):
    extractor = WhisperFeatureExtractor(feature_size=n_mels)
    return extractor(y, sampling_rate=16000, return_tensors="np", **options).input_features[0]


@pytest.mark.parametrize("n_mels", [80, 128])
@pytest.mark.parametrize("n", [1, 16000, 16079, 479500, 480000])
def test_whisper(voice, n_mels, n):
    y = np.resize(voice[5000:], n)
    ours = speech.whisper_log_mel(y, n_mels=n_mels)
    np.testing.assert_allclose(ours, whisper_reference(y, n_mels), atol=1e-4, strict=True)


def test_whisper_never_cuts():
    y = vowel(500_000)
    whole = whisper_reference(y, truncation=False, padding="longest")
    np.testing.assert_allclose(speech.whisper_log_mel(y), whole, atol=1e-4, strict=True)
    unpadded = whisper_reference(y[:9000], padding="longest")
    np.testing.assert_allclose(
        speech.whisper_log_mel(y[:9000], pad_seconds=None), unpadded, atol=1e-4
    )


def test_whisper_resamples_and_floors_each_channel(voice):
    y = np.stack([voice, voice / 100])
    expected = [whisper_reference(c) for c in pyvoice.resample(y, orig_sr=SR, target_sr=16000)]
    np.testing.assert_allclose(speech.whisper_log_mel(y, sr=SR), expected, atol=1e-4)


def test_cmvn():
    x = noise(2, 300, 5) * np.float32([1, 10, 100, 1, 0]) + np.float32(17.1)
    centred = x - x.mean(axis=1, keepdims=True, dtype=float)
    np.testing.assert_allclose(speech.cmvn(x, variance=False), centred, atol=1e-5)
    scaled = speech.cmvn(x.swapaxes(1, 2), axis=-1)
    np.testing.assert_allclose(scaled.std(axis=-1), [[1, 1, 1, 1, 0]] * 2, atol=1e-5)
    assert speech.cmvn(np.zeros((0, 23), "f")).shape == (0, 23)


def test_floats_that_are_already_scaled_are_refused():
    y = np.pad(noise(4000), (64000, 0)) * 32768

    def streamed(y, **options):
        stream = speech.FbankStream(**options)
        return [stream.process(chunk) for chunk in np.split(y, 17)]

    for call in (speech.fbank, speech.mfcc, streamed):
        with pytest.raises(pyvoice.ParameterError, match="scale_to_int16=False"):
            call(y)
        call(y, scale_to_int16=False)
        call(y.astype(np.int16))
        call(y / 32768 * 4)
