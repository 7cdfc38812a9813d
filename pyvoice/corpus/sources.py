"""Telling files, folders and manifests apart."""

import os
from pathlib import Path

from pyvoice.corpus.clips import Clip, Corpus
from pyvoice.corpus.manifest import read_manifest
from pyvoice.errors import CorpusError

_MANIFEST_ENDINGS = {".csv", ".tsv", ".txt"}
_AUDIO_ENDINGS = {
    f".{ending}"
    for endings in (
        "3g2 3gp aac ac3 aif aifc aiff amr ape au avi awb caf flac g722 gsm m4a m4b mka mkv mov",
        "mp2 mp3 mp4 oga ogg opus rf64 snd sph spx tta w64 wav wave weba webm wma wmv wv",
    )
    for ending in endings.split()
}


def _fail(error: OSError) -> None:
    raise error


def _read_folder(folder: Path) -> Corpus:
    corpus, seen = Corpus(), set()
    for parent, folders, names in os.walk(folder, onerror=_fail, followlinks=True):
        place = os.path.realpath(parent)
        if place in seen:  # a link back into what was already read
            folders.clear()
            continue
        seen.add(place)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for file in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if file.suffix.lower() in _AUDIO_ENDINGS:
                corpus.clips.append(Clip(file.as_posix(), file))
            else:
                corpus.skipped.append(file)
    return corpus


def _read_source(path: Path) -> Corpus:
    if path.is_dir():
        return _read_folder(path)
    if path.suffix.lower() in _MANIFEST_ENDINGS:
        return read_manifest(path)
    return Corpus([Clip(path.as_posix(), path)])


def open(*sources: str | os.PathLike[str]) -> Corpus:
    """The clips of audio files, of folders and all below them, and of manifests, in order."""
    corpus = Corpus()
    for path in map(Path, sources):
        if not path.exists():
            raise CorpusError(f"{path} does not exist")
        found = _read_source(path)
        if not found.clips:
            raise CorpusError(f"{path} holds no audio files")
        corpus.extend(found)
    return corpus
