"""Rows of values as aligned text or as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

# An apostrophe goes before what a spreadsheet would run as a formula, before spaces that a reader
# would trim, and before itself. In some locales a cell also begins after a semicolon or a tab.
_MARKED_PLACES = r"""^{0}(?=[\s=+\-@'])|(?<=[;\t\r\n]){0}(?= *[=+\-@'"])"""
_NEEDS_MARK, _MARK = (re.compile(_MARKED_PLACES.format(mark)) for mark in ("", "'"))
_NUMBER = re.compile(r"[+-]?\d*\.?\d+")


def _marked(cell: Any) -> Any:
    is_text = isinstance(cell, str) and not _NUMBER.fullmatch(cell)
    return _NEEDS_MARK.sub("'", cell) if is_text else cell


def unmarked(cell: str) -> str:
    return _MARK.sub("", cell)


def csv_line(cells: Iterable[Any]) -> str:
    """Without its line ending. Text stays text in a spreadsheet."""
    line = io.StringIO()
    csv.writer(line).writerow(map(_marked, cells))
    return line.getvalue().removesuffix("\r\n")


def cell_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 5e-4 else f"{value:.3f}"
    text = "" if value is None else str(value)
    return text if text.isprintable() else repr(text)


def column_names(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(key for row in rows for key in row))


def aligned(rows: Sequence[Mapping[str, Any]]) -> str:
    """Under a header of the rows' keys, with numbers to the right."""
    columns = []
    for name in column_names(rows):
        cells = [cell_text(cell) for cell in (name, *(row.get(name) for row in rows))]
        pad = str.ljust if any(isinstance(row.get(name), str) for row in rows) else str.rjust
        width = max(map(len, cells))
        columns.append([pad(cell, width) for cell in cells])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))
