"""Synthetic vowels whose pitch, formants, jitter, shimmer and noise are known."""

from typing import NamedTuple

import numpy as np
from scipy import signal

from pyvoice import load
from tests.support.signals import EXAMPLES

# F1 to F4 in Hz, and a usual pitch.
SPEAKERS = {
    "man, had": ((660, 1720, 2410, 3400), 110),
    "man, heed": ((300, 2250, 2950, 3600), 125),
    "man, hod": ((730, 1090, 2440, 3400), 100),
    "woman, hod": ((850, 1320, 2810, 4000), 205),
    "woman, head": ((610, 2100, 2950, 4200), 200),
    "child, head": ((720, 2450, 3400, 4800), 240),
}
BANDWIDTHS = (80, 100, 140, 200, 280)
_OVERSAMPLING = 8


class Vowel(NamedTuple):
    samples: np.ndarray
    starts: np.ndarray  # of its cycles, in seconds
    amplitudes: np.ndarray


def held_vowel(speaker="man, had", sr=16000, *, pitch=None, jitter=0, shimmer=0, hnr=None, seed=0):
    """A second of glottal flow (Rosenberg 1971) through five resonances, at -20 dB of full scale.

    `jitter` and `shimmer` are the relative deviations of the periods and the amplitudes.
    """
    formants, usual_pitch = SPEAKERS[speaker]
    pitch, rng = pitch or usual_pitch, np.random.default_rng(seed)
    periods = (1 + jitter * rng.standard_normal(int(pitch))) / pitch
    amplitudes = 1 + shimmer * rng.standard_normal(len(periods))
    starts = np.r_[0, np.cumsum(periods)[:-1]]
    times = np.arange(sr * _OVERSAMPLING) / (sr * _OVERSAMPLING)
    cycle = np.searchsorted(starts, times, "right") - 1
    phase = (times - starts[cycle]) * pitch
    opening, closing = np.sin(np.pi * phase / 0.8) ** 2, np.cos(np.pi * (phase - 0.4) / 0.32)
    flow = amplitudes[cycle] * np.select([phase < 0.4, phase < 0.56], [opening, closing])
    y = np.diff(flow, prepend=0)
    # At the higher rate a resonator has the slopes of a real one, and so needs the higher poles.
    higher = formants[3] / 3.5 * np.arange(4.5, 14)
    for hz, width in zip([*formants, *higher], [*BANDWIDTHS, *[400] * 9], strict=True):
        pole = np.exp((2j * np.pi * hz - np.pi * width) / (sr * _OVERSAMPLING))
        y = signal.lfilter([abs(1 - pole) ** 2], [1, -2 * pole.real, abs(pole) ** 2], y)
    y = signal.resample_poly(y, 1, _OVERSAMPLING)
    y *= 0.1 / y.std()
    if hnr is not None:
        y += rng.normal(0, 0.1 * 10 ** (-hnr / 20), len(y))
    return Vowel(y.astype(np.float32), starts, amplitudes)


def harmonic_tone(hz, sr=16000, seconds=1.0, harmonics=range(1, 8)):
    phase = 2 * np.pi * np.cumsum(np.broadcast_to(hz, round(sr * seconds))) / sr
    below_nyquist = [k for k in harmonics if k * np.max(hz) < sr / 2]
    return (0.1 * sum(np.sin(k * phase + k * k) / k for k in below_nyquist)).astype(np.float32)


def example(name, sr=16000):
    return load(EXAMPLES / f"{name}.flac", sr=sr)[0]


def telephoned(y, sr):
    return signal.sosfiltfilt(signal.butter(4, [300, 3400], "bandpass", fs=sr, output="sos"), y)


def hum(hz, rms, n, sr=16000):
    return (np.sqrt(2) * rms * np.sin(2 * np.pi * hz * np.arange(n) / sr)).astype(np.float32)
