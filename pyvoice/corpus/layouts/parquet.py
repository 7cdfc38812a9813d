"""Parquet files that hold audio, as Hugging Face's do, or that list audio files."""

import json
import struct
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pyvoice._base.extras import require
from pyvoice.corpus.clips import Audio, Clip, shown
from pyvoice.corpus.layouts.layout import Entry, Layout, Walk, failed
from pyvoice.corpus.layouts.records import PATH_COLUMNS, clip_of, column_for, listed_clips, locate
from pyvoice.corpus.members import LARGEST_MEMBER, TOO_LARGE, Member, OpenFile
from pyvoice.corpus.places import Place
from pyvoice.errors import AudioFileError, CorpusError, MissingExtraError

_ROWS_AT_ONCE, _AUDIO_ROWS_AT_ONCE, _BUFFER_BYTES = 1024, 8, 1 << 20


@contextmanager
def _opened(path: Place) -> Iterator[Any]:
    require("pyarrow", "tables", "Parquet")
    import pyarrow
    import pyarrow.parquet

    with path.open("rb") as file:
        try:
            # With a buffer, a row group is read page by page rather than whole.
            yield pyarrow.parquet.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        except (pyarrow.ArrowException, OSError) as error:
            raise CorpusError(f"{path} is damaged, or is not a Parquet file ({error})") from None


def _float_wav(samples: Any, sr: int) -> bytes:
    signal = np.atleast_2d(np.asarray(samples, "<f4"))
    n_channels, data = len(signal), signal.T.tobytes()
    form = struct.pack("<HHIIHH", 3, n_channels, sr, 4 * n_channels * sr, 4 * n_channels, 32)
    header = struct.pack("<4sI8sI", b"RIFF", 36 + len(data), b"WAVEfmt ", len(form))
    return header + form + struct.pack("<4sI", b"data", len(data)) + data


def encoded(value: Any, folder: Path) -> bytes | Path:
    """For a cell of audio: bytes, or Hugging Face's `bytes` and `path`, or `array` and its rate."""
    cell = value if isinstance(value, Mapping) else {"bytes": value}
    if isinstance(contents := cell.get("bytes"), bytes):
        if len(contents) > LARGEST_MEMBER:
            raise AudioFileError(TOO_LARGE)
        return contents
    if cell.get("array") is not None and cell.get("sampling_rate"):
        return _float_wav(cell["array"], int(cell["sampling_rate"]))
    if not cell.get("path"):
        raise AudioFileError("has no audio in its row")
    return locate(cell["path"], folder, Path.cwd()).file


class _Cursor:
    """Goes forward through the audio of one row group."""

    def __init__(self, file: Any, column: str, group: int) -> None:
        self._file, self._column, self._group = file, column, group
        self._rewind()

    def _rewind(self) -> None:
        self._batches = self._file.iter_batches(
            _AUDIO_ROWS_AT_ONCE, [self._group], [self._column], use_threads=False
        )
        self._first = 0
        self._cells: Any = ()

    def cell(self, row: int) -> Any:
        if row < self._first:
            self._rewind()
        while row >= self._first + len(self._cells):
            self._first += len(self._cells)
            self._cells = next(self._batches).column(0)
        return self._cells[row - self._first].as_py()


@dataclass(frozen=True)
class RowMember(Member):
    column: str
    group: int
    row: int

    @property
    def block(self) -> int:
        return self.group

    def fetch(self, file: Path, opened: OpenFile) -> bytes | Path:
        @contextmanager
        def cursors() -> Iterator[tuple[Any, dict[int, _Cursor]]]:
            with _opened(file) as stored:
                yield stored, {}

        stored, current = opened.get(file, cursors)
        if self.group not in current:
            current.clear()
            current[self.group] = _Cursor(stored, self.column, self.group)
        try:
            return encoded(current[self.group].cell(self.row), file.parent)
        except (StopIteration, ValueError, OSError) as error:
            current.clear()
            raise AudioFileError(f"is in a damaged part of the file ({error})") from None


def _holds_bytes(kind: Any) -> bool:
    return "binary" in str(kind)


def audio_column(schema: Any, features: Mapping[str, Any]) -> str:
    """The first column that Hugging Face calls audio, or else that is built or named like it."""
    declared = [name for name, feature in features.items() if _type_of(feature) == "Audio"]
    built = [
        field.name
        for field in schema
        if _type_of(features.get(field.name)) not in ("Image", "Pdf")
        and str(field.type).startswith("struct")
        and {"bytes", "array"} & {part.name for part in field.type}
    ]
    binary = [field.name for field in schema if _holds_bytes(field.type)]
    plain = column_for(("audio", "audio_bytes", "wav", "flac", "mp3", "opus", "bytes"), binary)
    return next(iter(declared + built), plain)


def _type_of(feature: Any) -> str:
    return str(feature.get("_type")) if isinstance(feature, Mapping) else ""


def metadata_columns(schema: Any, audio: str) -> list[str]:
    """Without other media, lists of numbers such as embeddings, or the index of a DataFrame."""

    def is_bulky(kind: Any) -> bool:
        is_numbers = "list" in str(kind) and ("float" in str(kind) or "double" in str(kind))
        return is_numbers or _holds_bytes(kind)

    names = [field.name for field in schema if not is_bulky(field.type)]
    return [name for name in names if name != audio and not name.startswith("__index_level_")]


def rows_of(batch: Any, features: Mapping[str, Any]) -> list[dict[str, Any]]:
    """With the names of Hugging Face's classes in place of their numbers."""
    rows: list[dict[str, Any]] = batch.to_pylist()
    for field in batch.schema:
        if _type_of(features.get(field.name)) == "ClassLabel":
            names = dict(enumerate(features[field.name]["names"]))
            for row in rows:
                row[field.name] = names.get(row[field.name])
        elif str(field.type) == "float":  # 0.1, rather than 0.10000000149011612
            for row in rows:
                row[field.name] = row[field.name] and float(str(np.float32(row[field.name])))
    return rows


def _features(stored: Any) -> dict[str, Any]:
    try:
        return dict(json.loads(stored.schema_arrow.metadata[b"huggingface"])["info"]["features"])
    except (KeyError, TypeError, ValueError):
        return {}


def columns(path: Place) -> list[str]:
    with _opened(path) as stored:
        return list(stored.schema_arrow.names)


def holds_audio(path: Place) -> bool:
    with _opened(path) as stored:
        return bool(audio_column(stored.schema_arrow, _features(stored)))


def records(path: Place) -> Iterator[tuple[int, dict[str, Any]]]:
    with _opened(path) as stored:
        features, wanted = _features(stored), metadata_columns(stored.schema_arrow, "")
        batches = stored.iter_batches(_ROWS_AT_ONCE, columns=wanted, use_threads=False)
        yield from enumerate((row for batch in batches for row in rows_of(batch, features)), 1)


def _embedded_clips(path: Path) -> Iterator[Clip]:
    """The audio's own bytes are not read here."""
    with _opened(path) as stored:
        schema, features = stored.schema_arrow, _features(stored)
        column = audio_column(schema, features)
        wanted = [*metadata_columns(schema, column), f"{column}.path"]
        file, prefix, number = path.absolute(), shown(path), 0
        for group in range(stored.num_row_groups):
            batches = stored.iter_batches(_ROWS_AT_ONCE, [group], wanted, use_threads=False)
            rows = (row for batch in batches for row in rows_of(batch, features))
            for place in range(stored.metadata.row_group(group).num_rows):
                record = next(rows, {})
                name = (record.pop(column, None) or {}).get("path") or f"row-{number}"
                member = RowMember(name.lstrip("/"), column, group, place)
                yield clip_of(f"{prefix}/{member.name}", Audio(file, member), record)
                number += 1


def _read(entry: Entry, walk: Walk) -> Iterable[Clip]:
    path = entry.place
    assert isinstance(path, Path)
    try:
        if holds_audio(path):
            yield from _embedded_clips(path)
        elif not entry.is_named:
            walk.skip(path)
        elif column_for(PATH_COLUMNS, columns(path)):
            yield from listed_clips(f"{path}, row", records(path), path.absolute().parent)
        else:
            raise CorpusError(f"{path} has no column of audio, and none named 'path'")
    except MissingExtraError as error:
        if entry.is_named:
            raise
        walk.note("parquet", f"Skipped {shown(path)}: {error}")
    except CorpusError as error:
        if entry.is_named:
            raise
        yield failed(path, str(error).removeprefix(f"{path} "))


PARQUET = Layout(lambda e: e.has_ending(".parquet") and isinstance(e.place, Path), _read)
