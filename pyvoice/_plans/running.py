"""The `y` or `S` of a feature function, and running a plan on it."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_signal, as_spectrogram, in_memory_order
from pyvoice._native.native import Plan
from pyvoice._plans.framing import Framing, GivenSpectra, Spectra
from pyvoice.errors import ParameterError


def warn_if_short(y: Array, frames: Framing, stacklevel: int) -> None:
    if type(frames.n_fft) is int and y.shape[-1] < frames.n_fft and frames.center:
        # Programs silence librosa's warning by these first words.
        warnings.warn(
            f"n_fft={frames.n_fft} is too large for input signal of length={y.shape[-1]}, "
            "so every frame is partly padding",
            stacklevel=stacklevel,
        )


def signal_or_spectrogram(
    y: ArrayLike | None, S: ArrayLike | None, frames: Framing
) -> tuple[Array, Spectra]:
    """`S` if it is given, as in librosa, and otherwise `y`."""
    if S is not None:
        spectrogram = as_spectrogram("S", S)
        return spectrogram, GivenSpectra(bins=spectrogram.shape[-2], n_fft=frames.n_fft)
    if y is None:
        raise ParameterError("there is no input; pass audio as y= or a spectrogram as S=")
    signal = as_signal(y)
    warn_if_short(signal, frames, stacklevel=4)
    return signal, frames


def run_on_signal(plan: Plan, y: Array) -> Array:
    shape = y.shape
    return plan.run(y, np.empty((*shape[:-1], plan.rows, plan.columns(shape[-1])), y.dtype))


def run_by_frame(plan: Plan, y: Array) -> Array:
    """As `run_on_signal`, in the shape (..., frames, values)."""
    out = np.empty((*y.shape[:-1], plan.columns(y.shape[-1]), plan.rows), y.dtype)
    return plan.run(y, out, by_frame=True)


def run_on_matrix(plan: Plan, matrix: Array) -> Array:
    out = np.empty((*matrix.shape[:-2], plan.rows, matrix.shape[-1]), matrix.dtype)
    values, swapped = in_memory_order(matrix)
    return plan.run(values, out, column_major=swapped)
