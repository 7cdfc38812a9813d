"""Encoded audio to samples, through PyAV."""

import io
import itertools
import math
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from typing import IO, Any, NamedTuple

import av
import numpy as np

from pyvoice._base.arrays import Array, scale_pcm
from pyvoice.errors import AudioFileError, ParameterError

_OPEN_OPTIONS = {
    # A playlist, whatever its name, would otherwise make FFmpeg open other files or URLs.
    "protocol_whitelist": "none",
    # By default FFmpeg decodes seconds of audio only to describe the stream.
    "probesize": "32",
}
_SEEKABLE = ("wav", "w64", "aiff", "flac")
_SECONDS_WORTH_SEEKING = 10
_SAMPLE_TYPES = {"u8": "u1", "s16": "i2", "s32": "i4", "s64": "i8", "flt": "f4", "dbl": "f8"}


class Format(NamedTuple):
    sr: int
    channels: int
    samples: str  # FFmpeg's name for the sample format


class Decoder:
    """The first audio stream of one file."""

    def __init__(self, container: av.container.InputContainer, name: str, seekable: bool) -> None:
        if not container.streams.audio:
            raise AudioFileError(f"{name} has no audio stream")
        self.name = name
        self._container = container
        self._stream = container.streams.audio[0]
        if self._stream.codec_context is None:
            raise AudioFileError(f"{name} is in an audio codec that FFmpeg cannot decode")
        self._stream.codec_context.thread_count = 1
        self._problems: list[str] = []
        self._seekable = seekable
        self._found_samples = False
        # How much of the audio comes before the first frame that `frames` gave.
        self.skipped_seconds = Fraction(0)

    def _decoded(self) -> Iterator[av.AudioFrame]:
        """Every frame that can be decoded; a bad packet costs only its own samples."""
        decode = self._stream.codec_context.decode
        try:
            for packet in self._container.demux(self._stream):
                try:
                    frames = decode(packet)
                except av.FFmpegError as error:
                    self._problems.append(str(error.strerror))
                    continue
                self._found_samples |= bool(frames)
                yield from frames
        except av.FFmpegError as error:
            self._problems.append(str(error.strerror))

    def _decoded_from_near(self, seconds: float) -> Iterator[av.AudioFrame]:
        """Seeks only where time stamps are exact and frames do not depend on earlier ones."""
        codec = self._stream.codec_context.name
        exact = self._container.format.name in _SEEKABLE and codec.startswith(("pcm_", "flac"))
        if exact and self._seekable and seconds > _SECONDS_WORTH_SEEKING:
            with suppress(av.FFmpegError):
                self._container.seek(int(min(seconds - 1, 1e9) * av.time_base))
                self._found_samples = True
                frames = self._decoded()
                for first in frames:
                    self.skipped_seconds = (first.pts or 0) * (
                        self._stream.time_base or Fraction(0)
                    )
                    return itertools.chain([first], frames)
                return frames
        return self._decoded()

    def frames(self, start: float = 0, end: float = math.inf) -> Iterator[av.AudioFrame]:
        """The frames that hold the samples from `start` to `end` seconds."""
        frames = self._decoded_from_near(start)
        return frames if start == 0 and end == math.inf else self._between(frames, start, end)

    def _between(
        self, frames: Iterator[av.AudioFrame], start: float, end: float
    ) -> Iterator[av.AudioFrame]:
        clock = self.skipped_seconds
        for frame in frames:
            clock += Fraction(frame.samples, frame.sample_rate)
            if clock < start - 1 / frame.sample_rate:
                self.skipped_seconds = clock
                continue
            yield frame
            if clock > end:
                return

    def seconds(self) -> float:
        """Counted by decoding, since headers are often missing or wrong."""
        runs = itertools.groupby(self._decoded(), lambda frame: frame.sample_rate)
        return sum(sum(frame.samples for frame in run) / sr for sr, run in runs)

    def damage(self) -> str:
        """A warning for the user, or an empty string. Raises if there was no audio at all."""
        cause = f" ({self._problems[0]})" if self._problems else ""
        if not self._found_samples:
            raise AudioFileError(f"{self.name} holds no audio samples{cause}")
        return f"{self.name} is damaged{cause}; the readable part is used" if cause else ""


@contextmanager
def open_audio(source: Any, name: str = "") -> Iterator[Decoder]:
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
        seekable = hasattr(file, "seekable") and file.seekable()
        name = name or str(getattr(file, "name", "the data"))
        try:
            container = av.open(file, "r", container_options=_OPEN_OPTIONS)
        except (av.FFmpegError, OSError) as error:
            is_empty = seekable and file.seek(0, os.SEEK_END) == 0
            cause = "is empty" if is_empty else f"is not audio that can be read ({error.strerror})"
            raise AudioFileError(f"{name} {cause}") from None
        yield Decoder(stack.enter_context(container), name, seekable)


def format_of(frame: av.AudioFrame) -> Format:
    return Format(frame.sample_rate, frame.layout.nb_channels, frame.format.name)


def samples_of(
    frames: Iterator[av.AudioFrame], form: Format, dtype: np.dtype[Any], enough: float
) -> Array:
    """Frames of one format as (channels, samples), scaled to ±1, until there are `enough`."""
    planar = form.samples.endswith("p")
    stored = np.dtype(_SAMPLE_TYPES[form.samples.removesuffix("p")])
    bytes_per_sample = stored.itemsize * (1 if planar else form.channels)
    planes = [bytearray() for _ in range(form.channels if planar else 1)]
    for frame in frames:
        size = frame.samples * bytes_per_sample
        for gathered, plane in zip(planes, frame.planes, strict=True):
            gathered += memoryview(plane)[:size]
        if len(planes[0]) >= enough * bytes_per_sample:
            break
    values = np.frombuffer(planes[0] if len(planes) == 1 else bytearray().join(planes), stored)
    values = values.reshape(form.channels, -1) if planar else values.reshape(-1, form.channels).T
    return np.ascontiguousarray(values, dtype) if stored.kind == "f" else scale_pcm(values, dtype)


def stretches(
    frames: Iterator[av.AudioFrame], dtype: np.dtype[Any], enough: float = math.inf
) -> Iterator[tuple[Array, int]]:
    """Samples and their rate, anew wherever the format changes, as in files joined end to end."""
    for form, run in itertools.groupby(frames, format_of):
        for first in run:
            yield samples_of(itertools.chain([first], run), form, dtype, enough), form.sr  # noqa: B031
