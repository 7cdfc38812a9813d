"""Frame-by-frame features, with librosa's names, arguments and shapes.

Every function returns (..., values, frames), keeping the input's leading channel axes. The
arguments from `n_fft` to `pad_mode` are those of `pyvoice.stft`.
"""

from pyvoice.feature import inverse
from pyvoice.feature.context import stack_memory
from pyvoice.feature.deltas import delta
from pyvoice.feature.dominant import DOMINANT_STATISTICS, dominant_frequency, dominant_statistics
from pyvoice.feature.mel import melspectrogram, mfcc
from pyvoice.feature.spectral import (
    spectral_bandwidth,
    spectral_centroid,
    spectral_contrast,
    spectral_entropy,
    spectral_flatness,
    spectral_rolloff,
)
from pyvoice.feature.temporal import rms, zero_crossing_rate
from pyvoice.feature.tonal import chroma_cqt, chroma_stft, tonnetz
from pyvoice.feature.voice import cpps, formants, glottal_pulses, hnr, intensity, pitch_track

__all__ = [
    "DOMINANT_STATISTICS",
    "chroma_cqt",
    "chroma_stft",
    "cpps",
    "delta",
    "dominant_frequency",
    "dominant_statistics",
    "formants",
    "glottal_pulses",
    "hnr",
    "intensity",
    "inverse",
    "melspectrogram",
    "mfcc",
    "pitch_track",
    "rms",
    "spectral_bandwidth",
    "spectral_centroid",
    "spectral_contrast",
    "spectral_entropy",
    "spectral_flatness",
    "spectral_rolloff",
    "stack_memory",
    "tonnetz",
    "zero_crossing_rate",
]
