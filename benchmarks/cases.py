"""The same work in each library, with each peer in its fastest form."""

from collections.abc import Callable
from typing import NamedTuple

import auvux.dsp as auvux
import librosa
import numpy as np
import sonara

import pyvoice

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
}
