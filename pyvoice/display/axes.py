"""The kinds of axis: where their values lie, and their scale, ticks and label."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from pyvoice._base.arrays import Array
from pyvoice.core.convert import cqt_frequencies, fft_frequencies, frames_to_time, mel_frequencies
from pyvoice.core.notes import key_signature, note_to_hz
from pyvoice.display import formatters
from pyvoice.errors import ParameterError

_C1_HZ = float(note_to_hz("C1"))
_SEMITONES = 2 ** (np.arange(1, 12) / 12)


class Settings(NamedTuple):
    """The arguments of `specshow` that axes depend on."""

    sr: float = 22050
    hop_length: int = 512
    n_fft: int | None = None
    fmin: float | None = None
    fmax: float | None = None
    htk: bool = False
    tuning: float = 0.0
    bins_per_octave: int = 12
    key: str = "C:maj"
    unicode: bool = True


class Kind(NamedTuple):
    values: str  # what the rows or columns are
    label: str
    scale: str = "linear"
    unit: str | None = None


_KINDS: dict[str | None, Kind] = {
    **dict.fromkeys((None, "off", "none"), Kind("unnamed", "")),
    "frames": Kind("frames", "Frames"),
    **dict.fromkeys(("linear", "fft", "hz"), Kind("fft", "Hz")),
    "log": Kind("fft", "Hz", scale="octaves from C2"),
    "fft_note": Kind("fft", "Note", scale="octaves from C2"),
    "mel": Kind("mel", "Hz", scale="octaves from 1 kHz"),
    "cqt_hz": Kind("cqt", "Hz", scale="octaves"),
    "cqt_note": Kind("cqt", "Note", scale="octaves"),
    "chroma": Kind("chroma", "Pitch class"),
    "tonnetz": Kind("tonnetz", "Tonnetz"),
    "time": Kind("time", "Time"),
    "lag": Kind("lag", "Lag"),
}
for _unit, _word in formatters.TIME_UNITS.items():
    _KINDS[_unit] = Kind("time", f"Time ({_word})", unit=_unit)
    _KINDS[f"lag_{_unit}"] = Kind("lag", f"Lag ({_word})", unit=_unit)

_SCALES: dict[str, dict[str, Any]] = {
    "octaves": {"value": "log", "base": 2},
    "octaves from C2": {"value": "symlog", "base": 2, "linthresh": 2 * _C1_HZ, "linscale": 0.5},
    "octaves from 1 kHz": {"value": "symlog", "base": 2, "linthresh": 1000.0},
}


def kind_named(name: str | None) -> Kind:
    if name not in _KINDS:
        choices = ", ".join(str(choice) for choice in _KINDS)
        raise ParameterError(f"an axis of {name!r} is not supported; use {choices}")
    return _KINDS[name]


def axes_or_current(ax: Axes | None) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        return pyplot.gca()
    if not isinstance(ax, Axes):
        raise ParameterError(f"ax is a {type(ax).__name__}; it must be one of matplotlib's Axes")
    return ax


def places(kind: Kind, n: int, settings: Settings) -> Array:
    """The middle of each of n rows or columns."""
    sr, per_octave = settings.sr, settings.bins_per_octave
    match kind.values:
        case "time" | "lag":
            return np.asarray(frames_to_time(np.arange(n), sr=sr, hop_length=settings.hop_length))
        case "fft":
            return fft_frequencies(sr=sr, n_fft=settings.n_fft or max(1, 2 * (n - 1)))
        case "mel":
            low, high = settings.fmin or 0.0, settings.fmax or sr / 2
            return mel_frequencies(n, fmin=low, fmax=high, htk=settings.htk)
        case "cqt":
            low = settings.fmin or _C1_HZ
            hz = cqt_frequencies(n, fmin=low, bins_per_octave=per_octave, tuning=settings.tuning)
            if hz[-1] > sr / 2:
                message = f"the axis runs to {hz[-1]:.0f} Hz, past Nyquist; pass cqt's arguments"
                warnings.warn(message, stacklevel=4)
            return hz
        case "chroma":
            return np.arange(n) * (12 / per_octave)
    return np.arange(n)


def _mark_octaves(axis: Axis, kind: Kind, settings: Settings) -> None:
    notes = kind.label == "Note"
    if notes:
        spelling: dict[str, Any] = {"key": settings.key, "unicode": settings.unicode}
        axis.set_major_formatter(formatters.NoteFormatter(**spelling))
        axis.set_minor_formatter(formatters.NoteFormatter(major=False, **spelling))
    else:
        axis.set_major_formatter(formatters.LogHzFormatter())
        axis.set_minor_formatter(formatters.LogHzFormatter(major=False))
    # A locator's ticks are multiples of powers of two, and so is every C.
    c = _C1_HZ / 32 if kind.values == "cqt" else 1.0
    axis.set_minor_locator(ticker.LogLocator(base=2, subs=list(c * _SEMITONES)))
    if kind.values == "cqt":
        axis.set_major_locator(ticker.LogLocator(base=2, subs=[c if notes else 1.0]))


def _mark_scale_notes(axis: Axis, settings: Settings) -> None:
    sharps = key_signature(settings.key)
    in_key = {7 * fifths % 12 for fifths in range(sharps - 1, sharps + 6)}
    axis.set_major_locator(ticker.FixedLocator([n for n in range(120) if n % 12 in in_key]))
    axis.set_major_formatter(formatters.ChromaFormatter(settings.key, settings.unicode))


def mark(axis: Axis, kind: Kind, settings: Settings) -> None:
    """Give an axis the scale, ticks and label of its kind."""
    if kind.scale != "linear":
        ax = axis.axes
        (ax.set_xscale if axis is ax.xaxis else ax.set_yscale)(**_SCALES[kind.scale])
    axis.set_label_text(kind.label)
    if kind.values in ("time", "lag"):
        axis.set_major_locator(ticker.MaxNLocator(steps=[1, 1.5, 5, 6, 10]))
        axis.set_major_formatter(formatters.TimeFormatter(kind.values == "lag", kind.unit))
    elif kind.values == "cqt" or kind.label == "Note":
        _mark_octaves(axis, kind, settings)
    elif kind.label == "Hz":
        axis.set_major_formatter(ticker.ScalarFormatter())
    elif kind.values == "chroma":
        _mark_scale_notes(axis, settings)
    elif kind.values == "tonnetz":
        axis.set_major_locator(ticker.FixedLocator(range(6)))
        axis.set_major_formatter(formatters.TonnetzFormatter())
    elif kind.values == "unnamed":
        axis.set_ticks([])
