"""New phases for a spectrogram: where it has none, and where its pace is changed."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from pyvoice._base.arrays import (
    COMPLEX64,
    FLOAT32,
    FLOAT64,
    Array,
    as_matrix,
    as_spectrogram,
    contiguous,
    result_type,
    working_type,
)
from pyvoice._base.checks import integer, real
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice._plans.framing import Framing, framing, stft_options
from pyvoice._plans.windows import Window
from pyvoice.core.spectrum import fft_size_for, signal_length
from pyvoice.errors import ParameterError

Seed = int | np.random.RandomState | np.random.Generator | None


def _griffin_lim_plan(float64: bool, frames: Framing, **options: Any) -> native.Plan:
    return native.griffin_lim_plan(float64, stft_options(frames), options)


def _first_turns(shape: tuple[int, ...], init: str | None, seed: Seed) -> Array | float:
    """Phases as fractions of a turn. A seed gives the same ones as in librosa."""
    if isinstance(seed, int | np.integer):
        seed = np.random.RandomState(integer("random_state", seed, least=0) % 2**32)
    if not isinstance(seed, np.random.RandomState | np.random.Generator | None):
        raise ParameterError(f"random_state={seed!r} must be None, a whole number or a generator")
    if init is None:
        return 0.0
    if init != "random":
        raise ParameterError(f"init={init!r} must be 'random' or None")
    if seed is not None:
        return seed.random(shape)
    by_frame = (*shape[:-2], shape[-1], shape[-2])  # the core's order
    return np.random.default_rng().random(by_frame, np.float32).swapaxes(-1, -2)


def griffinlim(
    S: ArrayLike,
    *,
    n_iter: int = 32,
    hop_length: int | None = None,
    win_length: int | None = None,
    n_fft: int | None = None,
    window: Window = "hann",
    center: bool = True,
    dtype: DTypeLike | None = None,
    length: int | None = None,
    pad_mode: str = "constant",
    momentum: float = 0.99,
    init: str | None = "random",
    random_state: Seed = None,
) -> Array:
    """A signal whose STFT has nearly the magnitudes `S`, by fast Griffin-Lim.

    Parameters
    ----------
    S : array, shape (..., bins, frames)
    n_iter : int
        The number of rounds.
    hop_length, win_length, n_fft, window, center, dtype, length, pad_mode
        As in `istft` and `stft`.
    momentum : float
        From 0, for Griffin and Lim's own method, to about 1 (Perraudin et al. 2013).
    init : "random" or None
        The first phases: random, or all zero.
    random_state : int, RandomState or Generator, optional

    Returns
    -------
    array, shape (..., samples)

    Raises
    ------
    ParameterError
        If `S` holds NaN or infinity, or `n_fft` does not fit its bins.

    Examples
    --------
    >>> pyvoice.griffinlim(np.abs(pyvoice.stft(y)), length=len(y)).shape
    (22050,)
    """
    if real("momentum", momentum) > 1:
        warnings.warn(f"momentum={momentum} is above 1, so the rounds may diverge", stacklevel=2)
    S = as_matrix("S", S)
    if S.dtype.kind == "c":
        raise ParameterError("a complex S is not supported; pass its magnitudes, np.abs(S)")
    S = as_spectrogram("S", S)
    *channels, bins, n_frames = S.shape
    frames = framing(fft_size_for(bins, n_fft), hop_length, win_length, window, center, pad_mode)
    plan = plan_for(_griffin_lim_plan, S.itemsize == 8, frames, n_iter=n_iter, momentum=momentum)
    y = np.empty((*channels, signal_length(plan, n_frames, length)), S.dtype)
    wanted = S.dtype if dtype is None else result_type(dtype, FLOAT32, FLOAT64)

    start = np.empty((*channels, n_frames, 2 * bins), S.dtype)
    by_bin = start.swapaxes(-1, -2)
    by_bin[..., :bins, :] = S
    by_bin[..., bins:, :] = _first_turns(S.shape, init, random_state)
    return plan.run(start, y, column_major=True).astype(wanted, copy=False)


def vocoder_options(rate: float, n_fft: int, hop_length: int | None) -> dict[str, Any]:
    hop_length = integer("n_fft", n_fft) // 4 if hop_length is None else hop_length
    return {"rate": rate, "n_fft": n_fft, "hop_length": hop_length}


def phase_vocoder(
    D: ArrayLike, *, rate: float, hop_length: int | None = None, n_fft: int | None = None
) -> Array:
    """The STFT `D` at another pace and the same pitch.

    Parameters
    ----------
    D : complex array, shape (..., bins, frames)
    rate : float
        Above 1 is faster, and below 1 slower.
    hop_length, n_fft : int, optional
        Those of the STFT.

    Returns
    -------
    complex array, shape (..., bins, ceil(frames / rate))

    Raises
    ------
    ParameterError
        If `rate` is not positive, or `D` holds NaN or infinity.

    Examples
    --------
    >>> pyvoice.phase_vocoder(pyvoice.stft(y), rate=2).shape
    (1025, 22)
    """
    D = as_matrix("D", D)
    *channels, bins, n_frames = D.shape
    spectra = contiguous(D.swapaxes(-1, -2), np.result_type(working_type(D), COMPLEX64))
    options = vocoder_options(rate, fft_size_for(bins, n_fft), hop_length)
    plan = native.vocoder_plan(spectra.itemsize == 16, bins, options)
    paced = np.empty((*channels, plan.columns(n_frames), bins), spectra.dtype)
    return plan.run(spectra, paced, column_major=True).swapaxes(-1, -2)
