"""Python values to the types of the core's options. Their ranges are checked in the core."""

from typing import Any

from pyvoice._base.checks import flag, integer, optional_real
from pyvoice.errors import ParameterError

Options = dict[str, Any]


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise ParameterError(f"{name}={value!r} is not supported; give one of its choices by name")
    return value


_CONVERTERS = {int: integer, float: optional_real, bool: flag, str: _text}


def merged(defaults: Options, given: Options) -> Options:
    """`defaults` with the given values, each converted to the type of the one it replaces."""
    for name, value in given.items():
        default = defaults[name]
        if isinstance(default, dict):
            merged(default, value)
        elif isinstance(default, list):
            defaults[name] = value
        else:
            defaults[name] = _CONVERTERS[type(default)](name, value)
    return defaults
