"""Splitting a spectrogram into parts."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_magnitudes, as_matrix, contiguous
from pyvoice._base.checks import flag, integer, real
from pyvoice._native import native
from pyvoice._native.options import Options
from pyvoice._plans.cache import plan_for
from pyvoice.errors import ParameterError

__all__ = ["hpss"]


def _pair(name: str, value: Any) -> tuple[Any, Any]:
    if not isinstance(value, tuple | list):
        return value, value
    if len(value) != 2:
        raise ParameterError(f"{name}={value!r} must be one number or (harmonic, percussive)")
    return value[0], value[1]


def separation_options(kernel_size: Any, power: float, margin: Any) -> Options:
    widths = [integer("kernel_size", width) for width in _pair("kernel_size", kernel_size)]
    margins = [real("margin", value) for value in _pair("margin", margin)]
    return {
        "time_width": widths[0],
        "frequency_width": widths[1],
        "power": power,
        "harmonic_margin": margins[0],
        "percussive_margin": margins[1],
    }


def _mask_plan(float64: bool, n_bins: int, **filters: Any) -> native.Plan:
    return native.mask_plan(float64, n_bins, separation_options(**filters) | {"percussive": True})


def hpss(
    S: ArrayLike,
    *,
    kernel_size: int | tuple[int, int] = 31,
    power: float = 2.0,
    mask: bool = False,
    margin: float | tuple[float, float] = 1.0,
) -> tuple[Array, Array]:
    """The harmonic and percussive parts of magnitudes or complex spectra, (..., bins, frames).

    With `mask`, the masks themselves are returned. The other arguments are those of
    `pyvoice.effects.harmonic`.

    Examples
    --------
    >>> harmonic, percussive = pyvoice.decompose.hpss(pyvoice.stft(y))
    >>> harmonic.shape
    (1025, 44)
    """
    S = as_matrix("S", S)
    magnitudes = as_magnitudes("S", np.abs(S) if S.dtype.kind == "c" else S)
    *channels, n_bins, n_frames = S.shape
    plan = plan_for(
        _mask_plan,
        magnitudes.itemsize == 8,
        n_bins,
        kernel_size=kernel_size,
        power=power,
        margin=margin,
    )
    by_frame = contiguous(magnitudes.swapaxes(-1, -2), magnitudes.dtype)
    both = plan.run(
        by_frame, np.empty((*channels, n_frames, 2, n_bins), by_frame.dtype), column_major=True
    )
    harmonic, percussive = both[..., 0, :].swapaxes(-1, -2), both[..., 1, :].swapaxes(-1, -2)
    if not flag("mask", mask):
        return S * harmonic, S * percussive
    return (harmonic > 0, percussive > 0) if power == np.inf else (harmonic, percussive)
