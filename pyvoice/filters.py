"""The filter tables behind the features, as arrays."""

import warnings
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from pyvoice._base.arrays import FLOAT32, FLOAT64, Array, check_size, result_type
from pyvoice._base.checks import flag, integer, real
from pyvoice._native import native
from pyvoice._native.options import Options
from pyvoice._plans.windows import Window, window_values
from pyvoice.errors import ParameterError
from pyvoice.util import normalize, pad_center

__all__ = ["chroma", "get_window", "mel", "window_sumsquare"]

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
    If SciPy is installed, the name may be any that `scipy.signal.get_window` knows.

    Examples
    --------
    >>> pyvoice.filters.get_window("hann", 4).round(6)
    array([0. , 0.5, 1. , 0.5])
    """
    return window_values(window, integer("Nx", Nx, least=1), flag("fftbins", fftbins))


def window_sumsquare(
    *,
    window: Window,
    n_frames: int,
    hop_length: int = 512,
    win_length: int | None = None,
    n_fft: int = 2048,
    dtype: DTypeLike = np.float32,
    norm: float | None = None,
) -> Array:
    """The sum of the squared windows over each sample, which an inverse STFT divides by.

    Parameters
    ----------
    window, hop_length, win_length, n_fft
        As in `pyvoice.stft`.
    n_frames : int
    norm : float, optional
        The window is first given this norm, as by `pyvoice.util.normalize`.

    Returns
    -------
    array, shape (n_fft + hop_length * (n_frames - 1),)

    Examples
    --------
    >>> pyvoice.filters.window_sumsquare(window="boxcar", n_frames=2, hop_length=2, n_fft=4)
    array([1., 1., 2., 2., 1., 1.], dtype=float32)
    """
    n_frames, hop = integer("n_frames", n_frames, 1), integer("hop_length", hop_length, 1)
    weights = window_values(window, n_fft if win_length is None else win_length)
    squares = pad_center(normalize(weights, norm=norm) ** 2, size=n_fft)
    squares = squares.astype(result_type(dtype, FLOAT32, FLOAT64))
    starts = range(0, len(squares), hop)
    check_size((n_frames + len(starts)) * hop, "check n_frames and hop_length")
    # A row holds one hop, so that each part of the window is added to all frames at once.
    sums = np.zeros((n_frames + len(starts) - 1, hop), squares.dtype)
    for row, start in enumerate(starts):
        part = squares[start : start + hop]
        sums[row : row + n_frames, : len(part)] += part
    return sums.ravel()[: len(squares) + hop * (n_frames - 1)]
