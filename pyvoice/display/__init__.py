"""Spectrograms and waveforms on matplotlib's axes, with librosa's names and arguments."""

from pyvoice._base.extras import require

require("matplotlib", "train", "pyvoice.display")

from pyvoice.display.formatters import (
    ChromaFormatter,
    LogHzFormatter,
    NoteFormatter,
    TimeFormatter,
    TonnetzFormatter,
)
from pyvoice.display.matrices import cmap, specshow
from pyvoice.display.waves import AdaptiveWaveplot, waveshow

__all__ = [
    "AdaptiveWaveplot",
    "ChromaFormatter",
    "LogHzFormatter",
    "NoteFormatter",
    "TimeFormatter",
    "TonnetzFormatter",
    "cmap",
    "specshow",
    "waveshow",
]
