"""The same work in each library, with each peer in its fastest form."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import auvux.dsp as auvux
import kaldi_native_fbank as knf
import librosa
import numpy as np
import sonara
import torch
from transformers import WhisperFeatureExtractor

import pyvoice
from tests.support.kaldi import kaldi_options

SR = 22050
auvux.set_num_threads(1)


class Case(NamedTuple):
    calls: dict[str, Callable]
    # The speed-up wanted with 512-, 256- and 128-bit vectors.
    targets: tuple[float | None, ...] = (3, 2, 1.5)
    against: str = "fastest peer"
    sr: int = SR
    # Makes the calls' argument from a clip, outside the timing.
    prepare: Callable = np.asarray
    longest_seconds: float = 60


def like_librosa(call, **peers):
    """`call(library, y)` for pyvoice and librosa, then the other peers."""
    return {"pyvoice": lambda y: call(pyvoice, y), "librosa": lambda y: call(librosa, y), **peers}


def librosa_vector(y):
    S = np.abs(librosa.stft(y))
    families = (
        librosa.feature.mfcc(y=y, sr=SR, n_mfcc=40),
        librosa.feature.chroma_stft(S=S, sr=SR),
        librosa.feature.melspectrogram(y=y, sr=SR),
        librosa.feature.spectral_contrast(S=S, sr=SR),
        librosa.feature.tonnetz(y=librosa.effects.harmonic(y), sr=SR),
    )
    return np.concatenate([frames.mean(axis=1) for frames in families])


def kaldi(cepstral, **settings):
    """Given a list, its quickest input, and without reading the frames back."""
    options = kaldi_options(cepstral, **settings)
    online, lists = knf.OnlineMfcc if cepstral else knf.OnlineFbank, {}

    def call(y):
        if id(y) not in lists:
            lists[id(y)] = y.tolist()
        online(options).accept_waveform(16000, lists[id(y)])

    return call


def speech_mel_peers(n_fft):
    """Plain mel spectrograms of the same size, which is less work than a whole front end."""
    sizes = {"sr": 16000, "n_fft": n_fft, "hop_length": 160, "n_mels": 80}
    return {
        "sonara": lambda y: sonara.melspectrogram(y=y, **sizes),
        "auvux": auvux.MelSpectrogram(win_length=400, **sizes),
    }


def shape_case(name, **peers):
    def call(lib, y):
        return getattr(lib.feature, f"spectral_{name}")(y=y)

    if name != "rolloff":
        peers["auvux"] = auvux.SpectralMoments(sr=SR, features=(name,))
    return Case(like_librosa(call, **peers))


def no_slower(call, prepare=np.asarray, **peers):
    return Case(like_librosa(call, **peers), (1, 1, 1), "librosa", prepare=prepare)


def numpy_dominant(y, length=SR // 5):
    whole = y[: len(y) // length * length].reshape(-1, length)
    parts = [part for part in (whole, y[whole.size :][np.newaxis]) if part.size]
    hz = np.hstack(
        [np.abs(np.fft.rfft(part)).argmax(axis=1) * SR / part.shape[1] for part in parts]
    )
    return hz[(hz > 20) & (hz < 280) & ((hz <= 46) | (hz >= 66))]


def magnitudes(y):
    return np.abs(pyvoice.stft(y))


def mfcc(y):
    return pyvoice.feature.mfcc(y=y)


def bands(y):
    return pyvoice.feature.melspectrogram(y=y)


def over_both(name, target, call, prepare=np.asarray, longest_seconds=60, **peers):
    """A target against librosa, and another against the fastest other library."""
    calls, inputs = like_librosa(call), {"prepare": prepare, "longest_seconds": longest_seconds}
    cases = {name: Case(calls, (target, None, None), "librosa", **inputs)}
    if peers:
        others = {"pyvoice": calls["pyvoice"], **peers}
        cases[f"{name}, other libraries"] = Case(others, (2, None, None), **inputs)
    return cases


def numpy_griffinlim(S, momentum=0.99):
    """The quickest loop that we could write in NumPy, on pyvoice's transforms."""
    turns = np.random.default_rng().random(S.shape[::-1], np.float32).T * np.float32(2 * np.pi)
    spectra, before = S * (np.cos(turns) + 1j * np.sin(turns)), 0
    for _ in range(32):
        rebuilt = pyvoice.stft(pyvoice.istft(spectra))
        spectra = rebuilt - momentum / (1 + momentum) * before
        spectra *= S / (np.abs(spectra) + 1e-30)
        before = rebuilt
    return pyvoice.istft(spectra)


def torchaudio_stretch(y, rate):
    window, advances = torch.hann_window(2048), torch.linspace(0, np.pi * 512, 1025)[:, None]
    spectra = torch.stft(torch.from_numpy(y), 2048, window=window, return_complex=True)
    paced = torchaudio.functional.phase_vocoder(spectra, rate, advances)
    return torch.istft(paced, 2048, window=window, length=round(len(y) / rate))


# These two are timed where they are installed: neither has a wheel for every platform.
PYIN_PEERS, STRETCH_PEERS = {}, {}
with suppress(ImportError):
    from essentia.standard import PitchYinProbabilistic

    PYIN_PEERS["essentia"] = lambda y: PitchYinProbabilistic(sampleRate=SR, hopSize=512)(y)
with suppress(ImportError, OSError):
    import torchaudio

    STRETCH_PEERS["torchaudio"] = lambda y: torchaudio_stretch(y, 1.1)

WHISPER = WhisperFeatureExtractor()

# auvux-dsp's kept plans are its fastest form. Its chroma is the constant-Q one. Neither it nor
# sonara estimates the tuning, which pyvoice and librosa do here.
CASES = {
    "stft": Case(
        like_librosa(lambda lib, y: lib.stft(y), auvux=auvux.STFT(sr=SR), sonara=sonara.stft),
        targets=(1, None, None),
    ),
    "mel": Case(
        like_librosa(
            lambda lib, y: lib.feature.melspectrogram(y=y, sr=SR),
            auvux=auvux.MelSpectrogram(sr=SR),
            sonara=lambda y: sonara.melspectrogram(y=y, sr=SR),
        )
    ),
    "mfcc": Case(
        like_librosa(
            lambda lib, y: lib.feature.mfcc(y=y, sr=SR),
            auvux=auvux.MFCC(sr=SR),
            sonara=lambda y: sonara.mfcc(y=y, sr=SR),
        )
    ),
    "chroma": Case(
        like_librosa(
            lambda lib, y: lib.feature.chroma_stft(y=y, sr=SR),
            auvux=auvux.Chroma(sr=SR),
            sonara=lambda y: sonara.chroma_stft(y=y, sr=SR),
        )
    ),
    "contrast": Case(
        like_librosa(
            lambda lib, y: lib.feature.spectral_contrast(y=y, sr=SR),
            auvux=auvux.SpectralContrast(sr=SR),
        )
    ),
    "tonnetz": Case(
        like_librosa(lambda lib, y: lib.feature.tonnetz(y=y, sr=SR), auvux=auvux.Tonnetz(sr=SR))
    ),
    "cqt": Case(
        like_librosa(
            lambda lib, y: lib.cqt(y, sr=SR),
            auvux=auvux.CQT(sr=SR, output="complex"),
            sonara=lambda y: sonara.cqt(y, sr=SR),
        )
    ),
    "tuning": Case(
        like_librosa(
            lambda lib, y: lib.estimate_tuning(y=y, sr=SR),
            sonara=lambda y: sonara.estimate_tuning(y=y, sr=SR),
        )
    ),
    "harmonic": Case(like_librosa(lambda lib, y: lib.effects.harmonic(y))),
    "193 vector": Case(
        {"pyvoice": lambda y: pyvoice.extract(y, SR), "librosa": librosa_vector},
        targets=(100, 50, 25),
    ),
    "istft": Case(
        like_librosa(lambda lib, D: lib.istft(D), auvux=auvux.ISTFT(sr=SR), sonara=sonara.istft),
        prepare=pyvoice.stft,
    ),
    "centroid": shape_case("centroid", sonara=lambda y: sonara.spectral_centroid(y=y)),
    "bandwidth": shape_case("bandwidth"),
    "rolloff": shape_case("rolloff"),
    "flatness": shape_case("flatness"),
    "entropy": Case(
        {
            "pyvoice": lambda y: pyvoice.feature.spectral_entropy(y=y),
            "auvux": auvux.SpectralMoments(sr=SR, features=("entropy",)),
        }
    ),
    "piptrack": Case(like_librosa(lambda lib, y: lib.piptrack(y=y), sonara=sonara.piptrack)),
    "hpss": Case(like_librosa(lambda lib, y: lib.effects.hpss(y))),
    "percussive": Case(like_librosa(lambda lib, y: lib.effects.percussive(y))),
    "decompose.hpss": Case(
        like_librosa(lambda lib, D: lib.decompose.hpss(D)), prepare=pyvoice.stft
    ),
    "yin": Case(
        like_librosa(lambda lib, y: lib.yin(y, fmin=65, fmax=500)), (10, None, None), "librosa"
    ),
    "pitch_track": Case(
        {
            "pyvoice": pyvoice.feature.pitch_track,
            "librosa": lambda y: librosa.yin(y, fmin=65, fmax=500),
        },
        (10, None, None),
    ),
    "dominant": Case(
        {"pyvoice": pyvoice.feature.dominant_frequency, "numpy": numpy_dominant},
        # Real clips end anywhere, so each last window has a length of its own.
        prepare=lambda y: y[: len(y) - hash(float(y.sum())) % 1000],
    ),
    **{
        f"mel, 25 ms, FFT {n_fft}": Case(
            like_librosa(
                lambda lib, y, n_fft=n_fft: lib.feature.melspectrogram(
                    y=y, sr=16000, n_fft=n_fft, win_length=400, hop_length=160, n_mels=80
                ),
                **speech_mel_peers(n_fft),
            ),
            sr=16000,
        )
        for n_fft in (400, 512)
    },
    "Kaldi fbank": Case(
        {
            "pyvoice": lambda y: pyvoice.speech.fbank(y, n_mels=80),
            "kaldi": kaldi(False, n_mels=80),
            **speech_mel_peers(512),
        },
        sr=16000,
    ),
    "Kaldi mfcc": Case(
        {
            "pyvoice": pyvoice.speech.mfcc,
            "kaldi": kaldi(True),
            "auvux": auvux.MFCC(
                sr=16000, n_mfcc=13, n_fft=512, win_length=400, hop_length=160, n_mels=23
            ),
        },
        sr=16000,
    ),
    "Whisper, unpadded": Case(
        {
            "pyvoice": lambda y: pyvoice.speech.whisper_log_mel(y, pad_seconds=None),
            **speech_mel_peers(400),
        },
        sr=16000,
    ),
    "Whisper, padded": Case(
        {
            "pyvoice": pyvoice.speech.whisper_log_mel,
            "transformers": lambda y: WHISPER(y, sampling_rate=16000, truncation=False),
        },
        sr=16000,
    ),
    **over_both(
        "pyin to 2093 Hz",
        100,
        lambda lib, y: lib.pyin(y, fmin=65, fmax=2093),
        longest_seconds=5,
        sonara=lambda y: sonara.pyin(y, fmin=65, fmax=2093),
        **PYIN_PEERS,
    ),
    **over_both(
        "pyin to 400 Hz", 100, lambda lib, y: lib.pyin(y, fmin=65, fmax=400), longest_seconds=5
    ),
    **over_both(
        "mel_to_stft",
        50,
        lambda lib, M: lib.feature.inverse.mel_to_stft(M),
        bands,
        longest_seconds=5,
    ),
    **over_both(
        "griffinlim",
        10,
        lambda lib, S: lib.griffinlim(S),
        magnitudes,
        longest_seconds=5,
        numpy=numpy_griffinlim,
        sonara=sonara.griffinlim,
    ),
    **over_both(
        "time_stretch",
        10,
        lambda lib, y: lib.effects.time_stretch(y, rate=1.1),
        **STRETCH_PEERS,
    ),
    **over_both("pitch_shift up", 8, lambda lib, y: lib.effects.pitch_shift(y, sr=SR, n_steps=2)),
    **over_both(
        "pitch_shift down", 8, lambda lib, y: lib.effects.pitch_shift(y, sr=SR, n_steps=-2)
    ),
    **over_both(
        "lpc", 8, lambda lib, y: lib.lpc(y, order=16), sonara=lambda y: sonara.lpc(y, order=16)
    ),
    "phase_vocoder": no_slower(lambda lib, D: lib.phase_vocoder(D, rate=1.1), pyvoice.stft),
    "mfcc_to_mel": no_slower(lambda lib, M: lib.feature.inverse.mfcc_to_mel(M), mfcc),
    "pcen": no_slower(lambda lib, M: lib.pcen(M), bands),
    "autocorrelate": no_slower(lambda lib, y: lib.autocorrelate(y)),
    "zero_crossings": no_slower(lambda lib, y: lib.zero_crossings(y)),
    "pitch_tuning": no_slower(
        lambda lib, hz: lib.pitch_tuning(hz), lambda y: pyvoice.piptrack(y=y)[0]
    ),
    "mu_compress": no_slower(lambda lib, y: lib.mu_compress(y), lambda y: y.clip(-1, 1)),
    "mu_expand": no_slower(
        lambda lib, x: lib.mu_expand(x), lambda y: pyvoice.mu_compress(y.clip(-1, 1))
    ),
    "stack_memory": no_slower(lambda lib, M: lib.feature.stack_memory(M, n_steps=5), mfcc),
    "window_sumsquare": no_slower(
        lambda lib, y: lib.filters.window_sumsquare(window="hann", n_frames=len(y) // 512)
    ),
    "tone": no_slower(lambda lib, y: lib.tone(440, length=len(y))),
    "chirp": no_slower(lambda lib, y: lib.chirp(fmin=50, fmax=5000, length=len(y))),
    "hz_to_note": no_slower(
        lambda lib, hz: lib.hz_to_note(hz), lambda y: pyvoice.yin(y, fmin=65, fmax=500)
    ),
    "pad_center": no_slower(lambda lib, y: lib.util.pad_center(y, size=len(y) + 999)),
    "rms": no_slower(lambda lib, y: lib.feature.rms(y=y)),
    "rms of S": no_slower(lambda lib, S: lib.feature.rms(S=S), magnitudes),
    "zero crossings": no_slower(lambda lib, y: lib.feature.zero_crossing_rate(y)),
    "delta": no_slower(lambda lib, M: lib.feature.delta(M), mfcc),
    "magphase": no_slower(lambda lib, D: lib.magphase(D), pyvoice.stft),
    "power_to_db": no_slower(lambda lib, S: lib.power_to_db(S), magnitudes),
    "amplitude_to_db": no_slower(lambda lib, S: lib.amplitude_to_db(S), magnitudes),
    "db_to_power": no_slower(lambda lib, S: lib.db_to_power(S), magnitudes),
    "db_to_amplitude": no_slower(lambda lib, S: lib.db_to_amplitude(S), magnitudes),
    "normalize": no_slower(lambda lib, S: lib.util.normalize(S), magnitudes),
    "preemphasis": no_slower(lambda lib, y: lib.effects.preemphasis(y)),
    "deemphasis": no_slower(lambda lib, y: lib.effects.deemphasis(y)),
    "trim": no_slower(lambda lib, y: lib.effects.trim(y)),
    "split": no_slower(lambda lib, y: lib.effects.split(y)),
    "to_mono": no_slower(lambda lib, y: lib.to_mono(y), lambda y: np.stack([y, y])),
    "fix_length": no_slower(lambda lib, y: lib.util.fix_length(y, size=len(y) + 999)),
    "cmvn": Case(
        {"pyvoice": pyvoice.speech.cmvn, "numpy": lambda x: (x - x.mean(axis=0)) / x.std(axis=0)},
        (None,) * 3,
        prepare=lambda y: pyvoice.speech.fbank(y, SR, n_mels=80),
    ),
}
