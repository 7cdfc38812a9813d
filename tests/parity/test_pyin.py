import librosa
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyvoice
from tests.support.signals import dtypes, noise, vowel


def agreement(ours, reference):
    """Whether each frame has the same voicing and, if voiced, the same pitch bin."""
    for mine, theirs in zip(ours, reference, strict=True):
        assert (mine.shape, mine.dtype) == (theirs.shape, theirs.dtype)
    return (ours[1] == reference[1]) & np.isclose(ours[0], reference[0], 1e-9, equal_nan=True)


def syllables(seed, dtype):
    parts = [vowel(4000, seed), noise(2500, seed=seed), np.zeros(1500), vowel(4000, seed + 1)]
    return np.concatenate(parts).astype(dtype)


models = st.fixed_dictionaries(
    {
        "fmin": st.floats(55, 85),
        "fmax": st.floats(300, 600),
        "frame_length": st.sampled_from([1024, 1501, 2048]),
        "hop_length": st.integers(150, 500),
        "n_thresholds": st.sampled_from([100, 7, 33]),
        "beta_parameters": st.sampled_from([(2, 18), (1.5, 6.2), (0.7, 0.9)]),
        "boltzmann_parameter": st.floats(0.3, 4),
        "resolution": st.sampled_from([0.2, 0.35, 0.5, 1]),
        "max_transition_rate": st.floats(5, 40),
        "switch_prob": st.sampled_from([0.01, 0.2, 0.7, 0]),
        "no_trough_prob": st.sampled_from([0.01, 0, 0.5]),
        "fill_na": st.sampled_from([np.nan, 0]),
        "center": st.booleans(),
        "pad_mode": st.sampled_from(["constant", "reflect"]),
    }
)


@settings(max_examples=12)
@given(seed=st.integers(0, 999), dtype=dtypes, model=models)
def test_pyin(isa, seed, dtype, model):
    y = syllables(seed, dtype)
    ours, reference = pyvoice.pyin(y, **model), librosa.pyin(y, **model)
    assert (~agreement(ours, reference)).sum() <= 1
    assert np.isclose(ours[2], reference[2], atol=1e-9).mean() >= 0.95


def test_channels_and_more_frames_than_are_kept_at_once(voice):
    y = np.stack([voice, voice[::-1]])
    model = {"fmin": 70, "fmax": 300, "frame_length": 1024, "hop_length": 40, "resolution": 0.5}
    ours = pyvoice.pyin(y, **model)
    assert ours[0].shape[-1] > 2 * 512
    assert agreement(ours, librosa.pyin(y, **model)).mean() >= 0.998


def test_a_leap_between_pure_tones_is_followed(isa):
    """No allowed move reaches the second tone, and neither tone can be unvoiced."""
    y = np.concatenate([pyvoice.tone(hz, length=8192) for hz in (150, 900, 200)])
    frames = {"fmin": 100, "fmax": 1000, "hop_length": 2048, "center": False}
    model = {"resolution": 0.5, "max_transition_rate": 1, "n_thresholds": 1, **frames}
    ours = pyvoice.pyin(y, boltzmann_parameter=50, **model)
    assert agreement(ours, librosa.pyin(y, boltzmann_parameter=50, **model)).all()
    np.testing.assert_allclose(ours[0][[0, 6, 11]], [150, 900, 200], 0.03)


def test_silence_is_unvoiced_and_may_keep_a_guess():
    f0, voiced, chance = pyvoice.pyin(np.zeros(5000), fmin=65, fmax=400, fill_na=None)
    assert not voiced.any()
    assert not chance.any()
    assert ((f0 >= 65) & (f0 <= 400)).all()


def test_moves_may_be_wider_than_the_range():
    f0 = pyvoice.pyin(pyvoice.tone(210, duration=1), fmin=200, fmax=220)[0]
    assert np.nanmedian(f0) == pytest.approx(210, abs=1)


@pytest.mark.slow
def test_real_speech(speech_files):
    frames = []
    for index, path in enumerate(speech_files[::8]):
        y, sr = pyvoice.load(path, sr=(16000, 22050)[index % 2], duration=4)
        model = {"sr": sr, "fmin": 65, "fmax": 2093 if index % 3 == 0 else 400}
        frames.extend(agreement(pyvoice.pyin(y, **model), librosa.pyin(y, **model)))
    assert np.mean(frames) >= 0.99


@pytest.mark.parametrize("track", [pyvoice.yin, pyvoice.pyin])
def test_warnings_and_errors(track, voice):
    with pytest.warns(FutureWarning, match="win_length has no effect"):
        ignored = track(voice, fmin=65, fmax=400, win_length=512)
    np.testing.assert_array_equal(ignored, track(voice, fmin=65, fmax=400))
    with pytest.warns(UserWarning, match="less than two periods"):
        track(voice, fmin=21.3, fmax=400)
    for fmin, fmax in ((None, 400), (0, 400), (400, 65), (65, 12000), (10, 400)):
        with pytest.raises(pyvoice.ParameterError, match=r"fmin|fmax"):
            track(voice, fmin=fmin, fmax=fmax)
