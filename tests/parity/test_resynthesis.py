import librosa
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyvoice
from pyvoice.feature import inverse
from tests.support.signals import clips, dtypes, framings, noise, vowel

rates = st.sampled_from([0.5, 1, 2, 3.3]) | st.floats(0.4, 2.5)


@st.composite
def overlapping(draw):
    """Framings whose windows cover every sample well, so that the inverse is well conditioned."""
    frames = draw(framings(sizes=(16, 256, 400, 441, 1024, 2048)))
    length = frames["win_length"] or frames["n_fft"]
    hop = draw(st.none() | st.integers(max(2, length // 8), length // 3))
    return {**frames, "hop_length": hop, "center": True}


def assert_near(ours, reference, float32, float64):
    """By the root mean square, relative to that of the reference."""
    assert (ours.shape, ours.dtype) == (reference.shape, reference.dtype)
    bound = float32 if ours.real.dtype == np.float32 else float64
    assert np.linalg.norm(ours - reference) <= bound * np.linalg.norm(reference)


@settings(max_examples=20)
@given(y=clips(), frames=overlapping(), rate=rates)
def test_phase_vocoder_and_time_stretch(isa, y, frames, rate):
    D = librosa.stft(y, **frames)
    sizes = {"rate": rate, "n_fft": frames["n_fft"], "hop_length": frames["hop_length"]}
    assert_near(pyvoice.phase_vocoder(D, **sizes), librosa.phase_vocoder(D, **sizes), 1e-3, 1e-9)
    del frames["pad_mode"]  # which librosa cannot pass on
    ours = pyvoice.effects.time_stretch(y, rate=rate, **frames)
    assert_near(ours, librosa.effects.time_stretch(y, rate=rate, **frames), 1e-3, 1e-8)


@settings(max_examples=15)
@given(y=clips(), steps=st.floats(-13, 13), bins=st.sampled_from([12, 24]), scale=st.booleans())
def test_pitch_shift(y, steps, bins, scale):
    options = {"sr": 16000, "n_steps": steps, "bins_per_octave": bins, "scale": scale}
    ours = pyvoice.effects.pitch_shift(y, n_fft=512, **options)
    assert_near(ours, librosa.effects.pitch_shift(y, n_fft=512, **options), 2e-3, 2e-3)


@pytest.mark.parametrize("steps", [-144, -3, 0, 3, 60])
def test_pitch_shift_treats_channels_alike(steps):
    y = noise(2, 900)
    shifted = pyvoice.effects.pitch_shift(y, sr=8000, n_steps=steps, n_fft=256)
    alone = pyvoice.effects.pitch_shift(y[1], sr=8000, n_steps=steps, n_fft=256)
    np.testing.assert_array_equal(shifted[1], alone, strict=True)
    assert shifted.shape == y.shape


def test_stretching_channels_that_start_in_digital_silence(voice):
    y = np.stack([np.pad(voice, (5000, 0)), np.insert(voice, 20000, np.zeros(5000))])
    ours = pyvoice.effects.time_stretch(y, rate=0.8)
    assert_near(ours, librosa.effects.time_stretch(y, rate=0.8), 1e-3, None)


def test_a_long_float32_tone_keeps_its_level():
    """Phases that grew without end would be rounded by whole radians."""
    y = pyvoice.tone(10001, duration=600).astype(np.float32)
    last_second = pyvoice.effects.time_stretch(y, rate=1)[-30000:-8000]
    assert np.abs(last_second).reshape(-1, 1000).max(axis=1).min() > 0.6


@settings(max_examples=15)
@given(
    y=clips(most=4000),
    frames=overlapping(),
    n_iter=st.integers(0, 4),
    momentum=st.sampled_from([0, 0.5, 0.99]),
    seed=st.integers(0, 99),
    whole=st.booleans(),
)
def test_griffinlim(isa, y, frames, n_iter, momentum, seed, whole):
    S = np.abs(librosa.stft(y, **frames))
    options = {"n_iter": n_iter, "momentum": momentum, "random_state": seed, **frames}
    options["length"] = len(y) if whole else None
    assert_near(pyvoice.griffinlim(S, **options), librosa.griffinlim(S, **options), 1e-3, 1e-9)


def test_griffinlim_on_speech_converges_as_far_as_librosa(voice):
    S = np.abs(pyvoice.stft(np.stack([voice, voice[::-1]]), n_fft=1024))

    def misfit(y):
        return np.linalg.norm(np.abs(pyvoice.stft(y, n_fft=1024)) - S)

    reference = librosa.griffinlim(S, random_state=np.random.default_rng(1))
    ours = pyvoice.griffinlim(S, random_state=np.random.default_rng(1))
    assert_near(ours, reference, 0.02, None)
    assert misfit(ours) == pytest.approx(misfit(reference), rel=0.01)
    assert misfit(pyvoice.griffinlim(S, init=None)) < 2 * misfit(reference)
    assert not np.array_equal(pyvoice.griffinlim(S, n_iter=0), pyvoice.griffinlim(S, n_iter=0))


def test_griffinlim_takes_any_length_and_warns_of_momentum():
    S = np.abs(pyvoice.stft(vowel(5120)))
    whole = pyvoice.griffinlim(S, init=None, n_iter=2)
    np.testing.assert_array_equal(pyvoice.griffinlim(S, init=None, n_iter=2, length=99), whole[:99])
    assert not pyvoice.griffinlim(0 * S).any()
    assert pyvoice.griffinlim(S[:, :1], pad_mode="reflect").shape == (0,)
    with pytest.warns(UserWarning, match="momentum"):
        pyvoice.griffinlim(S, momentum=1.1, n_iter=1)


@settings(max_examples=10)
@given(
    dtype=dtypes,
    gain=st.sampled_from([0.01, 1, 30]),
    power=st.sampled_from([1, 2]),
    n_mels=st.sampled_from([20, 40, 64]),
    reachable=st.booleans(),
    bank=st.fixed_dictionaries(
        {
            "n_fft": st.sampled_from([400, 512]),
            "fmin": st.sampled_from([0, 90]),
            "fmax": st.sampled_from([None, 7000]),
            "htk": st.booleans(),
            "norm": st.sampled_from(["slaney", None]),
        }
    ),
)
def test_mel_to_stft_fits_no_worse(dtype, gain, power, n_mels, reachable, bank):
    options = {"sr": 16000, "power": power, **bank}
    M = pyvoice.feature.melspectrogram(y=gain * vowel(1000, dtype=dtype), n_mels=n_mels, **options)
    if not reachable:  # as a network might predict
        M *= np.exp(10 * noise(*M.shape))
    filters = pyvoice.filters.mel(sr=16000, n_mels=n_mels, dtype=float, **bank)
    ours = inverse.mel_to_stft(M, **options)
    reference = librosa.feature.inverse.mel_to_stft(M, **options)
    assert (ours.shape, ours.dtype) == (reference.shape, reference.dtype)
    assert ours.min() >= 0
    mine, theirs = (np.linalg.norm(filters @ S**power - M) for S in (ours, reference))
    assert mine <= theirs + 1e-6 * np.linalg.norm(M)


def test_mel_to_stft_finds_the_spectrum_as_well_as_librosa(isa, voice):
    S = np.abs(pyvoice.stft(voice[10000:20000], n_fft=512))
    M = pyvoice.feature.melspectrogram(S=S**2, n_fft=512, n_mels=60)
    ours = inverse.mel_to_stft(np.stack([M, M]), n_fft=512)
    reference = librosa.feature.inverse.mel_to_stft(M, n_fft=512)
    assert np.linalg.norm(ours[1] - S) <= np.linalg.norm(reference - S)
    np.testing.assert_array_equal(inverse.mel_to_stft(M[:, 3:4], n_fft=512), ours[0, :, 3:4])


@given(
    dtype=dtypes,
    n_mfcc=st.integers(1, 50),
    n_mels=st.integers(20, 128),
    dct_type=st.integers(1, 4),
    norm=st.sampled_from(["ortho", None]),
    lifter=st.sampled_from([0, 60]),
    ref=st.sampled_from([1.0, 3.0]),
)
def test_mfcc_to_mel(dtype, n_mfcc, n_mels, dct_type, norm, lifter, ref):
    cepstra = 100 * noise(2, n_mfcc, 9, dtype=dtype)
    options = {"n_mels": n_mels, "dct_type": dct_type, "norm": norm, "lifter": lifter, "ref": ref}
    reference = librosa.feature.inverse.mfcc_to_mel(cepstra, **options)
    assert_near(inverse.mfcc_to_mel(cepstra, **options), reference, 1e-5, 1e-12)


def test_audio_from_mels_and_cepstra_has_those_features(voice):
    sizes = {"n_fft": 512, "hop_length": 128, "n_mels": 40}
    M = pyvoice.feature.melspectrogram(y=voice, **sizes)
    cepstra = pyvoice.feature.mfcc(y=voice, n_mfcc=40, **sizes)
    from_mels = inverse.mel_to_audio(M, n_fft=512, hop_length=128, length=len(voice))
    for y in (from_mels, inverse.mfcc_to_audio(cepstra, length=len(voice), **sizes)):
        assert (y.shape, y.dtype) == (voice.shape, np.float32)
        assert_near(pyvoice.feature.melspectrogram(y=y, **sizes) ** 0.5, M**0.5, 0.2, None)
