"""Mel spectrograms and cepstral coefficients."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from pyvoice._base.arrays import Array, as_spectrogram, widened_for
from pyvoice._base.checks import integer
from pyvoice._native import native
from pyvoice._native.options import Options
from pyvoice._plans.cache import plan_for
from pyvoice._plans.framing import Spectra, framing
from pyvoice._plans.running import run_on_matrix, run_on_signal, signal_or_spectrogram
from pyvoice._plans.single import family_plan, projection_plan
from pyvoice._plans.windows import Window
from pyvoice.errors import ParameterError
from pyvoice.filters import MelNorm, mel_options


def dct_options(n_bands: int, n_mfcc: int, dct_type: int, norm: Any, lifter: float) -> Options:
    if norm not in ("ortho", "backward", None):
        raise ParameterError(f"norm={norm!r} is not supported for the DCT; use 'ortho' or None")
    n_mfcc = min(integer("n_mfcc", n_mfcc), integer("n_mels", n_bands))
    return {"n_mfcc": n_mfcc, "dct_type": dct_type, "ortho": norm == "ortho", "lifter": lifter}


def _mel_plan(float64: bool, sr: float, spectra: Spectra, **mel: Any) -> native.Plan:
    return family_plan("mel", float64, sr, spectra, mel=mel_options(**mel))


def _mfcc_plan(
    float64: bool,
    sr: float,
    spectra: Spectra,
    *,
    n_mfcc: int,
    dct_type: int,
    dct_norm: str | None,
    lifter: float,
    top_db: float | None,
    floor_db: float | None,
    **mel: Any,
) -> native.Plan:
    dct = dct_options(mel["n_mels"], n_mfcc=n_mfcc, dct_type=dct_type, norm=dct_norm, lifter=lifter)
    floor = {"top_db": top_db, "floor_db": floor_db}
    return family_plan("mfcc", float64, sr, spectra, mel=mel_options(**mel), dct=dct, floor=floor)


def _dct_plan(float64: bool, n_bands: int, **dct: Any) -> native.Plan:
    return projection_plan(float64, native.dct_matrix(n_bands, dct_options(n_bands, **dct)))


def melspectrogram(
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
    power: float = 2.0,
    n_mels: int = 128,
    fmin: float = 0.0,
    fmax: float | None = None,
    htk: bool = False,
    norm: MelNorm = "slaney",
    dtype: DTypeLike = np.float32,
) -> Array:
    """The spectrum summed into mel bands, shape (..., n_mels, frames). Not in decibels.

    Parameters
    ----------
    y : array, shape (..., samples)
    S : array, shape (..., bins, frames), optional
        A spectrogram to use in place of `y`, as it is.
    power : float
        The exponent of the magnitudes of `y`: 2 for power, 1 for magnitude.
    n_mels, fmin, fmax, htk, norm, dtype
        As in `pyvoice.filters.mel`.

    Examples
    --------
    >>> pyvoice.feature.melspectrogram(y=y, sr=sr, n_mels=80).shape
    (80, 44)
    """
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    x, spectra = signal_or_spectrogram(y, S, frames)
    if dtype is not np.float32:
        x = widened_for(dtype, x)
    plan = plan_for(
        _mel_plan,
        x.itemsize == 8,
        sr,
        spectra,
        n_mels=n_mels,
        fmin=fmin,
        fmax=fmax,
        htk=htk,
        norm=norm,
        power=power,
    )
    return run_on_signal(plan, x) if S is None else run_on_matrix(plan, x)


def mfcc(
    *,
    y: ArrayLike | None = None,
    sr: float = 22050,
    S: ArrayLike | None = None,
    n_mfcc: int = 20,
    dct_type: int = 2,
    norm: str | None = "ortho",
    lifter: float = 0,
    mel_norm: MelNorm = "slaney",
    top_db: float | None = 80.0,
    floor_db: float | None = None,
    n_fft: int = 2048,
    hop_length: int | None = 512,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    power: float = 2.0,
    n_mels: int = 128,
    fmin: float = 0.0,
    fmax: float | None = None,
    htk: bool = False,
    dtype: DTypeLike = np.float32,
) -> Array:
    """Mel-frequency cepstral coefficients, shape (..., n_mfcc, frames).

    Parameters
    ----------
    y : array, shape (..., samples)
    S : array, shape (..., n_mels, frames), optional
        A mel spectrogram in decibels, to use in place of `y`.
    n_mfcc : int
        Coefficients to keep, at most one per mel band. About 13 describe the vocal tract; 40
        also carry some of the pitch.
    dct_type : {1, 2, 3, 4}
    norm : {"ortho", None}
    lifter : float
        If positive, coefficient k is scaled by ``1 + lifter / 2 * sin(pi * (k + 1) / lifter)``.
    top_db, floor_db
        As in `pyvoice.power_to_db`. The arguments after them are those of `melspectrogram`.

    Examples
    --------
    >>> pyvoice.feature.mfcc(y=y, sr=sr, n_mfcc=40).shape
    (40, 44)
    """
    if S is not None:
        levels = as_spectrogram("S", S)
        plan = plan_for(
            _dct_plan,
            levels.itemsize == 8,
            levels.shape[-2],
            n_mfcc=n_mfcc,
            dct_type=dct_type,
            norm=norm,
            lifter=lifter,
        )
        return run_on_matrix(plan, levels)
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    x, spectra = signal_or_spectrogram(y, S, frames)
    if dtype is not np.float32:
        x = widened_for(dtype, x)
    plan = plan_for(
        _mfcc_plan,
        x.itemsize == 8,
        sr,
        spectra,
        n_mfcc=n_mfcc,
        dct_type=dct_type,
        dct_norm=norm,
        lifter=lifter,
        top_db=top_db,
        floor_db=floor_db,
        n_mels=n_mels,
        fmin=fmin,
        fmax=fmax,
        htk=htk,
        norm=mel_norm,
        power=power,
    )
    return run_on_signal(plan, x)
