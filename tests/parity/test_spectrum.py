import librosa
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyvoice
from tests.support.bounds import assert_parity
from tests.support.signals import SYNTHETIC, clips, framings, noise

pytestmark = pytest.mark.usefixtures("isa")


@pytest.mark.parametrize("kind", SYNTHETIC)
def test_stft_defaults(kind):
    y = SYNTHETIC[kind](20000)
    ours, reference = pyvoice.stft(y), librosa.stft(y)
    assert ours.dtype == reference.dtype
    assert_parity("stft", ours, reference)


@given(clips(), framings(sizes=(6, 31, 64, 400, 441, 551, 1000, 2048)))
def test_stft_parameters(y, framing):
    ours, reference = pyvoice.stft(y, **framing), librosa.stft(y, **framing)
    assert ours.dtype == reference.dtype
    assert_parity("stft", ours, reference, y.itemsize == 8)


@pytest.mark.parametrize("pad_mode", ["constant", "reflect", "symmetric", "edge"])
@pytest.mark.parametrize("n", [1, 2, 3, 100, 1024, 1025])
def test_padding_longer_than_the_signal(n, pad_mode):
    y = noise(n)
    assert_parity("stft", pyvoice.stft(y, pad_mode=pad_mode), librosa.stft(y, pad_mode=pad_mode))


@pytest.mark.parametrize(
    "window",
    [
        *("boxcar", "ones", "blackmanharris", "nuttall", "flattop", "bartlett", "cosine"),
        *(("gaussian", 40), 4.0, np.hamming, np.linspace(0, 1, 200), [0.5] * 200),
    ],
)
def test_windows(window):
    y = noise(1000, dtype=float)
    arguments = {"n_fft": 256, "win_length": 200, "window": window}
    assert_parity("stft", pyvoice.stft(y, **arguments), librosa.stft(y, **arguments), True)


def test_stft_keeps_channel_axes():
    y = noise(2, 3, 5000)
    assert_parity("stft", pyvoice.stft(y), librosa.stft(y))
    assert_parity("stft", pyvoice.istft(pyvoice.stft(y), length=5000), y)


def test_dtype_and_out():
    y = noise(5000)
    wide = pyvoice.stft(y, dtype=np.complex128)
    assert_parity("stft", wide, librosa.stft(y, dtype=np.complex128), True)
    assert pyvoice.stft(y.astype(float), dtype=np.complex64).dtype == np.complex64
    assert pyvoice.istft(wide, dtype=np.float32).dtype == np.float32
    out = np.zeros((1025, 15), np.complex64)
    filled = pyvoice.stft(y, out=out)
    assert np.shares_memory(filled, out)
    np.testing.assert_array_equal(filled, pyvoice.stft(y))
    samples = np.zeros(5000)
    assert pyvoice.istft(wide, length=5000, out=samples) is samples
    assert_parity("stft", samples, y)


@given(clips(), framings(), st.none() | st.integers(2100, 12000), st.sampled_from("CF"))
def test_istft_parameters(y, framing, length, order):
    del framing["pad_mode"]
    # Where a window's tail is all the weight, both sides divide rounding noise by nearly zero.
    framing["window"] = "hamming"
    spectra = np.array(librosa.stft(y, **framing) * 1j, order=order)
    ours = pyvoice.istft(spectra, length=length, **framing)
    reference = librosa.istft(spectra, length=length, **framing)
    assert ours.dtype == reference.dtype
    assert_parity("stft", ours, reference, y.itemsize == 8)


@pytest.mark.parametrize(("dtype", "ulps"), [(np.float32, 4), (np.float64, 4)])
def test_decibels_over_the_whole_range(dtype, ulps):
    info = np.finfo(dtype)
    powers = np.exp(np.linspace(np.log(info.tiny) + 1, np.log(info.max) - 1, 20001)).astype(dtype)
    powers = np.concatenate([powers, np.linspace(0.5, 2, 5000, dtype=dtype)])
    ours = pyvoice.power_to_db(powers, amin=info.tiny, top_db=None)
    exact = 10 * np.log10(powers.astype(np.longdouble))
    assert np.all(np.abs(ours - exact) <= ulps * info.eps * np.abs(exact))


@pytest.mark.parametrize(
    "arguments",
    [{}, {"ref": np.max}, {"ref": np.median, "top_db": 30}, {"ref": -2.5, "amin": 1e-3}],
)
@pytest.mark.parametrize("order", "CF")
def test_power_to_db(voice, arguments, order):
    S = np.array(np.abs(librosa.stft(voice)) ** 2, order=order)
    ours = pyvoice.power_to_db(S, **arguments)
    assert ours.dtype == np.float32
    np.testing.assert_allclose(ours, librosa.power_to_db(S, **arguments), atol=1e-4)


def test_power_to_db_treats_each_channel_alone():
    S = noise(2, 30, 20) ** 8 * np.float32([1e9, 1e3])[:, None, None]
    for ref in (1.0, np.max):
        each = [librosa.power_to_db(channel, ref=ref) for channel in S]
        np.testing.assert_allclose(pyvoice.power_to_db(S, ref=ref), each, atol=1e-4)
    together = pyvoice.power_to_db(S, ref=np.max, axes=None)
    np.testing.assert_allclose(together, librosa.power_to_db(S, ref=np.max), atol=1e-4)
    peaks = S.max(axis=1, keepdims=True)
    assert np.all(pyvoice.power_to_db(S, ref=peaks, axes=1).max(axis=1) == 0)


def test_power_to_db_of_numbers():
    assert pyvoice.power_to_db(100) == pytest.approx(20)
    assert pyvoice.power_to_db(0.0) == pytest.approx(-100)
    assert list(pyvoice.power_to_db([1, 1e-9], floor_db=-50)) == [0, -50]
    with pytest.warns(UserWarning, match="complex"):
        assert pyvoice.power_to_db(10j) == pytest.approx(10)
