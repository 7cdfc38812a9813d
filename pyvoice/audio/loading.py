"""`load`: a file's samples, cut, mixed down and resampled."""

import math
import os
import warnings
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike

from pyvoice._base.arrays import FLOAT32, FLOAT64, Array, result_type
from pyvoice._base.checks import positive_real, real
from pyvoice._native import native
from pyvoice.audio.resampling import check_quality, resample
from pyvoice.errors import AudioFileError, ParameterError

AudioFile = str | os.PathLike[str] | bytes | IO[bytes]
# Over all channels: three hours of stereo at 48 kHz, or 18 of one channel at 16 kHz.
MOST_DECODED = 1 << 30


def _joined(parts: list[tuple[Array, int]], mono: bool, res_type: str) -> tuple[Array, int]:
    """The parts as one signal, at the highest of their rates."""
    sr = max(rate for _, rate in parts)
    n_channels = 1 if mono else max(len(part) for part, _ in parts)
    signals = []
    for part, rate in parts:
        if len(part) != n_channels:
            part = np.tile(part.mean(axis=0), (n_channels, 1))
        if rate != sr:
            part = resample(part, orig_sr=rate, target_sr=sr, res_type=res_type)
        signals.append(part)
    y = np.concatenate(signals, axis=1) if len(signals) > 1 else signals[0]
    return y[0] if n_channels == 1 else y, sr


def _limited(frames: Iterator[Any], name: str) -> Iterator[Any]:
    """Counted as they come, since a header's length is often wrong."""
    total, n_channels = 0, 0
    for frame in frames:
        n_channels = n_channels or frame.layout.nb_channels
        if (total := total + frame.samples * n_channels) > MOST_DECODED:
            raise AudioFileError(
                f"{name} holds over {MOST_DECODED:,} samples, the limit for one call; "
                "read it in parts with offset and duration"
            )
        yield frame


def check_decoded(samples: Array, name: str) -> None:
    try:
        native.check_signal(samples)
    except ParameterError as error:
        raise AudioFileError(f"{name} is damaged: {error}") from None


def read_file(
    path: AudioFile,
    mono: bool,
    offset: float,
    duration: float | None,
    sample_type: np.dtype[Any],
    res_type: str,
    name: str = "",
) -> tuple[Array, int, str]:
    """The samples at the file's own rate, that rate, and a warning or an empty string."""
    from pyvoice.audio import decoding

    if not 0 <= real("offset", offset) < math.inf:
        raise ParameterError(f"offset={offset} must be zero or a positive number of seconds")
    end = math.inf if duration is None else offset + positive_real("duration", duration)

    with decoding.open_audio(path, name) as decoder:
        frames = _limited(decoder.frames(offset, end), decoder.name)
        parts = list(decoding.stretches(frames, sample_type))
        damage = decoder.damage()
    y, file_sr = _joined(parts, mono, res_type) if parts else (np.empty(0), 1)

    if offset or duration is not None:
        first = max(0, int(offset * file_sr) - round(decoder.skipped_seconds * file_sr))
        if first >= y.shape[-1]:
            raise ParameterError(
                f"offset={offset} s is past the end of {decoder.name}; see get_duration"
            )
        y = y[..., first : None if duration is None else first + int(duration * file_sr)].copy()
        if not y.size:
            raise ParameterError(f"duration={duration} s is less than one sample; ask for more")
    check_decoded(y, decoder.name)
    return y, file_sr, damage


def load(
    path: AudioFile,
    *,
    sr: float | None = 22050,
    mono: bool = True,
    offset: float = 0.0,
    duration: float | None = None,
    dtype: DTypeLike = np.float32,
    res_type: str = "soxr_hq",
) -> tuple[Array, Any]:
    """The samples of an audio or video file, from -1 to 1, and their rate.

    Parameters
    ----------
    path : path, binary file or bytes
        In any format that FFmpeg decodes, whatever its name says. A path is always a local file.
    sr : float or None
        The rate to resample to; None keeps the file's own.
    mono : bool
        Whether to average the channels. Otherwise several come as (channels, samples).
    offset, duration : float
        The stretch to read, in seconds.

    Raises
    ------
    AudioFileError
        If the file holds no audio. One that is only partly damaged gives a warning.

    Examples
    --------
    >>> y, sr = pyvoice.load("examples/female.flac", duration=1)
    >>> y.shape, sr
    ((22050,), 22050)
    """
    sample_type = result_type(dtype, FLOAT32, FLOAT64)
    check_quality(res_type)
    if sr is not None:
        positive_real("sr", sr)
    y, file_sr, damage = read_file(path, mono, offset, duration, sample_type, res_type)
    if damage:
        warnings.warn(damage, stacklevel=2)
    if sr is None:
        return y, file_sr
    return resample(y, orig_sr=file_sr, target_sr=sr, res_type=res_type), sr


def file_duration(path: AudioFile) -> float:
    from pyvoice.audio import decoding

    with decoding.open_audio(path) as decoder:
        seconds = decoder.seconds()
        if damage := decoder.damage():
            warnings.warn(damage, stacklevel=3)
    return seconds
