"""The constant-Q transform."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from pyvoice._base.arrays import (
    COMPLEX64,
    COMPLEX128,
    Array,
    as_signal,
    complex_type,
    widened_for,
)
from pyvoice._base.checks import real
from pyvoice._native import native
from pyvoice._native.options import Options
from pyvoice._plans.cache import plan_for
from pyvoice._plans.windows import COSINE_TERMS
from pyvoice.audio.resampling import IN_THE_CORE, check_quality, resample
from pyvoice.core.pitch import estimate_tuning
from pyvoice.errors import ParameterError


def _core_options(*, window: str, **options: Any) -> Options:
    if not isinstance(window, str) or window not in COSINE_TERMS:
        raise ParameterError(
            f"window={window!r:.40} is not supported by cqt; use {', '.join(COSINE_TERMS)}"
        )
    options["window"] = COSINE_TERMS[window]
    if options["fmin"] is None:
        del options["fmin"]
    return options


def _plan(float64: bool, sr: float, res_type: str, **settings: Any) -> native.Plan:
    return native.cqt_plan(float64, real("sr", sr), _core_options(**settings), res_type)


def _octave_signals(y: Array, halvings: list[int], res_type: str, scale: bool) -> Array:
    """A row for each rate that the octaves use, for a resampler that the core lacks."""
    steps = np.diff(sorted(set(halvings)), prepend=0)
    rows = np.zeros((*y.shape[:-1], len(steps), y.shape[-1]), y.dtype)
    for row, factor in enumerate(2**steps):
        y = resample(y, orig_sr=factor, target_sr=1, res_type=res_type)
        y = y * float(factor ** (0.5 if scale else 1))
        rows[..., row, : y.shape[-1]] = y
    return rows


def cqt(
    y: ArrayLike,
    *,
    sr: float = 22050,
    hop_length: int = 512,
    fmin: float | None = None,
    n_bins: int = 84,
    bins_per_octave: int = 12,
    tuning: float | None = 0.0,
    filter_scale: float = 1,
    norm: float | None = 1,
    sparsity: float = 0.01,
    window: str = "hann",
    scale: bool = True,
    pad_mode: str = "constant",
    res_type: str = "soxr_hq",
    dtype: DTypeLike | None = None,
) -> Array:
    """Constant-Q transform: a spectrum whose bins are evenly spaced in pitch.

    Parameters
    ----------
    y : array, shape (..., samples)
    hop_length : int
        Samples between frames. Fastest with a factor of 2 for every octave.
    fmin : float, optional
        The lowest bin, in Hz; C1 (32.7 Hz) by default.
    tuning : float or None
        Shifts every bin by this fraction of a bin. None estimates it from `y`.
    filter_scale : float
        Stretches the filters in time.
    norm : float or None
        The norm that each filter is scaled to.
    sparsity : float
        The share of each filter's spectrum that may be dropped.
    window : str
        A cosine-sum window, such as "hann", "hamming" or "blackman".
    scale : bool
        Whether to divide each bin by the square root of its filter's length.

    Returns
    -------
    complex array, shape (..., n_bins, frames)

    Examples
    --------
    >>> pyvoice.cqt(y, sr=sr).shape
    (84, 44)
    """
    y = as_signal(y)
    if dtype is not None:
        y = widened_for(dtype, y, COMPLEX64, COMPLEX128)
    check_quality(res_type)
    settings: Options = {
        "window": window,
        "hop_length": hop_length,
        "fmin": fmin,
        "n_bins": n_bins,
        "bins_per_octave": bins_per_octave,
        "tuning": tuning,
        "filter_scale": filter_scale,
        "norm": norm,
        "sparsity": sparsity,
        "scale": scale,
        "pad_mode": pad_mode,
    }
    source = y
    if res_type not in IN_THE_CORE:
        if tuning is None:
            settings["tuning"] = estimate_tuning(y=y, sr=sr, bins_per_octave=bins_per_octave)
        halvings = native.octave_halvings(real("sr", sr), _core_options(**settings))
        source, res_type = _octave_signals(y, halvings, res_type, scale), "given"
    plan = plan_for(_plan, y.itemsize == 8, sr, res_type, **settings)
    shape = (*y.shape[:-1], plan.rows, plan.columns(y.shape[-1]))
    spectra = plan.run(source, np.empty(shape, complex_type(y)))
    return spectra if dtype is None else spectra.astype(dtype, copy=False)
