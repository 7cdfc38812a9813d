"""`load`: a file's samples, cut, mixed down and resampled."""

import itertools
import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from pyvoice._base.arrays import FLOAT32, FLOAT64, Array, result_type
from pyvoice._base.checks import positive_real, real
from pyvoice.audio.recording import MOST_DECODED, Recording
from pyvoice.audio.resample_streams import ResampleStream
from pyvoice.audio.resampling import check_quality, resample
from pyvoice.audio.sound_files import is_sound_file
from pyvoice.audio.sources import AudioFile
from pyvoice.errors import ParameterError

__all__ = ["AudioFile", "check_span", "joined", "load"]

# Small enough to stay in the processor's cache on its way to the resampler.
_BLOCK_LENGTH = 1 << 16


def check_span(offset: Any, duration: Any) -> tuple[float, float | None]:
    if not math.isfinite(start := real("offset", offset or 0.0)):
        raise ParameterError(f"offset={offset} must be a finite number of seconds")
    if duration is None:
        return start, None
    if not 0 <= (length := real("duration", duration)) < math.inf:
        raise ParameterError(f"duration={duration} must be zero or a positive number of seconds")
    return start, length


def joined(pieces: list[tuple[Array, int]], res_type: str = "soxr_hq") -> tuple[Array, int]:
    """Pieces of (channels, samples) as one, at the highest of their rates."""
    if len(pieces) == 1:
        return pieces[0]
    sr = max(rate for _, rate in pieces)
    n_channels = max(len(piece) for piece, _ in pieces)
    stretches = []
    for (rate, count), run in itertools.groupby(pieces, lambda piece: (piece[1], len(piece[0]))):
        stretch = np.concatenate([piece for piece, _ in run], axis=1)
        if count != n_channels:
            stretch = np.tile(stretch.mean(axis=0), (n_channels, 1))
        if rate != sr:
            stretch = resample(stretch, orig_sr=rate, target_sr=sr, res_type=res_type)
        stretches.append(stretch)
    return np.concatenate(stretches, axis=1) if len(stretches) > 1 else stretches[0], sr


def _is_long_pcm_above(recording: Recording, sr: float) -> bool:
    """Whether the rest is a known number of samples at one rate, too many for the cache."""
    part, reader = recording.part, recording.part.reader
    if not part.codec.startswith("pcm_") or part.n_samples is None or part.next_file:
        return False
    n_left = part.n_samples - reader.position
    return bool(reader.sr > sr and 4 * _BLOCK_LENGTH < n_left <= MOST_DECODED // reader.channels)


def _lowered_in_blocks(recording: Recording, sr: float) -> Array:
    """The rest, mixed and at `sr`, as (1, samples). It is never held whole at its own rate."""
    reader = recording.part.reader
    stream = ResampleStream(reader.sr, sr)
    y = np.empty(stream.max_frames((recording.part.n_samples or 0) - reader.position), FLOAT32)
    filled = 0
    for block, _ in recording.pieces(None, True, FLOAT32, _BLOCK_LENGTH):
        filled += len(stream.process(block[0], y[filled:]))
    filled += len(stream.flush(y[filled:]))
    return y[np.newaxis, :filled]


def load(
    path: AudioFile,
    *,
    sr: float | None = 22050,
    mono: bool = True,
    offset: float = 0.0,
    duration: float | None = None,
    dtype: DTypeLike = np.float32,
    res_type: str = "soxr_hq",
    track: int | None = None,
) -> tuple[Array, Any]:
    """The samples of an audio or video file, from -1 to 1, and their rate.

    Times are those that a player shows, so a gap in the recording is silence.

    Parameters
    ----------
    path : path, bytes, binary file, file descriptor or soundfile.SoundFile
        In any format that FFmpeg decodes, whatever its name says. A path is always a local file.
        An open file may be a pipe, and stays open.
    sr : float or None
        The rate to resample to; None keeps the file's own.
    mono : bool
        Whether to average the channels. Otherwise several come as (channels, samples).
    offset, duration : float
        The stretch to read, in seconds. A negative offset counts back from the end.
    dtype : float32 or float64
    res_type : str
        As in `resample`.
    track : int or None
        Which of the file's audio tracks to read, counted from 0. None is its default track.

    Returns
    -------
    y : array, shape (samples,) or (channels, samples)
    sr : float

    Raises
    ------
    AudioFileError
        If the file holds no audio. One that is only partly damaged gives a warning.
    ParameterError
        If `offset` is past the end.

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
    offset, duration = check_span(offset, duration)

    until = None if duration is None or offset < 0 else offset + duration
    with Recording(path, track=track, until=until) as recording:
        if offset or not is_sound_file(path):  # which is read on from where it is
            recording.start_at(offset)
        reader = recording.part.reader
        is_usual = mono and duration is None and sample_type is FLOAT32 and res_type == "soxr_hq"
        if is_usual and sr is not None and _is_long_pcm_above(recording, sr):
            y, file_sr = _lowered_in_blocks(recording, sr), sr
        elif pieces := list(recording.pieces(duration, mono, sample_type)):
            y, file_sr = joined(pieces, res_type)
        else:
            y, file_sr = np.empty((1 if mono else reader.channels, 0), sample_type), reader.sr
        if damage := recording.warning:
            warnings.warn(damage, stacklevel=2)
        if recording.is_cancelled:
            warnings.warn(
                f"the channels of {recording.name} have opposite polarity, and cancel in their "
                "mean; load it with mono=False, and use one of them",
                stacklevel=2,
            )
    y = y[0] if len(y) == 1 else y
    if sr is None:
        return y, file_sr
    if sr == file_sr or not y.size:
        return y, sr
    return resample(y, orig_sr=file_sr, target_sr=sr, res_type=res_type), sr
