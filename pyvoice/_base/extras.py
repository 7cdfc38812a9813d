"""Packages that only some features need."""

from importlib.util import find_spec

from pyvoice.errors import MissingExtraError


def require(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise MissingExtraError(
            f'{purpose} needs {module}; run `pip install ".[{extra}]"` in pyvoice\'s source folder'
        )
