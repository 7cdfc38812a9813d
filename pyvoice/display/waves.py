"""Pictures of a signal: its envelope from afar, and its samples from close by."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_signal
from pyvoice._base.checks import integer, positive_real, real
from pyvoice._native import native
from pyvoice.display.axes import Settings, axes_or_current, kind_named, mark


@dataclass(eq=False)
class AdaptiveWaveplot:
    """What `waveshow` drew: `steps` show in a view of at most `max_samples`, else `envelope`."""

    times: Array
    samples: Array
    steps: Line2D
    envelope: PolyCollection
    sr: float = 22050
    max_samples: int = 11025
    transpose: bool = False
    ax: Axes | None = None
    cid: int | None = None

    def connect(self, ax: Axes, *, signal: Any = "xlim_changed") -> None:
        """Follow the view of `ax`."""
        self.disconnect()
        # matplotlib would forget a bare method once the caller drops this object.
        self.ax, self.cid = ax, ax.callbacks.connect(signal, partial(self.update))

    def disconnect(self, *, strict: bool = False) -> None:
        """Stop following the view. With `strict`, forget the axes too."""
        if self.ax is not None and self.cid is not None:
            self.ax.callbacks.disconnect(self.cid)
        self.cid = None
        if strict:
            self.ax = None

    def update(self, ax: Axes) -> None:
        """Show what suits the view of `ax`."""
        start, end = sorted(ax.get_ylim() if self.transpose else ax.get_xlim())
        close = bool((end - start) * self.sr <= self.max_samples)
        self.steps.set_visible(close)
        self.envelope.set_visible(not close)
        if close:
            middle = int(np.searchsorted(self.times, (start + end) / 2))
            first = max(0, min(middle - self.max_samples // 2, len(self.times) - self.max_samples))
            shown = slice(first, first + self.max_samples)
            points = self.times[shown], self.samples[shown]
            self.steps.set_data(points[::-1] if self.transpose else points)


def _peaks(samples: Array, hop: int) -> Array:
    """The largest magnitude in each whole hop."""
    starts = np.arange(0, len(samples) - hop + 1, hop)
    return np.maximum.reduceat(np.abs(samples[: starts[-1] + hop]), starts)


def waveshow(
    y: ArrayLike,
    *,
    sr: float = 22050,
    max_points: int = 11025,
    axis: str | None = "time",
    offset: float = 0.0,
    marker: Any = "",
    where: Literal["pre", "mid", "post"] = "post",
    label: str | None = None,
    transpose: bool = False,
    ax: Axes | None = None,
    x_axis: str | None = "time",
    **kwargs: Any,
) -> AdaptiveWaveplot:
    """Draw a signal's envelope, which gives way to its samples when the view is narrow.

    Parameters
    ----------
    y : array, shape (samples,) or (channels, samples)
        The first channel's envelope is drawn upwards, and the last one's downwards.
    max_points : int
        The most samples that are drawn one by one.
    axis, x_axis : str or None
        The kind of the axis of time, as in `specshow`. `x_axis` is librosa's older name.
    offset : float
        The time of the first sample, in seconds.
    marker, where, label, **kwargs
        For `Axes.step` and `Axes.fill_between`.
    transpose : bool
        Whether time runs upwards.
    ax : Axes, optional
        By default pyplot's current ones.

    Returns
    -------
    AdaptiveWaveplot

    Raises
    ------
    ParameterError
        If `y` is empty, or holds NaN or infinity.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> pyvoice.display.waveshow(y, sr=sr, ax=Figure().gca()).envelope.get_visible()
    True
    """
    kind = kind_named(axis if x_axis == "time" else x_axis)
    signal = as_signal(y)
    native.check_signal(signal)
    channels = signal.reshape(-1, signal.shape[-1])
    sr, max_points = positive_real("sr", sr), integer("max_points", max_points, least=1)
    times = real("offset", offset) + np.arange(channels.shape[1]) / sr
    hop = max(1, len(times) // max_points)
    top = _peaks(channels[0], hop)
    bottom = -(top if len(channels) == 1 else _peaks(channels[-1], hop))

    axes = axes_or_current(ax)
    points = times[:max_points], channels[0, :max_points]
    (steps,) = axes.step(*points[:: -1 if transpose else 1], marker=marker, where=where, **kwargs)
    fill = axes.fill_betweenx if transpose else axes.fill_between
    style = {"color": steps.get_color(), "step": where, "label": label, **kwargs}
    envelope = fill(times[::hop][: len(top)], bottom, top, **style)
    mark(axes.yaxis if transpose else axes.xaxis, kind, Settings())

    plot = AdaptiveWaveplot(
        times, channels[0], steps, envelope, sr=sr, max_samples=max_points, transpose=transpose
    )
    plot.connect(axes, signal="ylim_changed" if transpose else "xlim_changed")
    plot.update(axes)
    return plot
