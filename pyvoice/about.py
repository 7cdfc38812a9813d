"""What this installation runs on."""

from typing import NamedTuple

from pyvoice import __version__
from pyvoice._core import native


class BuildInfo(NamedTuple):
    version: str
    isa: str
    available_isas: list[str]


def build_info() -> BuildInfo:
    """The version, the instruction set in use, and those that `PYVOICE_ISA` may name here."""
    return BuildInfo(__version__, native.isa(), native.available_isas())
