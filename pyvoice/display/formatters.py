"""The text of ticks."""

from typing import cast

from matplotlib.axis import Axis
from matplotlib.ticker import Formatter

from pyvoice.core.notes import hz_to_note, midi_to_note
from pyvoice.errors import ParameterError

TIME_UNITS = {"h": "hours", "m": "minutes", "s": "seconds", "ms": "milliseconds"}
_TONNETZ_ROWS = [f"{interval}$_{axis}$" for interval in ("5", "m3", "M3") for axis in "xy"]


def _shows_more_than(octaves: int, formatter: Formatter) -> bool:
    low, high = cast(Axis, formatter.axis).get_view_interval()
    return bool(high > 2**octaves * max(low, 1))


class TimeFormatter(Formatter):
    """Seconds, in the `unit` "h", "m", "s" or "ms", or in one that suits the view.

    With `lag`, the second half of the axis counts back from its end.
    """

    def __init__(self, lag: bool = False, unit: str | None = None) -> None:
        if unit is not None and unit not in TIME_UNITS:
            raise ParameterError(f"unit={unit!r} must be None or one of {', '.join(TIME_UNITS)}")
        self.lag, self.unit = lag, unit

    def __call__(self, x: float, pos: int | None = None) -> str:
        axis = cast(Axis, self.axis)
        low, high = axis.get_view_interval()
        end = axis.get_data_interval()[1]
        if not self.lag or x < end / 2:
            return self._text(x, high - low)
        return "-" + self._text(end - x, high - low) if x <= end else ""

    def _text(self, seconds: float, span: float) -> str:
        if self.unit in ("s", "ms"):
            return f"{seconds * (1000 if self.unit == 'ms' else 1):.3g}"
        if self.unit is None and span <= 60:
            return f"{seconds:.2g}" if span >= 1 else f"{seconds:.3f}"
        sign = "-" * bool(seconds <= -1)
        minutes, rest = divmod(int(abs(seconds)), 60)
        if self.unit == "m" or (self.unit is None and span <= 3600):
            return f"{sign}{minutes}:{rest:02}"
        return f"{sign}{minutes // 60}:{minutes % 60:02}:{rest:02}"


class LogHzFormatter(Formatter):
    """Frequencies. Those of ticks that are not `major` show only in a view of two octaves."""

    def __init__(self, major: bool = True) -> None:
        self.major = major

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._text(x) if x > 0 and (self.major or not _shows_more_than(2, self)) else ""

    def _text(self, hz: float) -> str:
        return f"{hz:g}"


class NoteFormatter(LogHzFormatter):
    """Frequencies as `pyvoice.hz_to_note` names them, with cents in a view of one octave."""

    def __init__(
        self, octave: bool = True, major: bool = True, key: str = "C:maj", unicode: bool = True
    ) -> None:
        super().__init__(major)
        self.octave, self.key, self.unicode = octave, key, unicode

    def _text(self, hz: float) -> str:
        cents = self.octave and not _shows_more_than(1, self)
        name = hz_to_note(hz, octave=self.octave, cents=cents, key=self.key, unicode=self.unicode)
        return str(name)


class ChromaFormatter(Formatter):
    """Semitones above C as the names of pitch classes."""

    def __init__(self, key: str = "C:maj", unicode: bool = True) -> None:
        self.key, self.unicode = key, unicode

    def __call__(self, x: float, pos: int | None = None) -> str:
        return str(midi_to_note(int(x), octave=False, key=self.key, unicode=self.unicode))


class TonnetzFormatter(Formatter):
    """The rows of `pyvoice.feature.tonnetz` by name."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return _TONNETZ_ROWS[int(x)] if 0 <= x < len(_TONNETZ_ROWS) else ""
