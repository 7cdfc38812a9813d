"""Changes to a signal that give another signal."""

from pyvoice.effects.emphasis import deemphasis, preemphasis
from pyvoice.effects.separation import harmonic, hpss, percussive
from pyvoice.effects.silence import split, trim
from pyvoice.effects.stretching import pitch_shift, time_stretch

__all__ = [
    "deemphasis",
    "harmonic",
    "hpss",
    "percussive",
    "pitch_shift",
    "preemphasis",
    "split",
    "time_stretch",
    "trim",
]
