"""Tar and zip files, which are read in place as the folders that they hold."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from pyvoice.corpus.clips import Clip, shown
from pyvoice.corpus.layouts.folders import visit
from pyvoice.corpus.layouts.layout import Entry, Layout, Walk, failed
from pyvoice.corpus.layouts.voxforge import DATED_NAME
from pyvoice.corpus.members import TarMember
from pyvoice.corpus.places import ARCHIVE_ENDING, Archive, Inside, exists, first_member


def _is_unpacked(file: Path) -> bool:
    if not (first := first_member(file)):
        return False
    folders = file.parent, file.parent / ARCHIVE_ENDING.sub("", file.name)
    return any(exists(folder / first) for folder in folders)


def _place_in_stream(clip: Clip) -> int:
    member = clip.audio[0].member
    return member.start if isinstance(member, TarMember) and member.compressed else 0


def _read(entry: Entry, walk: Walk) -> Iterator[Clip]:
    file = entry.place
    assert isinstance(file, Path)
    if not entry.is_named and _is_unpacked(file):
        walk.note("unpacked", f"Skipped archives that are unpacked too, such as {shown(file)}")
        return
    with closing(Archive(file)) as archive:
        root = Inside(archive)
        clips = list(visit(root, walk, entry.above, is_folder=True, is_named=entry.is_named))
    # A compressed stream cannot go back. A submission is so small that its names come first.
    if not all("submission" in clip.metadata for clip in clips):
        clips.sort(key=_place_in_stream)
    yield from clips
    if archive.damage:
        yield failed(file, archive.damage)
    elif not clips and DATED_NAME.fullmatch(root.name):
        yield failed(file, "has no audio in wav/ or flac/")
    elif not clips and not archive.members:
        walk.skip(file)


def _is_archive(entry: Entry) -> bool:
    is_on_disk = isinstance(entry.place, Path) and not entry.is_folder
    return is_on_disk and bool(ARCHIVE_ENDING.search(entry.place.name))


ARCHIVE = Layout(_is_archive, _read)
