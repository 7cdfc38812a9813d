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
from pyvoice._plans.windows import Window
from pyvoice.errors import ParameterError


def _stft_plan(float64: bool, frames: Framing) -> native.Plan:
    return native.stft_plan(float64, stft_options(frames))


def _istft_plan(float64: bool, frames: Framing) -> native.Plan:
    return native.istft_plan(float64, stft_options(frames))


def _fill(out: Any, result: Array) -> Array:
    """Copy the result into the first columns of the caller's array."""
    if not (
        isinstance(out, np.ndarray)
        and out.flags.writeable
        and out.dtype.kind == result.dtype.kind
        and out.shape[:-1] == result.shape[:-1]
        and out.shape[-1:] >= result.shape[-1:]
    ):
        raise ParameterError(f"out must be a writable {result.dtype} array of shape {result.shape}")
    filled = out if out.shape == result.shape else out[..., : result.shape[-1]]
    filled[...] = result
    return filled


def run_stft(y: Array, frames: Framing) -> Array:
    plan = plan_for(_stft_plan, y.itemsize == 8, frames)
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
        Receives the result in its first columns, which are returned.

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
    spectra = run_stft(y, framing(n_fft, hop_length, win_length, window, center, pad_mode))
    if out is not None:
        return _fill(out, spectra)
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
    odd. `length` cuts or pads the result to that many samples.

    Examples
    --------
    >>> np.allclose(pyvoice.istft(pyvoice.stft(y), length=len(y)), y, atol=1e-6)
    True
    """
    spectra = as_matrix("stft_matrix", stft_matrix)
    *channels, bins, n_frames = spectra.shape
    if n_fft is None:
        n_fft = 2 * (bins - 1)
    elif integer("n_fft", n_fft) // 2 + 1 != bins:
        raise ParameterError(
            f"n_fft={n_fft} does not match the {bins} bins of stft_matrix; "
            f"use {2 * bins - 2} or {2 * bins - 1}"
        )
    real_type = FLOAT32 if working_type(spectra) in (FLOAT32, COMPLEX64) else FLOAT64
    float64 = real_type is FLOAT64
    frames = framing(n_fft, hop_length, win_length, window, center, "constant")
    plan = plan_for(_istft_plan, float64, frames)
    length = plan.columns(n_frames) if length is None else integer("length", length, least=1)
    spectra = contiguous(spectra.swapaxes(-1, -2), COMPLEX128 if float64 else COMPLEX64)
    check_size(length, "check length and hop_length")
    y = plan.run(spectra, np.empty((*channels, length), real_type), column_major=True)
    if out is not None:
        return _fill(out, y)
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
