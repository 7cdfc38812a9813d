"""From mel bands and cepstra back towards the sound."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from pyvoice._base.arrays import Array, as_spectrogram, contiguous
from pyvoice._base.checks import integer, real
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice._plans.running import run_on_matrix
from pyvoice._plans.single import projection_plan
from pyvoice._plans.windows import Window
from pyvoice.core.decibels import db_to_power
from pyvoice.core.phases import griffinlim
from pyvoice.errors import ParameterError
from pyvoice.feature.mel import dct_options
from pyvoice.filters import MelNorm, mel_options

__all__ = ["mel_to_audio", "mel_to_stft", "mfcc_to_audio", "mfcc_to_mel"]

# Apart from its scale, each type of DCT is its own inverse, but for these two.
_INVERSE_TYPES = {2: 3, 3: 2}


def _unmixing_plan(float64: bool, sr: float, n_fft: int, **mel: Any) -> native.Plan:
    options = mel_options(**mel)
    return native.mel_inverse_plan(float64, real("sr", sr), integer("n_fft", n_fft), options)


def _inverse_dct_plan(
    float64: bool, n_mfcc: int, *, n_mels: int, dct_type: int, norm: str | None, lifter: float
) -> native.Plan:
    n_mels, dct_type = integer("n_mels", n_mels, least=1), integer("dct_type", dct_type)
    inverse_type = _INVERSE_TYPES.get(dct_type, dct_type)
    options = dct_options(n_mels, n_mfcc=n_mels, dct_type=inverse_type, norm=norm, lifter=0)
    matrix = native.dct_matrix(n_mels, options)[:, :n_mfcc]
    if norm != "ortho":
        matrix = matrix / (2 * (n_mels - (dct_type == 1)))
    if real("lifter", lifter) < 0:
        raise ParameterError(f"lifter={lifter} must be zero or a positive number")
    if lifter > 0:
        gains = 1 + lifter / 2 * np.sin(np.pi * np.arange(1, matrix.shape[1] + 1) / lifter)
        lost = np.abs(gains) < 1e-7
        if lost.any():
            message = f"lifter={lifter} erased some coefficients, which are taken as zero"
            warnings.warn(message, stacklevel=4)
        matrix = matrix / np.where(lost, np.inf, gains)
    return projection_plan(float64, np.pad(matrix, [(0, 0), (0, n_mfcc - matrix.shape[1])]))


def mel_to_stft(
    M: ArrayLike,
    *,
    sr: float = 22050,
    n_fft: int = 2048,
    power: float = 2.0,
    fmin: float = 0.0,
    fmax: float | None = None,
    htk: bool = False,
    norm: MelNorm = "slaney",
) -> Array:
    """The magnitudes whose mel spectrogram is nearest to `M`, by non-negative least squares.

    Many spectra share the same bands. This one is smooth within each band, like librosa's, and
    fits the bands more closely.

    Parameters
    ----------
    M : array, shape (..., n_mels, frames)
        Not in decibels.
    sr, n_fft, power, fmin, fmax, htk, norm
        Those given to `melspectrogram`.

    Returns
    -------
    array, shape (..., 1 + n_fft // 2, frames)

    Raises
    ------
    ParameterError
        If `M` holds NaN or infinity.

    Examples
    --------
    >>> pyvoice.feature.inverse.mel_to_stft(pyvoice.feature.melspectrogram(y=y)).shape
    (1025, 44)
    """
    M = as_spectrogram("M", M)
    *channels, n_mels, n_frames = M.shape
    plan = plan_for(
        _unmixing_plan,
        M.itemsize == 8,
        sr,
        n_fft,
        n_mels=n_mels,
        fmin=fmin,
        fmax=fmax,
        htk=htk,
        norm=norm,
        power=power,
    )
    spectra = np.empty((*channels, plan.columns(n_frames), plan.rows), M.dtype)
    return plan.run(contiguous(M, M.dtype), spectra, by_frame=True).swapaxes(-1, -2)


def mel_to_audio(
    M: ArrayLike,
    *,
    sr: float = 22050,
    n_fft: int = 2048,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    power: float = 2.0,
    n_iter: int = 32,
    length: int | None = None,
    dtype: DTypeLike = np.float32,
    **kwargs: Any,
) -> Array:
    """A signal with nearly the mel spectrogram `M`: `mel_to_stft`, then `pyvoice.griffinlim`.

    The arguments and errors are theirs, and `kwargs` go to the first. The result has the shape
    (..., samples).

    Examples
    --------
    >>> bands = pyvoice.feature.melspectrogram(y=y)
    >>> pyvoice.feature.inverse.mel_to_audio(bands, length=len(y)).shape
    (22050,)
    """
    return griffinlim(
        mel_to_stft(M, sr=sr, n_fft=n_fft, power=power, **kwargs),
        n_iter=n_iter,
        hop_length=hop_length,
        win_length=win_length,
        n_fft=n_fft,
        window=window,
        center=center,
        dtype=dtype,
        length=length,
        pad_mode=pad_mode,
    )


def mfcc_to_mel(
    mfcc: ArrayLike,
    *,
    n_mels: int = 128,
    dct_type: int = 2,
    norm: str | None = "ortho",
    ref: float = 1.0,
    lifter: float = 0,
) -> Array:
    """The mel spectrogram with these cepstral coefficients, and zero for all higher ones.

    Parameters
    ----------
    mfcc : array, shape (..., n_mfcc, frames)
    n_mels, dct_type, norm, lifter
        Those given to `pyvoice.feature.mfcc`.
    ref : float
        The power at 0 dB.

    Returns
    -------
    array of powers, shape (..., n_mels, frames)

    Raises
    ------
    ParameterError
        If `mfcc` holds NaN or infinity.

    Examples
    --------
    >>> pyvoice.feature.inverse.mfcc_to_mel(pyvoice.feature.mfcc(y=y)).shape
    (128, 44)
    """
    cepstra = as_spectrogram("mfcc", mfcc)
    plan = plan_for(
        _inverse_dct_plan,
        cepstra.itemsize == 8,
        cepstra.shape[-2],
        n_mels=n_mels,
        dct_type=dct_type,
        norm=norm,
        lifter=lifter,
    )
    powers: Array = db_to_power(run_on_matrix(plan, cepstra), ref=ref)
    return powers


def mfcc_to_audio(
    mfcc: ArrayLike,
    *,
    n_mels: int = 128,
    dct_type: int = 2,
    norm: str | None = "ortho",
    ref: float = 1.0,
    lifter: float = 0,
    **kwargs: Any,
) -> Array:
    """A signal with nearly these cepstral coefficients: `mfcc_to_mel`, then `mel_to_audio`.

    The arguments and errors are theirs, and `kwargs` go to the second. The result has the shape
    (..., samples).

    Examples
    --------
    >>> pyvoice.feature.inverse.mfcc_to_audio(pyvoice.feature.mfcc(y=y), length=len(y)).shape
    (22050,)
    """
    bands = mfcc_to_mel(mfcc, n_mels=n_mels, dct_type=dct_type, norm=norm, ref=ref, lifter=lifter)
    return mel_to_audio(bands, **kwargs)
