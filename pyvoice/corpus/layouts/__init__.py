"""Telling the layouts of corpora apart. `open` is the only way in."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from pyvoice._base.frames import ColumnKind
from pyvoice.corpus.clips import Clip, Corpus
from pyvoice.corpus.delimited import MissingColumnError
from pyvoice.corpus.layouts import (
    archives,
    folders,
    json_lines,
    kaldi,
    lhotse,
    manifest,
    memory,
    parquet,
    voxforge,
)
from pyvoice.corpus.layouts.layout import Above, Entry, Walk
from pyvoice.corpus.layouts.records import PATH_COLUMNS, column_for, locate, text_of
from pyvoice.corpus.places import Place
from pyvoice.corpus.snapshot import Snapshot
from pyvoice.errors import CorpusError, ParameterError

# Each file or folder is read by the first that recognises it.
LAYOUTS = (
    manifest.MANIFEST,
    lhotse.LHOTSE,
    json_lines.JSON_LINES,
    parquet.PARQUET,
    archives.ARCHIVE,
    manifest.COMMON_VOICE,
    manifest.AUDIOFOLDER,
    kaldi.KALDI,
    voxforge.VOXFORGE,
    folders.FOLDER,
    folders.AUDIO_FILE,
)
MANIFEST_ENDINGS = manifest.TEXT_ENDINGS
_MOST_NUMBERS_IN_A_MANIFEST = 12


def _read_path(path: Path, walk: Walk) -> Iterator[Clip]:
    if not os.path.exists(path):
        raise CorpusError(f"{path} does not exist")
    is_folder = path.is_dir()
    above = folders.above_named(path, walk) if is_folder else Above()
    clips = folders.visit(path, walk, above, is_folder=is_folder, is_named=True)
    if (first := next(clips, None)) is None:
        raise CorpusError(". ".join([f"{path} holds no audio files", *walk.notes()]))
    yield first
    yield from clips


def _flattened(sources: Iterable[Any]) -> Iterator[Any]:
    for source in sources:
        is_one = isinstance(source, str | os.PathLike)
        if is_one or memory.is_frame(source) or memory.is_dataset(source):
            yield source
        elif isinstance(source, Iterable) and not isinstance(source, bytes | Mapping):
            yield from _flattened(source)
        else:
            raise ParameterError(
                f"a corpus cannot be read from {type(source).__name__}; pass paths, a DataFrame "
                "or a datasets.Dataset"
            )


def open(*sources: Any, folder_labels: bool = False) -> Corpus:
    """The clips of any sources, in order. docs/corpora.md describes each kind.

    Parameters
    ----------
    *sources : path, list of paths, DataFrame or datasets.Dataset
        A path is an audio file, a manifest, a Parquet, tar or zip file, or a folder, which may hold
        label folders or a corpus in a known layout.
    folder_labels : bool
        Whether folders of any names, such as `angry/` and `sad/`, are labels.

    Returns
    -------
    Corpus

    Raises
    ------
    CorpusError
        If a source is missing, holds no audio, or has a list that cannot be understood.

    Examples
    --------
    >>> [clip.path for clip in pyvoice.corpus.open("examples")]
    ['examples/female.flac', 'examples/male.flac']
    """
    walk = Walk(LAYOUTS, folder_labels)
    readers: list[Callable[[], Iterable[Clip]]] = []
    for are_paths, run in itertools.groupby(_flattened(sources), _is_path):
        if are_paths:
            paths = [Path(source) for source in run]
            walk.lists += paths
            readers.append(Snapshot(clip for p in paths for clip in _read_path(p, walk)).__iter__)
        else:
            readers += [_reader_in_memory(source) for source in run]
    corpus = Corpus(lambda: (clip for read in readers for clip in read()), walk.lists, walk.notes())
    if not len(corpus):
        raise CorpusError("the source holds no audio files")
    if walk.could_be_classes and not any(corpus.labels):
        corpus.notes.append(
            f"No clip has a label. If folders such as {walk.could_be_classes}/ are the labels, "
            "add --folder-labels (folder_labels=True)"
        )
    return corpus


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _reader_in_memory(source: Any) -> Callable[[], Iterable[Clip]]:
    return partial(memory.frame_clips if memory.is_frame(source) else memory.dataset_clips, source)


def is_one_recording(path: Path) -> bool:
    """Whether a path that the user names is read as a single audio file."""
    entry = Entry(path, {}, is_folder=os.path.isdir(path), is_named=True)
    return not entry.is_folder and Walk(LAYOUTS, False).layout_of(entry) is folders.AUDIO_FILE


def _is_manifest_row(record: Mapping[str, Any], folder: Place) -> bool:
    """Other programs' feature tables name files too, but have many numbers, or no such files."""
    cells = {name: text_of(value) for name, value in record.items()}
    n_numbers = sum(ColumnKind([cell.replace(",", ".")]).type is not str for cell in cells.values())
    name = cells.get(column_for(PATH_COLUMNS, cells), "")
    is_there = bool(name) and os.path.isfile(locate(name, folder).file)
    return is_there and n_numbers <= _MOST_NUMBERS_IN_A_MANIFEST


def lists_audio(source: Any) -> bool:
    """Whether a DataFrame, or a table in a file, holds or names audio rather than features."""
    if memory.is_frame(source):
        first = next(memory.frame_records(source.head(1)), {})
        return bool(memory.frame_audio_column(source)) or _is_manifest_row(first, Path.cwd())
    path = Path(source)
    if path.suffix.lower() == ".parquet" and not path.is_dir():
        first = next((record for _, record in parquet.records(path)), {})
        return parquet.holds_audio(path) or _is_manifest_row(first, path.parent)
    if path.is_dir() or path.suffix.lower() not in (*MANIFEST_ENDINGS, *manifest.EXCEL_ENDINGS):
        return True
    try:
        table = manifest.table_at(path)
    except MissingColumnError:
        return False
    first = next((row for _, row in table), {})
    return table.key == "path" or _is_manifest_row(first, manifest.audio_folder(table))
