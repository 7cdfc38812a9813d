import librosa
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyvoice
from tests.support.bounds import assert_parity, assert_tonal_parity
from tests.support.signals import SR, SYNTHETIC, clips, noise, rates, vowel

pytestmark = pytest.mark.usefixtures("isa")


def check_cqt(y, **arguments):
    ours, reference = pyvoice.cqt(y, **arguments), librosa.cqt(y, **arguments)
    assert ours.dtype == reference.dtype
    assert_parity("cqt", ours, reference)


def check_tonal(name, **arguments):
    ours, reference = (getattr(lib.feature, name)(**arguments) for lib in (pyvoice, librosa))
    assert ours.dtype == reference.dtype
    assert_tonal_parity(ours, reference)


@pytest.mark.parametrize("kind", SYNTHETIC)
def test_defaults(kind):
    y = SYNTHETIC[kind](30000)
    check_cqt(y)
    check_tonal("chroma_cqt", y=y)
    check_tonal("tonnetz", y=y)


@pytest.mark.parametrize("hz", [50, 440, 3000, 5000, 9000])
def test_tones_that_stop_abruptly(hz):
    """Their edges show any difference from soxr's ringing."""
    y = np.cos(2 * np.pi * hz / SR * np.arange(11025), dtype=np.float32)
    check_cqt(y)
    check_tonal("chroma_cqt", y=y, tuning=0)


@settings(max_examples=settings().max_examples // 2)
@given(
    clips(least=600),
    rates,
    st.fixed_dictionaries(
        {
            "hop_length": st.sampled_from([512, 256, 1024, 160, 220, 441]),
            "fmin": st.sampled_from([None, 55, 100]),
            "n_bins": st.integers(1, 72),
            "bins_per_octave": st.sampled_from([12, 24, 17]),
            "tuning": st.floats(-0.5, 0.5),
            "filter_scale": st.sampled_from([1, 0.5, 2]),
            "norm": st.sampled_from([1, 2, np.inf, None]),
            "sparsity": st.sampled_from([0.01, 0, 0.1]),
            "window": st.sampled_from(["hann", "hamming", "blackman", "boxcar"]),
            "scale": st.booleans(),
            "pad_mode": st.sampled_from(["constant", "reflect"]),
        }
    ),
)
def test_cqt_parameters(y, sr, arguments):
    # The bound is relative, and a lone bin below a vowel would hold nothing but rounding.
    check_cqt(y + noise(len(y), dtype=y.dtype), sr=sr, **arguments)


def test_bins_up_to_nyquist():
    check_cqt(noise(9000), sr=8400, tuning=None)


@pytest.mark.parametrize("n", [5119, 5120, 5121])
@pytest.mark.parametrize("sr", [44100, 96000])
def test_frame_count_after_early_downsampling(n, sr):
    check_cqt(noise(n), sr=sr, hop_length=1024)


def test_channel_axes():
    y = np.stack([vowel(9000, seed=1), vowel(9000, seed=2)])
    check_cqt(y, tuning=None)
    check_tonal("tonnetz", y=y)


@pytest.mark.parametrize(
    "arguments",
    [
        {"sr": 16000, "hop_length": 160},
        {"sr": 8000, "n_octaves": 6},
        {"sr": 48000, "norm": 2, "fmin": 55},
        {"n_chroma": 24, "bins_per_octave": 48, "norm": 1},
        {"bins_per_octave": None, "threshold": 0.2},
        {"window": [0.25, 0.5, 0.25]},
        {"window": np.hanning(6), "threshold": None},
    ],
)
def test_chroma_parameters(voice, arguments):
    check_tonal("chroma_cqt", y=voice, **arguments)
    check_tonal("tonnetz", y=voice, **arguments)


def test_from_precomputed_frames():
    C = np.abs(noise(2, 100, 21))
    ours = pyvoice.feature.chroma_cqt(C=C, fmin=100)
    assert_parity("chroma", ours, librosa.feature.chroma_cqt(C=C, fmin=100))
    chroma = C[:, :12].copy()
    chroma[..., 3] = 0
    ours = pyvoice.feature.tonnetz(chroma=chroma)
    assert_parity("chroma", ours, librosa.feature.tonnetz(chroma=chroma))
