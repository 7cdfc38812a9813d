"""Spectral peaks, and the tuning that they show."""

import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_array, in_memory_order
from pyvoice._base.checks import positive_real, real_within
from pyvoice._native import native
from pyvoice._native.options import Options
from pyvoice._plans.cache import plan_for
from pyvoice._plans.framing import Spectra, framing, spectrum_options
from pyvoice._plans.running import signal_or_spectrogram
from pyvoice._plans.windows import Window
from pyvoice.core.notes import hz_to_octs
from pyvoice.errors import ParameterError


def _search_options(options: Options) -> Options:
    if options["ref"] is np.max or options["ref"] is np.amax:
        options["ref"] = None
    if callable(options["ref"]):
        raise ParameterError("a function other than np.max is not supported as ref; use a number")
    return options


def _tuning_plan(float64: bool, sr: float, spectra: Spectra, **search: Any) -> native.Plan:
    return native.tuning_plan(float64, spectrum_options(sr, spectra), _search_options(search))


def _peak_plan(float64: bool, sr: float, spectra: Spectra, **search: Any) -> native.Plan:
    return native.peak_plan(float64, spectrum_options(sr, spectra), _search_options(search))


def _no_tuning() -> float:
    # Programs silence librosa's warning by these first words.
    warnings.warn(
        "Trying to estimate tuning from empty frequency set; it is taken as 0", stacklevel=3
    )
    return 0.0


def _real(S: ArrayLike | None) -> ArrayLike | None:
    return np.abs(as_array("S", S)) if S is not None and np.iscomplexobj(as_array("S", S)) else S


def estimate_tuning(
    *,
    y: ArrayLike | None = None,
    sr: float = 22050,
    S: ArrayLike | None = None,
    n_fft: int = 2048,
    resolution: float = 0.01,
    bins_per_octave: int = 12,
    hop_length: int | None = None,
    fmin: float = 150.0,
    fmax: float = 4000.0,
    threshold: float = 0.1,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    ref: Any = None,
) -> float:
    """How far a clip is from A440 tuning, in fractions of a bin from -0.5 to 0.5.

    The result is the most common offset among the stronger half of the spectral peaks between
    `fmin` and `fmax` Hz, over all channels, in steps of `resolution`. A peak must exceed
    `threshold` times its frame's largest magnitude, or the number `ref` if that is given.
    A clip without peaks gives 0, with a warning.

    Examples
    --------
    >>> sharp = np.sin(2 * np.pi * 1760 * 2 ** (0.205 / 12) * np.arange(sr) / sr)
    >>> round(pyvoice.estimate_tuning(y=sharp, sr=sr), 1)
    0.2
    """
    S = _real(S)
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    x, spectra = signal_or_spectrogram(y, S, frames)
    plan = plan_for(
        _tuning_plan,
        x.itemsize == 8,
        sr,
        spectra,
        fmin=fmin,
        fmax=fmax,
        threshold=threshold,
        ref=ref,
        resolution=resolution,
        bins_per_octave=bins_per_octave,
    )
    out = np.empty(x.shape[: -1 if S is None else -2])
    x, swapped = (x, False) if S is None else in_memory_order(x)
    tuning = float(plan.run(x, out, column_major=swapped).flat[0])
    return _no_tuning() if math.isnan(tuning) else tuning


def piptrack(
    *,
    y: ArrayLike | None = None,
    sr: float = 22050,
    S: ArrayLike | None = None,
    n_fft: int = 2048,
    hop_length: int | None = None,
    fmin: float = 150.0,
    fmax: float = 4000.0,
    threshold: float = 0.1,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    ref: Any = None,
) -> tuple[Array, Array]:
    """The frequencies and magnitudes of the spectral peaks, refined by a parabola.

    Both arrays have the shape (..., bins, frames), and are 0 in bins that hold no peak. The
    arguments are those of `estimate_tuning`.

    Examples
    --------
    >>> pitches, magnitudes = pyvoice.piptrack(y=y, sr=sr)
    >>> pitches.shape
    (1025, 44)
    """
    S = _real(S)
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    x, spectra = signal_or_spectrogram(y, S, frames)
    plan = plan_for(
        _peak_plan, x.itemsize == 8, sr, spectra, fmin=fmin, fmax=fmax, threshold=threshold, ref=ref
    )
    shape = (*x.shape[: -1 if S is None else -2], plan.columns(x.shape[-1]), 2, plan.rows // 2)
    x, swapped = (x, False) if S is None else in_memory_order(x)
    peaks = plan.run(x, np.empty(shape, x.dtype), column_major=swapped)
    return peaks[..., 0, :].swapaxes(-1, -2), peaks[..., 1, :].swapaxes(-1, -2)


def pitch_tuning(
    frequencies: ArrayLike, *, resolution: float = 0.01, bins_per_octave: int = 12
) -> float:
    """The most common offset of frequencies from A440 tuning, in fractions of a bin.

    Parameters
    ----------
    frequencies : array
        In Hz. Those that are not positive are left out; if that is all, it warns and gives 0.
    resolution : float
        The step of the result, which runs from -0.5 to 0.5.
    bins_per_octave : int

    Examples
    --------
    >>> round(pyvoice.pitch_tuning([223, 446, 300]), 2)
    0.23
    """
    n_steps = math.ceil(1 / real_within("resolution", resolution, 1e-6, 1))
    hz = as_array("frequencies", frequencies)
    hz = hz[hz > 0]
    if hz.size == 0:
        return _no_tuning()
    offsets = hz_to_octs(hz) * positive_real("bins_per_octave", bins_per_octave)
    offsets -= np.floor(offsets)
    offsets -= offsets >= 0.5
    edges = np.linspace(-0.5, 0.5, n_steps + 1)
    return float(edges[np.histogram(offsets, edges)[0].argmax()])
