"""What this installation runs on, and where C programs find it."""

from pathlib import Path
from typing import NamedTuple

from pyvoice import __version__
from pyvoice._native import native

__all__ = ["build_info", "get_cmake_dir", "get_include"]

# The compiled parts lie here, which in an editable install is not beside this file.
_INSTALLED = Path(native.__file__).parent.parent


class BuildInfo(NamedTuple):
    version: str
    isa: str
    available_isas: list[str]


def build_info() -> BuildInfo:
    """The version, the instruction set in use, and those that `PYVOICE_ISA` may name here."""
    return BuildInfo(__version__, native.isa(), native.available_isas())


def get_include() -> str:
    """The folder that holds `pyvoice.h`."""
    return str(_INSTALLED / "include")


def get_cmake_dir() -> str:
    """The folder to give CMake as `pyvoice_DIR`, for `find_package(pyvoice)`."""
    return str(_INSTALLED / "lib" / "cmake" / "pyvoice")
