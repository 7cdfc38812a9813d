"""Audio that lies within a larger file, or in memory, and how each kind fetches its bytes."""

import struct
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from pyvoice.errors import AudioFileError

LARGEST_MEMBER = 1 << 30
TOO_LARGE = "is over 1 GB, the limit for a member of an archive; unpack it"


class OpenFile:
    """Keeps the last file open, since clips in a row mostly share one."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._key: Hashable = None
        self._handle: Any = None

    def get(self, key: Hashable, opener: Callable[[], AbstractContextManager[Any]]) -> Any:
        if key != self._key:
            self.close()
            self._handle, self._key = self._stack.enter_context(opener()), key
        return self._handle

    def close(self) -> None:
        self._key = None
        self._stack.close()


@dataclass(frozen=True)
class Member:
    """The base of all kinds. Its repr identifies it within an unchanged file."""

    name: str
    # Whether only the process that listed it can fetch it.
    in_memory: ClassVar[bool] = False

    @property
    def block(self) -> int | None:
        """Members of one file with the same block can only be fetched in order, by one reader."""
        return None

    def fetch(self, file: Path, opened: OpenFile) -> bytes | Path:
        """The encoded audio, or the file in which it turns out to be."""
        raise NotImplementedError


def _whole(contents: bytes, size: int) -> bytes:
    if len(contents) < size:
        raise AudioFileError("is cut short by the end of its archive")
    return contents


@dataclass(frozen=True)
class TarMember(Member):
    start: int
    size: int
    compressed: bool

    @property
    def block(self) -> int | None:
        return 0 if self.compressed else None

    def fetch(self, file: Path, opened: OpenFile) -> bytes:
        import tarfile

        stream = opened.get(file, lambda: tarfile.open(file)).fileobj  # noqa: SIM115
        stream.seek(self.start)
        return _whole(stream.read(self.size), self.size)


@dataclass(frozen=True)
class ZipMember(Member):
    """Has its entry of the directory, which takes too long to read again for every task."""

    start: int
    size: int
    entry: Any = field(repr=False, compare=False)

    def fetch(self, file: Path, opened: OpenFile) -> bytes:
        import zipfile

        stream = opened.get(file, lambda: file.open("rb"))
        stream.seek(self.start)
        name_length, extra_length = struct.unpack("<26xHH", _whole(stream.read(30), 30))
        stream.seek(name_length + extra_length, 1)
        with zipfile.ZipExtFile(stream, "r", self.entry) as member:
            return member.read(self.size)


@dataclass(frozen=True)
class ArkMember(Member):
    """A WAV file within a Kaldi archive."""

    start: int

    def fetch(self, file: Path, opened: OpenFile) -> bytes:
        stream = opened.get(file, lambda: file.open("rb"))
        stream.seek(self.start)
        header = stream.read(8)
        if not header.startswith(b"RIFF"):
            raise AudioFileError("is not where a WAV file begins in the archive")
        if (size := int.from_bytes(header[4:], "little")) > LARGEST_MEMBER:
            raise AudioFileError(TOO_LARGE)
        return bytes(header) + _whole(stream.read(size), size)


@dataclass(frozen=True)
class Held(Member):
    """Bytes that are fetched already."""

    contents: bytes | Path = field(repr=False)
    in_memory = True

    def fetch(self, file: Path, opened: OpenFile) -> bytes | Path:
        return self.contents
