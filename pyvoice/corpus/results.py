"""Rows of results, such as predictions, as CSV, JSON lines or Parquet."""

import csv
import itertools
import json
import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pyvoice._base.extras import require
from pyvoice._base.files import first_bytes
from pyvoice._base.frames import typed
from pyvoice._base.text import csv_line
from pyvoice.corpus.clips import Clip, Corpus
from pyvoice.errors import ParameterError

ENDINGS = (".csv", ".jsonl", ".json", ".parquet")
# Each column's name, and `str`, `int`, `float` or `bool`.
Columns = Mapping[str, type]
Row = Mapping[str, Any]
_ROWS_PER_GROUP, _HEADER_BYTES = 8192, 1 << 16


class Layout:
    """The columns of a corpus beside those of results. One whose name is taken becomes source_NAME.

    Attributes
    ----------
    columns : dict
        `path`, the label and speaker if any clip has one, the metadata, and the results; or with
        `results_first` the results straight after `path`.
    """

    def __init__(self, corpus: Corpus, results: Columns, *, results_first: bool = False) -> None:
        known = {"label": any(corpus.labels), "speaker": corpus.has_speakers}
        types = {name: str for name, is_known in known.items() if is_known} | corpus.column_types
        self._metadata, self._names = corpus.columns, renamed(types, results)
        carried = {self._names[name]: kind for name, kind in types.items()}
        rest = {**results, **carried} if results_first else {**carried, **results}
        self.columns: Columns = {"path": str, **rest}

    def row(self, clip: Clip, result: Row) -> dict[str, Any]:
        cells = clip.cells(self._metadata)
        return {
            "path": clip.path,
            **{new: cells[old] for old, new in self._names.items()},
            **result,
        }


def renamed(carried: Collection[str], results: Collection[str]) -> dict[str, str]:
    """A name for each of the source's columns that none of the results has."""
    names = {}
    for name in carried:
        names[name] = name
        while names[name] in results or (names[name] != name and names[name] in carried):
            names[name] = f"source_{names[name]}"
    return names


def check_ending(output: Path) -> None:
    if output.suffix.lower() not in ENDINGS:
        raise ParameterError(f"{output} names no format; end it with .csv, .jsonl or .parquet")
    if output.suffix.lower() == ".parquet":
        require("pyarrow", "tables", "Parquet")


def present(value: Any) -> Any:
    """None for NaN."""
    return None if isinstance(value, float) and math.isnan(value) else value


def _typed_row(row: Row, columns: Columns) -> dict[str, Any]:
    return {name: present(typed(row.get(name), kind)) for name, kind in columns.items()}


def csv_lines(rows: Iterable[Row], columns: Columns) -> Iterator[str]:
    yield csv_line(columns)
    yield from (csv_line(present(row.get(name)) for name in columns) for row in rows)


def json_lines(rows: Iterable[Row], columns: Columns) -> Iterator[str]:
    return (json.dumps(_typed_row(row, columns)) for row in rows)


def _write_parquet(path: Path, rows: Iterable[Row], columns: Columns) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from pyvoice.corpus.tables.parquet_format import ARROW_TYPES

    types = ARROW_TYPES | {bool: pa.bool_()}
    schema = pa.schema([(name, types[kind]) for name, kind in columns.items()])
    waiting = (_typed_row(row, columns) for row in rows)
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        while group := list(itertools.islice(waiting, _ROWS_PER_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, schema))


def write_results(path: Path, rows: Iterable[Row], columns: Columns) -> None:
    """In the format of the path's ending. None and NaN are empty."""
    ending = path.suffix.lower()
    if ending == ".parquet":
        _write_parquet(path, rows, columns)
        return
    lines, end = (csv_lines, "\r\n") if ending == ".csv" else (json_lines, "\n")
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        file.writelines(line + end for line in lines(rows, columns))


def result_columns(path: Path) -> list[str]:
    """The columns of a file that `write_results` may have written; none for any other."""
    ending = path.suffix.lower()
    try:
        if ending == ".parquet":
            import pyarrow.parquet as pq

            with path.open("rb") as file:
                return list(pq.read_schema(file).names)
        line = first_bytes(path, _HEADER_BYTES).partition(b"\n")[0].decode()
        return next(csv.reader([line]), []) if ending == ".csv" else list(json.loads(line))
    except (ValueError, TypeError, OSError, csv.Error):
        return []


def count_results(path: Path) -> int:
    ending = path.suffix.lower()
    if ending == ".parquet":
        import pyarrow.parquet as pq

        with path.open("rb") as stored:
            return int(pq.read_metadata(stored).num_rows)
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        return sum(1 for _ in csv.reader(file)) - 1 if ending == ".csv" else sum(1 for _ in file)
