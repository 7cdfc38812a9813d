"""Features of each frame's samples: loudness and zero crossings."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from pyvoice._base.arrays import FLOAT64, Array, as_matrix, as_signal, as_spectrogram, widened_for
from pyvoice._base.checks import integer, real
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice._plans.framing import Framing, unwindowed
from pyvoice._plans.running import run_on_matrix, run_on_signal
from pyvoice._plans.single import family_plan, projection_plan
from pyvoice.errors import ParameterError


def _rms_plan(float64: bool, frames: Framing) -> native.Plan:
    return family_plan("rms", float64, 1, frames)


def _parseval_plan(float64: bool, n_bins: int, frame_length: int) -> native.Plan:
    if integer("frame_length", frame_length, least=1) // 2 + 1 != n_bins:
        raise ParameterError(
            f"frame_length={frame_length} does not match the {n_bins} bins of S; "
            f"use {2 * n_bins - 2} or {2 * n_bins - 1}"
        )
    # Every bin but 0 Hz and Nyquist stands for its mirror image too.
    counts = np.where(2 * np.arange(n_bins) % frame_length == 0, 1, 2)
    return projection_plan(float64, counts[np.newaxis] / frame_length**2)


def _crossing_plan(float64: bool, frames: Framing, **crossings: Any) -> native.Plan:
    return family_plan("zcr", float64, 1, frames, crossings=crossings)


def rms(
    *,
    y: ArrayLike | None = None,
    S: ArrayLike | None = None,
    frame_length: int = 2048,
    hop_length: int = 512,
    center: bool = True,
    pad_mode: str = "constant",
    dtype: DTypeLike = np.float32,
) -> Array:
    """The root mean square of each frame, shape (..., 1, frames).

    From `y` the frames are not windowed. From magnitudes `S` the result includes their window.

    Examples
    --------
    >>> pyvoice.feature.rms(y=np.full(4096, 0.5), center=False)
    array([[0.5, 0.5, 0.5, 0.5, 0.5]], dtype=float32)
    """
    if y is not None:
        y = as_signal(y) if dtype is np.float32 else widened_for(dtype, as_signal(y))
        frames = unwindowed(frame_length, hop_length, center, pad_mode)
        levels = run_on_signal(plan_for(_rms_plan, y.itemsize == 8, frames), y)
    elif S is not None:
        S = as_matrix("S", S)
        S = widened_for(dtype, as_spectrogram("S", np.abs(S) if S.dtype.kind == "c" else S))
        plan = plan_for(_parseval_plan, S.itemsize == 8, S.shape[-2], frame_length)
        levels = np.sqrt(run_on_matrix(plan, S * S))
    else:
        raise ParameterError("there is no input; pass audio as y= or a spectrogram as S=")
    return levels.astype(dtype, copy=False)


def zero_crossing_rate(
    y: ArrayLike,
    *,
    frame_length: int = 2048,
    hop_length: int = 512,
    center: bool = True,
    threshold: float = 1e-10,
    ref_magnitude: Any = None,
    pad: bool = False,
    zero_pos: bool = True,
) -> Array:
    """Changes of sign per sample: float64, shape (..., 1, frames).

    Parameters
    ----------
    threshold : float
        Samples no larger than this are zero.
    ref_magnitude : number or np.max, optional
        Multiplies the threshold; np.max stands for the signal's largest magnitude.
    pad : bool
        Whether each frame's first sample counts as a crossing.
    zero_pos : bool
        Whether zero is positive, rather than a sign of its own.

    Examples
    --------
    >>> pyvoice.feature.zero_crossing_rate([1.0, -1, -1, 1], frame_length=4, center=False)
    array([[0.5]])
    """
    y = as_signal(y)
    if ref_magnitude is np.max or ref_magnitude is np.amax:
        native.check_signal(y)
        ref_magnitude = np.abs(y).max()
    elif callable(ref_magnitude):
        raise ParameterError("a function other than np.max is not supported as ref_magnitude")
    if ref_magnitude is not None:
        threshold = real("threshold", threshold) * real("ref_magnitude", ref_magnitude)
    frames = unwindowed(frame_length, hop_length, center, "edge")
    plan = plan_for(
        _crossing_plan, y.itemsize == 8, frames, threshold=threshold, pad=pad, zero_pos=zero_pos
    )
    # Back through whole counts, which takes out the rounding of float32.
    rates: Array = np.rint(run_on_signal(plan, y) * frame_length, dtype=FLOAT64) / frame_length
    return rates
