"""Encoded audio to samples, through PyAV."""

import io
import itertools
import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, NamedTuple

import av
import numpy as np

from pyvoice._arrays import Array, scale_pcm
from pyvoice.errors import AudioFileError, ParameterError

_OPEN_OPTIONS = {
    # A playlist, whatever its name, would otherwise make FFmpeg open other files or URLs.
    "protocol_whitelist": "none",
    # By default FFmpeg decodes seconds of audio only to describe the stream.
    "probesize": "32",
}
_SAMPLE_TYPES = {"u8": "u1", "s16": "i2", "s32": "i4", "s64": "i8", "flt": "f4", "dbl": "f8"}


class Format(NamedTuple):
    sr: int
    channels: int
    samples: str  # FFmpeg's name for the sample format


class Decoder:
    """The first audio stream of one file."""

    def __init__(self, container: av.container.InputContainer, name: str) -> None:
        if not container.streams.audio:
            raise AudioFileError(f"{name} has no audio stream")
        self.name = name
        self._container = container
        self._stream = container.streams.audio[0]
        if self._stream.codec_context is None:
            raise AudioFileError(f"{name} is in an audio codec that FFmpeg cannot decode")
        self._stream.codec_context.thread_count = 1
        self._problems: list[str] = []

    def frames(self) -> Iterator[av.AudioFrame]:
        """Every frame that can be decoded; a bad packet costs only its own samples."""
        try:
            for packet in self._container.demux(self._stream):
                try:
                    yield from self._stream.decode(packet)
                except av.FFmpegError as error:
                    self._problems.append(str(error.strerror))
        except av.FFmpegError as error:
            self._problems.append(str(error.strerror))

    def report(self, found_samples: bool) -> None:
        cause = f" ({self._problems[0]})" if self._problems else ""
        if not found_samples:
            raise AudioFileError(f"{self.name} holds no audio samples{cause}")
        if self._problems:
            warnings.warn(f"{self.name} is damaged{cause}; the readable part is used", stacklevel=4)


@contextmanager
def open_audio(source: Any) -> Iterator[Decoder]:
    """FFmpeg gets only an open file, so a path can never be taken for a URL or a protocol."""
    with ExitStack() as stack:
        file: IO[bytes]
        if isinstance(source, str | os.PathLike):
            file = stack.enter_context(open(source, "rb"))
        elif isinstance(source, bytes | bytearray | memoryview):
            file = io.BytesIO(source)
        elif hasattr(source, "read") and not isinstance(source, io.TextIOBase):
            file = source
        else:
            raise ParameterError(
                f"audio cannot be read from {type(source).__name__}; "
                "pass a path, bytes, or a file opened in binary mode"
            )
        name = str(getattr(file, "name", "the data"))
        try:
            container = av.open(
                file, "r", container_options=_OPEN_OPTIONS, metadata_errors="ignore"
            )
        except (av.FFmpegError, OSError) as error:
            is_empty = file.seekable() and file.seek(0, os.SEEK_END) == 0
            cause = "is empty" if is_empty else f"is not audio that can be read ({error.strerror})"
            raise AudioFileError(f"{name} {cause}") from None
        yield Decoder(stack.enter_context(container), name)


def format_of(frame: av.AudioFrame) -> Format:
    return Format(frame.sample_rate, frame.layout.nb_channels, frame.format.name)


def samples_of(frames: Iterator[av.AudioFrame], form: Format, dtype: np.dtype[Any]) -> Array:
    """Frames of one format as (channels, samples), scaled to ±1."""
    planar = form.samples.endswith("p")
    stored = np.dtype(_SAMPLE_TYPES[form.samples.removesuffix("p")])
    bytes_per_sample = stored.itemsize * (1 if planar else form.channels)
    planes = [bytearray() for _ in range(form.channels if planar else 1)]
    for frame in frames:
        size = frame.samples * bytes_per_sample
        for gathered, plane in zip(planes, frame.planes, strict=True):
            gathered += memoryview(plane)[:size]
    values = np.frombuffer(planes[0] if len(planes) == 1 else bytearray().join(planes), stored)
    values = values.reshape(form.channels, -1) if planar else values.reshape(-1, form.channels).T
    return np.ascontiguousarray(values, dtype) if stored.kind == "f" else scale_pcm(values, dtype)


def stretches(frames: Iterator[av.AudioFrame], dtype: np.dtype[Any]) -> Iterator[tuple[Array, int]]:
    """Samples and their rate, anew wherever the format changes, as in files joined end to end."""
    for form, run in itertools.groupby(frames, format_of):
        yield samples_of(run, form, dtype), form.sr
