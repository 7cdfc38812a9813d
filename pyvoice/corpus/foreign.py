"""Feature tables that other programs wrote: CSV, TSV or Parquet."""

import fnmatch
import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._base.extras import require
from pyvoice.corpus.delimited import DelimitedFile
from pyvoice.errors import CorpusError
from pyvoice.extraction.families import family_of

# What pandas, Arrow and our reader call a column that had no name.
_UNNAMED = re.compile(r"Unnamed: \d+|__index_level_\d+__|column_\d+")
# Also "(1.5)", "1.5-" and "12 %", which are then refused by name.
_LIKE_A_NUMBER = re.compile(r"\W{0,3}\d[\d.,' ]*(e[+-]?\d+)?\W{0,3}", re.IGNORECASE)
MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "?"))


class Cells(NamedTuple):
    """A table as text."""

    path: Path
    columns: dict[str, Array]
    places: Array  # of each row, such as "line 7"
    number: Callable[[str], float]

    def only(self, wanted: Array) -> "Cells":
        columns = {name: cells[wanted] for name, cells in self.columns.items()}
        return self._replace(columns=columns, places=self.places[wanted])

    def is_numeric(self, name: str) -> bool:
        """Mostly, so that one mistyped cell is reported rather than costing its whole column."""
        filled = [cell for cell in self.columns[name] if cell.lower() not in MISSING]
        return 2 * sum(bool(_LIKE_A_NUMBER.fullmatch(cell)) for cell in filled) > len(filled)

    def numbers(self, names: Sequence[str]) -> Array:
        table = np.array([list(map(self.number, self.columns[name])) for name in names]).T
        if len(bad := np.argwhere(~np.isfinite(table))):
            row, name = bad[0, 0], names[bad[0, 1]]
            raise CorpusError(
                f"{self.path}, {self.places[row]}: {name} is {self.columns[name][row]!r}, which is "
                f"NaN, empty or not a plain number ({len(bad)} such cells in all); fill it in, "
                "remove the row, or choose other features"
            )
        return table


def _float(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def _parquet_cells(path: Path) -> Cells:
    require("pyarrow", "train", "Parquet")
    import pyarrow.parquet

    try:
        with path.open("rb") as file:
            stored = pyarrow.parquet.ParquetFile(file).read()
    except ValueError:
        raise CorpusError(f"{path} is damaged, or is not a Parquet file") from None
    columns = {
        name: np.array(["" if cell is None else str(cell).strip() for cell in cells], object)
        for name, cells in stored.to_pydict().items()
    }
    return Cells(path, columns, np.array([f"row {i + 1}" for i in range(len(stored))]), _float)


def read_cells(path: Path, keys: tuple[str, ...]) -> Cells:
    """One of the `keys` marks the header. Columns without a name are left out."""
    if path.suffix.lower() == ".parquet":
        cells = _parquet_cells(path)
    else:
        file = DelimitedFile(path, keys)
        rows = dict(file)
        columns = {
            name: np.array([row[name].strip() for row in rows.values()], object)
            for name in filter(None, file.columns)
        }
        cells = Cells(path, columns, np.array([f"line {line}" for line in rows]), file.number)
    if not len(cells.places):
        raise CorpusError(f"{path} has no rows")
    named = {name: column for name, column in cells.columns.items() if not _UNNAMED.fullmatch(name)}
    return cells._replace(columns=named)


def matching(patterns: Sequence[str], names: Sequence[str]) -> list[str]:
    """The names that the patterns stand for: each is a name, a family, or has wildcards."""
    found = []
    for pattern in patterns:
        hits = (
            [pattern]
            if pattern in names
            else [
                name
                for name in names
                if family_of(name) == pattern.lower()
                or fnmatch.fnmatch(name.lower(), pattern.lower())
            ]
        )
        if not hits:
            shown = ", ".join(dict.fromkeys(family_of(name) or name for name in names))
            raise CorpusError(f"no feature column matches {pattern!r}; there are {shown}")
        found += hits
    return list(dict.fromkeys(found))
