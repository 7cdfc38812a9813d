"""Pictures of spectrograms and other matrices."""

import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import Colormap
from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_array
from pyvoice.display.axes import Kind, Settings, axes_or_current, kind_named, mark, places
from pyvoice.errors import ParameterError


def cmap(
    data: ArrayLike,
    *,
    robust: bool = True,
    cmap_seq: str = "magma",
    cmap_bool: str = "gray_r",
    cmap_div: str = "coolwarm",
) -> Colormap:
    """The colours that suit `data`.

    Parameters
    ----------
    robust : bool
        Whether to overlook the highest and lowest 2 % of the values.
    cmap_seq, cmap_bool, cmap_div : str
        The names of those for values of one sign, for booleans, and for values of both signs.

    Examples
    --------
    >>> pyvoice.display.cmap([-1.0, 1.0]).name
    'coolwarm'
    """
    values = as_array("data", data)
    if values.dtype == bool:
        return matplotlib.colormaps[cmap_bool]
    finite = values[np.isfinite(values)]
    both_signs = finite.min(initial=0) < 0 < finite.max(initial=0)
    if both_signs and robust:
        low, high = np.percentile(finite, [2, 98])
        both_signs = low < 0 < high
    return matplotlib.colormaps[cmap_div if both_signs else cmap_seq]


def _coordinates(name: str, given: Any, kind: Kind, n: int, settings: Settings) -> Any:
    coordinates = places(kind, n, settings) if given is None else given
    if len(coordinates) not in (n, n + 1):
        raise ParameterError(
            f"there are {len(coordinates)} {name} for {n} values; check those and n_fft"
        )
    return coordinates


def _drawable(data: ArrayLike) -> Array:
    matrix = data if isinstance(data, np.ma.MaskedArray) else as_array("data", data)
    if matrix.ndim < 2 or matrix.size == 0:
        raise ParameterError(f"data has shape {matrix.shape}; it must be (rows, columns)")
    if matrix.dtype.kind != "c":
        return matrix
    warnings.warn("data is complex, so its magnitudes are shown", stacklevel=3)
    magnitudes: Array = np.abs(matrix)
    return magnitudes


def specshow(
    data: ArrayLike,
    *,
    x_coords: ArrayLike | None = None,
    y_coords: ArrayLike | None = None,
    x_axis: str | None = None,
    y_axis: str | None = None,
    sr: float = 22050,
    hop_length: int = 512,
    n_fft: int | None = None,
    win_length: int | None = None,
    fmin: float | None = None,
    fmax: float | None = None,
    tempo_min: float | None = 16,
    tempo_max: float | None = 480,
    tuning: float = 0.0,
    bins_per_octave: int = 12,
    key: str = "C:maj",
    Sa: float | None = None,
    mela: str | int | None = None,
    thaat: str | None = None,
    auto_aspect: bool = True,
    htk: bool = False,
    unicode: bool = True,
    intervals: Any = None,
    unison: str | None = None,
    ax: Axes | None = None,
    **kwargs: Any,
) -> QuadMesh:
    """Draw a matrix in colours, with its first row at the bottom.

    Parameters
    ----------
    data : array, shape (rows, columns)
    x_coords, y_coords : array, optional
        The middles or edges of the columns and rows, in place of those of the kind of axis.
    x_axis, y_axis : str, optional
        For frames: "time", "h", "m", "s", "ms", "frames", or "lag" and "lag_h" to "lag_ms".
        For the bins of `stft`: "linear", "fft", "hz", "log" or "fft_note". For other rows:
        "mel", "cqt_hz", "cqt_note", "chroma" or "tonnetz". None and "off" have no ticks.
    sr, hop_length, n_fft, fmin, fmax, htk, tuning, bins_per_octave
        Those with which `data` was computed.
    key, unicode
        How notes are named, as in `pyvoice.midi_to_note`.
    auto_aspect : bool
        Whether two axes of one kind and range make a square.
    ax : Axes, optional
        By default pyplot's current ones.
    win_length, tempo_min, tempo_max, Sa, mela, thaat, intervals, unison
        Unused: these belong to librosa's axes of tempo and of other musical scales.
    **kwargs
        For `Axes.pcolormesh`.

    Returns
    -------
    QuadMesh
        For a colour bar.

    Raises
    ------
    ParameterError
        For another kind of axis, or coordinates that do not fit `data`.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> levels = pyvoice.amplitude_to_db(np.abs(pyvoice.stft(y)), ref=np.max)
    >>> mesh = pyvoice.display.specshow(levels, x_axis="time", y_axis="log", ax=Figure().gca())
    >>> mesh.axes.get_ylabel()
    'Hz'
    """
    across, up = kind_named(x_axis), kind_named(y_axis)
    settings = Settings(
        sr=sr,
        hop_length=hop_length,
        n_fft=n_fft,
        fmin=fmin,
        fmax=fmax,
        htk=htk,
        tuning=tuning,
        bins_per_octave=bins_per_octave,
        key=key,
        unicode=unicode,
    )
    matrix = _drawable(data)
    columns = _coordinates("x_coords", x_coords, across, matrix.shape[1], settings)
    rows = _coordinates("y_coords", y_coords, up, matrix.shape[0], settings)
    if "cmap" not in kwargs:
        kwargs["cmap"] = cmap(matrix)
    style = {"rasterized": True, "edgecolors": "None", "shading": "auto", **kwargs}

    axes = axes_or_current(ax)
    mesh = axes.pcolormesh(columns, rows, matrix, **style)
    if ax is None:
        from matplotlib import pyplot

        pyplot.sci(mesh)  # for pyplot.colorbar()
    mark(axes.xaxis, across, settings)
    mark(axes.yaxis, up, settings)
    alike = across.values == up.values != "unnamed"
    if auto_aspect and alike and axes.get_xlim() == axes.get_ylim():
        axes.set_aspect("equal")
    return mesh
