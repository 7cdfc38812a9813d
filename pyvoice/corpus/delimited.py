"""Delimited text as people and spreadsheets save it."""

import csv
import itertools
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyvoice.errors import CorpusError

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 50
_KNOWN_COLUMNS = {"path", "label", "speaker", "age", "gender", "sex", "speaker_id", "source_sr"}


def text_lines(path: Path) -> Iterator[str]:
    """The lines of a Unicode text file, with their endings."""
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.read(4))
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield from file
    except UnicodeDecodeError as error:
        near = error.object[max(0, error.start - 20) : error.end + 20].decode(errors="replace")
        raise CorpusError(f"{path} is not UTF-8, near {near!r}; save it as UTF-8") from None


def _column_names(cells: list[str]) -> list[str]:
    names = [cell.strip() for cell in cells]
    return [name.lower() if name.lower() in _KNOWN_COLUMNS else name for name in names]


class MissingColumnError(CorpusError):
    pass


class DelimitedFile:
    """Finds the delimiter, and the header below any title. Iterates over (line number, row).

    The header is the first row with one of the `keys`, in any case; `key` is that column.
    """

    def __init__(self, path: Path, keys: tuple[str, ...] = ("path",)) -> None:
        self.path, self._keys = path, keys
        self.quoted = True
        self._title_lines, self.delimiter, self.columns, self.key = self._find_header()
        named = [column for column in self.columns if column]
        if repeated := {column for column in named if named.count(column) > 1}:
            raise CorpusError(f"{path}: two columns are named {min(repeated)!r}; rename one")

    def _find_header(self) -> tuple[int, str, list[str], str]:
        for index, line in enumerate(itertools.islice(text_lines(self.path), _MOST_TITLE_LINES)):
            for delimiter in _DELIMITERS:
                head = line[: csv.field_size_limit()]
                cells = next(csv.reader([head], delimiter=delimiter, skipinitialspace=True), [])
                columns = _column_names(cells)
                for key, name in itertools.product(self._keys, columns):
                    if name.lower() == key.lower():
                        return index, delimiter, columns, name
        remedy = "add a header such as path,label"
        if "path" not in self._keys:
            remedy = "name the column of labels, or give a list of audio files a column 'path'"
        raise MissingColumnError(
            f"{self.path}: no row has a column named {self._keys[0]!r}; {remedy}"
        )

    def number(self, cell: str) -> float:
        """NaN if it is none. Where commas do not part the cells, one is a decimal point."""
        cell = cell.replace("\N{MINUS SIGN}", "-")
        try:
            return float(cell if self.delimiter == "," else cell.replace(",", "."))
        except ValueError:
            return math.nan

    def error(self, line: int, problem: str) -> CorpusError:
        return CorpusError(f"{self.path}, line {line}: {problem}")

    def __iter__(self) -> Iterator[tuple[int, dict[str, str]]]:
        skipped = self._title_lines + 1
        dialect: dict[str, Any] = {"quoting": csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE}
        lines = itertools.islice(text_lines(self.path), skipped, None)
        reader = csv.reader(
            lines, delimiter=self.delimiter, skipinitialspace=True, strict=True, **dialect
        )
        key_place = self.columns.index(self.key)
        try:
            for cells in reader:
                # A header comes again where files were joined end to end.
                repeats_header = _column_names(cells[key_place : key_place + 1]) == [self.key]
                if any(map(str.strip, cells)) and not (
                    repeats_header and _column_names(cells) == self.columns
                ):
                    yield skipped + reader.line_num, self._row(skipped + reader.line_num, cells)
        except csv.Error as error:
            raise self.error(
                skipped + reader.line_num, f"{error}; check the quotes before it"
            ) from None

    def _row(self, line: int, cells: list[str]) -> dict[str, str]:
        if any(map(str.strip, cells[len(self.columns) :])):
            raise self.error(
                line,
                f"more cells than the header; put quotes around any that hold {self.delimiter!r}",
            )
        places = enumerate(
            itertools.zip_longest(self.columns, cells[: len(self.columns)], fillvalue=""), 1
        )
        return {name or f"column_{i}": cell for i, (name, cell) in places if name or cell.strip()}
