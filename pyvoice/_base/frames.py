"""Columns of text as numbers, where that loses nothing, and as pandas tables."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pyvoice._base.extras import require

# No sign, zero in front or length that a number would lose: "007" and "+4912" stay text.
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(\.[0-9]{1,20})?(e[+-][0-9]{2})?")
_NAMES = ("path", "label", "speaker")


class ColumnKind:
    """Watches a column's cells go by, and says whether they are all `int`, `float` or `str`."""

    def __init__(self, cells: Iterable[str] = ()) -> None:
        self._is_text, self._has_fraction, self._has_padding = False, False, False
        self._decimals: set[int] = set()
        for cell in cells:
            self.add(cell)

    def add(self, cell: str) -> None:
        if self._is_text or not cell:
            return
        if not (number := _PLAIN_NUMBER.fullmatch(cell)):
            self._is_text = True
            return
        fraction = number[1] or ""
        self._has_fraction |= bool(fraction or number[2])
        self._has_padding |= len(fraction) > 2 and fraction.endswith("0")
        self._decimals.add(len(fraction))

    @property
    def type(self) -> type:
        # Section 1.10 beside section 1.1 is no number.
        is_ambiguous = self._has_padding and len(self._decimals) > 1
        if self._is_text or is_ambiguous or not self._decimals:
            return str
        return float if self._has_fraction else int


def column_type(name: str, cells: Iterable[str]) -> type:
    """Names stay text, even if they are digits."""
    return str if name in _NAMES else ColumnKind(cells).type


def typed(cell: Any, kind: type) -> Any:
    """An empty cell in a column of numbers is None."""
    if kind is str or not isinstance(cell, str):
        return cell
    return kind(cell) if cell else None


def data_frame(columns: Mapping[str, Any]) -> Any:
    """Text that is all numbers becomes numbers, except in `path`, `label` and `speaker`."""
    require("pandas", "tables", "a DataFrame")
    import pandas

    converted = dict(columns)
    for name, cells in columns.items():
        if all(isinstance(cell, str) for cell in cells):
            kind = column_type(name, cells)
            converted[name] = [typed(cell, kind) for cell in cells]
    return pandas.DataFrame(converted)
