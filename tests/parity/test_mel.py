import librosa
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyvoice
from tests.support.bounds import assert_parity
from tests.support.signals import SR, SYNTHETIC, clips, framings, noise, rates

pytestmark = pytest.mark.usefixtures("isa")
allow_empty_filters = pytest.mark.filterwarnings("ignore:.*(cover no FFT bin|Empty filters)")

bands = st.fixed_dictionaries(
    {
        "n_mels": st.integers(2, 130),
        "fmin": st.sampled_from([0, 20, 300.5]),
        "fmax": st.sampled_from([None, 3400, 8000]),
        "htk": st.booleans(),
    }
)
mel_norms = st.sampled_from(["slaney", None, 1, 2, np.inf])


@pytest.mark.parametrize("kind", SYNTHETIC)
@pytest.mark.parametrize(("name", "bound"), [("melspectrogram", "mel"), ("mfcc", "mfcc")])
def test_defaults(kind, name, bound):
    y = SYNTHETIC[kind](30000)
    ours, reference = (getattr(lib.feature, name)(y=y, sr=SR) for lib in (pyvoice, librosa))
    assert ours.dtype == reference.dtype
    assert_parity(bound, ours, reference)


@allow_empty_filters
@given(rates, st.integers(64, 4096), bands, mel_norms)
def test_filters(sr, n_fft, band, norm):
    arguments = {"sr": sr, "n_fft": n_fft, "norm": norm, "dtype": np.float64, **band}
    ours, reference = pyvoice.filters.mel(**arguments), librosa.filters.mel(**arguments)
    np.testing.assert_allclose(ours, reference, atol=1e-9 * reference.max())


@allow_empty_filters
@given(clips(), rates, framings(), bands, mel_norms, st.sampled_from([1, 2, 0.6, 3]))
def test_melspectrogram_parameters(y, sr, framing, band, norm, power):
    arguments = {"y": y, "sr": sr, "norm": norm, "power": power, **framing, **band}
    ours = pyvoice.feature.melspectrogram(**arguments)
    assert_parity("mel", ours, librosa.feature.melspectrogram(**arguments), y.itemsize == 8)


@allow_empty_filters
@given(clips(), rates, framings(), bands, st.integers(1, 60), st.integers(2, 3))
def test_mfcc_parameters(y, sr, framing, band, n_mfcc, dct_type):
    arguments = {"y": y, "sr": sr, "n_mfcc": n_mfcc, "dct_type": dct_type, **framing, **band}
    ours = pyvoice.feature.mfcc(**arguments)
    assert_parity("mfcc", ours, librosa.feature.mfcc(**arguments), y.itemsize == 8)


@pytest.mark.parametrize("dct_type", [1, 2, 3, 4])
@pytest.mark.parametrize("norm", ["ortho", None])
@pytest.mark.parametrize("lifter", [0, 22])
def test_cosine_transforms(dct_type, norm, lifter):
    S = noise(2, 23, 19, dtype=float)
    arguments = {"S": S, "n_mfcc": 23, "dct_type": dct_type, "norm": norm, "lifter": lifter}
    ours = pyvoice.feature.mfcc(**arguments)
    np.testing.assert_allclose(ours, librosa.feature.mfcc(**arguments), atol=1e-11)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("n_fft", [512, 551])
def test_from_a_spectrogram(voice, order, n_fft):
    S = np.array(np.abs(librosa.stft(voice, n_fft=n_fft)) ** 2, order=order)
    for arguments in (
        {"S": S},
        {"S": S, "n_fft": n_fft},
        {"S": S[:, ::-3]},
        {"S": np.stack([S, S])},
    ):
        ours = pyvoice.feature.melspectrogram(n_mels=40, **arguments)
        assert_parity("mel", ours, librosa.feature.melspectrogram(n_mels=40, **arguments))


def test_each_channel_has_its_own_floor(voice):
    y = np.stack([voice, voice * 1e-3])
    each = np.array([librosa.feature.mfcc(y=channel) for channel in y])
    assert_parity("mfcc", pyvoice.feature.mfcc(y=y), each)


def test_fixed_floor(voice):
    levels = librosa.power_to_db(librosa.feature.melspectrogram(y=voice), top_db=None)
    unfloored = pyvoice.feature.mfcc(y=voice, top_db=None)
    assert_parity("mfcc", unfloored, librosa.feature.mfcc(S=levels))
    floored = pyvoice.feature.mfcc(y=voice, floor_db=-40)
    assert_parity("mfcc", floored, librosa.feature.mfcc(S=np.maximum(levels, -40)))


def test_empty_filters_give_a_warning():
    with pytest.warns(UserWarning, match="cover no FFT bin"):
        pyvoice.filters.mel(sr=SR, n_fft=128)
    with pytest.warns(UserWarning, match="cover no FFT bin"):
        pyvoice.feature.melspectrogram(y=noise(999), n_fft=126, n_mels=131)
