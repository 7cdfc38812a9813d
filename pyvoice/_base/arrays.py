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
MOST_VALUES = 1 << 32
_MOST_CHANNELS = 32


def unwrapped(values: Any) -> Array:
    """An array that shares the memory of a NumPy array or a CPU torch tensor."""
    return np.asarray(values.detach() if getattr(values, "requires_grad", False) else values)


def check_size(n_values: float, remedy: str) -> None:
    """The system may grant such memory, and then kill the process as it is filled."""
    if n_values > MOST_VALUES:
        raise ParameterError(
            f"the result would hold {n_values:.3g} values, and the limit is {MOST_VALUES:.3g}; "
            f"{remedy}"
        )


def as_array(name: str, values: Any) -> Array:
    if type(values) is np.ndarray:
        array = values
    else:
        try:
            array = unwrapped(values)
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


def as_chunk(chunk: Any) -> Array:
    """One channel of audio, which may be empty, as new float32 samples."""
    if isinstance(chunk, bytes | bytearray | memoryview):
        raise ParameterError("raw bytes have no sample type; pass np.frombuffer(chunk, np.int16)")
    samples = as_array("chunk", chunk)
    if samples.ndim != 1:
        raise ParameterError(
            f"the chunk has shape {samples.shape}; a stream takes one channel, shape (samples,)"
        )
    with np.errstate(over="ignore"):  # the stream names any sample that is too large
        return (as_signal(samples) if samples.size else samples.real).astype(FLOAT32)


def mix_down(signal: Array) -> Array:
    if signal.ndim == 1:
        return signal
    with np.errstate(all="ignore"):  # the core names any sample that is not finite
        mono: Array = signal.mean(axis=tuple(range(signal.ndim - 1)))
    return mono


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


def as_magnitudes(name: str, values: ArrayLike) -> Array:
    magnitudes = as_spectrogram(name, values)
    if (lowest := magnitudes.min()) < 0:
        raise ParameterError(f"{name} holds {lowest:g}; it must be magnitudes, not decibels")
    return magnitudes


def in_memory_order(matrix: Array) -> tuple[Array, bool]:
    """A contiguous form of the matrix, and whether its last two axes were swapped to get it."""
    if abs(matrix.strides[-2]) < abs(matrix.strides[-1]):
        return contiguous(matrix.swapaxes(-1, -2), matrix.dtype), True
    return contiguous(matrix, matrix.dtype), False


def complex_type(real: Array) -> np.dtype[Any]:
    return COMPLEX128 if real.itemsize == 8 else COMPLEX64


def widened_for(dtype: DTypeLike, values: Array, *allowed: np.dtype[Any]) -> Array:
    """Asking for the second of two types makes the whole computation float64."""
    narrow, wide = allowed or (FLOAT32, FLOAT64)
    return (
        values.astype(FLOAT64, copy=False) if result_type(dtype, narrow, wide) == wide else values
    )


def result_type(dtype: DTypeLike, *allowed: np.dtype[Any]) -> np.dtype[Any]:
    try:
        chosen = np.dtype(dtype)
    except TypeError:
        chosen = np.dtype(object)
    if chosen not in allowed:
        choices = " or ".join(str(choice) for choice in allowed)
        raise ParameterError(f"dtype={dtype!r} is not supported; use {choices}")
    return chosen
