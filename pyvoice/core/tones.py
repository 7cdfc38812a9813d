"""Test signals."""

import math

import numpy as np

from pyvoice._base.arrays import FLOAT64, Array, check_size
from pyvoice._base.checks import integer, positive_real, real, real_within
from pyvoice.errors import ParameterError


def _length(sr: float, length: int | None, duration: float | None) -> int:
    sr = positive_real("sr", sr)
    if length is None and duration is None:
        raise ParameterError("there is no length; pass length= in samples or duration= in seconds")
    if length is None:
        length = int(real_within("duration", duration, 0, 1e12) * sr)
    length = integer("length", length, least=0)
    check_size(length, "make a shorter signal")
    return length


def _first_phase(phi: float | None) -> float:
    return -math.pi / 2 if phi is None else real("phi", phi)


def tone(
    frequency: float,
    *,
    sr: float = 22050,
    length: int | None = None,
    duration: float | None = None,
    phi: float | None = None,
) -> Array:
    """A sinusoid of amplitude 1, as float64 samples.

    Parameters
    ----------
    frequency : float
        In Hz.
    length, duration
        In samples, or else in seconds.
    phi : float, optional
        The first phase of the cosine, in radians. By default the tone rises from 0.

    Raises
    ------
    ParameterError
        If there is neither `length` nor `duration`.

    Examples
    --------
    >>> pyvoice.tone(2000, sr=8000, length=4, phi=0).round(6) + 0
    array([ 1.,  0., -1.,  0.])
    """
    length = _length(sr, length, duration)
    step = 2 * math.pi * real("frequency", frequency) / sr
    # By the sum of angles, a few cosines serve all rows of a square.
    width = math.isqrt(length) + 1
    starts, offsets = (
        np.arange(0, length, width) * step + _first_phase(phi),
        np.arange(width) * step,
    )
    rows = np.outer(np.cos(starts), np.cos(offsets))
    rows -= np.outer(np.sin(starts), np.sin(offsets))
    return rows.clip(-1, 1, out=rows).ravel()[:length]


def chirp(
    *,
    fmin: float,
    fmax: float,
    sr: float = 22050,
    length: int | None = None,
    duration: float | None = None,
    linear: bool = False,
    phi: float | None = None,
) -> Array:
    """A sinusoid that glides from `fmin` to `fmax` Hz, as float64 samples.

    Parameters
    ----------
    length, duration, phi
        As in `tone`.
    linear : bool
        Whether it moves evenly in Hz, rather than in octaves.

    Raises
    ------
    ParameterError
        If there is neither `length` nor `duration`, or a glide in octaves would reach 0 Hz.

    Examples
    --------
    >>> pyvoice.chirp(fmin=100, fmax=4000, duration=0.5).shape
    (11025,)
    """
    checked = real if linear else positive_real
    fmin, fmax = checked("fmin", fmin), checked("fmax", fmax)
    phases = np.arange(_length(sr, length, duration), dtype=FLOAT64)
    if len(phases) == 0:
        return phases
    n_samples = real("duration", duration) * sr if length is None else length
    if linear or fmin == fmax:
        mean_hz = phases * ((fmax - fmin) / (2 * n_samples))
        mean_hz += fmin
        phases *= mean_hz
        phases *= 2 * math.pi / sr
    else:
        growth = math.log(fmax / fmin) / n_samples
        phases *= growth
        np.expm1(phases, out=phases)
        phases *= 2 * math.pi * fmin / (sr * growth)
    phases += _first_phase(phi)
    np.cos(phases, out=phases)
    return phases
