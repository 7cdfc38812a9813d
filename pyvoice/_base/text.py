"""Rows of values as aligned text, as CSV or as HTML."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import groupby
from typing import Any

Rows = Sequence[Mapping[str, Any]]

# An apostrophe goes before what a spreadsheet would run as a formula, before spaces that a reader
# would trim, and before itself. In some locales a cell also begins after a semicolon or a tab.
_MARKED_PLACES = r"""^{0}(?=[\s=+\-@'])|(?<=[;\t\r\n]){0}(?= *[=+\-@'"])"""
_NEEDS_MARK, _MARK = (re.compile(_MARKED_PLACES.format(mark)) for mark in ("", "'"))
_MAY_NEED_MARK = re.compile(r"^[\s=+\-@']|[;\t\r\n]")  # a far quicker test
_NUMBER = re.compile(r"[+-]?\d*\.?\d+")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ROWS_IN_A_SUMMARY, _COLUMNS_IN_A_SUMMARY, _CHARACTERS_IN_A_CELL = 5, 10, 60


def _marked(cell: Any) -> Any:
    if not isinstance(cell, str) or not _MAY_NEED_MARK.search(cell) or _NUMBER.fullmatch(cell):
        return cell
    return _NEEDS_MARK.sub("'", cell)


def unmarked(cell: str) -> str:
    return _MARK.sub("", cell)


def csv_line(cells: Iterable[Any]) -> str:
    """Without its line ending. Text stays text in a spreadsheet."""
    line = io.StringIO()
    csv.writer(line).writerow(map(_marked, cells))
    return line.getvalue().removesuffix("\r\n")


def printable(message: str) -> str:
    """With control characters spelled out, so that a file's name cannot drive the terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], message)


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def cell_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 5e-4 else f"{value:.3f}"
    text = "" if value is None else str(value)
    return text if text.isprintable() else repr(text)


def column_names(rows: Rows) -> list[str]:
    return list(dict.fromkeys(key for row in rows for key in row))


def aligned(rows: Rows) -> str:
    """Under a header of the rows' keys, with numbers to the right."""
    columns = []
    for name in column_names(rows):
        cells = [cell_text(cell) for cell in (name, *(row.get(name) for row in rows))]
        pad = str.ljust if any(isinstance(row.get(name), str) for row in rows) else str.rjust
        width = max(map(len, cells))
        columns.append([pad(cell, width) for cell in cells])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def html_table(rows: Rows) -> str:
    """All text is escaped."""
    names = column_names(rows)
    is_text = {name: any(isinstance(row.get(name), str) for row in rows) for name in names}

    def line(tag: str, cells: Mapping[str, Any]) -> str:
        kinds = {name: ' class="text"' * is_text[name] for name in names}
        parts = (f"<{tag}{kinds[n]}>{escape(cell_text(cells.get(n)))}</{tag}>" for n in names)
        return f"<tr>{''.join(parts)}</tr>"

    # Columns named "group: name" share a heading above them.
    groups = [
        (group, len(list(run))) for group, run in groupby(n.rpartition(": ")[0] for n in names)
    ]
    above = "".join(
        f'<td colspan="{n}" class="{"group" * bool(group)}">{escape(group)}</td>'
        for group, n in groups
    )
    head = f"<tr>{above}</tr>" * any(group for group, _ in groups)
    head += line("th", {name: name.rpartition(": ")[2] for name in names})
    body = "\n".join(line("td", row) for row in rows)
    return f'<div class="scroll"><table><thead>{head}</thead><tbody>\n{body}</tbody></table></div>'


def html_summary(text: str, rows: Rows) -> str:
    """For a notebook: a line of text above the first few rows and columns."""

    def shortened(cell: Any) -> Any:
        is_long = isinstance(cell, str) and len(cell) > _CHARACTERS_IN_A_CELL
        return f"{cell[:_CHARACTERS_IN_A_CELL]}…" if is_long else cell

    rows = rows[:_ROWS_IN_A_SUMMARY]
    names = column_names(rows)[:_COLUMNS_IN_A_SUMMARY]
    corner = [{name: shortened(row.get(name)) for name in names} for row in rows]
    return f"<p>{escape(text)}</p>{html_table(corner)}"
