"""Awkward input works; bad input gets an error that shows the value."""

import inspect

import librosa
import numpy as np
import pytest

import pyvoice
from pyvoice import effects, feature
from tests.support.signals import EXAMPLES, SR, noise

# These give NaN where they do not exist.
WITH_GAPS = ("formants", "intensity", "hnr", "cpps")
OF_AUDIO = {
    "stft": pyvoice.stft,
    "cqt": pyvoice.cqt,
    "estimate_tuning": lambda y: pyvoice.estimate_tuning(y=y),
    "resample": lambda y: pyvoice.resample(y, orig_sr=SR, target_sr=16000),
    "harmonic": effects.harmonic,
    "preemphasis": effects.preemphasis,
    "extract": lambda y: pyvoice.extract(y, SR),
    "extract at 8 kHz": lambda y: pyvoice.extract(y, 8000),
    "classic": lambda y: pyvoice.extract(y, SR, front_end="classic"),
    "tonnetz alone": lambda y: pyvoice.extract(y, SR, features="tonnetz", tuning=0),
    "gaps": lambda y: feature.mfcc(y=y, n_fft=512, n_mels=20, hop_length=3000),
    **{
        name: lambda y, name=name: getattr(feature, name)(y=y)
        for name in filter(str.islower, feature.__all__)
        if name not in ("inverse", "glottal_pulses", *WITH_GAPS)
        and "y" in inspect.signature(getattr(feature, name)).parameters
    },
    **{
        name: lambda y, name=name: np.nan_to_num(
            getattr(feature, name)(y), posinf=np.inf, neginf=-np.inf
        )
        for name in WITH_GAPS
    },
    "voice set": lambda y: pyvoice.extract(y, SR, features=["voice", "jitter", "shimmer"]),
    "yin": lambda y: pyvoice.yin(y, fmin=65, fmax=500),
    "pyin": lambda y: pyvoice.pyin(y, fmin=65, fmax=500, fill_na=0),
    "time_stretch": lambda y: effects.time_stretch(y, rate=1.3),
    "pitch_shift": lambda y: effects.pitch_shift(y, sr=SR, n_steps=-2),
    "piptrack": lambda y: pyvoice.piptrack(y=y),
    "to_mono": pyvoice.to_mono,
    "hpss": effects.hpss,
    "deemphasis": effects.deemphasis,
    "split": effects.split,
    "fbank": lambda y: pyvoice.speech.fbank(y, scale_to_int16=False),
    "kaldi mfcc": lambda y: pyvoice.speech.mfcc(y, snip_edges=False, scale_to_int16=False),
    "whisper": lambda y: pyvoice.speech.whisper_log_mel(y, pad_seconds=0.5),
    "more families": lambda y: pyvoice.extract(
        y, SR, features=["pitch", "dominant", "rms"], pooling="std"
    ),
}
every_function = pytest.mark.parametrize("call", OF_AUDIO.values(), ids=OF_AUDIO)


def unaligned(y):
    return np.frombuffer(b"\0" + y.tobytes(), y.dtype, offset=1)


@every_function
def test_any_memory_layout(call):
    y = noise(6000)
    read_only = y.copy()
    read_only.flags.writeable = False
    expected = call(y)
    for form in (
        np.repeat(y, 3)[::3],
        y[::-1].copy()[::-1],
        read_only,
        unaligned(y),
        y.astype(">f4"),
    ):
        np.testing.assert_array_equal(call(form), expected)
    np.testing.assert_array_equal(y, noise(6000))
    stereo = noise(2, 6000)
    np.testing.assert_array_equal(call(np.asfortranarray(stereo)), call(stereo))


@every_function
def test_integers_are_scaled(call):
    pcm = (noise(6000) * 127).astype(np.int8)
    expected = call(pcm.astype(np.float32) / 128)
    wide = pcm.astype(np.int32)
    for form in (pcm, (wide + 128).astype(np.uint8), (wide << 8).astype(np.int16), wide << 24):
        np.testing.assert_array_equal(call(form), expected)


@every_function
@pytest.mark.usefixtures("isa")
def test_silent_short_faint_and_loud_clips_are_finite(call):
    short = [noise(n) for n in (1, 2, 17, 511, 2047)]
    for y in (*short, np.zeros(5000), np.zeros(5000, "f"), noise(5000) * 1e-38, noise(5000) * 1e9):
        assert np.isfinite(call(y)).all()


@every_function
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 1e30])
def test_a_bad_sample_is_named(call, value):
    for place in (0, 1500, 20011, 20999):
        y = noise(21000)
        y[place] = value
        with pytest.raises(pyvoice.ParameterError, match=f"sample {place} is -?(nan|inf|1e.30)"):
            call(y)


@every_function
@pytest.mark.parametrize(
    ("y", "message"),
    [
        (np.zeros(0), "empty"),
        (np.zeros((2, 0)), "empty"),
        (np.zeros((5000, 2)), r"\(5000, 2\).*y\.T"),
        (np.zeros((5000, 1)), r"\(5000, 1\).*y\.T"),
        (np.zeros(5000, np.int64), "int64.*int16"),
        (np.zeros(5000, complex), "complex128"),
        (["a", "b"], "array of numbers"),
        ([[1.0], [1.0, 2.0]], "cannot be read"),
    ],
)
def test_bad_arrays(call, y, message):
    with pytest.raises(pyvoice.ParameterError, match=message):
        call(y)


Y, S = noise(5000), np.abs(noise(1025, 4))
BAD_CALLS = [
    (lambda: pyvoice.stft(Y, n_fft=0), "n_fft=0"),
    (lambda: pyvoice.stft(Y, n_fft=10**9), "1000000000"),
    (lambda: pyvoice.stft(Y, n_fft=551.25), "n_fft=551.25 must be a whole"),
    (lambda: pyvoice.stft(Y, hop_length=-1), "hop_length=-1"),
    (lambda: pyvoice.stft(Y, hop_length="512"), "hop_length='512'"),
    (lambda: pyvoice.stft(Y, win_length=4000), "win_length=4000 exceeds n_fft=2048"),
    (lambda: pyvoice.stft(Y, window="dpss"), "'dpss' is none of SciPy's"),
    (lambda: pyvoice.stft(Y, window=np.ones(5)), r"\(5,\).*2048"),
    (lambda: pyvoice.stft(Y, window=np.full(2048, np.nan)), "window holds nan"),
    (lambda: pyvoice.stft(Y, pad_mode="wrap"), "'wrap' is not supported"),
    (lambda: pyvoice.stft(Y, pad_mode=print), "not supported"),
    (lambda: pyvoice.stft(Y, center="no"), "center='no'"),
    (lambda: pyvoice.stft(Y, dtype=float), "not supported"),
    (lambda: pyvoice.stft(Y, out=np.zeros((1025, 2), complex)), r"\(1025, 10\)"),
    (lambda: pyvoice.stft(Y[:100], center=False), "100 samples.*center=True"),
    (lambda: pyvoice.istft(S, n_fft=512), "n_fft=512 is not supported for spectra of 1025"),
    (lambda: pyvoice.istft(S * np.nan), "nan"),
    (lambda: pyvoice.istft(Y), r"\(5000,\)"),
    (lambda: pyvoice.cqt(Y, sr=4000), "Nyquist"),
    (lambda: pyvoice.cqt(Y, window=("kaiser", 3)), "not supported"),
    (lambda: pyvoice.cqt(Y, sparsity=1), "sparsity=1"),
    (lambda: pyvoice.cqt(Y, fmin=1e-3, hop_length=3), "raise fmin"),
    (lambda: pyvoice.cqt(Y, tuning=-1e300), "raise fmin"),
    (lambda: pyvoice.power_to_db(S, amin=0), "amin=0"),
    (lambda: pyvoice.power_to_db(S, top_db=-1), "top_db=-1"),
    (lambda: pyvoice.power_to_db(S, ref=S), "not supported"),
    (lambda: pyvoice.power_to_db([np.nan]), "nan"),
    (lambda: pyvoice.estimate_tuning(y=Y, resolution=0), "resolution=0"),
    (lambda: pyvoice.estimate_tuning(y=Y, ref=np.mean), "not supported"),
    (lambda: pyvoice.resample(Y, orig_sr=SR, target_sr=0), "target_sr=0"),
    (lambda: pyvoice.resample(Y, orig_sr=1, target_sr=SR), "in Hz"),
    (lambda: pyvoice.load(EXAMPLES / "male.flac", offset=60), "offset=60 s is past the end"),
    (lambda: pyvoice.load(EXAMPLES / "male.flac", duration=-1), "duration=-1"),
    (lambda: pyvoice.load(7.0), "from float"),
    (lambda: feature.mfcc(), "no input"),
    (lambda: feature.mfcc(y=Y, sr=-1), "sr=-1"),
    (lambda: feature.mfcc(y=Y, sr=None), "sr=None"),
    (lambda: feature.mfcc(y=Y, n_mfcc=0), "n_mfcc=0"),
    (lambda: feature.mfcc(y=Y, dct_type=5), "dct_type=5"),
    (lambda: feature.mfcc(y=Y, lifter=-1), "lifter=-1"),
    (lambda: feature.mfcc(y=Y, norm="forward"), "not supported"),
    (lambda: feature.melspectrogram(y=Y, n_mels=0), "n_mels=0"),
    (lambda: feature.melspectrogram(y=Y, n_mels=[3]), r"n_mels=\[3\]"),
    (lambda: feature.melspectrogram(y=Y, fmin=500, fmax=100), "fmin=500 Hz must be below"),
    (lambda: feature.melspectrogram(y=Y, fmax=np.nan), "fmax=nan"),
    (lambda: feature.melspectrogram(y=Y, power=0), "power=0"),
    (lambda: feature.melspectrogram(y=Y, norm="htk"), "not supported"),
    (lambda: feature.melspectrogram(S=S * 1j), r"np\.abs\(S\)"),
    (lambda: feature.melspectrogram(S=S * np.inf), "inf"),
    (lambda: feature.melspectrogram(S=S[:1]), "one frequency bin"),
    (lambda: feature.chroma_stft(y=Y, norm=-1), "norm=-1"),
    (lambda: feature.chroma_stft(y=Y, tuning=np.inf), "tuning=inf"),
    (lambda: feature.chroma_cqt(y=Y, cqt_mode="hybrid"), "'hybrid' is not supported"),
    (lambda: feature.chroma_cqt(y=Y, bins_per_octave=30), "multiple of n_chroma=12"),
    (lambda: feature.spectral_contrast(y=Y, sr=8000), "6400 Hz.*lower n_bands"),
    (lambda: feature.spectral_contrast(y=Y, quantile=1), "quantile=1"),
    (lambda: feature.spectral_contrast(y=Y, n_fft=32), "too few bins"),
    (lambda: feature.spectral_contrast(S=S, freq=[1, 2]), "2 values for 1025"),
    (lambda: effects.harmonic(Y, margin=0.5), "margin=0.5"),
    (lambda: effects.harmonic(Y, kernel_size=0), "kernel_size=0"),
    (lambda: effects.harmonic(Y, mask=True), "not supported"),
    (lambda: effects.preemphasis(Y, zi=[1, 2]), r"zi has shape \(2,\)"),
    (lambda: pyvoice.util.frame(Y, frame_length=9999, hop_length=1), "frame_length=9999"),
    (lambda: pyvoice.yin(Y, fmin=5, fmax=500), "frame_length=2048 is too short"),
    (lambda: pyvoice.yin(Y, fmin=65, fmax=20000), "fmax=20000 Hz exceeds Nyquist"),
    (lambda: feature.pitch_track(Y, frame_length=400), "frame_length=400 is too short"),
    (lambda: feature.spectral_rolloff(y=Y, roll_percent=85), "roll_percent=85"),
    (lambda: feature.spectral_centroid(S=S, freq=S.T), r"freq has shape \(4, 1025\)"),
    (lambda: pyvoice.pyin(Y, fmin=65, fmax=500, resolution=0), "resolution=0"),
    (lambda: pyvoice.pyin(Y, fmin=65, fmax=500, resolution=1e-4), "pitch bins"),
    (lambda: pyvoice.pyin(Y, fmin=65, fmax=500, beta_parameters=2), "two numbers"),
    (lambda: pyvoice.pyin(Y, fmin=65, fmax=500, switch_prob=2), "switch_prob=2"),
    (lambda: pyvoice.griffinlim(S, momentum=-1), "momentum=-1"),
    (lambda: pyvoice.griffinlim(S, init="zero"), "init='zero'"),
    (lambda: pyvoice.griffinlim(S, random_state="a"), "random_state='a'"),
    (lambda: pyvoice.griffinlim(S * np.nan), "holds nan"),
    (lambda: pyvoice.phase_vocoder(S, rate=0), "rate=0"),
    (lambda: pyvoice.phase_vocoder(S, rate=1e-300), "the limit is"),
    (lambda: effects.time_stretch(Y, rate=-1), "rate=-1"),
    (lambda: effects.time_stretch(Y, rate=1e-9), "the limit is"),
    (lambda: effects.pitch_shift(Y, sr=SR, n_steps=1e9), "n_steps=1000000000"),
    (lambda: feature.inverse.mel_to_stft(S[:40] * np.inf), "holds inf"),
    (lambda: feature.inverse.mfcc_to_mel(S[:13], lifter=-1), "lifter=-1"),
    (lambda: feature.stack_memory(S, delay=0), "delay=0"),
    (lambda: feature.stack_memory(S, delay=10**12), "the limit is"),
    (lambda: pyvoice.lpc(Y, order=0), "order=0"),
    (lambda: pyvoice.lpc(Y * np.nan, order=2), "sample 0 is nan"),
    (lambda: pyvoice.autocorrelate(Y, axis=1), "axis=1"),
    (lambda: pyvoice.pcen(-S), "not decibels"),
    (lambda: pyvoice.pcen(S, gain=-1), "gain=-1"),
    (lambda: pyvoice.pcen(S, zi=np.ones(3)), r"zi has shape \(3,\)"),
    (lambda: pyvoice.pcen(S[0], max_size=3), "max_axis"),
    (lambda: pyvoice.mu_compress(Y * 100), "full scale"),
    (lambda: pyvoice.mu_expand([200]), "check mu"),
    (lambda: pyvoice.tone(440), "no length"),
    (lambda: pyvoice.tone(440, duration=1e9), "the limit is"),
    (lambda: pyvoice.chirp(fmin=0, fmax=100, length=9), "fmin=0"),
    (lambda: pyvoice.note_to_hz("H2"), "'H2'"),
    (lambda: pyvoice.hz_to_note([440, np.nan]), "no pitch"),
    (lambda: pyvoice.midi_to_note(60, key="C"), "key='C'"),
    (lambda: pyvoice.util.pad_center(Y, size=9), "size=9"),
    (lambda: pyvoice.util.valid_audio([0.5]), "NumPy array"),
    (lambda: pyvoice.util.valid_audio(np.zeros(3, int)), "floats"),
    (lambda: pyvoice.util.valid_audio(Y * np.nan), "finite"),
    (lambda: feature.spectral_bandwidth(S=S, centroid=[1]), r"\(1, 4\)"),
    (lambda: feature.rms(S=S, frame_length=400), "frame_length=400 does not match"),
    (lambda: feature.rms(y=Y, frame_length=0), "frame_length=0"),
    (lambda: feature.delta(S), "width=9 exceeds the 4 frames"),
    (lambda: feature.delta(Y, width=4), "width=4 must be odd"),
    (lambda: feature.delta(Y, mode="reflect"), "'reflect' is not supported"),
    (lambda: effects.deemphasis(Y, coef=2), "coef=2"),
    (lambda: pyvoice.decompose.hpss(-S), "not decibels"),
    (lambda: pyvoice.util.normalize(S, norm=-2), "norm=-2"),
    (lambda: pyvoice.speech.fbank(Y, num_bins=80), "num_bins= is not supported"),
    (lambda: pyvoice.speech.fbank(Y, high_freq=9000), "high_freq=9000.*8000 Hz"),
    (lambda: pyvoice.speech.fbank(Y, window_type="kaiser"), "'kaiser' is not supported"),
    (lambda: pyvoice.speech.fbank(Y, frame_length_ms=0.025), "frame_length_ms=0.025"),
    (lambda: pyvoice.speech.mfcc(Y, n_mfcc=40), r"n_mfcc=40.*\(23\)"),
    (lambda: pyvoice.Extractor(features=13), "no stack 13"),
    (lambda: pyvoice.Extractor(pooling="mode"), "no pooling 'mode'"),
    (lambda: pyvoice.Extractor(features="dominant").frames(Y, SR), "has no frames"),
    (lambda: pyvoice.extract(Y), "needs its sample rate"),
    (lambda: pyvoice.extract(EXAMPLES / "male.flac", SR), "has its own rate"),
    (lambda: pyvoice.extract(noise(2, 2, 999), SR), "batch"),
    (lambda: pyvoice.Extractor(features=["mfc"]), "'mfc'.*mfcc"),
    (lambda: pyvoice.Extractor(features=["mel", "mel"]), "twice"),
    (lambda: pyvoice.Extractor(features=[]), "at least one"),
    (lambda: pyvoice.Extractor(n_mels=20), r"n_mfcc=40.*\(20\)"),
    (lambda: pyvoice.Extractor(front_end="htk"), "front_end='htk'"),
    (lambda: pyvoice.Extractor(sr=8000), "Nyquist"),
    (lambda: pyvoice.Extractor().batch([Y], SR, n_jobs=0), "n_jobs=0"),
    (lambda: pyvoice.Extractor().batch("a.wav"), "list of clips"),
]


@pytest.mark.parametrize(("call", "message"), BAD_CALLS, ids=[text for _, text in BAD_CALLS])
def test_impossible_parameters(call, message):
    with pytest.raises(pyvoice.ParameterError, match=message) as caught:
        call()
    assert isinstance(caught.value, ValueError)
    assert isinstance(caught.value, pyvoice.Error)


@pytest.mark.parametrize("axis", [0, 1, 2, -1, -2, -3])
def test_frame_is_librosas_view(axis):
    x = noise(20, 21, 22)[:, ::-1]
    arguments = {"frame_length": 7, "hop_length": 3, "axis": axis}
    ours = pyvoice.util.frame(x, **arguments)
    np.testing.assert_array_equal(ours, librosa.util.frame(x, **arguments), strict=True)
    assert np.shares_memory(ours, x)
    assert not ours.flags.writeable
