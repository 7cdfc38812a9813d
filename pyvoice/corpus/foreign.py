"""Feature tables that other programs wrote: CSV, TSV, Excel, Parquet or a data frame."""

import fnmatch
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._base.extras import require
from pyvoice.corpus.delimited import DelimitedFile, Workbook
from pyvoice.corpus.layouts.manifest import EXCEL_ENDINGS
from pyvoice.corpus.layouts.memory import frame_records
from pyvoice.corpus.layouts.records import text_of
from pyvoice.errors import CorpusError
from pyvoice.extraction.families import family_of

# What pandas, Arrow and our reader call a column that had no name.
_UNNAMED = re.compile(r"Unnamed: \d+|__index_level_\d+__|column_\d+")
# Also "(1.5)", "1.5-" and "12 %", which are then refused by name.
_LIKE_A_NUMBER = re.compile(r"\W{0,3}\d[\d.,' ]*(e[+-]?\d+)?\W{0,3}", re.IGNORECASE)
_LIKE_THOUSANDS = re.compile(r"\W?[1-9]\d{0,2}(,\d{3})+")
MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "?"))


def number(cell: str) -> float:
    """NaN if it is none. A comma is taken for the decimal mark."""
    try:
        return float(cell.replace("\N{MINUS SIGN}", "-").replace(",", "."))
    except ValueError:
        return math.nan


class Cells(NamedTuple):
    """A table as text."""

    source: Path | str
    columns: dict[str, Array]
    places: Array  # of each row, such as "line 7"
    has_semicolons: bool = False  # as where the decimal mark is a comma

    def only(self, wanted: Array) -> "Cells":
        columns = {name: cells[wanted] for name, cells in self.columns.items()}
        return self._replace(columns=columns, places=self.places[wanted])

    def is_numeric(self, name: str) -> bool:
        """Mostly, so that one mistyped cell is reported rather than costing its whole column."""
        filled = [cell for cell in self.columns[name] if cell.lower() not in MISSING]
        return 2 * sum(bool(_LIKE_A_NUMBER.fullmatch(cell)) for cell in filled) > len(filled)

    def _error(self, name: str, row: int, problem: str) -> CorpusError:
        cell = self.columns[name][row]
        return CorpusError(f"{self.source}, {self.places[row]}: {name} is {cell!r}, {problem}")

    def _holding(self, mark: str, names: Sequence[str]) -> list[tuple[str, int]]:
        cells = ((name, row, cell) for name in names for row, cell in enumerate(self.columns[name]))
        return [(name, row) for name, row, cell in cells if mark in cell]

    def _check_decimal_mark(self, names: Sequence[str]) -> None:
        if not (commas := self._holding(",", names)):
            return
        remedy = "save the numbers with one decimal mark and nothing between the thousands"
        if points := self._holding(".", names):
            odd, usual = sorted([commas, points], key=len)
            name, row = usual[0]
            raise self._error(*odd[0], f"but others are like {self.columns[name][row]!r}; {remedy}")
        in_doubt = all(_LIKE_THOUSANDS.fullmatch(self.columns[name][row]) for name, row in commas)
        if in_doubt and not self.has_semicolons:
            raise self._error(*commas[0], f"whose comma may part the thousands; {remedy}")

    def numbers(self, names: Sequence[str]) -> Array:
        self._check_decimal_mark(names)
        table = np.array([list(map(number, self.columns[name])) for name in names]).T
        if len(bad := np.argwhere(~np.isfinite(table))):
            row, place = bad[0]
            raise self._error(
                names[place],
                row,
                f"which is NaN, empty or not a plain number ({len(bad)} such cells in all); fill "
                "it in, remove the row, or choose other features",
            )
        return table


def _cells_of(source: Path | str, rows: Mapping[str, Any], names: Iterable[str]) -> Cells:
    """`rows` are by their place. Columns without a name are left out."""
    if not rows:
        raise CorpusError(f"{source} has no rows")
    columns = {
        name: np.array([text_of(row[name]) for row in rows.values()], object)
        for name in names
        if name and not _UNNAMED.fullmatch(name)
    }
    return Cells(source, columns, places=np.array(list(rows)))


def _numbered(source: Path | str, records: Iterable[dict[str, Any]]) -> Cells:
    rows = {f"row {place}": record for place, record in enumerate(records, 1)}
    return _cells_of(source, rows, names=rows.get("row 1", ()))


def frame_cells(frame: Any) -> Cells:
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise CorpusError(f"two columns of the DataFrame are named {repeated!r}; rename one")
    return _numbered("the DataFrame", frame_records(frame))


def _parquet_cells(path: Path) -> Cells:
    require("pyarrow", "train", "Parquet")
    import pyarrow.parquet

    try:
        with path.open("rb") as file:
            return _numbered(path, pyarrow.parquet.ParquetFile(file).read().to_pylist())
    except ValueError:
        raise CorpusError(f"{path} is damaged, or is not a Parquet file") from None


def read_cells(path: Path, keys: tuple[str, ...]) -> Cells:
    """One of the `keys` marks the header."""
    ending = path.suffix.lower()
    if ending == ".parquet":
        return _parquet_cells(path)
    file = Workbook(path, keys) if ending in EXCEL_ENDINGS else DelimitedFile(path, keys)
    cells = _cells_of(path, {f"line {line}": row for line, row in file}, file.columns)
    return cells._replace(has_semicolons=file.delimiter == ";")


def matching(patterns: Sequence[str], names: Sequence[str]) -> list[str]:
    """The names that the patterns stand for: each is a name, a family, or has wildcards."""
    found, exact = [], set(names)
    for pattern in patterns:
        if pattern in exact:
            found.append(pattern)
            continue
        wanted = pattern.lower()
        hits = [n for n in names if family_of(n) == wanted or fnmatch.fnmatch(n.lower(), wanted)]
        if not hits:
            shown = ", ".join(dict.fromkeys(family_of(name) or name for name in names))
            raise CorpusError(f"no feature column matches {pattern!r}; there are {shown}")
        found += hits
    return list(dict.fromkeys(found))
