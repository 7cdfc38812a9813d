"""The functions that librosa has at its top level."""

from pyvoice.audio import load, resample
from pyvoice.core.constantq import cqt
from pyvoice.core.convert import (
    fft_frequencies,
    frames_to_samples,
    frames_to_time,
    hz_to_mel,
    mel_frequencies,
    mel_to_hz,
    samples_like,
    samples_to_frames,
    samples_to_time,
    time_to_frames,
    time_to_samples,
    times_like,
)
from pyvoice.core.decibels import amplitude_to_db, db_to_amplitude, db_to_power, power_to_db
from pyvoice.core.pitch import estimate_tuning, piptrack, yin
from pyvoice.core.signal import get_duration, to_mono
from pyvoice.core.spectrum import istft, magphase, stft

__all__ = [
    "amplitude_to_db",
    "cqt",
    "db_to_amplitude",
    "db_to_power",
    "estimate_tuning",
    "fft_frequencies",
    "frames_to_samples",
    "frames_to_time",
    "get_duration",
    "hz_to_mel",
    "istft",
    "load",
    "magphase",
    "mel_frequencies",
    "mel_to_hz",
    "piptrack",
    "power_to_db",
    "resample",
    "samples_like",
    "samples_to_frames",
    "samples_to_time",
    "stft",
    "time_to_frames",
    "time_to_samples",
    "times_like",
    "to_mono",
    "yin",
]
