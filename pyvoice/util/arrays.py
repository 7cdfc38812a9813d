"""Array helpers with librosa's names."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT32, FLOAT64, Array, as_array, unwrapped, working_type
from pyvoice._base.checks import flag, integer, positive_real, real
from pyvoice.errors import ParameterError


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
    x = np.asanyarray(x) if subok else unwrapped(x)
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
    data = unwrapped(data)
    at = checked_axis(axis, data)
    size = integer("size", size, least=0)
    if data.shape[at] >= size:
        return data[(slice(None),) * at + (slice(size),)]
    return _padded(data, at, size=size, start=0, options=kwargs)


def pad_center(data: ArrayLike, *, size: int, axis: int = -1, **kwargs: Any) -> Array:
    """Pad both ends of `data` to `size` values along `axis`, as `np.pad` does with `kwargs`.

    Raises
    ------
    ParameterError
        If `data` is already longer.

    Examples
    --------
    >>> pyvoice.util.pad_center(np.ones(2), size=5)
    array([0., 1., 1., 0., 0.])
    """
    data = unwrapped(data)
    at = checked_axis(axis, data)
    size = integer("size", size, least=data.shape[at])
    return _padded(data, at, size=size, start=(size - data.shape[at]) // 2, options=kwargs)


def _padded(data: Array, axis: int, *, size: int, start: int, options: dict[str, Any]) -> Array:
    end = start + data.shape[axis]
    if options:
        widths = [(0, 0)] * data.ndim
        widths[axis] = (start, size - end)
        padded: Array = np.pad(data, widths, **options)
    else:  # several times quicker than np.pad
        padded = np.empty((*data.shape[:axis], size, *data.shape[axis + 1 :]), data.dtype)
        along = padded.swapaxes(0, axis)
        along[:start] = along[end:] = 0
        along[start:end] = data.swapaxes(0, axis)
    return padded


def tiny(x: ArrayLike) -> Any:
    """The smallest positive normal number of the type of `x`, or of float32 if that is no float.

    Examples
    --------
    >>> f"{pyvoice.util.tiny(y):.1e}"
    '1.2e-38'
    """
    dtype = unwrapped(x).dtype
    return np.finfo(dtype if dtype.kind in "fc" else FLOAT32).tiny


def valid_audio(y: Any) -> bool:
    """True if `y` is a NumPy array of finite floats with an axis of time.

    Raises
    ------
    ParameterError
        If it is not.

    Examples
    --------
    >>> pyvoice.util.valid_audio(y)
    True
    """
    if not isinstance(y, np.ndarray):
        raise ParameterError(f"y is a {type(y).__name__}; it must be a NumPy array")
    if y.dtype.kind != "f" or y.ndim == 0:
        raise ParameterError(f"y is {y.dtype} of shape {y.shape}; it must be a series of floats")
    if not np.isfinite(y).all():
        raise ParameterError("y must be finite; replace NaN and inf (numpy.nan_to_num)")
    return True


def _norms(values: Array, norm: float, axis: int | None) -> Array:
    if axis is None:
        return _norms(values.ravel(), norm, 0).reshape((1,) * values.ndim)
    # Sums of powers would overflow or underflow in float32.
    values = values if np.isinf(norm) else np.abs(values).astype(FLOAT64, copy=False)
    norms: Array = np.linalg.norm(values, norm, axis, keepdims=True)
    return norms


def normalize(
    S: ArrayLike,
    *,
    norm: float | None = np.inf,
    axis: int | None = 0,
    threshold: float | None = None,
    fill: bool | None = None,
) -> Array:
    """Divide `S` by its norm along `axis`.

    Parameters
    ----------
    norm : inf, -inf, 0, a positive number or None
        The largest magnitude, the smallest, the count of non-zeros, the p-norm, or no change.
    threshold : float, optional
        Slices whose norm is below it are left as they are; by default only silent ones.
    fill : bool, optional
        Sets those slices to zero if False, or to a constant with norm 1 if True.

    Examples
    --------
    >>> pyvoice.util.normalize(np.array([1.0, -4.0]))
    array([ 0.25, -1.  ])
    """
    values = as_array("S", S)
    values = values.astype(working_type(values), copy=False)
    if values.size == 0:
        raise ParameterError(f"S is empty (shape {values.shape}); pass at least one value")
    if not np.isfinite(values).all():
        raise ParameterError("S must be finite; replace NaN and inf (numpy.nan_to_num)")
    if norm is None:
        return values
    if -np.inf < real("norm", norm) < 0 or (norm == 0 and fill):
        raise ParameterError(
            f"norm={norm} with fill={fill} is no way to normalise; use a positive norm"
        )
    limits = np.finfo(values.dtype)
    least = limits.tiny if threshold is None else positive_real("threshold", threshold)
    norms = _norms(values, norm, None if axis is None else checked_axis(axis, values))
    small = norms < least
    scaled: Array = values / np.where(small, 1, norms).astype(limits.dtype)
    if fill is not None:
        level = (values.size // norms.size) ** (-1 / norm) if flag("fill", fill) else 0
        np.copyto(scaled, level, where=small)
    return scaled
