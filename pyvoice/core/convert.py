"""Between Hz and mels, and between frames, samples and seconds.

Each function takes a number or an array and returns the same. With `n_fft`, a frame's place is
half a frame later, which is its centre if it was cut with ``center=False``.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT64, Array, as_array, working_type
from pyvoice._base.checks import flag, integer, positive_real, real
from pyvoice._native import native
from pyvoice.util import checked_axis


def _convert_mels(name: str, values: ArrayLike, to_mel: bool, htk: bool) -> Any:
    given = as_array(name, values)
    converted = np.array(given, FLOAT64, order="C")
    native.convert_mels(converted.reshape(-1), to_mel, flag("htk", htk))
    return converted.astype(working_type(given), copy=False)[()]


def hz_to_mel(frequencies: ArrayLike, *, htk: bool = False) -> Any:
    """Slaney's mels, or HTK's.

    >>> float(pyvoice.hz_to_mel(1000).round(9))
    15.0
    """
    return _convert_mels("frequencies", frequencies, True, htk)


def mel_to_hz(mels: ArrayLike, *, htk: bool = False) -> Any:
    """The inverse of `hz_to_mel`."""
    return _convert_mels("mels", mels, False, htk)


def mel_frequencies(
    n_mels: int = 128, *, fmin: float = 0.0, fmax: float = 11025.0, htk: bool = False
) -> Array:
    """`n_mels` frequencies from `fmin` to `fmax`, evenly spaced in mels."""
    low, high = hz_to_mel([fmin, fmax], htk=htk)
    hz: Array = mel_to_hz(np.linspace(low, high, integer("n_mels", n_mels, least=0)), htk=htk)
    return hz


def fft_frequencies(*, sr: float = 22050, n_fft: int = 2048) -> Array:
    """The frequency of each bin of `stft`."""
    return np.fft.rfftfreq(integer("n_fft", n_fft, least=1), 1 / positive_real("sr", sr))


def cqt_frequencies(
    n_bins: int, *, fmin: float, bins_per_octave: int = 12, tuning: float = 0.0
) -> Array:
    """The frequency of each bin of `cqt`.

    >>> pyvoice.cqt_frequencies(3, fmin=55, bins_per_octave=1)
    array([ 55., 110., 220.])
    """
    steps = np.arange(integer("n_bins", n_bins, least=0)) + real("tuning", tuning)
    return real("fmin", fmin) * np.exp2(steps / positive_real("bins_per_octave", bins_per_octave))


def _grid(hop_length: int, n_fft: int | None) -> tuple[int, int]:
    first = 0 if n_fft is None else integer("n_fft", n_fft, least=1) // 2
    return first, integer("hop_length", hop_length, least=1)


def frames_to_samples(frames: ArrayLike, *, hop_length: int = 512, n_fft: int | None = None) -> Any:
    """The sample at which each frame lies."""
    first, hop = _grid(hop_length, n_fft)
    # Narrow integer types would wrap around.
    return (as_array("frames", frames).astype(FLOAT64) * hop + first).astype(int)


def samples_to_frames(
    samples: ArrayLike, *, hop_length: int = 512, n_fft: int | None = None
) -> Any:
    """The last frame that lies at or before each sample."""
    first, hop = _grid(hop_length, n_fft)
    return ((as_array("samples", samples).astype(FLOAT64) - first) // hop).astype(int)


def samples_to_time(samples: ArrayLike, *, sr: float = 22050) -> Any:
    """In seconds."""
    return as_array("samples", samples) / positive_real("sr", sr)


def time_to_samples(times: ArrayLike, *, sr: float = 22050) -> Any:
    """Seconds to samples, rounded towards zero."""
    return (as_array("times", times) * positive_real("sr", sr)).astype(int)


def frames_to_time(
    frames: ArrayLike, *, sr: float = 22050, hop_length: int = 512, n_fft: int | None = None
) -> Any:
    """In seconds.

    >>> pyvoice.frames_to_time([0, 100], sr=16000, hop_length=160)
    array([0., 1.])
    """
    return samples_to_time(frames_to_samples(frames, hop_length=hop_length, n_fft=n_fft), sr=sr)


def time_to_frames(
    times: ArrayLike, *, sr: float = 22050, hop_length: int = 512, n_fft: int | None = None
) -> Any:
    """The last frame that lies at or before each time."""
    return samples_to_frames(time_to_samples(times, sr=sr), hop_length=hop_length, n_fft=n_fft)


def samples_like(
    X: ArrayLike, *, hop_length: int = 512, n_fft: int | None = None, axis: int = -1
) -> Array:
    """The sample of each frame of `X`, which may also be a number of frames."""
    X = as_array("X", X)
    n_frames = X.shape[checked_axis(axis, X)] if X.ndim else integer("X", X, least=0)
    first, hop = _grid(hop_length, n_fft)
    return np.arange(first, first + n_frames * hop, hop)


def times_like(
    X: ArrayLike,
    *,
    sr: float = 22050,
    hop_length: int = 512,
    n_fft: int | None = None,
    axis: int = -1,
) -> Array:
    """The time of each frame of `X`, in seconds."""
    return samples_like(X, hop_length=hop_length, n_fft=n_fft, axis=axis) / positive_real("sr", sr)
