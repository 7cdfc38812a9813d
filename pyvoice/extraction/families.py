"""The core's table of feature families, and the names of their values."""

import re
from collections.abc import Iterable
from numbers import Integral
from typing import Any, NamedTuple

from pyvoice._base.checks import chosen_names
from pyvoice._native import native
from pyvoice.errors import ParameterError
from pyvoice.extraction.pooling import DELTA_SUFFIXES, POOLING_PATTERN


class Family(NamedTuple):
    """A row of csrc/features/catalogue.cpp."""

    name: str
    streams: bool
    has_gaps: bool  # a value of 0 is missing, and is left out when pooling
    is_statistics: bool  # it has no frames, and is not pooled
    row_names: list[str]  # empty if its rows are numbered

    def value_names(self, n_rows: int) -> list[str]:
        rows: Iterable[object] = self.row_names or range(n_rows)
        return [f"{self.name}_{row}" for row in rows]


FAMILIES = {row["name"]: Family(**row) for row in native.families()}
DEFAULT_FAMILIES = ("mfcc", "chroma", "mel", "contrast", "tonnetz")
# Yücesoy (2024), table 4.
STACKS = {
    1: ("mfcc", "chroma"),
    2: ("mfcc", "mel"),
    3: ("mfcc", "contrast"),
    4: ("mfcc", "tonnetz"),
    5: ("mfcc", "mel", "contrast"),
    6: ("mfcc", "chroma", "mel"),
    7: ("mfcc", "mel", "tonnetz"),
    8: ("chroma", "mel", "contrast"),
    9: ("mfcc", "chroma", "mel", "contrast"),
    10: ("mfcc", "chroma", "mel", "tonnetz"),
    11: ("chroma", "mel", "contrast", "tonnetz"),
    12: DEFAULT_FAMILIES,
}


def _value_pattern(family: Family) -> str:
    row = "|".join(family.row_names) or r"\d+"
    return f"(?P<{family.name}>{family.name}_(?:{row}))"


_VALUE_NAME = re.compile(
    f"(?:{'|'.join(map(_value_pattern, FAMILIES.values()))})"
    f"(?:{'|'.join(DELTA_SUFFIXES)})(?:_(?:{POOLING_PATTERN}))?"
)


def family_names(features: Any) -> tuple[str, ...]:
    """From one name, several, or a stack's number."""
    if not isinstance(features, Integral) or isinstance(features, bool):
        return chosen_names(features, "feature family", tuple(FAMILIES))
    if features not in STACKS:
        raise ParameterError(f"there is no stack {features}; use 1 to {len(STACKS)}")
    return STACKS[int(features)]


def family_of(name: str) -> str | None:
    """None unless an extractor could have given the name."""
    match = _VALUE_NAME.fullmatch(name)
    return match.lastgroup if match else None
