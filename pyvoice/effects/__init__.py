"""Changes to a signal that give another signal."""

from pyvoice.effects.emphasis import deemphasis, preemphasis
from pyvoice.effects.separation import harmonic, hpss, percussive
from pyvoice.effects.silence import split, trim

__all__ = ["deemphasis", "harmonic", "hpss", "percussive", "preemphasis", "split", "trim"]
