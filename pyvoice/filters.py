"""The filter tables behind the features, as arrays."""

import warnings
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from pyvoice._base.arrays import FLOAT32, FLOAT64, Array, result_type
from pyvoice._base.checks import flag, integer, real
from pyvoice._native import native
from pyvoice._native.options import Options
from pyvoice._plans.windows import Window, window_values
from pyvoice.errors import ParameterError

__all__ = ["chroma", "get_window", "mel"]

MelNorm = Literal["slaney"] | float | None


def mel_options(*, norm: MelNorm, **scale: Any) -> Options:
    slaney = isinstance(norm, str)
    if slaney and norm != "slaney":
        raise ParameterError(f"norm={norm!r} is not supported; use 'slaney', None or a number")
    return {**scale, "slaney_norm": slaney, "norm": None if slaney else norm}


def mel(
    *,
    sr: float,
    n_fft: int,
    n_mels: int = 128,
    fmin: float = 0.0,
    fmax: float | None = None,
    htk: bool = False,
    norm: MelNorm = "slaney",
    dtype: DTypeLike = np.float32,
) -> Array:
    """Triangular filters on the mel scale, shape (n_mels, 1 + n_fft // 2).

    Parameters
    ----------
    fmin, fmax : float
        The outer edges, in Hz; `fmax` is ``sr / 2`` by default.
    htk : bool
        Whether to use HTK's scale, ``2595 * log10(1 + f / 700)``, rather than Slaney's.
    norm : "slaney", float or None
        "slaney" gives every filter the same area, a number gives it that norm, and None leaves
        its peak at 1.

    Examples
    --------
    >>> pyvoice.filters.mel(sr=16000, n_fft=512, n_mels=80).shape
    (80, 257)
    """
    options = mel_options(n_mels=n_mels, fmin=fmin, fmax=fmax, htk=htk, norm=norm)
    filters, warning = native.mel_filters(real("sr", sr), integer("n_fft", n_fft), options)
    if warning:
        warnings.warn(warning, stacklevel=2)
    return filters.astype(result_type(dtype, FLOAT32, FLOAT64), copy=False)


def chroma(
    *,
    sr: float,
    n_fft: int,
    n_chroma: int = 12,
    tuning: float = 0.0,
    ctroct: float = 5.0,
    octwidth: float | None = 2,
    norm: float | None = 2,
    base_c: bool = True,
    dtype: DTypeLike = np.float32,
) -> Array:
    """Filters that fold FFT bins into pitch classes, shape (n_chroma, 1 + n_fft // 2).

    Parameters
    ----------
    tuning : float
        The offset from A440, in fractions of a chroma bin.
    ctroct, octwidth : float
        The centre, in octaves above A0, and the width of a Gaussian emphasis over frequency.
        ``octwidth=None`` weights all octaves alike.
    norm : float or None
        The norm of each column, before that emphasis.
    base_c : bool
        Whether the first row is C, rather than A.

    Examples
    --------
    >>> pyvoice.filters.chroma(sr=22050, n_fft=2048).shape
    (12, 1025)
    """
    options = {
        "n_chroma": n_chroma,
        "ctroct": ctroct,
        "octwidth": octwidth,
        "norm": norm,
        "base_c": base_c,
    }
    filters = native.chroma_filters(
        real("sr", sr), integer("n_fft", n_fft), real("tuning", tuning), options
    )
    return filters.astype(result_type(dtype, FLOAT32, FLOAT64), copy=False)


def get_window(window: Window, Nx: int, *, fftbins: bool = True) -> Array:
    """A window of `Nx` values: periodic, or symmetric with ``fftbins=False``.

    `window` is a name, a (name, parameter) pair, a Kaiser beta, an array or a function of `Nx`.

    Examples
    --------
    >>> pyvoice.filters.get_window("hann", 4).round(6)
    array([0. , 0.5, 1. , 0.5])
    """
    return window_values(window, integer("Nx", Nx, least=1), flag("fftbins", fftbins))
