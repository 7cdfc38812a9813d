import librosa
import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

import pyvoice
from pyvoice.feature import (
    DOMINANT_STATISTICS,
    dominant_frequency,
    dominant_statistics,
)
from tests.support.bounds import assert_yin_parity
from tests.support.signals import SYNTHETIC, clips, framings, rates, vowel

pytestmark = pytest.mark.usefixtures("isa")


@pytest.mark.parametrize("kind", SYNTHETIC)
def test_yin_defaults(kind):
    y = SYNTHETIC[kind](200000)
    ours, reference = (lib.yin(y, fmin=65, fmax=500) for lib in (pyvoice, librosa))
    assert ours.dtype == reference.dtype
    assert_yin_parity(ours, reference)


@given(
    clips().map(lambda y: y.astype(float)),
    st.fixed_dictionaries(
        {
            "sr": st.sampled_from([8000, 16000, 22050]),
            "fmin": st.floats(60, 200),
            "fmax": st.floats(250, 4000),
            "frame_length": st.integers(800, 2048),
            "hop_length": st.none() | st.integers(50, 900),
            "trough_threshold": st.floats(0, 0.5),
            "center": st.booleans(),
            "pad_mode": st.sampled_from(["constant", "reflect"]),
        }
    ),
)
def test_yin_parameters(y, options):
    np.testing.assert_allclose(pyvoice.yin(y, **options), librosa.yin(y, **options), rtol=1e-9)


def test_yin_of_channels_and_silence():
    y = np.stack([vowel(9000), np.zeros(9000, np.float32)])
    assert_yin_parity(*(lib.yin(y, fmin=65, fmax=500) for lib in (pyvoice, librosa)))


@given(clips().map(lambda y: y.astype(float)), rates, framings(), st.sampled_from([None, 0.5]))
def test_piptrack_parameters(y, sr, framing, ref):
    options = {"y": y, "sr": sr, "ref": ref, "fmin": 80, "fmax": 9000, "threshold": 0.2, **framing}
    for ours, reference in zip(
        pyvoice.piptrack(**options), librosa.piptrack(**options), strict=True
    ):
        np.testing.assert_allclose(ours, reference, rtol=1e-7, strict=True)


def test_piptrack_defaults(voice):
    for source in ({"y": voice}, {"S": librosa.stft(np.stack([voice, voice[::-1]]))}):
        for ours, reference in zip(
            pyvoice.piptrack(**source), librosa.piptrack(**source), strict=True
        ):
            np.testing.assert_allclose(ours, reference, rtol=1e-4, strict=True)


def dominant_by_definition(y, sr):
    values = []
    for start in range(0, len(y), sr // 5):
        window = y[start : start + sr // 5].astype(float)
        hz = np.argmax(np.abs(np.fft.rfft(window))) * sr / len(window)
        if 20 < hz < 280 and not 46 < hz < 66:
            values.append(hz)
    return values


@given(clips(least=1, most=20000), st.sampled_from([8000, 11025, 16000, 22050]))
def test_dominant_frequency(y, sr):
    np.testing.assert_allclose(dominant_frequency(y, sr=sr), dominant_by_definition(y, sr))


def test_dominant_frequency_bounds_are_strict():
    tones = [20, 25, 45, 50, 65, 70, 275, 280, 1000]
    y = np.concatenate([np.sin(2 * np.pi * hz * np.arange(3200) / 16000) for hz in tones])
    assert dominant_frequency(y, sr=16000).tolist() == [25, 45, 70, 275]
    assert dominant_frequency(y, sr=16000, fmax=2000, mains=None).tolist() == tones[1:]
    assert dominant_frequency(y + 2, sr=16000).tolist() == []
    assert dominant_frequency(y + 2, sr=16000, remove_mean=True).tolist() == [25, 45, 70, 275]


def test_dominant_statistics():
    hz = 5.0 * np.random.default_rng(0).integers(20, 40, 38)
    q25, median, q75 = np.percentile(hz, [25, 50, 75])
    expected = {
        **{"nobs": 38, "mean": hz.mean(), "skew": scipy.stats.skew(hz)},
        **{
            "kurtosis": scipy.stats.kurtosis(hz),
            "median": median,
            "mode": scipy.stats.mode(hz).mode,
        },
        **{
            "std": hz.std(),
            "low": hz.min(),
            "peak": hz.max(),
            "q25": q25,
            "q75": q75,
            "iqr": q75 - q25,
        },
    }
    assert tuple(expected) == DOMINANT_STATISTICS
    np.testing.assert_allclose(dominant_statistics(hz), list(expected.values()))
    assert dominant_statistics([]).tolist() == [0] * 12
    assert dominant_statistics([0.1] * 3)[[2, 3, 6]].tolist() == [0, 0, 0]
