"""Manifests: delimited text with a `path` column, as people and spreadsheets save it."""

import csv
import io
import itertools
import json
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from pyvoice.corpus.clips import Clip, Corpus
from pyvoice.errors import CorpusError

_DELIMITERS = ",;\t|"
_LINES_BEFORE_HEADER = 50
_KNOWN_COLUMNS = ("path", "label", "speaker")


def _text_of(path: Path) -> str:
    data = path.read_bytes()
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CorpusError(f"{path}, line {line}: this is not UTF-8; save it as CSV UTF-8") from None


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells, without blank rows or spaces around the cells."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise CorpusError(f"line {reader.line_num}: {error}; check the quotes before it") from None


def _column_names(cells: list[str]) -> list[str]:
    return [cell.lower() if cell.lower() in _KNOWN_COLUMNS else cell for cell in cells]


def _find_header(text: str) -> tuple[int, str]:
    """The header's place among the lines, below any title, and the delimiter."""
    for index, line in enumerate(
        itertools.islice(io.StringIO(text, newline=None), _LINES_BEFORE_HEADER)
    ):
        for delimiter in _DELIMITERS:
            if any("path" in _column_names(cells) for _, cells in _rows(line, delimiter, False)):
                return index, delimiter
    raise CorpusError("no row has a column named 'path'; add a header such as path,label,speaker")


def _locate(folder: Path, name: str) -> Path:
    """The file, also if its name was written on Windows or with macOS's form of accents."""
    slashed = name.replace("\\", "/")
    spellings = (name, *(unicodedata.normalize(form, slashed) for form in ("NFC", "NFD")))
    if len(set(spellings)) == 1:
        return folder / name
    return next((folder / s for s in spellings if (folder / s).exists()), folder / slashed)


def _clips(text: str, folder: Path) -> Corpus:
    title_lines, delimiter = _find_header(text)
    body = "\n" * title_lines + "".join(io.StringIO(text, newline=None).readlines()[title_lines:])
    rows = _rows(body, delimiter, True)
    _, header = next(rows)
    columns = _column_names(header)
    named = [column for column in columns if column]
    if repeated := {column for column in named if named.count(column) > 1}:
        raise CorpusError(f"two columns are named {min(repeated)!r}; rename one")

    corpus = Corpus(columns=[column for column in named if column != "path"])
    for line, cells in rows:
        if _column_names(cells) == columns:  # manifests joined end to end
            continue
        if any(cells[len(columns) :]):
            raise CorpusError(
                f"line {line} has more cells than the header; put quotes around any cell that "
                f"holds {delimiter!r}"
            )
        fields: dict[str, str] = {}
        for place, (column, cell) in enumerate(zip(columns, cells, strict=False), 1):
            if cell:
                column = column or f"column_{place}"
                fields[column] = cell
                if column != "path" and column not in corpus.columns:
                    corpus.columns.append(column)
        name = fields.pop("path", "")
        if not name:
            raise CorpusError(f"line {line} has no path; fill it in or remove the row")
        file = _locate(folder, name)
        corpus.clips.append(Clip(name.replace("\\", "/"), file, fields))
    return corpus


def read_manifest(path: Path) -> Corpus:
    """Paths are taken relative to the manifest; every other column is carried along as text."""
    text = _text_of(path)
    try:
        corpus = _clips(text, path.parent)
    except CorpusError as error:
        raise CorpusError(f"{path}: {error}") from None
    corpus.manifests.append(path)
    return corpus
