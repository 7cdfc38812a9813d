"""Automatic gain control for spectrograms."""

import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT64, Array, as_array, contiguous
from pyvoice._base.checks import integer, positive_real, real_within
from pyvoice._native import native
from pyvoice.errors import ParameterError
from pyvoice.util import checked_axis


def _energies(name: str, values: Array) -> Array:
    if values.size == 0:
        raise ParameterError(f"{name} is empty (shape {values.shape}); pass at least one value")
    if values.dtype.kind == "c":
        message = f"{name} is complex, so its magnitudes are used; pass np.abs({name})"
        warnings.warn(message, stacklevel=3)
        return np.asarray(np.abs(values))
    if (lowest := values.min()) < 0:
        raise ParameterError(f"{name} holds {lowest:g}; it must be magnitudes, not decibels")
    return values


def _loudest_nearby(S: Array, size: int, axis: int | None, time_axis: int) -> Array:
    if S.ndim == 1 or (axis is None and S.ndim > 2):
        raise ParameterError(
            f"max_size={size} needs an axis of frequency in S, of shape {S.shape}; pass max_axis"
        )
    axis = 1 - time_axis if axis is None else checked_axis(axis, S)
    bands = S.swapaxes(axis, 0)
    loudest = bands.copy(order="K")
    for shift in range(1, min(size // 2 + 1, len(bands))):
        np.maximum(loudest[shift:], bands[:-shift], out=loudest[shift:])
        if 2 * shift < size:  # an even size reaches one band further down than up
            np.maximum(loudest[:-shift], bands[shift:], out=loudest[:-shift])
    return loudest.swapaxes(axis, 0)


def _spread(name: str, values: Array, shape: tuple[int, ...], axis: int) -> Array:
    """`values` as float64 of this shape, with `axis` and the last one exchanged."""
    try:
        return contiguous(np.broadcast_to(values, shape).swapaxes(axis, -1), FLOAT64)
    except ValueError:
        raise ParameterError(f"{name} has shape {values.shape}; it must fit {shape}") from None


def pcen(
    S: ArrayLike,
    *,
    sr: float = 22050,
    hop_length: int = 512,
    gain: float = 0.98,
    bias: float = 2,
    power: float = 0.5,
    time_constant: float = 0.400,
    eps: float = 1e-6,
    b: float | None = None,
    max_size: int = 1,
    ref: ArrayLike | None = None,
    axis: int = -1,
    max_axis: int | None = None,
    zi: ArrayLike | None = None,
    return_zf: bool = False,
) -> Any:
    """Per-channel energy normalisation (Wang et al. 2017), which evens out level and steady noise.

    With M for each band's smoothed level, it is
    ``(S / (eps + M) ** gain + bias) ** power - bias ** power``.

    Parameters
    ----------
    S : array of magnitudes
        The defaults suit those of samples scaled to about 2 ** 31.
    sr, hop_length, time_constant
        The frames' rate, and the seconds over which M is smoothed.
    gain, bias, power, eps : float
        As above. With ``power=0`` the logarithm of 1 more than the quotient is taken.
    b : float, optional
        The weight of each new frame in M, in place of `time_constant`.
    max_size, max_axis : int
        M follows the loudest of this many neighbouring bands, along this axis.
    ref : array, optional
        What M follows in place of `S`.
    axis : int
        The axis of time.
    zi : array, optional
        The `zf` of the frames before these.
    return_zf : bool
        Whether to return the smoothing filter's state too.

    Returns
    -------
    float64 array in the shape of `S`, or that and `zf`

    Raises
    ------
    ParameterError
        If `S` holds a negative value, as decibels do.

    Examples
    --------
    >>> bands = pyvoice.feature.melspectrogram(y=y, sr=sr, power=1)
    >>> pyvoice.pcen(bands * 2**31, sr=sr).shape
    (128, 44)
    """
    S = _energies("S", as_array("S", S))
    axis = checked_axis(axis, S)
    seconds = positive_real("time_constant", time_constant)
    if b is None:
        frames = seconds * positive_real("sr", sr) / positive_real("hop_length", hop_length)
        b = 2 / (1 + math.hypot(1, 2 * frames))
    b = real_within("b", b, 0, 1)
    max_size = integer("max_size", max_size, least=1)
    if ref is None and max_size > 1:
        ref = _loudest_nearby(S, max_size, max_axis, axis)

    energies = followed = _spread("S", S, S.shape, axis)
    if ref is not None:
        followed = _spread("ref", _energies("ref", as_array("ref", ref)), S.shape, axis)
    # By default the filter starts as if the level had always been 1.
    first = as_array("zi", 1 - b if zi is None else zi)
    states = _spread("zi", first, (*S.shape[:axis], 1, *S.shape[axis + 1 :]), axis).copy()
    options = {"gain": gain, "bias": bias, "power": power, "eps": eps, "b": b}
    levels = native.pcen(energies, followed, states.reshape(-1), options, np.empty_like(energies))
    levels = levels.swapaxes(axis, -1)
    return (levels, states.swapaxes(axis, -1)) if return_zf else levels
