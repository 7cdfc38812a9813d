"""Sources that a program holds already: a pandas DataFrame, and Hugging Face's datasets."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from pyvoice.corpus.clips import Audio, Clip
from pyvoice.corpus.layouts import parquet
from pyvoice.corpus.layouts.records import PATH_COLUMNS, clip_of, column_for, listed_clips
from pyvoice.corpus.members import Member, OpenFile
from pyvoice.errors import CorpusError

_ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class _Cell(Member):
    value: Callable[[], Any] = field(repr=False)
    in_memory = True

    def fetch(self, file: Path, opened: OpenFile) -> bytes | Path:
        return parquet.encoded(self.value(), Path.cwd())


def _held_clip(number: int, name: str | None, value: Callable[[], Any], record: Any) -> Clip:
    name = name or f"row-{number}"
    return clip_of(name, Audio(Path("memory"), _Cell(name, value)), record)


def _name_in(value: Any) -> str | None:
    return value.get("path") if isinstance(value, Mapping) else None


def _is_audio_value(value: Any) -> bool:
    is_record = isinstance(value, Mapping) and bool({"bytes", "array"} & set(value))
    return is_record or isinstance(value, bytes)


def is_frame(source: Any) -> bool:
    return hasattr(source, "iloc") and hasattr(source, "columns")


def is_dataset(source: Any) -> bool:
    return hasattr(source, "with_format") and hasattr(source, "column_names")


def frame_records(frame: Any) -> Iterator[dict[str, Any]]:
    """An index with a name is a column. Whole numbers stay whole beside missing ones."""
    if any(name and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    with_gaps = frame.select_dtypes("float").loc[:, lambda floats: floats.isna().any()]
    frame = frame.astype(with_gaps.convert_dtypes().dtypes.to_dict())
    names = list(map(str, frame.columns))
    for values in frame.astype(object).where(frame.notna(), None).itertuples(False, None):
        yield dict(zip(names, values, strict=True))


def frame_audio_column(frame: Any) -> str:
    first = next(frame_records(frame.head(1)), {})
    held = [name for name, value in first.items() if _is_audio_value(value)]
    return column_for(("audio",), held) or next(iter(held), "")


def frame_clips(frame: Any) -> Iterable[Clip]:
    """Paths count from the current folder."""
    if column := frame_audio_column(frame):
        for number, record in enumerate(frame_records(frame)):
            value = record.pop(column)
            others = {name: cell for name, cell in record.items() if not _is_audio_value(cell)}
            yield _held_clip(number, _name_in(value), partial(lambda v: v, value), others)
    elif column_for(PATH_COLUMNS, next(frame_records(frame.head(1)), ["path"])):
        yield from listed_clips("row", enumerate(frame_records(frame)), Path.cwd())
    else:
        raise CorpusError("the DataFrame has no column of audio, and none named 'path'")


def _dataset_clips(dataset: Any, more: dict[str, str]) -> Iterator[Clip]:
    if not hasattr(dataset, "num_rows"):
        raise CorpusError(
            "a streaming dataset can be read only once; load it without streaming=True, or name "
            "its Parquet or tar files"
        )
    # As Arrow, which leaves the audio encoded and on disk.
    arrow, features = dataset.with_format("arrow"), dataset.features.to_dict()
    schema = dataset.features.arrow_schema
    column = parquet.audio_column(schema, features)
    wanted = parquet.metadata_columns(schema, column)

    def cell(number: int) -> Any:
        return arrow[number][column][0].as_py()

    number = 0
    for batch in arrow.iter(_ROWS_AT_ONCE):
        rows = [row | more for row in parquet.rows_of(batch.select(wanted), features)]
        if not column:
            yield from listed_clips("row", enumerate(rows, number), Path.cwd())
        else:
            names = batch.select([column]).flatten()
            has_names = f"{column}.path" in names.column_names
            for place in range(len(batch)):
                name = names[f"{column}.path"][place].as_py() if has_names else None
                record = rows[place] if rows else more
                yield _held_clip(number + place, name, partial(cell, number + place), record)
        number += len(batch)


def dataset_clips(dataset: Any) -> Iterator[Clip]:
    """A `DatasetDict` gives the clips of all its splits, with the column `split`."""
    if not isinstance(dataset, Mapping):
        yield from _dataset_clips(dataset, {})
        return
    for split, part in dataset.items():
        yield from _dataset_clips(part, {"split": str(split)})
