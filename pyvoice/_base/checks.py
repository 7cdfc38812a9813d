"""Users' arguments to plain numbers and flags, or an error that shows the value."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np

from pyvoice.errors import ParameterError

_LARGEST_INTEGER = 2**53


def real(name: str, value: Any) -> float:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, int | float | Real) or value != value:
        raise ParameterError(f"{name}={value!r} must be a number")
    try:
        return float(value)
    except OverflowError:
        raise ParameterError(f"{name} is far too large") from None


def optional_real(name: str, value: Any) -> float:
    return math.nan if value is None else real(name, value)


def positive_real(name: str, value: Any) -> float:
    number = real(name, value)
    if not 0 < number < math.inf:
        raise ParameterError(f"{name}={value!r} must be a positive number")
    return number


def real_within(name: str, value: Any, least: float, most: float) -> float:
    if not least <= (number := real(name, value)) <= most:
        raise ParameterError(f"{name}={value!r} is out of range; use {least:g} to {most:g}")
    return number


def integer(name: str, value: Any, least: int | None = None) -> int:
    number = real(name, value)
    if not number.is_integer():
        raise ParameterError(f"{name}={value!r} must be a whole number")
    if abs(number) > _LARGEST_INTEGER:
        raise ParameterError(f"{name}={value!r} is far too large")
    if least is not None and number < least:
        raise ParameterError(f"{name}={value!r} must be at least {least}")
    return int(number)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, int | np.bool_ | np.integer):
        raise ParameterError(f"{name}={value!r} must be True or False")
    return bool(value)


def chosen_names(given: Any, kind: str, choices: tuple[str, ...]) -> tuple[str, ...]:
    """One name or several, each of the choices at most once."""
    names = (given,) if isinstance(given, str) or not isinstance(given, Iterable) else tuple(given)
    for name in names or (None,):
        if name not in choices:
            found = f"there is no {kind} {name!r}" if names else f"at least one {kind} is needed"
            raise ParameterError(f"{found}; choose from {', '.join(choices)}")
        if names.count(name) > 1:
            raise ParameterError(f"the {kind} {name!r} is named twice; name it once")
    return names
