import librosa
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyvoice
from tests.support.bounds import assert_parity
from tests.support.signals import SR, SYNTHETIC, clips, framings, rates

pytestmark = pytest.mark.usefixtures("isa")


def check(float64=False, **arguments):
    ours, reference = (lib.feature.spectral_contrast(**arguments) for lib in (pyvoice, librosa))
    assert ours.dtype == reference.dtype
    assert_parity("contrast", ours, reference, float64)


@pytest.mark.parametrize("kind", SYNTHETIC)
def test_defaults(kind):
    check(y=SYNTHETIC[kind](30000))


@given(
    clips(),
    rates,
    framings(sizes=(400, 441, 512, 1024, 2048)),
    st.integers(1, 5),
    st.sampled_from([200, 250, 333.3]),
    st.sampled_from([0.001, 0.02, 0.05, 0.2, 0.5, 0.99]),
    st.booleans(),
)
def test_parameters(y, sr, framing, n_bands, fmin, quantile, linear):
    bands = {"n_bands": n_bands, "fmin": fmin, "quantile": quantile, "linear": linear}
    check(y.itemsize == 8, y=y, sr=sr, **bands, **framing)


def test_an_empty_top_band_needs_the_float64_transform(voice):
    narrow = pyvoice.resample(voice, orig_sr=SR, target_sr=16000)
    y = pyvoice.resample(narrow, orig_sr=16000, target_sr=SR)
    check(y=y)
    ours = pyvoice.feature.spectral_contrast(S=np.abs(pyvoice.stft(y)))
    assert_parity("contrast", ours, librosa.feature.spectral_contrast(y=y))


def test_from_a_spectrogram(voice):
    S = np.abs(librosa.stft(voice))
    check(S=S)
    check(S=S, freq=np.geomspace(20, 11025, len(S)))
    check(S=librosa.amplitude_to_db(S), linear=True)


def test_each_channel_has_its_own_floor(voice):
    y = np.stack([voice, np.pad(voice[:9000] * 1e-3, (0, len(voice) - 9000))])
    each = np.array([librosa.feature.spectral_contrast(y=channel) for channel in y])
    assert_parity("contrast", pyvoice.feature.spectral_contrast(y=y), each)
