import librosa
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyvoice
from tests.support.bounds import assert_parity
from tests.support.signals import SYNTHETIC, clips, framings, noise, norms, rates, vowel

pytestmark = pytest.mark.usefixtures("isa")

shapes = st.fixed_dictionaries(
    {
        "n_chroma": st.sampled_from([12, 24, 36, 7, 13]),
        "tuning": st.floats(-0.5, 0.5),
        "ctroct": st.sampled_from([5.0, 3.3]),
        "octwidth": st.sampled_from([2, 0.8, None]),
        "base_c": st.booleans(),
    }
)


@pytest.mark.parametrize("kind", SYNTHETIC)
def test_defaults(kind):
    y = SYNTHETIC[kind](30000)
    assert pyvoice.estimate_tuning(y=y) == pytest.approx(librosa.estimate_tuning(y=y))
    assert_parity("chroma", pyvoice.feature.chroma_stft(y=y), librosa.feature.chroma_stft(y=y))


@given(rates, st.integers(8, 4096), shapes, norms)
def test_filters(sr, n_fft, shape, norm):
    arguments = {"sr": sr, "n_fft": n_fft, "norm": norm, "dtype": np.float64, **shape}
    ours = pyvoice.filters.chroma(**arguments)
    np.testing.assert_allclose(ours, librosa.filters.chroma(**arguments), atol=1e-11)


@given(clips(), rates, framings(), shapes, norms.filter(bool))
def test_parameters(y, sr, framing, shape, norm):
    arguments = {"y": y, "sr": sr, "norm": norm, **framing, **shape}
    ours, reference = (lib.feature.chroma_stft(**arguments) for lib in (pyvoice, librosa))
    assert ours.dtype == reference.dtype
    assert_parity("chroma", ours, reference, y.itemsize == 8)


@pytest.mark.parametrize("norm", [None, 0, -np.inf, 0.5])
def test_unusual_norms(norm):
    arguments = {"S": np.abs(noise(257, 9, dtype=float)), "tuning": 0, "norm": norm}
    ours = pyvoice.feature.chroma_stft(**arguments)
    assert_parity("chroma", ours, librosa.feature.chroma_stft(**arguments), True)


@given(
    clips().map(lambda y: y.astype(float)),
    rates,
    framings(),
    st.fixed_dictionaries(
        {
            "resolution": st.sampled_from([0.01, 0.03, 0.001]),
            "bins_per_octave": st.sampled_from([12, 36]),
            "fmin": st.sampled_from([0, 150, 400]),
            "fmax": st.sampled_from([1000, 4000, 99000]),
            "threshold": st.sampled_from([0, 0.1, 0.5]),
            "ref": st.sampled_from([None, np.max, 1.5]),
        }
    ),
)
def test_tuning_parameters(y, sr, framing, search):
    arguments = {"y": y, "sr": sr, **framing, **search}
    assert pyvoice.estimate_tuning(**arguments) == pytest.approx(
        librosa.estimate_tuning(**arguments)
    )


def test_channels_share_one_tuning():
    y = np.stack([vowel(20000, seed=1), vowel(20000, seed=2)])
    spectra = librosa.stft(y)
    assert pyvoice.estimate_tuning(S=spectra) == pytest.approx(librosa.estimate_tuning(S=spectra))
    for source in ({"y": y}, {"S": np.abs(spectra)}):
        ours = pyvoice.feature.chroma_stft(**source)
        assert_parity("chroma", ours, librosa.feature.chroma_stft(**source))


def test_tuning_of_a_clip_with_very_many_peaks():
    y = noise(1_500_000, dtype=float)
    assert pyvoice.estimate_tuning(y=y) == pytest.approx(librosa.estimate_tuning(y=y))


def test_silence_is_in_tune():
    assert pyvoice.estimate_tuning(y=np.zeros(5000)) == 0
