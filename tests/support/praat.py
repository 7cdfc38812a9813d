"""Praat's measures of a voice, at its standard settings, through parselmouth."""

import numpy as np
from parselmouth import Sound
from parselmouth.praat import call

# The whole clip; the shortest and longest period; the largest ratio between neighbours.
_PERIODS = (0, 0, 0.0001, 0.02, 1.3)


def sound(y, sr):
    return Sound(np.asarray(y, float), sr)


def pitch(y, sr, times):
    track = sound(y, sr).to_pitch()
    return np.nan_to_num([track.get_value_at_time(time) for time in times])


def intensity(y, sr, times):
    track = sound(y, sr).to_intensity()
    return np.array([track.get_value(time) for time in times])


def formants(y, sr, time):
    track = sound(y, sr).to_formant_burg()
    return np.array([track.get_value_at_time(number, time) for number in (1, 2, 3)])


def pulses(y, sr):
    return call(sound(y, sr), "To PointProcess (periodic, cc)", 75, 600)


def jitter(y, sr, found=None):
    return call(found or pulses(y, sr), "Get jitter (local)", *_PERIODS)


def shimmer(y, sr, found=None):
    return call([sound(y, sr), found or pulses(y, sr)], "Get shimmer (local)", *_PERIODS, 1.6)


def hnr(y, sr):
    return call(sound(y, sr).to_harmonicity_cc(), "Get mean", 0, 0)


def cpps(y, sr, step=0.002):
    """Above a straight trend, which is not taken off before smoothing."""
    cepstra = call(sound(y, sr), "To PowerCepstrogram", 60, step, 5000, 50)
    peak, trend = (60, 330, 0.05, "Parabolic"), (0.001, 0, "Straight", "Robust")
    return call(cepstra, "Get CPPS", False, 0.02, 0.0005, *peak, *trend)
