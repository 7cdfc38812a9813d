"""Walking through folders, and handing over to a known layout wherever one begins."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pyvoice.corpus.clips import Audio, Clip, shown
from pyvoice.corpus.labels import BINARY_LABELS, normalized_label
from pyvoice.corpus.layouts import librispeech, voxforge
from pyvoice.corpus.layouts.endings import is_audio
from pyvoice.corpus.layouts.kaldi import read_kaldi
from pyvoice.corpus.layouts.manifest import common_voice_lists, read_manifest


class _Place(NamedTuple):
    """What the folders above say about the files below."""

    ancestors: tuple[str, ...] = ()
    label: str = ""
    speaker: str = ""
    readers: dict[str, str] | None = None  # LibriSpeech's labels


def _are_label_folders(names: list[str]) -> bool:
    """Single letters count only as a pair alone, since files may be sorted into a/ to z/."""
    words = [name for name in names if len(name) > 1]
    has_word = any(normalized_label(word) in BINARY_LABELS for word in words)
    return has_word or sorted(map(str.lower, names)) == ["f", "m"]


class FolderReader:
    def __init__(self) -> None:
        # Listing an archive means unpacking it, so that is done only once.
        self._submissions: dict[Path, list[Clip]] = {}
        self.start_pass()

    def start_pass(self) -> None:
        self._n_skipped, self._first_skipped = 0, ""

    def notes(self) -> list[str]:
        note = f"Skipped {self._n_skipped} not named like audio, such as {self._first_skipped}"
        return [note] if self._n_skipped else []

    def submission(self, path: Path) -> list[Clip]:
        if path not in self._submissions:
            self._submissions[path] = voxforge.read_submission(path)
        return self._submissions[path]

    def read(self, folder: Path) -> Iterator[Clip]:
        name = folder.resolve().name
        label = normalized_label(name) if _are_label_folders([name]) else ""
        return self._walk(folder, _Place(label=label, readers=librispeech.labels_above(folder)))

    def _walk(self, folder: Path, place: _Place) -> Iterator[Clip]:
        real = os.path.realpath(folder)
        if real in place.ancestors:  # a link back up
            return
        with os.scandir(folder) as entries:
            is_folder = {e.name: e.is_dir() for e in entries if not e.name.startswith(".")}
        names = set(is_folder)
        if lists := common_voice_lists(folder, names):
            for path in lists:
                yield from read_manifest(path, prefix=f"{shown(folder / 'clips')}/")
        elif "wav.scp" in names:
            yield from read_kaldi(folder)
        elif voxforge.is_submission(folder, names):
            yield from self.submission(folder)
        else:
            readers = librispeech.labels_in(folder) if librispeech.LIST in names else place.readers
            place = place._replace(ancestors=(*place.ancestors, real), readers=readers)
            yield from self._files(
                folder, sorted(n for n in names if not is_folder[n]), names, place
            )
            yield from self._subfolders(folder, sorted(n for n in names if is_folder[n]), place)

    def _files(
        self, folder: Path, files: list[str], names: set[str], place: _Place
    ) -> Iterator[Clip]:
        for name in files:
            file = folder / name
            if voxforge.is_archive(name):
                if voxforge.submission_name(name) not in names:  # or else it is unpacked here too
                    yield from self.submission(file)
            elif is_audio(name):
                audio = (Audio(file.absolute()),)
                known = librispeech.identify(file, place.readers) if place.readers else None
                yield Clip(shown(file), audio, *(known or (place.label, place.speaker, {})))
            elif place.readers is None:
                self._n_skipped += 1
                self._first_skipped = self._first_skipped or shown(file)

    def _subfolders(self, folder: Path, names: list[str], place: _Place) -> Iterator[Clip]:
        labelled = _are_label_folders(names)
        for name in names:
            below = place
            if labelled:
                below = place._replace(label=normalized_label(shown(name)), speaker="")
            elif place.label and not place.speaker:
                below = place._replace(speaker=shown(name))
            yield from self._walk(folder / name, below)
