"""The functions that librosa has at its top level."""

from pyvoice.audio import get_samplerate, load, resample, stream
from pyvoice.core.companding import mu_compress, mu_expand
from pyvoice.core.constantq import cqt
from pyvoice.core.convert import (
    cqt_frequencies,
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
from pyvoice.core.decibels import (
    A_weighting,
    amplitude_to_db,
    db_to_amplitude,
    db_to_power,
    power_to_db,
)
from pyvoice.core.fundamental import pyin, yin
from pyvoice.core.gain import pcen
from pyvoice.core.notes import (
    A4_to_tuning,
    hz_to_midi,
    hz_to_note,
    hz_to_octs,
    midi_to_hz,
    midi_to_note,
    note_to_hz,
    note_to_midi,
    octs_to_hz,
    tuning_to_A4,
)
from pyvoice.core.phases import griffinlim, phase_vocoder
from pyvoice.core.pitch import estimate_tuning, piptrack, pitch_tuning
from pyvoice.core.signal import get_duration, to_mono
from pyvoice.core.spectrum import istft, magphase, stft
from pyvoice.core.tones import chirp, tone
from pyvoice.core.waveform import autocorrelate, lpc, zero_crossings

__all__ = [
    "A4_to_tuning",
    "A_weighting",
    "amplitude_to_db",
    "autocorrelate",
    "chirp",
    "cqt",
    "cqt_frequencies",
    "db_to_amplitude",
    "db_to_power",
    "estimate_tuning",
    "fft_frequencies",
    "frames_to_samples",
    "frames_to_time",
    "get_duration",
    "get_samplerate",
    "griffinlim",
    "hz_to_mel",
    "hz_to_midi",
    "hz_to_note",
    "hz_to_octs",
    "istft",
    "load",
    "lpc",
    "magphase",
    "mel_frequencies",
    "mel_to_hz",
    "midi_to_hz",
    "midi_to_note",
    "mu_compress",
    "mu_expand",
    "note_to_hz",
    "note_to_midi",
    "octs_to_hz",
    "pcen",
    "phase_vocoder",
    "piptrack",
    "pitch_tuning",
    "power_to_db",
    "pyin",
    "resample",
    "samples_like",
    "samples_to_frames",
    "samples_to_time",
    "stft",
    "stream",
    "time_to_frames",
    "time_to_samples",
    "times_like",
    "to_mono",
    "tone",
    "tuning_to_A4",
    "yin",
    "zero_crossings",
]
