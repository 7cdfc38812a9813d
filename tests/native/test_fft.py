"""The FFT against numpy.fft, through one unwindowed frame."""

import numpy as np
import pytest

import pyvoice
from tests.support.signals import noise

pytestmark = pytest.mark.usefixtures("isa")

SIZES = [
    *range(2, 300),
    *(2**k for k in range(9, 18)),
    *(320, 400, 441, 480, 551, 640, 800, 882, 960, 1000, 1102, 1200, 1536, 1764, 1920, 2400),
    *(330, 1001, 1323, 2205),
    *(509, 1021, 2042, 4099, 3**7, 5**5, 2 * 3**7, 2 * 7**4, 44100, 48000, 65537),
]


def relative_error(ours, reference):
    return np.linalg.norm(ours - reference) / np.linalg.norm(reference)


def one_frame(n_fft):
    return {"n_fft": n_fft, "hop_length": n_fft, "window": "boxcar", "center": False}


@pytest.mark.parametrize(("dtype", "bound"), [(np.float32, 1e-7), (np.float64, 5e-15)])
def test_forward(dtype, bound):
    for n in SIZES:
        x = noise(n, seed=n, dtype=dtype)
        spectrum = pyvoice.stft(x, **one_frame(n))[:, 0]
        assert relative_error(spectrum, np.fft.rfft(x.astype(float))) < bound, n


@pytest.mark.parametrize(("dtype", "bound"), [(np.complex64, 1e-6), (np.complex128, 5e-15)])
def test_inverse(dtype, bound):
    for n in SIZES:
        spectrum = noise(n // 2 + 1, 2, seed=n, dtype=float).view(complex).astype(dtype)
        x = pyvoice.istft(spectrum, **one_frame(n))
        assert relative_error(x, np.fft.irfft(spectrum[:, 0].astype(complex), n)) < bound, n


def test_forward_in_float32():
    """The features' transform: the public `stft` and the separations compute in float64."""
    for n in SIZES:
        x = noise(n, seed=n)
        powers = pyvoice.Extractor(1, "power", **one_frame(n)).frames(x, 1)[:, 0]
        assert relative_error(powers, np.abs(np.fft.rfft(x.astype(float))) ** 2) < 1e-6, n


def test_round_trip():
    for n in SIZES:
        x = noise(n, seed=n)
        # With medians of one value, each bin is split evenly.
        half = pyvoice.effects.harmonic(x, kernel_size=1, **one_frame(n))
        assert relative_error(2 * half, x) < 1e-6, n
