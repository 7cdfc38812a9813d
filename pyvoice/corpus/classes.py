"""Telling classes from measurements."""

import re
from contextlib import suppress

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice.errors import ParameterError

_MOST_NUMBERS_AS_CLASSES = 10
_AGE = re.compile(r"(?:^|[\W_])age(?:$|[\W_])", re.IGNORECASE)


def _numbers(labels: Array) -> Array:
    """The distinct labels in order, or none unless most are numbers."""
    distinct, found = set(labels.tolist()), set()
    for label in distinct:
        with suppress(TypeError, ValueError):
            found.add(float(str(label).replace(",", ".")))
    return np.array(sorted(found) if len(found) > 0.5 * len(distinct) else [])


def check_not_continuous(labels: Array, column: str = "") -> None:
    """Numbers are classes only if there are two, or a few whole ones, or codes from 0 or 1 on."""
    numbers = _numbers(labels)
    if len(numbers) <= 2:
        return
    are_codes = numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    are_few = len(numbers) <= _MOST_NUMBERS_AS_CLASSES and not (numbers % 1).any()
    if (_AGE.search(column) and not are_codes) or not (are_codes or are_few):
        raise ParameterError(
            f"{f'the column {column!r} holds' if column else 'the labels are'} {len(numbers)} "
            f"numbers from {numbers[0]:g} to {numbers[-1]:g}, such as ratings or ages, and "
            "regression is not offered; group them into classes with names, such as low and high"
        )
