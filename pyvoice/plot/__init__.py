"""Pictures of clips, tables and results. Each draws on `ax` or new axes, and returns them."""

from pyvoice._base.extras import require

require("matplotlib", "train", "pyvoice.plot")
require("sklearn", "train", "pyvoice.plot")

from pyvoice.plot.audio import family, formants, pitch, spectrogram, spectrum, timeline, waveform
from pyvoice.plot.tables import (
    comparison,
    confusion,
    correlation,
    counts,
    histogram,
    importances,
    importances_by_family,
    importances_by_frequency,
    roc,
    search_progress,
    weights,
)

__all__ = [
    "comparison",
    "confusion",
    "correlation",
    "counts",
    "family",
    "formants",
    "histogram",
    "importances",
    "importances_by_family",
    "importances_by_frequency",
    "pitch",
    "roc",
    "search_progress",
    "spectrogram",
    "spectrum",
    "timeline",
    "waveform",
    "weights",
]
