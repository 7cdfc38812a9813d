import librosa
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyvoice
from tests.support.bounds import assert_parity
from tests.support.signals import SYNTHETIC, clips, noise, vowel

pytestmark = pytest.mark.usefixtures("isa")


@pytest.mark.parametrize("kind", SYNTHETIC)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_harmonic_defaults(kind, dtype):
    y = SYNTHETIC[kind](40000, dtype=dtype)
    ours = pyvoice.effects.harmonic(y)
    assert ours.dtype == dtype
    assert_parity("harmonic", ours, librosa.effects.harmonic(y), y.itemsize == 8)


def harmonic_by_definition(y, **framing):
    spectra = librosa.stft(y, **framing)
    medians = []
    for axis in (1, 0):
        widths = [(15, 15) if padded == axis else (0, 0) for padded in (0, 1)]
        mirrored = np.pad(np.abs(spectra), widths, mode="symmetric")
        medians.append(np.median(np.lib.stride_tricks.sliding_window_view(mirrored, 31, axis), -1))
    mask = medians[0] ** 2 / (medians[0] ** 2 + medians[1] ** 2)
    return librosa.istft(spectra * mask, length=len(y), **framing)


@pytest.mark.parametrize("n_frames", [1, 2, 3, 7, 15, 16, 17, 31, 32, 33, 49, 65])
def test_harmonic_of_few_frames(n_frames):
    y = vowel(64 * n_frames - 1, dtype=float)
    framing = {"n_fft": 256, "window": "hamming"}
    ours = pyvoice.effects.harmonic(y, **framing)
    assert_parity("harmonic", ours, harmonic_by_definition(y, **framing), True)


@settings(max_examples=settings().max_examples // 2)
@given(
    clips(least=5000),
    st.fixed_dictionaries(
        {
            "kernel_size": st.integers(1, 40) | st.tuples(st.just(31), st.integers(1, 40)),
            "power": st.sampled_from([2, 1, 0.5, 3.3]),
            "margin": st.sampled_from([1, 3, (1, 2), [2.5, 1]]),
            "n_fft": st.sampled_from([128, 400, 441, 512]),
            "hop_length": st.sampled_from([None, 50]),
            "pad_mode": st.sampled_from(["constant", "reflect"]),
        }
    ),
)
def test_harmonic_parameters(y, arguments):
    ours = pyvoice.effects.harmonic(y, **arguments)
    assert_parity("harmonic", ours, librosa.effects.harmonic(y, **arguments), y.itemsize == 8)


def test_hard_mask_and_channels():
    y = noise(2, 6000, dtype=float)
    arguments = {"power": np.inf, "n_fft": 256}
    ours = pyvoice.effects.harmonic(y, **arguments)
    assert_parity("harmonic", ours, librosa.effects.harmonic(y, **arguments), True)


@pytest.mark.parametrize("shape", [(2,), (17,), (1000,), (2, 3, 100)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_preemphasis_is_exact(shape, dtype):
    y = noise(*shape, dtype=dtype)
    for arguments in ({}, {"coef": 0.9, "zi": np.full((*shape[:-1], 1), 0.3)}):
        ours = pyvoice.effects.preemphasis(y, return_zf=True, **arguments)
        reference = librosa.effects.preemphasis(y, return_zf=True, **arguments)
        for a, b in zip(ours, reference, strict=True):
            np.testing.assert_array_equal(a, b, strict=True)


def test_preemphasis_in_blocks():
    y = noise(1000)
    head, state = pyvoice.effects.preemphasis(y[:333], return_zf=True)
    tail = pyvoice.effects.preemphasis(y[333:], zi=state)
    np.testing.assert_array_equal(np.concatenate([head, tail]), pyvoice.effects.preemphasis(y))


@pytest.mark.parametrize("options", [{}, {"margin": (1, 3), "power": 1, "kernel_size": (9, 31)}])
def test_both_parts(options):
    y = np.stack([vowel(20000), SYNTHETIC["clicks"](20000)])
    reference = librosa.effects.hpss(y, **options)
    for ours, expected in zip(pyvoice.effects.hpss(y, **options), reference, strict=True):
        assert_parity("harmonic", ours, expected)
    assert_parity("harmonic", pyvoice.effects.percussive(y, **options), reference[1])


@pytest.mark.parametrize("options", [{}, {"margin": 2, "kernel_size": 8}, {"power": np.inf}])
@pytest.mark.parametrize("mask", [False, True])
def test_parts_of_a_spectrogram(voice, options, mask):
    spectra = librosa.stft(np.pad(voice[:9000].reshape(2, -1), ((0, 0), (0, 4000))), n_fft=256)
    for S in (spectra, np.ascontiguousarray(np.abs(spectra[0]), float)):
        ours, reference = (
            lib.decompose.hpss(S, mask=mask, **options) for lib in (pyvoice, librosa)
        )
        for part, expected in zip(ours, reference, strict=True):
            assert part.dtype == expected.dtype
            assert_parity("harmonic", part + 0.0, expected + 0.0)


@pytest.mark.parametrize("shape", [(2,), (1001,), (2, 3, 1000)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_deemphasis(shape, dtype):
    y = noise(*shape, dtype=dtype)
    for options in ({}, {"coef": 0.5, "zi": np.full((*shape[:-1], 1), 0.3)}):
        ours = pyvoice.effects.deemphasis(y, **options)
        assert ours.dtype == dtype
        assert_parity("stft", ours, librosa.effects.deemphasis(y, **options), y.itemsize == 8)


def test_deemphasis_in_blocks():
    y = noise(1000)
    head, state = pyvoice.effects.deemphasis(y[:9], return_zf=True)
    tail = pyvoice.effects.deemphasis(y[9:], zi=state)
    assert_parity("stft", np.concatenate([head, tail]), pyvoice.effects.deemphasis(y))
