"""Descriptions of the shape of each frame's spectrum."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._arrays import FLOAT64, Array, as_array
from pyvoice._core import native
from pyvoice._framing import Framing
from pyvoice._inputs import run_on_matrix, run_on_signal, signal_or_spectrogram
from pyvoice._plans import plan_for
from pyvoice._windows import Window
from pyvoice.errors import ParameterError
from pyvoice.feature._families import family_plan


def _frozen_frequencies(freq: ArrayLike) -> bytes:
    values = as_array("freq", freq)
    if values.ndim != 1 or values.size == 0:
        raise ParameterError(f"a freq of shape {values.shape} is not supported; give one per bin")
    return values.astype(FLOAT64).tobytes()


def _contrast_plan(
    float64: bool,
    sr: float,
    frames: Framing,
    freq: bytes,
    bands: tuple[Any, ...],
    top_db: float | None,
    floor_db: float | None,
) -> native.Plan:
    contrast = dict(zip(("fmin", "n_bands", "quantile", "linear"), bands, strict=True))
    contrast["freq"] = np.frombuffer(freq)
    floor = {"top_db": top_db, "floor_db": floor_db}
    return family_plan("contrast", float64, sr, frames, contrast=contrast, floor=floor)


def spectral_contrast(
    *,
    y: ArrayLike | None = None,
    sr: float = 22050,
    S: ArrayLike | None = None,
    n_fft: int = 2048,
    hop_length: int | None = 512,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    freq: ArrayLike | None = None,
    fmin: float = 200.0,
    n_bands: int = 6,
    quantile: float = 0.02,
    linear: bool = False,
    top_db: float | None = 80.0,
    floor_db: float | None = None,
) -> Array:
    """Peak against valley in each octave band: float64, shape (..., n_bands + 1, frames).

    Parameters
    ----------
    y : array, shape (..., samples)
    S : array, shape (..., bins, frames), optional
        Magnitudes to use in place of `y`.
    freq : array, optional
        The frequency of each bin, ascending, if they are not those of the FFT.
    fmin : float
        The top of the lowest band, in Hz. `n_bands` octaves follow it, and the last must start
        below Nyquist: 8 kHz audio needs ``n_bands=5`` or fewer.
    quantile : float
        The share of a band's bins that are averaged into its peak, and into its valley.
    linear : bool
        Whether to subtract magnitudes rather than their levels.
    top_db, floor_db
        As in `pyvoice.power_to_db`, for the peaks and for the valleys.

    Examples
    --------
    >>> pyvoice.feature.spectral_contrast(y=y, sr=sr).shape
    (7, 44)
    """
    x, frames = signal_or_spectrogram(y, S, n_fft, hop_length, win_length, window, center, pad_mode)
    bins = b"" if freq is None else _frozen_frequencies(freq)
    bands = (fmin, n_bands, quantile, linear)
    plan = plan_for(_contrast_plan, x.itemsize == 8, sr, frames, bins, bands, top_db, floor_db)
    contrast = run_on_signal(plan, x) if S is None else run_on_matrix(plan, x)
    return contrast.astype(FLOAT64, copy=False)
