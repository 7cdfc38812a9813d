"""Measurements on a signal's samples themselves."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT64, Array, as_array, check_size, contiguous, working_type
from pyvoice._base.checks import flag, integer, real
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice.errors import ParameterError
from pyvoice.util import checked_axis

_LONGEST_TRANSFORM = 1 << 22  # in the core


def _series(y: ArrayLike, axis: int) -> Array:
    """`y` as floats, with `axis` and the last one exchanged."""
    values = as_array("y", y)
    if values.size == 0:
        raise ParameterError(f"y is empty (shape {values.shape}); pass at least one sample")
    dtype = working_type(values) if values.dtype.kind in "fc" else FLOAT64
    return contiguous(values.swapaxes(checked_axis(axis, values), -1), dtype)


def _transform_size(least: int) -> int:
    """One of four sizes in each octave, so that clips of all lengths share a few plans."""
    step = 1 << max(1, least.bit_length() - 3)
    return -(-least // step) * step


def _correlate(series: Array, n_lags: int) -> Array:
    size = _transform_size(series.shape[-1] + n_lags - 1)
    if series.dtype.kind == "c":
        return np.fft.ifft(np.abs(np.fft.fft(series, size)) ** 2)[..., :n_lags]
    if size > _LONGEST_TRANSFORM:
        native.check_signal(series)
        spectrum = np.fft.rfft(series, size)
        spectrum *= spectrum.conj()
        return np.fft.irfft(spectrum, size)[..., :n_lags]
    plan = plan_for(native.autocorrelation_plan, series.itemsize == 8, size)
    return plan.run(series, np.empty((*series.shape[:-1], n_lags), series.dtype))


def autocorrelate(y: ArrayLike, *, max_size: int | None = None, axis: int = -1) -> Array:
    """The sum of the products of `y` with itself, at each lag from 0.

    Parameters
    ----------
    y : real or complex array
    max_size : int, optional
        The number of lags; by default, and at most, the length of `y`.
    axis : int
        The axis of time.

    Returns
    -------
    array
        With lags in place of time.

    Examples
    --------
    >>> pyvoice.autocorrelate(np.array([1.0, 2, 3])).round(9)
    array([14.,  8.,  3.])
    """
    series = _series(y, axis)
    n_lags = series.shape[-1]
    if max_size is not None:
        n_lags = integer("max_size", int(min(real("max_size", max_size), n_lags)), least=1)
    return _correlate(series, n_lags).astype(series.dtype, copy=False).swapaxes(axis, -1)


def lpc(y: ArrayLike, *, order: int, axis: int = -1) -> Array:
    """The filter that leaves the least error of linear prediction, by Burg's method.

    Parameters
    ----------
    y : array
    order : int
        How many earlier samples predict each; ``2 + sr // 1000`` follows a voice's formants.
    axis : int
        The axis of time.

    Returns
    -------
    array
        With ``order + 1`` coefficients in place of time. The first is 1.

    Raises
    ------
    ParameterError
        If `y` is complex, or holds NaN or infinity.

    Examples
    --------
    >>> pyvoice.lpc(pyvoice.tone(22050 / 6, duration=1), order=2).round(3)
    array([ 1., -1.,  1.])
    """
    series = _series(y, axis)
    if series.dtype.kind == "c":
        raise ParameterError("y is complex; pass real samples")
    shape = (*series.shape[:-1], integer("order", order, least=1) + 1)
    check_size(series.size // series.shape[-1] * shape[-1], "lower the order")
    return native.burg(series, np.empty(shape, series.dtype)).swapaxes(axis, -1)


def zero_crossings(
    y: ArrayLike,
    *,
    threshold: float = 1e-10,
    ref_magnitude: float | Callable[[Array], Any] | None = None,
    pad: bool = True,
    zero_pos: bool = True,
    axis: int = -1,
) -> Array:
    """Whether each sample's sign differs from that of the one before.

    Parameters
    ----------
    y : array
    threshold : float
        Samples no larger than this count as zero.
    ref_magnitude : number or function of ``abs(y)``, optional
        Multiplies the threshold.
    pad : bool
        The value for the first sample.
    zero_pos : bool
        Whether zero counts as positive, rather than as a sign of its own.
    axis : int
        The axis of time.

    Returns
    -------
    bool array, in the shape of `y`

    Examples
    --------
    >>> pyvoice.zero_crossings(np.array([1.0, 2, -1, 0]), pad=False)
    array([False, False,  True,  True])
    """
    values = as_array("y", y)
    series = values.swapaxes(checked_axis(axis, values), -1)
    threshold = 0 if threshold is None else real("threshold", threshold)
    if ref_magnitude is not None:
        level = ref_magnitude(np.abs(values)) if callable(ref_magnitude) else ref_magnitude
        threshold *= real("ref_magnitude", level)
    signs = (series < -threshold).view(np.int8)
    if not flag("zero_pos", zero_pos):
        signs -= series > threshold
    crossings = np.empty_like(signs, bool)
    crossings[..., :1] = flag("pad", pad)
    np.not_equal(signs[..., 1:], signs[..., :-1], out=crossings[..., 1:])
    return crossings.swapaxes(axis, -1)
