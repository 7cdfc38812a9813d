"""Dominant frequencies and their statistics, as in Vialas's VoxForge study (2018)."""

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT64, Array, as_array, as_signal, mix_down
from pyvoice._base.checks import positive_real, real
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice._plans.framing import unwindowed
from pyvoice._plans.running import run_on_signal
from pyvoice._plans.single import family_plan
from pyvoice.errors import ParameterError

DOMINANT_STATISTICS = (
    *("nobs", "mean", "skew", "kurtosis", "median", "mode"),
    *("std", "low", "peak", "q25", "q75", "iqr"),
)


def _peak_bin_plan(float64: bool, length: int, remove_mean: bool) -> native.Plan:
    frames = unwindowed(length, length, False, "constant")
    bins = np.arange(length // 2 + 1, dtype=FLOAT64)
    return family_plan(
        "dominant", float64, 1, frames, shape={"remove_mean": remove_mean}, freq=bins
    )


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
    native.check_signal(y)
    length = int(positive_real("sr", sr) / 5)
    if length < 2:
        raise ParameterError(f"sr={sr} leaves under two samples in 200 ms; give it in Hz")
    rest = len(y) % length
    parts = [np.empty(0)]
    if len(y) >= length:
        plan = plan_for(_peak_bin_plan, y.itemsize == 8, length, remove_mean)
        parts.append(run_on_signal(plan, y)[0].astype(FLOAT64) * sr / length)
    if rest > 1:  # each clip has its own length here, so the plan is not worth keeping
        plan = _peak_bin_plan(y.itemsize == 8, rest, remove_mean)
        parts.append(run_on_signal(plan, y[-rest:])[0].astype(FLOAT64) * sr / rest)
    hz = np.concatenate(parts)
    kept = (real("fmin", fmin) < hz) & (hz < real("fmax", fmax))
    if mains is not None:
        if np.shape(mains) != (2,):
            raise ParameterError(f"mains={mains!r} must be (low, high) in Hz, or None")
        kept &= (hz <= real("mains", mains[0])) | (real("mains", mains[1]) <= hz)
    return hz[kept]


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
    hz = np.sort(as_array("frequencies", frequencies), axis=None).astype(FLOAT64)
    if not np.isfinite(hz).all():
        raise ParameterError("frequencies must be finite; leave out NaN and inf")
    if not (n := len(hz)):
        return np.zeros(len(DOMINANT_STATISTICS))
    mean, std, skew, kurtosis = hz[0], 0, 0, 0
    if hz[0] < hz[-1]:
        mean = hz.sum() / n
        m2, m3, m4 = (np.sum((hz - mean) ** k) / n for k in (2, 3, 4))
        std, skew, kurtosis = m2**0.5, m3 / m2**1.5, m4 / m2**2 - 3
    q25, median, q75 = np.interp([(n - 1) / 4, (n - 1) / 2, 3 * (n - 1) / 4], np.arange(n), hz)
    mode = hz[np.argmax(hz.searchsorted(hz, "right") - np.arange(n))]
    return np.array(
        [n, mean, skew, kurtosis, median, mode, std, hz[0], hz[-1], q25, q75, q75 - q25]
    )
