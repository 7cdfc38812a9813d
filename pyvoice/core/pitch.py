"""Pitch and tuning."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._arrays import as_array, in_memory_order
from pyvoice._core import native
from pyvoice._framing import Framing, spectrum_options
from pyvoice._inputs import signal_or_spectrogram
from pyvoice._plans import plan_for
from pyvoice._windows import Window
from pyvoice.errors import ParameterError

_OPTIONS = ("fmin", "fmax", "threshold", "ref", "resolution", "bins_per_octave")


def _tuning_plan(float64: bool, sr: float, frames: Framing, *values: Any) -> native.Plan:
    options = dict(zip(_OPTIONS, values, strict=True))
    if options["ref"] in (np.max, np.amax):
        options["ref"] = None
    if callable(options["ref"]):
        raise ParameterError("a function other than np.max is not supported as ref; use a number")
    return native.tuning_plan(float64, spectrum_options(sr, frames), options)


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
    A clip without peaks gives 0.

    Examples
    --------
    >>> sharp = np.sin(2 * np.pi * 1760 * 2 ** (0.205 / 12) * np.arange(sr) / sr)
    >>> round(pyvoice.estimate_tuning(y=sharp, sr=sr), 1)
    0.2
    """
    if S is not None and np.iscomplexobj(S := as_array("S", S)):
        S = np.abs(S)
    x, frames = signal_or_spectrogram(y, S, n_fft, hop_length, win_length, window, center, pad_mode)
    search = (fmin, fmax, threshold, ref, resolution, bins_per_octave)
    plan = plan_for(_tuning_plan, x.itemsize == 8, sr, frames, *search)
    out = np.empty(x.shape[: -1 if S is None else -2])
    x, swapped = (x, False) if S is None else in_memory_order(x)
    return float(plan.run(x, out, swapped).flat[0])
