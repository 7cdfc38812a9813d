"""Derivatives of features over time."""

import math

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_array, contiguous, working_type
from pyvoice._base.checks import integer, positive_real, real
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice.errors import ParameterError
from pyvoice.util import checked_axis

_PAD_MODES = {"nearest": "edge", "mirror": "reflect", "wrap": "wrap", "constant": "constant"}
_MAX_WIDTH = 1001


def _plan(float64: bool, width: int, order: int, degree: int | None, step: float) -> native.Plan:
    width, order = integer("width", width), integer("order", order, least=1)
    degree = order if degree is None else integer("polyorder", degree, least=0)
    if width % 2 == 0 or not max(2, degree) < width <= _MAX_WIDTH:
        raise ParameterError(
            f"width={width} must be odd, from 3 to {_MAX_WIDTH}, and above the order {degree}"
        )
    # Row t is the derivative, at point t of the window, of the polynomial that fits it best.
    places, half = np.linspace(-1, 1, width), width // 2
    fit = np.linalg.pinv(np.vander(places, degree + 1, increasing=True))
    matrix = np.zeros((width, width))
    for power in range(order, degree + 1):
        matrix += np.outer(math.perm(power, order) * places ** (power - order), fit[power])
    matrix /= (half * positive_real("delta", step)) ** min(order, degree)
    return native.local_fit_plan(float64, matrix.ravel().tolist())


def delta(
    data: ArrayLike,
    *,
    width: int = 9,
    order: int = 1,
    axis: int = -1,
    mode: str = "interp",
    polyorder: int | None = None,
    delta: float = 1.0,
    cval: float = 0.0,
) -> Array:
    """The derivative along `axis`, from a polynomial fitted around each frame (Savitzky-Golay).

    Parameters
    ----------
    width : int
        Frames in each fit; odd.
    order : int
        1 for deltas, 2 for delta-deltas. It is also the polynomial's degree, unless `polyorder` is.
    mode : {"interp", "nearest", "mirror", "wrap", "constant"}
        "interp" takes the ends from the first and last fit; the others extend the data, the last
        with `cval`.
    delta : float
        The spacing of the frames.

    Examples
    --------
    >>> pyvoice.feature.delta(np.arange(5.0) ** 2, width=3).round(6)
    array([2., 2., 4., 6., 6.])
    """
    values = as_array("data", data)
    if values.dtype.kind == "c" or values.size == 0:
        raise ParameterError(f"data is {values.dtype} of shape {values.shape}; pass real values")
    axis = checked_axis(axis, values)
    series = contiguous(values.swapaxes(axis, -1), working_type(values))
    plan = plan_for(_plan, series.itemsize == 8, width, order, polyorder, delta)
    if mode == "interp":
        return plan.run(series, np.empty_like(series)).swapaxes(axis, -1)
    if mode not in tuple(_PAD_MODES):
        raise ParameterError(f"mode={mode!r} is not supported; use interp, {', '.join(_PAD_MODES)}")
    half = int(width) // 2
    fill = {"constant_values": real("cval", cval)} if mode == "constant" else {}
    series = np.pad(series, [(0, 0)] * (series.ndim - 1) + [(half, half)], _PAD_MODES[mode], **fill)  # type: ignore[call-overload]
    return plan.run(series, np.empty_like(series))[..., half:-half].swapaxes(axis, -1)
