"""Finds the FFmpeg libraries that PyAV has loaded, for the core to call."""

import ctypes
import sys
import threading
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from pyvoice._native import readers
from pyvoice.errors import MissingExtraError

_lock = threading.Lock()


def _libraries(package: Path) -> list[ctypes.CDLL]:
    if sys.platform != "win32":
        # A function is also found through a module that links to its library.
        modules = [path for ending in EXTENSION_SUFFIXES for path in package.glob(f"_*{ending}")]
        return [ctypes.CDLL(str(module)) for module in modules]
    folders = (package.with_name("av.libs"), Path(sys.prefix, "Library", "bin"))
    folder = next(filter(Path.is_dir, folders), package)
    found = [*folder.glob("av*.dll"), *folder.glob("*opus*.dll")]
    return [ctypes.CDLL(str(library)) for library in found]


@cache
def find() -> None:
    import av

    libraries = _libraries(Path(av.__file__).parent)

    def address_of(name: str) -> int:
        functions = [library[name] for library in libraries if hasattr(library, name)]
        return (ctypes.cast(functions[0], ctypes.c_void_p).value or 0) if functions else 0

    try:
        with _lock:
            readers.use_ffmpeg(address_of)
    except RuntimeError as error:
        raise MissingExtraError(
            f"pyvoice cannot use the FFmpeg of av {av.__version__}: {error}. "
            "Upgrade pyvoice, or run: pip install 'av>=14,<20'"
        ) from None
