"""The short-time Fourier transform and its inverse."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from pyvoice._base.arrays import (
    COMPLEX64,
    COMPLEX128,
    FLOAT32,
    FLOAT64,
    Array,
    as_array,
    as_matrix,
    as_signal,
    check_size,
    complex_type,
    contiguous,
    in_memory_order,
    result_type,
    widened_for,
    working_type,
)
from pyvoice._base.checks import integer, real
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice._plans.framing import Framing, framing, stft_options
from pyvoice._plans.running import warn_if_short
from pyvoice._plans.windows import Window
from pyvoice.errors import ParameterError


def _stft_plan(float64: bool, frames: Framing) -> native.Plan:
    return native.stft_plan(float64, stft_options(frames))


def _istft_plan(float64: bool, frames: Framing) -> native.Plan:
    return native.istft_plan(float64, stft_options(frames))


def stft_plan(float64: bool, frames: Framing) -> native.Plan:
    return plan_for(_stft_plan, float64, frames)


def istft_plan(float64: bool, frames: Framing) -> native.Plan:
    return plan_for(_istft_plan, float64, frames)


def fft_size_for(bins: int, n_fft: int | None) -> int:
    if n_fft is None:
        return 2 * (bins - 1)
    if integer("n_fft", n_fft) // 2 + 1 != bins:
        raise ParameterError(
            f"n_fft={n_fft} is not supported for spectra of {bins} bins; "
            f"use {2 * bins - 2} or {2 * bins - 1}"
        )
    return n_fft


def signal_length(plan: native.Plan, n_frames: int, length: int | None) -> int:
    length = plan.columns(n_frames) if length is None else integer("length", length, least=1)
    check_size(length, "check length and hop_length")
    return length


def _first_columns(out: Any, shape: tuple[int, ...], *types: np.dtype[Any]) -> Array:
    """The part of the caller's array that a result of this shape goes to."""
    if not (
        isinstance(out, np.ndarray)
        and out.flags.writeable
        and out.dtype in types
        and out.shape[:-1] == shape[:-1]
        and out.shape[-1:] >= shape[-1:]
    ):
        raise ParameterError(
            f"out must be a writable {types[0]} or {types[1]} array of shape {shape}"
        )
    return out if out.shape == shape else out[..., : shape[-1]]


def _has_whole_steps(spectra: Array) -> bool:
    return spectra.flags.aligned and not any(step % spectra.itemsize for step in spectra.strides)


def _stft_into(out: Any, y: Array, frames: Framing) -> Array:
    plan = stft_plan(y.itemsize == 8, frames)
    shape = (*y.shape[:-1], plan.rows, plan.columns(y.shape[-1]))
    spectra = _first_columns(out, shape, COMPLEX64, COMPLEX128)
    by_frame = spectra.swapaxes(-1, -2)
    if np.may_share_memory(y, spectra) or not _has_whole_steps(spectra):
        spectra[...] = run_stft(y, frames)
    elif by_frame.flags.c_contiguous and spectra.dtype == complex_type(y):
        plan.run(y, by_frame)
    else:
        for channel in np.ndindex(y.shape[:-1]):
            native.stft_into(plan, y[channel], spectra[channel])
    return spectra


def _istft_into(y: Array, plan: native.Plan, spectra: Array) -> Array:
    """`y` is contiguous, and has the precision of the spectra."""
    by_frame = spectra.swapaxes(-1, -2)
    if by_frame.flags.c_contiguous:
        return plan.run(by_frame, y, column_major=True)
    for channel in np.ndindex(y.shape[:-1]):
        native.istft_into(plan, spectra[channel], y[channel])
    return y


def run_stft(y: Array, frames: Framing) -> Array:
    plan = stft_plan(y.itemsize == 8, frames)
    shape = (*y.shape[:-1], plan.columns(y.shape[-1]), plan.rows)
    return plan.run(y, np.empty(shape, complex_type(y))).swapaxes(-1, -2)


def stft(
    y: ArrayLike,
    *,
    n_fft: int = 2048,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    dtype: DTypeLike | None = None,
    pad_mode: str = "constant",
    out: Array | None = None,
) -> Array:
    """Short-time Fourier transform, computed in float64 whatever the input.

    Parameters
    ----------
    y : array, shape (..., samples)
    n_fft : int
        Samples per transform. 2048 is 93 ms at 22,050 Hz, enough to separate a voice's
        harmonics; about 512 follows its consonants better.
    hop_length : int, optional
        Samples between frames; a quarter of `win_length` by default.
    win_length : int, optional
        Samples under the window, which sits in the middle of the frame; `n_fft` by default.
    window : name, (name, parameter), array or function of the length
    center : bool
        Whether frame t is centred on sample ``t * hop_length``, rather than starting there.
    dtype : complex64 or complex128, optional
        By default the one that matches `y`.
    pad_mode : {"constant", "reflect", "symmetric", "edge"}
        What centred frames see past the ends of the signal.
    out : complex array, optional
        Receives the result in its first columns, which are returned. It is written in place,
        whatever its order in memory.

    Returns
    -------
    complex array, shape (..., 1 + n_fft // 2, frames)

    Examples
    --------
    >>> pyvoice.stft(y, n_fft=512).shape
    (257, 173)
    """
    y = as_signal(y)
    if dtype is not None:
        y = widened_for(dtype, y, COMPLEX64, COMPLEX128)
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    warn_if_short(y, frames, stacklevel=3)
    if out is not None:
        wide = isinstance(out, np.ndarray) and out.dtype == COMPLEX128
        return _stft_into(out, y.astype(FLOAT64, copy=False) if wide else y, frames)
    spectra = run_stft(y, frames)
    return spectra if dtype is None else spectra.astype(dtype, copy=False)


def istft(
    stft_matrix: ArrayLike,
    *,
    hop_length: int | None = None,
    win_length: int | None = None,
    n_fft: int | None = None,
    window: Window = "hann",
    center: bool = True,
    dtype: DTypeLike | None = None,
    length: int | None = None,
    out: Array | None = None,
) -> Array:
    """The signal whose STFT is nearest to `stft_matrix`, shape (..., bins, frames).

    The arguments are those given to `stft`. `n_fft` follows from the number of bins unless it is
    odd. `length` cuts or pads the result to that many samples, and `out` receives it.

    Examples
    --------
    >>> np.allclose(pyvoice.istft(pyvoice.stft(y), length=len(y)), y, atol=1e-6)
    True
    """
    spectra = as_matrix("stft_matrix", stft_matrix)
    *channels, bins, n_frames = spectra.shape
    spectra = spectra.astype(np.result_type(working_type(spectra), COMPLEX64), copy=False)
    if not _has_whole_steps(spectra):
        spectra = spectra.copy()
    real_type = spectra.real.dtype
    frames = framing(fft_size_for(bins, n_fft), hop_length, win_length, window, center, "constant")
    plan = istft_plan(real_type == FLOAT64, frames)
    shape = (*channels, signal_length(plan, n_frames, length))
    if out is not None:
        y = _first_columns(out, shape, FLOAT32, FLOAT64)
        if y.dtype == real_type and y.flags.carray and not np.may_share_memory(y, spectra):
            return _istft_into(y, plan, spectra)
        for channel in np.ndindex(*channels):
            y[channel] = _istft_into(np.empty(shape[-1], real_type), plan, spectra[channel])
        return y
    y = _istft_into(np.empty(shape, real_type), plan, spectra)
    return y if dtype is None else y.astype(result_type(dtype, FLOAT32, FLOAT64), copy=False)


def magphase(D: ArrayLike, *, power: float = 1) -> tuple[Array, Array]:
    """``abs(D) ** power`` and the unit phasors of `D`. A zero has the phasor 1.

    Examples
    --------
    >>> pyvoice.magphase(np.array([3 + 4j, 0]))
    (array([5., 0.]), array([0.6+0.8j, 1. +0.j ]))
    """
    values = as_array("D", D)
    values = values.astype(np.result_type(working_type(values), COMPLEX64), copy=False)
    swapped = False
    if values.ndim > 1:
        values, swapped = in_memory_order(values)
    values = contiguous(values, values.dtype)
    magnitudes, phasors = np.empty(values.shape, values.real.dtype), np.empty_like(values)
    native.split_polar(values, magnitudes, phasors)
    if real("power", power) != 1:
        magnitudes **= power
    return (
        (magnitudes.swapaxes(-1, -2), phasors.swapaxes(-1, -2))
        if swapped
        else (magnitudes, phasors)
    )
