"""Telling the layouts of corpora apart. `open` is the only way in."""

import os
from collections.abc import Iterator
from pathlib import Path

from pyvoice.corpus.clips import Audio, Clip, Corpus, shown
from pyvoice.corpus.layouts import voxforge
from pyvoice.corpus.layouts.folders import FolderReader
from pyvoice.corpus.layouts.manifest import read_manifest
from pyvoice.errors import CorpusError

MANIFEST_ENDINGS = (".csv", ".tsv", ".txt")


def _read_source(path: Path, folders: FolderReader) -> Iterator[Clip]:
    if path.is_dir():
        yield from folders.read(path)
    elif path.suffix.lower() in MANIFEST_ENDINGS:
        yield from read_manifest(path)
    elif voxforge.is_archive(path.name):
        yield from folders.submission(path)
    else:
        yield Clip(shown(path), (Audio(path.absolute()),))


def open(*sources: str | os.PathLike[str]) -> Corpus:
    """The clips of audio files, manifests and folders, in order.

    A folder may be, or hold, label folders or a corpus in the layout of Common Voice, VoxForge,
    LibriSpeech or Kaldi. docs/corpora.md describes each.

    Examples
    --------
    >>> [clip.path for clip in pyvoice.corpus.open("examples")]
    ['examples/female.flac', 'examples/male.flac']
    """
    paths, folders = [Path(source) for source in sources], FolderReader()

    def read() -> Iterator[Clip]:
        folders.start_pass()
        for path in paths:
            if not path.exists():
                raise CorpusError(f"{path} does not exist")
            clips = _read_source(path, folders)
            if (first := next(clips, None)) is None:
                raise CorpusError(f"{path} holds no audio files")
            yield first
            yield from clips

    corpus = Corpus(read, paths)
    corpus.notes += folders.notes()
    return corpus
