"""Dominant frequencies and their statistics, as in Vialas's VoxForge study (2018)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT64, Array, as_array, as_signal, mix_down
from pyvoice._base.checks import positive_real, real
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice.errors import ParameterError

DOMINANT_STATISTICS = next(
    tuple(family["row_names"]) for family in native.families() if family["name"] == "dominant"
)


def _plan(float64: bool, sr: float, *, fmin: float, fmax: float, **options: Any) -> native.Plan:
    band = {"fmin": real("fmin", fmin), "fmax": real("fmax", fmax)}
    return native.dominant_plan(float64, positive_real("sr", sr), band | options)


def dominant_frequency(
    y: ArrayLike,
    *,
    sr: float = 22050,
    fmin: float = 20.0,
    fmax: float = 280.0,
    mains: tuple[float, float] | None = (46.0, 66.0),
    remove_mean: bool = False,
) -> Array:
    """The strongest frequency of each 200 ms of a clip, where that lies in the range of a voice.

    The windows do not overlap and have no taper; the short last one counts too. A window whose
    strongest frequency is out of range gives no value, so the result has any length up to five
    per second. Channels are averaged.

    Parameters
    ----------
    fmin, fmax : float
        Values are kept strictly between these, in Hz.
    mains : (float, float) or None
        Values strictly between these are dropped as hum.
    remove_mean : bool
        Whether to take off each window's mean. A DC offset otherwise makes 0 Hz the strongest.

    Examples
    --------
    >>> pyvoice.feature.dominant_frequency(np.sin(np.pi * np.arange(6400) / 40), sr=16000)
    array([200., 200.])
    """
    y = mix_down(as_signal(y))
    if mains is not None and np.shape(mains) != (2,):
        raise ParameterError(f"mains={mains!r} must be (low, high) in Hz, or None")
    low, high = (0, 0) if mains is None else (real("mains", edge) for edge in mains)
    plan = plan_for(
        _plan,
        y.itemsize == 8,
        sr,
        fmin=fmin,
        fmax=fmax,
        mains_low=low,
        mains_high=high,
        remove_mean=remove_mean,
    )
    hz = plan.run(y, np.empty(plan.columns(len(y))))
    return hz[~np.isnan(hz)]


def dominant_statistics(frequencies: ArrayLike) -> Array:
    """The twelve values named in `DOMINANT_STATISTICS`, for one clip's values or several joined.

    Moments use the divisor n, kurtosis is the excess over 3, and the mode is the smallest of the
    most common values. With no values all twelve are 0; with no spread, skew and kurtosis are.

    Examples
    --------
    >>> values = pyvoice.feature.dominant_statistics([100, 100, 130])
    >>> float(values[pyvoice.feature.DOMINANT_STATISTICS.index("mean")])
    110.0
    """
    hz = as_array("frequencies", frequencies).astype(FLOAT64).ravel()
    if not np.isfinite(hz).all():
        raise ParameterError("frequencies must be finite; leave out NaN and inf")
    return np.array(native.dominant_statistics(hz))
