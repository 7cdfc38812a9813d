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
from pyvoice._plans.cache import plan_for
from pyvoice._plans.windows import COSINE_TERMS
from pyvoice.errors import ParameterError


def _plan(float64: bool, sr: float, *, window: str, res_type: str, **options: Any) -> native.Plan:
    if res_type != "soxr_hq":
        raise ParameterError(f"res_type={res_type!r} is not supported by cqt; use 'soxr_hq'")
    if not isinstance(window, str) or window not in COSINE_TERMS:
        raise ParameterError(
            f"window={window!r:.40} is not supported by cqt; use {', '.join(COSINE_TERMS)}"
        )
    options["window"] = COSINE_TERMS[window]
    if options["fmin"] is None:
        del options["fmin"]
    return native.cqt_plan(float64, real("sr", sr), options)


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
    float64 = y.itemsize == 8
    plan = plan_for(
        _plan,
        float64,
        sr,
        window=window,
        res_type=res_type,
        hop_length=hop_length,
        fmin=fmin,
        n_bins=n_bins,
        bins_per_octave=bins_per_octave,
        tuning=tuning,
        filter_scale=filter_scale,
        norm=norm,
        sparsity=sparsity,
        scale=scale,
        pad_mode=pad_mode,
    )
    shape = (*y.shape[:-1], plan.rows, plan.columns(y.shape[-1]))
    spectra = plan.run(y, np.empty(shape, complex_type(y)))
    return spectra if dtype is None else spectra.astype(dtype, copy=False)
