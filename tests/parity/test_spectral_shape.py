"""Centroid, bandwidth, rolloff, flatness and entropy."""

import librosa
import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

import pyvoice
from tests.support.bounds import assert_shape_parity
from tests.support.signals import SYNTHETIC, clips, framings, noise, rates

pytestmark = pytest.mark.usefixtures("isa")

SHAPES = ("centroid", "bandwidth", "rolloff", "flatness")


def check(name, **arguments):
    ours, reference = (
        getattr(lib.feature, f"spectral_{name}")(**arguments) for lib in (pyvoice, librosa)
    )
    assert ours.dtype == reference.dtype
    assert_shape_parity(name, ours, reference)


@pytest.mark.parametrize("kind", SYNTHETIC)
@pytest.mark.parametrize("name", SHAPES)
def test_defaults(name, kind):
    check(name, y=SYNTHETIC[kind](30000))


@given(clips(), rates, framings(), st.sampled_from([1, 2, 3.5]), st.floats(0.01, 0.99))
def test_parameters(y, sr, framing, p, roll_percent):
    check("centroid", y=y, sr=sr, **framing)
    check("bandwidth", y=y, sr=sr, p=p, **framing)
    check("rolloff", y=y, sr=sr, roll_percent=roll_percent, **framing)
    check("flatness", y=y, power=p, amin=roll_percent * 1e-4, **framing)


@pytest.mark.parametrize("name", SHAPES)
def test_from_spectrograms_with_channels_and_silence(name):
    S = np.abs(noise(2, 257, 20))
    S[..., 3] = 0
    check(name, S=S)
    if name != "flatness":
        check(name, S=S, freq=np.geomspace(30, 8000, 257))
    with pytest.raises(pyvoice.ParameterError, match="not decibels"):
        check(name, S=S - 1)


def test_bandwidth_options(voice):
    centroid = np.linspace(100, 3000, 87)[np.newaxis]
    check("bandwidth", y=voice, centroid=centroid)
    check("bandwidth", S=np.abs(librosa.stft(voice)), centroid=centroid, p=1)
    check("bandwidth", y=voice, norm=False)


@given(clips(), framings())
def test_entropy_is_that_of_the_power_spectrum(y, framing):
    S = np.abs(librosa.stft(y, **framing))
    expected = scipy.stats.entropy(S.astype(float) ** 2, base=len(S), axis=0, keepdims=True)
    for source in ({"y": y, **framing}, {"S": S}):
        np.testing.assert_allclose(pyvoice.feature.spectral_entropy(**source), expected, atol=1e-5)


def test_entropy_of_silence_is_zero():
    assert not pyvoice.feature.spectral_entropy(y=np.zeros(3000)).any()
