"""RMS, zero crossings, deltas, and trimming by loudness."""

import librosa
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyvoice
from tests.support.signals import clips, noise

pytestmark = pytest.mark.usefixtures("isa")

frames = st.fixed_dictionaries(
    {
        "frame_length": st.integers(2, 2048),
        "hop_length": st.integers(20, 900),
        "center": st.booleans(),
    }
)


def both(name, *positional, **arguments):
    return (getattr(lib.feature, name)(*positional, **arguments) for lib in (pyvoice, librosa))


@given(clips(), frames, st.sampled_from(["constant", "reflect", "edge"]), st.sampled_from("fd"))
def test_rms(y, framing, pad_mode, dtype):
    ours, reference = both("rms", y=y, pad_mode=pad_mode, dtype=dtype, **framing)
    np.testing.assert_allclose(ours, reference, rtol=1e-5 if dtype == "f" else 1e-12, strict=True)


@pytest.mark.parametrize("n_fft", [512, 551])
def test_rms_of_spectra(n_fft):
    spectra = librosa.stft(noise(2, 5000), n_fft=n_fft)
    for S in (spectra, np.abs(spectra)):
        np.testing.assert_allclose(*both("rms", S=S, frame_length=n_fft), rtol=1e-5, strict=True)


@given(clips(), frames, st.sampled_from([1e-10, 0.05]), st.booleans(), st.booleans())
def test_zero_crossing_rate(y, framing, threshold, pad, zero_pos):
    y[100:300] = 0
    options = {"threshold": threshold, "pad": pad, "zero_pos": zero_pos, **framing}
    np.testing.assert_array_equal(*both("zero_crossing_rate", y, **options), strict=True)


@pytest.mark.parametrize("ref_magnitude", [np.max, 0.5])
def test_zero_crossing_reference(ref_magnitude):
    options = {"threshold": 0.2, "ref_magnitude": ref_magnitude}
    np.testing.assert_array_equal(*both("zero_crossing_rate", noise(2, 9000), **options))


@given(
    st.sampled_from([3, 5, 9, 21]),
    st.integers(1, 2),
    st.integers(-3, 2),
    st.sampled_from(["interp", "nearest", "mirror", "wrap", "constant"]),
    st.sampled_from([{}, {"polyorder": 2}, {"polyorder": 1}, {"delta": 0.5, "cval": 2.0}]),
    st.sampled_from([np.float32, np.float64]),
)
def test_delta(width, order, axis, mode, extra, dtype):
    options = {"width": width, "order": order, "axis": axis, "mode": mode, **extra}
    ours, reference = both("delta", noise(21, 22, 50, dtype=dtype), **options)
    np.testing.assert_allclose(
        ours, reference, atol=1e-5 if dtype is np.float32 else 1e-11, strict=True
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"top_db": 20},
        {"top_db": 30, "ref": 1.0, "frame_length": 400, "hop_length": 160},
        {"top_db": 0},
        {"top_db": 25, "aggregate": np.min},
    ],
)
def test_trim_and_split(voice, options):
    padded = np.pad(voice, (7000, 3333))
    for y in (padded, voice, np.stack([padded, np.roll(padded, 2000) / 3]), np.zeros(5000)):
        ours, reference = pyvoice.effects.trim(y, **options), librosa.effects.trim(y, **options)
        for a, b in zip(ours, reference, strict=True):
            np.testing.assert_array_equal(a, b, strict=True)
        stretches = pyvoice.effects.split(y, **options)
        np.testing.assert_array_equal(stretches, librosa.effects.split(y, **options), strict=True)
