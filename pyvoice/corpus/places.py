"""Files and folders, on disk or within a tar or zip file, for the layouts to read alike."""

import io
import lzma
import os
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections import defaultdict
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import IO

from pyvoice.corpus.clips import Audio, as_text
from pyvoice.corpus.members import LARGEST_MEMBER, TOO_LARGE, OpenFile, TarMember, ZipMember
from pyvoice.errors import CorpusError

ARCHIVE_ERRORS = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, NotImplementedError),
)
ARCHIVE_ENDING = re.compile(r"\.(zip|tar|tgz|tbz2|txz|tar\.(gz|bz2|xz))$", re.IGNORECASE)
_MOST_PADDING = 1 << 20
# The lists and labels of a compressed tar file are kept as they pass, since it cannot seek.
_TEXT = re.compile(
    r"(?i)(\.(csv|tsv|txt|text|jsonl?|cls|scp|label|gender|sex|speaker)|readme|utt2spk|spk2gender"
    r"|segments)$"
)


def _inner_name(name: str) -> str:
    """Without "./", "../" or a slash in front. No file of this name is ever made."""
    return posixpath.normpath("/" + as_text(name).replace("\\", "/")).lstrip("/")


class Archive:
    """The listing of a tar or zip file. Links are passed over: they could name anything.

    Attributes
    ----------
    damage : str
        Why the listing ends early, if it does.
    """

    def __init__(self, file: Path) -> None:
        self.file, self.damage = file, ""
        self._absolute = file.absolute()
        self.members: dict[str, TarMember | ZipMember] = {}
        self.folders: defaultdict[str, dict[str, bool]] = defaultdict(dict, {"": {}})
        self._texts: dict[str, bytes] = {}
        self._opened = OpenFile()
        try:
            self._list_zip() if file.suffix.lower() == ".zip" else self._list_tar()
        except ARCHIVE_ERRORS as error:
            cause = str(error).partition("\n")[0].rstrip(":")
            self.damage = f"is a damaged archive ({cause})"

    def _add(self, member: TarMember | ZipMember) -> None:
        self.members[member.name] = member
        name, is_folder = member.name, False
        while name:
            name, _, last = name.rpartition("/")
            self.folders[name][last], is_folder = is_folder, True

    def _list_zip(self) -> None:
        with zipfile.ZipFile(self.file) as archive:
            for entry in archive.infolist():
                is_link = entry.external_attr >> 28 == 0xA
                if not entry.is_dir() and not is_link:
                    name = _inner_name(entry.filename)
                    self._add(ZipMember(name, entry.header_offset, entry.file_size, entry))

    def _list_tar(self) -> None:
        with tarfile.open(self.file) as archive:
            stream = archive.fileobj
            compressed = not isinstance(stream, io.BufferedReader)
            while entry := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]
                if not entry.isfile() or entry.issparse():
                    continue
                name = _inner_name(entry.name)
                self._add(TarMember(name, entry.offset_data, entry.size, compressed))
                if compressed and _TEXT.search(name) and entry.size <= LARGEST_MEMBER:
                    self._texts[name] = zlib.compress(stream.read(entry.size), 1)
            # tarfile takes a header that is missing or garbled for the end, which is two blocks
            # of zeros. It has read the first.
            if not (rest := stream.read(_MOST_PADDING)):
                raise EOFError("it ends early")
            if rest.strip(b"\0"):
                raise tarfile.ReadError("there is more after a break in it")

    def audio(self, name: str) -> Audio:
        if (member := self.members.get(name)) is None:
            return Audio(self._absolute / name, problem="is not in the archive")
        problem = TOO_LARGE if member.size > LARGEST_MEMBER else ""
        if isinstance(member, ZipMember) and member.entry.flag_bits & 1:
            problem = "is encrypted; unpack the archive"
        return Audio(self._absolute, member, problem=problem)

    def read(self, name: str) -> bytes:
        if name in self._texts:
            return zlib.decompress(self._texts[name])
        if problem := self.audio(name).problem:
            raise CorpusError(f"{self.file / name} {problem}")
        try:
            return self.members[name].fetch(self.file, self._opened)
        except ARCHIVE_ERRORS as error:
            raise CorpusError(f"{self.file / name} is damaged ({error})") from None

    def close(self) -> None:
        self._opened.close()


def first_member(file: Path) -> str:
    """The name of an archive's first file, without listing it all; empty if there is none."""
    try:
        if file.suffix.lower() == ".zip":
            with closing(Archive(file)) as listing:
                return next(iter(listing.members), "")
        with tarfile.open(file) as archive:
            return next((_inner_name(entry.name) for entry in archive if entry.isfile()), "")
    except ARCHIVE_ERRORS:
        return ""


class Inside:
    """A path within an archive, with as much of `Path` as the layouts use."""

    def __init__(self, archive: Archive, inner: str = "") -> None:
        self.archive, self.inner = archive, inner
        self.name = inner.rpartition("/")[2] or ARCHIVE_ENDING.sub("", archive.file.name)

    def __truediv__(self, name: str) -> "Inside":
        return Inside(self.archive, _inner_name(f"{self.inner}/{name}"))

    def __str__(self) -> str:
        return self.as_posix()

    def as_posix(self) -> str:
        return f"{self.archive.file.as_posix()}/{self.inner}".rstrip("/")

    @property
    def parent(self) -> "Inside":
        return self / ".."

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.inner).suffix

    def absolute(self) -> "Inside":
        return self

    resolve = absolute

    def is_dir(self) -> bool:
        return self.inner in self.archive.folders

    def is_file(self) -> bool:
        return self.inner in self.archive.members

    def read_bytes(self) -> bytes:
        return self.archive.read(self.inner)

    def open(self, mode: str) -> IO[bytes]:
        return io.BytesIO(self.read_bytes())


Place = Path | Inside


def exists(place: Place) -> bool:
    """False also for a name that the system refuses."""
    if isinstance(place, Inside):
        return place.is_file() or place.is_dir()
    return os.path.exists(place)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a loop of links, which fails alone when it is opened
        return True


def entries(folder: Place) -> dict[str, bool]:
    """Whether each name in the folder is a folder itself. Hidden ones are left out."""
    if isinstance(folder, Inside):
        found = folder.archive.folders[folder.inner]
    else:
        with os.scandir(folder) as listing:
            found = {entry.name: _is_folder(entry) for entry in listing}
    return {n: found[n] for n in sorted(found) if not n.startswith(".") and n != "__MACOSX"}


def audio_at(place: Place) -> Audio:
    if isinstance(place, Inside):
        return place.archive.audio(place.inner)
    return Audio(place.absolute())
