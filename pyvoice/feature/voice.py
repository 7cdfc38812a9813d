"""The measures of a voice, frame by frame: pitch, formants, intensity and voice quality."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_signal
from pyvoice._base.checks import flag, integer
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice._plans.framing import spectrum_options, unwindowed
from pyvoice._plans.running import run_on_signal
from pyvoice.errors import ParameterError


def _plan(
    float64: bool, families: tuple[str, ...], sr: float, hop_length: int, **pitch: Any
) -> native.Plan:
    if (length := pitch.pop("frame_length", None)) is not None:
        pitch["frame_length"] = integer("frame_length", length, least=2)
    # These families cut frames of their own around the centres of the plan's.
    centres = unwindowed(2, integer("hop_length", hop_length), True, "constant")
    options = {"families": families, "spectrum": spectrum_options(sr, centres), "pitch": pitch}
    return native.feature_plan(float64, options)


def _pulses_plan(float64: bool, sr: float, **pitch: float) -> native.Plan:
    return native.pulses_plan(float64, sr, pitch)


def _frames(
    families: tuple[str, ...], y: ArrayLike, sr: float, hop_length: int, **pitch: Any
) -> Array:
    y = as_signal(y)
    return run_on_signal(plan_for(_plan, y.itemsize == 8, families, sr, hop_length, **pitch), y)


def _nan_in_gaps(frames: Array) -> Array:
    frames[frames == 0] = np.nan
    return frames


def pitch_track(
    y: ArrayLike,
    *,
    sr: float = 22050,
    fmin: float = 65.0,
    fmax: float = 1000.0,
    hop_length: int = 512,
    frame_length: int | None = None,
    voicing_threshold: float = 0.55,
    lookahead: float | None = None,
) -> tuple[Array, Array]:
    """The pitch of a voice, and whether each frame is voiced.

    Each frame has several candidates, and the best path through them is chosen. Voicing is judged
    against the recording's own level and background, so a faint hum in the pauses has no pitch.

    Parameters
    ----------
    y : array, shape (..., samples)
    sr : float
    fmin, fmax : float
        The range to search, in Hz. The default starts above mains hum, and holds shouts and
        children.
    hop_length : int
        Frame t is centred on sample ``t * hop_length``. The voice is tracked about every 10 ms
        however long the hop is.
    frame_length : int, optional
        The samples that are compared; two periods of `fmin` by default, which is 31 ms.
    voicing_threshold : float
        About the largest share of a voiced frame's energy that may be aperiodic.
    lookahead : float, optional
        Settle each frame this many seconds after it, as a `Stream` does, and not at the clip's end.

    Returns
    -------
    f0 : array, shape (..., frames)
        In Hz, and 0 in unvoiced frames.
    voiced : array of bool, shape (..., frames)

    Raises
    ------
    ParameterError
        If the range is empty or reaches past half of `sr`, or a sample is not finite.

    Examples
    --------
    >>> f0, voiced = pyvoice.feature.pitch_track(y, sr=sr)
    >>> bool(150 < np.median(f0[voiced]) < 300)
    True
    """
    f0 = _frames(
        ("pitch",),
        y,
        sr,
        hop_length,
        fmin=fmin,
        fmax=fmax,
        frame_length=frame_length,
        voicing_threshold=voicing_threshold,
        lookahead=lookahead,
    )[..., 0, :]
    return f0, f0 > 0


def formants(
    y: ArrayLike,
    *,
    sr: float = 22050,
    hop_length: int = 512,
    bandwidths: bool = False,
    pitch_fmin: float = 65.0,
    pitch_fmax: float = 1000.0,
) -> Any:
    """The first four resonances of the vocal tract, F1 to F4, in each voiced frame.

    It needs no hint of who speaks: it fits tracts from a large man's to a small child's, and
    follows the one that fits best from frame to frame.

    Parameters
    ----------
    y : array, shape (..., samples)
    sr : float
        At least 6,000 Hz. A child's F4 needs about 12,000.
    hop_length : int
        Frame t is centred on sample ``t * hop_length``.
    bandwidths : bool
        Whether to return the formants' bandwidths too.
    pitch_fmin, pitch_fmax : float
        The range of `pitch_track`, which says which frames are voiced.

    Returns
    -------
    frequencies : array, shape (..., 4, frames)
        In Hz. NaN in an unvoiced frame, and for a formant that was not found.
    bandwidths : array, shape (..., 4, frames)
        In Hz, and only if asked for.

    Raises
    ------
    ParameterError
        If `sr` is too low, or a sample is not finite.

    Examples
    --------
    >>> hz = pyvoice.feature.formants(y, sr=sr)
    >>> hz.shape, bool(300 < np.nanmedian(hz[0]) < 900)
    ((4, 44), True)
    """
    families = (
        ("formants", "formant_bandwidths") if flag("bandwidths", bandwidths) else ("formants",)
    )
    rows = _nan_in_gaps(_frames(families, y, sr, hop_length, fmin=pitch_fmin, fmax=pitch_fmax))
    return (rows[..., :4, :], rows[..., 4:, :]) if bandwidths else rows


def intensity(y: ArrayLike, *, sr: float = 22050, hop_length: int = 512) -> Array:
    """The level of the sound around each frame, without the ripple of the voice's cycles.

    Parameters
    ----------
    y : array, shape (..., samples)
    sr : float
    hop_length : int
        Frame t is centred on sample ``t * hop_length``.

    Returns
    -------
    array, shape (..., frames)
        In dB, on the scale of Praat: a root mean square of 1 is 94 dB. That is a sound pressure
        level only if the samples are in pascals. NaN in silence, which is 0 dB or less.

    Raises
    ------
    ParameterError
        If a sample is not finite.

    Examples
    --------
    >>> tone = 0.1 * np.sin(2 * np.pi * 200 * np.arange(sr) / sr)
    >>> round(float(pyvoice.feature.intensity(tone, sr=sr)[20]), 1)
    71.0
    """
    return _nan_in_gaps(_frames(("intensity",), y, sr, hop_length)[..., 0, :])


def hnr(
    y: ArrayLike,
    *,
    sr: float = 22050,
    hop_length: int = 512,
    pitch_fmin: float = 65.0,
    pitch_fmax: float = 1000.0,
) -> Array:
    """The harmonics-to-noise ratio of each voiced frame: what repeats over what does not.

    Parameters
    ----------
    y : array, shape (..., samples)
    sr : float
    hop_length : int
        Frame t is centred on sample ``t * hop_length``.
    pitch_fmin, pitch_fmax : float
        The range of `pitch_track`, in Hz.

    Returns
    -------
    array, shape (..., frames)
        In dB, up to 60; NaN in an unvoiced frame. A healthy held vowel has about 20.

    Raises
    ------
    ParameterError
        If the range is empty or reaches past half of `sr`, or a sample is not finite.

    Examples
    --------
    >>> tone = np.sqrt(2) * np.sin(2 * np.pi * 200 * np.arange(sr) / sr)
    >>> noise = np.random.default_rng(0).normal(0, 0.1, sr)
    >>> round(np.nanmedian(pyvoice.feature.hnr(tone + noise, sr=sr)))
    20
    """
    frames = _frames(("hnr",), y, sr, hop_length, fmin=pitch_fmin, fmax=pitch_fmax)
    return _nan_in_gaps(frames[..., 0, :])


def cpps(y: ArrayLike, *, sr: float = 22050, hop_length: int = 512) -> Array:
    """The smoothed cepstral peak prominence of each frame: how clearly its harmonics stand out.

    It needs no pitch, so it also measures voices too hoarse to have one.

    Parameters
    ----------
    y : array, shape (..., samples)
    sr : float
        At least 4,000 Hz. The band up to 5,000 Hz is used.
    hop_length : int
        Frame t is centred on sample ``t * hop_length``.

    Returns
    -------
    array, shape (..., frames)
        In dB; NaN in silence. Noise has about 5, and a clear held vowel over 15.

    Raises
    ------
    ParameterError
        If `sr` is too low, or a sample is not finite.

    Examples
    --------
    >>> bool(np.nanmax(pyvoice.feature.cpps(y, sr=sr)) > 15)
    True
    """
    return _nan_in_gaps(_frames(("cpps",), y, sr, hop_length)[..., 0, :])


def glottal_pulses(
    y: ArrayLike, *, sr: float = 22050, pitch_fmin: float = 65.0, pitch_fmax: float = 1000.0
) -> Array:
    """The time at which each cycle of the voice peaks. Jitter and shimmer are measured on these.

    Parameters
    ----------
    y : array, shape (samples,)
    sr : float
    pitch_fmin, pitch_fmax : float
        The range of `pitch_track`, in Hz.

    Returns
    -------
    array, shape (pulses,)
        In seconds, ascending, float64. It is empty if nothing is voiced.

    Raises
    ------
    ParameterError
        If `y` has several channels, or a sample is not finite.

    Examples
    --------
    >>> tone = np.sin(2 * np.pi * 200 * np.arange(sr) / sr)
    >>> round(1 / np.median(np.diff(pyvoice.feature.glottal_pulses(tone, sr=sr))))
    200
    """
    y = as_signal(y)
    if y.ndim != 1:
        raise ParameterError(f"y has the shape {y.shape}; pass one channel")
    plan = plan_for(_pulses_plan, y.itemsize == 8, sr, fmin=pitch_fmin, fmax=pitch_fmax)
    seconds = plan.run(y, np.empty(plan.columns(len(y))))
    return seconds[~np.isnan(seconds)]
