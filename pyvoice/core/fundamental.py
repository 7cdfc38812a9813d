"""The fundamental frequency, by YIN and by its probabilistic form."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT64, Array, as_signal
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice._plans.framing import Framing, stft_options, unwindowed
from pyvoice._plans.running import run_on_signal
from pyvoice.errors import ParameterError


def _yin_plan(float64: bool, frames: Framing, **search: Any) -> native.Plan:
    return native.yin_plan(float64, stft_options(frames), search)


def _pyin_plan(
    float64: bool, frames: Framing, *, sr: float, fmin: float, fmax: float, **model: Any
) -> native.Plan:
    search = {"sr": sr, "fmin": fmin, "fmax": fmax}
    return native.pyin_plan(float64, stft_options(frames), search, model)


def _warn_of_win_length(win_length: int | None) -> None:
    if win_length is not None:
        message = "win_length has no effect, and is deprecated as in librosa 0.11; set frame_length"
        warnings.warn(message, FutureWarning, stacklevel=3)


def yin(
    y: ArrayLike,
    *,
    fmin: float,
    fmax: float,
    sr: float = 22050,
    frame_length: int = 2048,
    win_length: int | None = None,
    hop_length: int | None = None,
    trough_threshold: float = 0.1,
    center: bool = True,
    pad_mode: str = "constant",
) -> Array:
    """The fundamental frequency of every frame, voiced or not: float64 Hz, shape (..., frames).

    `pyin` and `pyvoice.feature.pitch_track` also say which frames are voiced.

    Parameters
    ----------
    fmin, fmax : float
        The range to search, in Hz; 65 to 500 covers most speech.
    frame_length : int
        In samples, best at least two periods of `fmin`. `hop_length` is a quarter of it by default.
    win_length
        Has no effect, and warns of that.
    trough_threshold : float
        The first period whose normalised difference is below this wins, or else the lowest.

    Examples
    --------
    >>> tone = np.sin(2 * np.pi * 220 * np.arange(sr) / sr)
    >>> round(np.median(pyvoice.yin(tone, fmin=65, fmax=500, sr=sr)))
    220
    """
    _warn_of_win_length(win_length)
    y = as_signal(y)
    plan = plan_for(
        _yin_plan,
        y.itemsize == 8,
        unwindowed(frame_length, hop_length, center, pad_mode),
        sr=sr,
        fmin=fmin,
        fmax=fmax,
        trough_threshold=trough_threshold,
    )
    return run_on_signal(plan, y)[..., 0, :].astype(FLOAT64, copy=False)


def pyin(
    y: ArrayLike,
    *,
    fmin: float,
    fmax: float,
    sr: float = 22050,
    frame_length: int = 2048,
    win_length: int | None = None,
    hop_length: int | None = None,
    n_thresholds: int = 100,
    beta_parameters: tuple[float, float] = (2, 18),
    boltzmann_parameter: float = 2,
    resolution: float = 0.1,
    max_transition_rate: float = 35.92,
    switch_prob: float = 0.01,
    no_trough_prob: float = 0.01,
    fill_na: float | None = np.nan,
    center: bool = True,
    pad_mode: str = "constant",
) -> tuple[Array, Array, Array]:
    """The likeliest course of pitch and voicing, by probabilistic YIN (Mauch and Dixon 2014).

    Parameters
    ----------
    y : array, shape (..., samples)
    fmin, fmax, sr, frame_length, win_length, hop_length, center, pad_mode
        As in `yin`.
    n_thresholds, beta_parameters
        YIN's threshold takes this many values from 0 to 1, weighted by this beta distribution.
    boltzmann_parameter : float
        How strongly the shortest of the periods under a threshold is preferred.
    resolution : float
        The step between pitches, in semitones.
    max_transition_rate : float
        The fastest change of pitch, in octaves per second.
    switch_prob : float
        The chance that the voicing changes from one frame to the next.
    no_trough_prob : float
        The share that the best period gets of each threshold that no period is under.
    fill_na : float or None
        The frequency of unvoiced frames. None keeps the best guess.

    Returns
    -------
    f0, voiced_flag, voiced_prob : arrays, shape (..., frames)
        The frequency in Hz, whether the frame is voiced, and the chance of that from it alone.

    Raises
    ------
    ParameterError
        If a period of `fmin` does not fit in a frame, or `fmax` exceeds ``sr / 2``.

    Examples
    --------
    >>> f0, voiced, _ = pyvoice.pyin(pyvoice.tone(220, duration=1), fmin=55, fmax=500)
    >>> round(np.median(f0[voiced]))
    220
    """
    _warn_of_win_length(win_length)
    y = as_signal(y)
    try:
        beta_a, beta_b = beta_parameters
    except (TypeError, ValueError):
        raise ParameterError(f"beta_parameters={beta_parameters!r} must be two numbers") from None
    plan = plan_for(
        _pyin_plan,
        y.itemsize == 8,
        unwindowed(frame_length, hop_length, center, pad_mode),
        sr=sr,
        fmin=fmin,
        fmax=fmax,
        n_thresholds=n_thresholds,
        beta_a=beta_a,
        beta_b=beta_b,
        boltzmann_parameter=boltzmann_parameter,
        resolution=resolution,
        max_transition_rate=max_transition_rate,
        switch_prob=switch_prob,
        no_trough_prob=no_trough_prob,
    )
    rows = plan.run(y, np.empty((*y.shape[:-1], plan.rows, plan.columns(y.shape[-1]))))
    f0, voiced_flag, voiced_prob = rows[..., 0, :], rows[..., 1, :] > 0, rows[..., 2, :]
    if fill_na is not None:
        f0[~voiced_flag] = fill_na
    return f0, voiced_flag, voiced_prob
