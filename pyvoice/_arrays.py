"""Users' arrays to the contiguous float32 or float64 that the core reads."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from pyvoice.errors import ParameterError

Array = NDArray[Any]

FLOAT32 = np.dtype(np.float32)
FLOAT64 = np.dtype(np.float64)
COMPLEX64 = np.dtype(np.complex64)
COMPLEX128 = np.dtype(np.complex128)

# A last axis this short, after a longer one, is taken for channels in the wrong place.
_MOST_CHANNELS = 32


def as_array(name: str, values: Any) -> Array:
    if type(values) is np.ndarray:
        array = values
    else:
        try:
            array = np.asarray(values)
        except (TypeError, ValueError, RuntimeError) as error:
            raise ParameterError(f"{name} cannot be read as an array: {error}") from error
    if array.dtype.kind not in "fiucb":
        found = f"of {array.dtype}" if isinstance(values, np.ndarray) else f"{values!r:.60}"
        raise ParameterError(f"{name} must be an array of numbers, not {found}")
    return array


def working_type(array: Array) -> np.dtype[Any]:
    """float32 for narrow types and float64 for the rest, or their complex forms."""
    if array.dtype.kind == "c":
        return COMPLEX64 if array.itemsize == 8 else COMPLEX128
    return FLOAT32 if array.itemsize <= (4 if array.dtype.kind == "f" else 2) else FLOAT64


def contiguous(array: Array, dtype: np.dtype[Any]) -> Array:
    if array.dtype is dtype and array.flags.c_contiguous and array.flags.aligned:
        return array
    return np.array(array, dtype, order="C")


def scale_pcm(samples: Array, dtype: np.dtype[Any] = FLOAT32) -> Array:
    """Integer samples as floats from -1 to 1."""
    full_scale = 2.0 ** (8 * samples.itemsize - 1)
    scaled = np.array(samples, dtype, order="C")
    if samples.dtype.kind == "u":
        scaled -= full_scale
    scaled *= 1 / full_scale
    return scaled


def as_signal(y: ArrayLike | None) -> Array:
    """Audio of shape (..., samples). The core checks the values as it reads them."""
    if type(y) is np.ndarray and y.ndim == 1 and y.dtype is FLOAT32 and len(y):
        return contiguous(y, FLOAT32)
    samples = as_array("y", y)
    if samples.ndim == 0 or samples.size == 0:
        raise ParameterError(f"y is empty (shape {samples.shape}); pass at least one sample")
    if samples.ndim > 1 and samples.shape[-1] < min(samples.shape[-2], _MOST_CHANNELS + 1):
        raise ParameterError(
            f"y has shape {samples.shape}, which looks like (samples, channels); "
            "time must be the last axis, so pass y.T"
        )
    if samples.dtype.kind == "f":
        return contiguous(samples, working_type(samples))
    if samples.dtype.name not in ("int8", "uint8", "int16", "int32"):
        raise ParameterError(
            f"y has type {samples.dtype}, which is no sample format; use floats from -1 to 1, "
            "or the integer type that the audio was recorded in, such as int16"
        )
    return scale_pcm(samples)


def as_matrix(name: str, values: ArrayLike) -> Array:
    matrix = as_array(name, values)
    if matrix.ndim < 2 or matrix.size == 0:
        raise ParameterError(f"{name} has shape {matrix.shape}; it must be (..., bins, frames)")
    return matrix


def as_spectrogram(name: str, values: ArrayLike) -> Array:
    """Real values of shape (..., bins, frames), in any memory order."""
    matrix = as_matrix(name, values)
    if matrix.dtype.kind == "c":
        raise ParameterError(f"{name} is complex; pass its magnitudes, np.abs({name})")
    return matrix.astype(working_type(matrix), copy=False)


def in_memory_order(matrix: Array) -> tuple[Array, bool]:
    """A contiguous form of the matrix, and whether its last two axes were swapped to get it."""
    if abs(matrix.strides[-2]) < abs(matrix.strides[-1]):
        return contiguous(matrix.swapaxes(-1, -2), matrix.dtype), True
    return contiguous(matrix, matrix.dtype), False


def result_type(dtype: DTypeLike, *allowed: np.dtype[Any]) -> np.dtype[Any]:
    try:
        chosen = np.dtype(dtype)
    except TypeError:
        chosen = np.dtype(object)
    if chosen not in allowed:
        choices = " or ".join(str(choice) for choice in allowed)
        raise ParameterError(f"dtype={dtype!r} is not supported; use {choices}")
    return chosen
