"""A path, bytes, an open file or a pipe, as bytes that can be read at any place."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from pyvoice.errors import AudioFileError, ParameterError

AudioFile = str | os.PathLike[str] | bytes | IO[bytes] | int
_HEAD_BYTES = 1 << 16
_SEARCH_BYTES = 1 << 19
_MOST_SPOOLED_IN_MEMORY = 1 << 25
_MOST_PIPED_BYTES = 1 << 34


class Source:
    """`size` bytes that start at `start` in a file. The first of them are in `head`."""

    __slots__ = ("file", "head", "size", "start")

    def __init__(self, file: Any, start: int, size: int, head: bytes | memoryview) -> None:
        self.file, self.start, self.size, self.head = file, start, size, head

    def read_into(self, position: int, buffer: memoryview) -> int:
        self.file.seek(self.start + position)
        filled = 0
        while filled < len(buffer) and (count := _read_into(self.file, buffer[filled:])):
            filled += count
        return filled

    def read(self, position: int, n: int) -> bytes:
        end = min(position + n, self.size)
        if end <= len(self.head) or end <= position:
            return bytes(self.head[position:end])
        self.file.seek(self.start + position)
        return _read(self.file, end - position)

    def find(self, pattern: bytes, begin: int) -> int:
        """Where the pattern first is from `begin` on, or 0."""
        for start in range(begin, self.size, _SEARCH_BYTES):
            if (found := self.read(start, _SEARCH_BYTES + len(pattern)).find(pattern)) >= 0:
                return start + found
        return 0

    def part(self, begin: int, end: int) -> "Source":
        if len(self.head) >= end:
            head: bytes | memoryview = memoryview(self.head)[begin:end]
        else:
            head = self.read(begin, min(end - begin, _HEAD_BYTES))
        return Source(self.file, self.start + begin, end - begin, head)


class Patched(Source):
    """Another source with a few bytes replaced."""

    __slots__ = ("_patch", "_position", "_source")

    def __init__(self, source: Source, position: int, patch: bytes) -> None:
        super().__init__(None, 0, source.size, b"")
        self._source, self._position, self._patch = source, position, patch

    def read(self, position: int, n: int) -> bytes:
        data = bytearray(self._source.read(position, n))
        for place, byte in enumerate(self._patch, self._position - position):
            if 0 <= place < len(data):
                data[place] = byte
        return bytes(data)

    def read_into(self, position: int, buffer: memoryview) -> int:
        data = self.read(position, len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _read_into(file: Any, buffer: memoryview) -> int:
    if isinstance(file, io.FileIO | io.BufferedIOBase):
        return file.readinto(buffer) or 0
    data = file.read(len(buffer))
    buffer[: len(data)] = data
    return len(data)


def _read(file: Any, n: int) -> bytes:
    """A file may give less than it was asked for, before its end."""
    data: bytes = file.read(n)
    while len(data) < n and (more := file.read(n - len(data))):
        data += more
    return data


def name_of(audio: Any) -> str:
    name = audio if isinstance(audio, str | os.PathLike) else getattr(audio, "name", None)
    return os.fsdecode(name) if isinstance(name, str | os.PathLike) else "the data"


def _is_seekable(file: Any) -> bool:
    return bool(file.seekable()) if hasattr(file, "seekable") else hasattr(file, "seek")


def _spooled(pipe: Any, is_enough: Callable[[IO[bytes]], bool] | None = None) -> IO[bytes]:
    """What a pipe gives, as a file: many formats cannot be read from start to end.

    `is_enough` is shown the file now and then as it grows, so that a pipe need not end.
    """
    import tempfile

    copy = tempfile.SpooledTemporaryFile(_MOST_SPOOLED_IN_MEMORY)  # noqa: SIM115
    size = next_look = 0
    try:
        while data := pipe.read(_HEAD_BYTES):
            size += copy.write(data)
            if is_enough and size > next_look:
                copy.seek(0)
                if is_enough(copy):
                    break
                copy.seek(size)
                next_look = size + size // 4
            if size > _MOST_PIPED_BYTES:
                raise AudioFileError(
                    f"the pipe gave over {_MOST_PIPED_BYTES >> 30} GB; save it as a file, or pass "
                    "live audio to a stream"
                )
    except BaseException:
        copy.close()
        raise
    copy.seek(0)
    return copy


class OpenSource(Source):
    """Closing it closes what it opened, and puts the caller's file back where it was."""

    __slots__ = ("_is_ours",)

    def __init__(self, audio: Any, is_enough: Callable[[IO[bytes]], bool] | None = None) -> None:
        self._is_ours = False
        if isinstance(audio, bytes | bytearray | memoryview):
            view = memoryview(audio).cast("B")
            super().__init__(None, 0, len(view), view)
            return
        self.file, self.start = audio, 0
        if isinstance(audio, str | os.PathLike) or type(audio) is int:
            # FFmpeg gets only the bytes, so a path can never be taken for a URL or a protocol.
            self.file, self._is_ours = io.FileIO(audio, closefd=type(audio) is not int), True
        elif not hasattr(audio, "read") or isinstance(audio, io.TextIOBase):
            raise ParameterError(
                f"audio from {type(audio).__name__} is not supported; "
                "pass a path, bytes, or a file opened in binary mode"
            )
        try:
            self._measure(is_enough)
        except BaseException:
            self.close()
            raise

    def _measure(self, is_enough: Callable[[IO[bytes]], bool] | None) -> None:
        if not _is_seekable(self.file):
            pipe, is_ours = self.file, self._is_ours
            self.file, self._is_ours = _spooled(pipe, is_enough), True
            if is_ours:
                pipe.close()
        self.start = self.file.tell()
        self.head = self.file.read(_HEAD_BYTES)
        self.file.seek(0, os.SEEK_END)
        self.size = max(0, self.file.tell() - self.start)
        if len(self.head) < min(self.size, _HEAD_BYTES):
            self.head = self.read(0, _HEAD_BYTES)

    def close(self) -> None:
        if self._is_ours and getattr(self.file, "closefd", True):
            self.file.close()
        elif self.file and not getattr(self.file, "closed", False) and _is_seekable(self.file):
            self.file.seek(self.start)


@contextmanager
def seekable(clip: Any) -> Iterator[Any]:
    """The clip in a form that can be read more than once, which a pipe cannot."""
    is_path = isinstance(clip, str | os.PathLike)
    if is_path and os.path.exists(clip) and not os.path.isfile(clip):
        with open(clip, "rb") as pipe, _spooled(pipe) as copy:
            yield copy
    elif hasattr(clip, "read") and not isinstance(clip, io.TextIOBase) and not _is_seekable(clip):
        with _spooled(clip) as copy:
            yield copy
    else:
        yield clip
