"""Feature tables as CSV, with the settings in a JSON file beside them."""

import csv
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from pyvoice._arrays import Array

FORMAT_VERSION = 1

# What a spreadsheet would run as a formula, and the mark itself, so that it can be taken off again.
_NEEDS_MARK = re.compile(r"\s*[=+\-@']|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d*\.?\d+")


def as_text(cell: str) -> str:
    return f"'{cell}" if _NEEDS_MARK.match(cell) and not _NUMBER.fullmatch(cell) else cell


def settings_path(table: Path) -> Path:
    return table.with_name(f"{table.name}.json")


@contextmanager
def replaced_when_complete(path: Path) -> Iterator[TextIO]:
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        # Names that are not valid Unicode keep their bytes.
        with open(draft, "w", encoding="utf-8", errors="surrogateescape", newline="") as file:
            yield file
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


class RowWriter:
    def __init__(self, file: TextIO, header: Sequence[str]) -> None:
        self._writer = csv.writer(file)
        self._writer.writerow(map(as_text, header))

    def write(self, cells: Sequence[str], values: Array) -> None:
        # Nine digits give back the same float32.
        self._writer.writerow([*map(as_text, cells), *map("{:.9g}".format, values.tolist())])


@contextmanager
def open_table(path: Path, header: Sequence[str], settings: dict[str, Any]) -> Iterator[RowWriter]:
    with (
        replaced_when_complete(settings_path(path)) as beside,
        replaced_when_complete(path) as file,
    ):
        json.dump({"format_version": FORMAT_VERSION, **settings}, beside, indent=2, default=float)
        beside.flush()
        yield RowWriter(file, header)
