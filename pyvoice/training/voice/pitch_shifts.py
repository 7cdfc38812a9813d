"""Changing a voice's pitch while its formants stay.

There are two unrelated methods, so that a network cannot work the original pitch out from the
traces of one.
"""

import numpy as np
import soxr
from scipy import ndimage

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice.core.spectrum import istft, stft
from pyvoice.model.network import RATE
from pyvoice.training.voice.utterances import HOP, Utterance
from pyvoice.util import fix_length

_N_FFT, _STFT_HOP = 512, 128
_BIN_HZ = RATE / _N_FFT


def faster(samples: Array, ratio: float) -> Array:
    """As on a tape: pitch, formants and tempo all go up."""
    played: Array = soxr.resample(samples, RATE * ratio, RATE, "LQ")
    return played


def by_periods(voice: Utterance, begin: int, end: int, ratios: Array) -> Array:
    """Pitch-synchronous overlap-add (Moulines and Charpentier 1990), with a ratio for each hop."""
    times = np.arange(len(voice.pitch)) * HOP
    target = np.where(voice.pitch > 0, voice.pitch * ratios, 200)
    cycles = np.cumsum(target) * HOP / RATE
    marks = np.interp(np.arange(cycles[0], cycles[-1]), cycles, times).round().astype(int)
    marks = np.concatenate([[begin], marks[(marks > begin) & (marks < end)], [end]])
    nearest = np.searchsorted((voice.pulses[1:] + voice.pulses[:-1]) / 2, marks)
    pitch = voice.pitch[marks // HOP]
    period = RATE / np.maximum(pitch, 1)
    voiced = (pitch > 0) & (np.abs(voice.pulses[nearest] - marks) < period)
    shifts = np.where(voiced, voice.pulses[nearest] - marks, 0)

    gaps, places = np.diff(marks), np.arange(begin, end)
    shifted = np.zeros(end - begin, FLOAT32)
    for side in (slice(None, -1), slice(1, None)):
        widths = np.repeat(np.minimum(gaps, period[side]).astype(FLOAT32), gaps)
        distances = np.abs(places - np.repeat(marks[side], gaps)).astype(FLOAT32)
        fade = 0.5 + 0.5 * np.cos(np.pi * np.minimum(distances / widths, 1))
        shifted += fade * voice.samples.take(places + np.repeat(shifts[side], gaps), mode="clip")
    return shifted


def _envelope(spectra: Array, pitch: float) -> Array:
    """Power smoothed over the harmonics, and level below the first."""
    spacing = max(2, round(pitch / _BIN_HZ))
    power = spectra.real**2 + spectra.imag**2
    once = ndimage.uniform_filter1d(power, spacing | 1, axis=0)
    smooth: Array = np.abs(ndimage.uniform_filter1d(once, spacing | 1, axis=0)) + 1e-6
    smooth[:spacing] = smooth[spacing]
    return smooth


def by_speed(samples: Array, pitch: float, ratio: float, first_formant: float) -> Array:
    """Play it faster, then filter each frame back to its former spectral envelope.

    Around 500 Hz the envelope moves up by the factor `first_formant`, as when a jaw opens wider.
    """
    hop = round(_STFT_HOP * ratio)
    played = faster(samples, hop / _STFT_HOP)
    spectra = stft(played, n_fft=_N_FFT, hop_length=_STFT_HOP)
    wanted = _envelope(stft(samples, n_fft=_N_FFT, hop_length=hop), pitch)
    hz = np.arange(len(wanted)) * _BIN_HZ
    source = np.interp(hz, [0, 500 * first_formant, 1800, RATE], [0, 500, 1800, RATE]) / _BIN_HZ
    wanted = fix_length(wanted[source.round().astype(int)], size=spectra.shape[1], mode="edge")
    gains = np.sqrt(np.minimum(wanted / _envelope(spectra, pitch * ratio), 1e4))
    return istft(spectra * gains, hop_length=_STFT_HOP, length=len(played))
