"""Array helpers with librosa's names."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import ArrayLike

from pyvoice._arrays import Array
from pyvoice._core.options import integer
from pyvoice.errors import ParameterError

__all__ = ["fix_length", "frame"]


def checked_axis(axis: int, array: Array) -> int:
    """`axis` counted from the front."""
    axis = integer("axis", axis)
    if not -array.ndim <= axis < array.ndim:
        raise ParameterError(f"axis={axis} does not exist in an array of shape {array.shape}")
    return axis % array.ndim


def frame(
    x: ArrayLike,
    *,
    frame_length: int,
    hop_length: int,
    axis: int = -1,
    writeable: bool = False,
    subok: bool = False,
) -> Array:
    """A view of `x` as overlapping frames, without copying.

    A negative `axis` becomes (frame_length, frames), and any other (frames, frame_length).

    Examples
    --------
    >>> pyvoice.util.frame(np.arange(5), frame_length=3, hop_length=2, axis=0)
    array([[0, 1, 2],
           [2, 3, 4]])
    """
    x = np.asanyarray(x) if subok else np.asarray(x)
    at = checked_axis(axis, x)
    frame_length = integer("frame_length", frame_length, least=1)
    hop_length = integer("hop_length", hop_length, least=1)
    if x.shape[at] < frame_length:
        raise ParameterError(
            f"x has {x.shape[at]} values along axis {axis}, fewer than "
            f"frame_length={frame_length}; pad it or use shorter frames"
        )
    order = -1 if axis < 0 else 1
    sizes = (1 + (x.shape[at] - frame_length) // hop_length, frame_length)[::order]
    steps = (x.strides[at] * min(hop_length, x.shape[at]), x.strides[at])[::order]
    shape = x.shape[:at] + sizes + x.shape[at + 1 :]
    strides = x.strides[:at] + steps + x.strides[at + 1 :]
    return as_strided(x, shape, strides, subok=subok, writeable=writeable)


def fix_length(data: ArrayLike, *, size: int, axis: int = -1, **kwargs: Any) -> Array:
    """Cut `data` to `size` values along `axis`, or pad its end as `np.pad` does with `kwargs`.

    Examples
    --------
    >>> pyvoice.util.fix_length(np.arange(3), size=5)
    array([0, 1, 2, 0, 0])
    """
    data = np.asarray(data)
    at = checked_axis(axis, data)
    size = integer("size", size, least=0)
    if data.shape[at] >= size:
        return data[(slice(None),) * at + (slice(size),)]
    widths = [(0, 0)] * data.ndim
    widths[at] = (0, size - data.shape[at])
    padded: Array = np.pad(data, widths, **kwargs)
    return padded
