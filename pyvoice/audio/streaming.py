"""`stream`: a file in overlapping blocks of whole frames."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from pyvoice._base.arrays import FLOAT32, FLOAT64, Array, check_size, result_type
from pyvoice._base.checks import integer, real
from pyvoice.audio.loading import check_span
from pyvoice.audio.recording import Recording
from pyvoice.audio.sources import AudioFile
from pyvoice.errors import AudioFileError

_VALUES_PER_READ = 1 << 16


def _of_one_format(
    recording: Recording, duration: float | None, mono: bool, dtype: np.dtype[Any]
) -> Iterator[Array]:
    first = None
    for samples, sr in recording.pieces(duration, mono, dtype, _VALUES_PER_READ):
        first = first or (sr, len(samples))
        if (sr, len(samples)) != first:
            raise AudioFileError(
                f"{recording.name} changes its rate or channels midway; read it with load"
            )
        yield samples


def _overlapping(pieces: Iterator[Array], size: int, step: int) -> Iterator[Array]:
    """Blocks of `size` samples every `step`, and a shorter last one if it has any new samples."""
    held: list[Array] = []
    n_held = n_seen = start = 0  # `start` is where the next block begins among those held
    for piece in pieces:
        held.append(piece)
        n_held += piece.shape[1]
        if n_held < start + size:
            continue
        samples = np.concatenate(held, axis=1)
        while start + size <= n_held:
            yield samples[:, start : start + size].copy()
            n_seen, start = start + size, start + step
        used = min(start, n_held)
        held = [samples[:, used:]]
        n_held, n_seen, start = n_held - used, n_seen - used, start - used
    if n_held > max(n_seen, start):
        yield np.concatenate(held, axis=1)[:, start:].copy()


def stream(
    path: AudioFile,
    *,
    block_length: int,
    frame_length: int,
    hop_length: int,
    mono: bool = True,
    offset: float = 0.0,
    duration: float | None = None,
    fill_value: float | None = None,
    dtype: DTypeLike = np.float32,
) -> Iterator[Array]:
    """A file of any length in blocks, at its own rate, which `get_samplerate` gives.

    The blocks overlap so that their frames, taken with ``center=False``, are those of the whole.

    Parameters
    ----------
    path, mono, offset, duration, dtype
        As in `load`, but a duration of 0 reads to the end.
    block_length : int
        The frames in a block.
    frame_length, hop_length : int
        In samples.
    fill_value : float or None
        What to pad the last block with. None leaves it short.

    Yields
    ------
    array, shape (samples,) or (channels, samples)
        With ``frame_length + (block_length - 1) * hop_length`` samples.

    Raises
    ------
    AudioFileError
        If the file holds no audio, or changes its rate midway.

    Examples
    --------
    >>> blocks = pyvoice.stream(
    ...     "examples/female.flac", block_length=50, frame_length=512, hop_length=160
    ... )
    >>> pyvoice.stft(next(blocks), n_fft=512, hop_length=160, center=False).shape
    (257, 50)
    >>> blocks.close()
    """
    hop = integer("hop_length", hop_length, 1)
    step = integer("block_length", block_length, 1) * hop
    size = integer("frame_length", frame_length, 1) + step - hop
    sample_type = result_type(dtype, FLOAT32, FLOAT64)
    offset, duration = check_span(offset, duration or None)
    if fill_value is not None:
        check_size(size, "use shorter blocks")
        fill_value = fill_value if fill_value != fill_value else real("fill_value", fill_value)

    with Recording(path) as recording:
        recording.start_at(offset)
        pieces = _of_one_format(recording, duration, mono, sample_type)
        for block in _overlapping(pieces, size, step):
            if fill_value is not None and (missing := size - block.shape[1]):
                block = np.pad(block, ((0, 0), (0, missing)), constant_values=fill_value)
            yield block[0] if len(block) == 1 else block
        if damage := recording.warning:
            warnings.warn(damage, stacklevel=2)
