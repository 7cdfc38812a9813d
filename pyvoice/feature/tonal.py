"""Features of pitch classes: chroma and tonnetz."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from pyvoice._base.arrays import (
    FLOAT64,
    Array,
    as_array,
    as_signal,
    as_spectrogram,
    widened_for,
    working_type,
)
from pyvoice._base.checks import integer, real
from pyvoice._native import native
from pyvoice._native.options import Options
from pyvoice._plans.cache import plan_for
from pyvoice._plans.framing import Spectra, framing
from pyvoice._plans.running import run_on_matrix, run_on_signal, signal_or_spectrogram
from pyvoice._plans.single import family_plan, projection_plan
from pyvoice._plans.windows import Window
from pyvoice.core.constantq import cqt
from pyvoice.errors import ParameterError


def _chroma_stft_plan(
    float64: bool,
    sr: float,
    spectra: Spectra,
    *,
    tuning: float | None,
    norm: float | None,
    **filters: Any,
) -> native.Plan:
    chroma = {"filters": filters, "norm": norm}
    return family_plan("chroma", float64, sr, spectra, tuning=tuning, chroma=chroma)


def _chroma_cqt_plan(float64: bool, sr: float, **options: Any) -> native.Plan:
    return native.chroma_cqt_plan(float64, real("sr", sr), options)


def _folding_plan(float64: bool, n_bins: int, window: bytes, **options: Any) -> native.Plan:
    classes = native.cqt_pitch_classes(n_bins, options)
    matrix = np.equal.outer(np.arange(options["n_chroma"]), classes).astype(FLOAT64)
    if window:
        taps = np.frombuffer(window)
        matrix = np.array(
            [np.convolve(row, taps)[(len(taps) - 1) // 2 :][:n_bins] for row in matrix]
        )
    return projection_plan(float64, matrix, threshold=options["threshold"], norm=options["norm"])


def _tonnetz_plan(float64: bool, n_chroma: int) -> native.Plan:
    return projection_plan(float64, native.tonnetz_matrix(n_chroma), input_norm=1)


def chroma_stft(
    *,
    y: ArrayLike | None = None,
    sr: float = 22050,
    S: ArrayLike | None = None,
    norm: float | None = np.inf,
    n_fft: int = 2048,
    hop_length: int | None = 512,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    tuning: float | None = None,
    n_chroma: int = 12,
    ctroct: float = 5.0,
    octwidth: float | None = 2,
    base_c: bool = True,
    dtype: DTypeLike = np.float32,
) -> Array:
    """Energy in each pitch class, from the STFT: shape (..., n_chroma, frames).

    Parameters
    ----------
    y : array, shape (..., samples)
        Its power spectrogram is used.
    S : array, shape (..., bins, frames), optional
        A spectrogram to use in place of `y`, as it is.
    norm : float or None
        Each frame is divided by this norm; the default makes its largest value 1.
    tuning : float, optional
        The offset from A440, in fractions of a chroma bin. Estimated from the clip by default.
    n_chroma, ctroct, octwidth, base_c, dtype
        As in `pyvoice.filters.chroma`.

    Examples
    --------
    >>> a = np.sin(2 * np.pi * 440 * np.arange(sr) / sr)
    >>> int(pyvoice.feature.chroma_stft(y=a, sr=sr).mean(axis=1).argmax())  # C is 0
    9
    """
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    x, spectra = signal_or_spectrogram(y, S, frames)
    if dtype is not np.float32:
        x = widened_for(dtype, x)
    plan = plan_for(
        _chroma_stft_plan,
        x.itemsize == 8,
        sr,
        spectra,
        tuning=tuning,
        norm=norm,
        n_chroma=n_chroma,
        ctroct=ctroct,
        octwidth=octwidth,
        base_c=base_c,
    )
    return run_on_signal(plan, x) if S is None else run_on_matrix(plan, x)


def chroma_cqt(
    *,
    y: ArrayLike | None = None,
    sr: float = 22050,
    C: ArrayLike | None = None,
    hop_length: int = 512,
    fmin: float | None = None,
    norm: float | None = np.inf,
    threshold: float | None = 0.0,
    tuning: float | None = None,
    n_chroma: int = 12,
    n_octaves: int = 7,
    window: ArrayLike | None = None,
    bins_per_octave: int | None = 36,
    cqt_mode: str = "full",
) -> Array:
    """Energy in each pitch class, from a constant-Q transform: shape (..., n_chroma, frames).

    Parameters
    ----------
    y : array, shape (..., samples)
    C : array, shape (..., bins, frames), optional
        Constant-Q magnitudes to use in place of `y`.
    threshold : float or None
        Values below it become 0, before each frame is divided by its `norm`.
    tuning : float, optional
        The offset from A440, in fractions of a constant-Q bin. Estimated by default.
    n_octaves : int
        Counted up from `fmin`. The default reaches 4.2 kHz, so it needs a rate above 8.4 kHz.
    window : array, optional
        Smooths across the constant-Q bins before they are folded.
    bins_per_octave : int or None
        A multiple of `n_chroma`; None means `n_chroma`.

    Examples
    --------
    >>> pyvoice.feature.chroma_cqt(y=y, sr=sr).shape
    (12, 44)
    """
    if cqt_mode != "full":
        raise ParameterError(f"cqt_mode={cqt_mode!r} is not supported; use 'full'")
    if y is None and C is None:
        raise ParameterError("there is no input; pass audio as y= or constant-Q magnitudes as C=")
    if bins_per_octave is None:
        bins_per_octave = n_chroma
    folding: Options = {
        "n_chroma": n_chroma,
        "bins_per_octave": bins_per_octave,
        "threshold": threshold,
        "norm": norm,
    }
    if fmin is not None:
        folding["fmin"] = fmin
    if C is None:
        y = as_signal(y)
        if window is None:
            plan = plan_for(
                _chroma_cqt_plan,
                y.itemsize == 8,
                sr,
                hop_length=hop_length,
                n_octaves=n_octaves,
                tuning=tuning,
                **folding,
            )
            return run_on_signal(plan, y)
        n_bins = integer("n_octaves", n_octaves) * integer("bins_per_octave", bins_per_octave)
        bins: Options = {"fmin": fmin, "n_bins": n_bins, "bins_per_octave": bins_per_octave}
        C = np.abs(cqt(y, sr=sr, hop_length=hop_length, tuning=tuning, **bins))
    C = as_spectrogram("C", C)
    if window is not None:
        window = as_array("window", window)
        C = C.astype(np.result_type(C, working_type(window)), copy=False)
    taps = b"" if window is None else window.astype(FLOAT64).tobytes()
    return run_on_matrix(plan_for(_folding_plan, C.itemsize == 8, C.shape[-2], taps, **folding), C)


def tonnetz(
    *, y: ArrayLike | None = None, sr: float = 22050, chroma: ArrayLike | None = None, **kwargs: Any
) -> Array:
    """The tonal centroid: float64, shape (..., 6, frames).

    The rows are pairs of coordinates on the circles of fifths, minor thirds and major thirds.
    Unless `chroma` is given it comes from `chroma_cqt`, which takes the other arguments.

    Examples
    --------
    >>> pyvoice.feature.tonnetz(y=pyvoice.effects.harmonic(y), sr=sr).shape
    (6, 44)
    """
    if chroma is None:
        if y is None:
            raise ParameterError("there is no input; pass audio as y= or a chromagram as chroma=")
        chroma = chroma_cqt(y=y, sr=sr, **kwargs)
    else:
        chroma = as_spectrogram("chroma", chroma)
    plan = plan_for(_tonnetz_plan, chroma.itemsize == 8, chroma.shape[-2])
    return run_on_matrix(plan, chroma).astype(FLOAT64, copy=False)
