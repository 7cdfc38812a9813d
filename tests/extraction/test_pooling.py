"""Pooling by median and percentiles, and deltas."""

import librosa
import numpy as np
import pytest

import pyvoice
from pyvoice.extraction.families import family_of
from tests.support.signals import EXAMPLES, SR, noise
from tests.support.voices import harmonic_tone

POOLINGS = {
    "mean": np.mean,
    "median": np.median,
    "p5": lambda row: np.percentile(row, 5),
    "std": np.std,
    "p100": np.max,
}


@pytest.mark.parametrize("poolings", [list(POOLINGS), ["mean", "std"], ["p5"]])
def test_each_row_is_pooled_over_the_frames_in_which_it_exists(voice, poolings):
    # At this rate F4 is missing from frames that have the other formants.
    options = {"sr": 8000, "n_mfcc": 4, "n_mels": 20, "n_fft": 256, "hop_length": 80}
    by_frame = pyvoice.Extractor(features=["mfcc", "formants", "hnr"], **options)
    frames = by_frame.frames(voice, SR).astype(float)
    assert 0 < np.count_nonzero(frames[7]) < np.count_nonzero(frames[4]) < frames.shape[1]
    jitter = pyvoice.Extractor(features="jitter", **options)
    expected = dict(zip(jitter.names, jitter(voice, SR), strict=True))
    for name, row in zip(by_frame.names, frames, strict=True):
        for pooling in poolings:
            suffix = "" if pooling == "mean" else f"_{pooling}"
            expected[name + suffix] = POOLINGS[pooling](row[row != 0])
    features = ["mfcc", "jitter", "formants", "hnr"]
    extractor = pyvoice.Extractor(features=features, pooling=poolings, **options)
    found = dict(zip(extractor.names, extractor(voice, SR), strict=True))
    assert found == pytest.approx(expected, rel=1e-5)
    assert set(map(family_of, extractor.names)) == set(features)


def test_deltas_are_librosas(voice):
    extractor = pyvoice.Extractor(features="mfcc", n_mfcc=13, deltas=2, pooling=["mean", "std"])
    mfcc = librosa.feature.mfcc(y=voice, n_mfcc=13)
    rows = np.vstack([mfcc, librosa.feature.delta(mfcc), librosa.feature.delta(mfcc, order=2)])
    np.testing.assert_allclose(extractor.frames(voice, SR), rows, atol=2e-3)
    np.testing.assert_allclose(extractor(voice, SR), np.r_[rows.mean(1), rows.std(1)], atol=2e-3)
    assert extractor.names[13::26] == ["mfcc_0_delta", "mfcc_0_std", "mfcc_0_delta2_std"]
    assert set(map(family_of, extractor.names)) == {"mfcc"}
    kept = extractor.only(["mfcc_1_delta_std", "mfcc_2"])
    np.testing.assert_array_equal(kept(voice, SR), extractor(voice, SR)[[53, 2]])
    assert np.isfinite(extractor(noise(600), SR)).all()


def test_deltas_do_not_cross_a_gap():
    rise = harmonic_tone(np.linspace(100, 200, 16000))
    y = np.concatenate([rise, np.zeros(4000), rise])
    extractor = pyvoice.Extractor(16000, "pitch", hop_length=160, deltas=1, pooling="median")
    pitch, slope = extractor.frames(y, 16000)
    assert not slope[pitch == 0].any()
    assert np.abs(slope).max() < 2
    np.testing.assert_allclose(extractor(y, 16000), [150, 1], rtol=0.02)
    assert extractor(np.zeros(5000), 16000).tolist() == [0, 0]


def test_a_file_gives_what_its_samples_give():
    extractor = pyvoice.Extractor(features=["rms", "pitch"], pooling="p90", deltas=1)
    file = EXAMPLES / "male.flac"
    np.testing.assert_array_equal(extractor(file), extractor(*pyvoice.load(file, sr=None)))


@pytest.mark.parametrize(
    "options", [{"pooling": "p101"}, {"pooling": "p05"}, {"pooling": ["p5", "p5"]}, {"deltas": 3}]
)
def test_bad_poolings_and_deltas(options):
    with pytest.raises(pyvoice.ParameterError, match=next(iter(options))):
        pyvoice.Extractor(**options)
