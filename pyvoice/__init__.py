"""librosa's speech features from a vectorised C++ core.

Names load on first use, so that importing the package costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pyvoice.errors import AudioFileError, CorpusError, Error, ParameterError

if TYPE_CHECKING:
    from pyvoice import core, corpus, effects, feature, filters, util
    from pyvoice.about import build_info
    from pyvoice.core import cqt, estimate_tuning, istft, load, power_to_db, resample, stft
    from pyvoice.extractor import Extractor, extract

__version__ = "0.1.0.dev0"

__all__ = [
    "AudioFileError",
    "CorpusError",
    "Error",
    "Extractor",
    "ParameterError",
    "build_info",
    "core",
    "corpus",
    "cqt",
    "effects",
    "estimate_tuning",
    "extract",
    "feature",
    "filters",
    "istft",
    "load",
    "power_to_db",
    "resample",
    "stft",
    "util",
]

_SUBMODULES = {"core", "corpus", "effects", "feature", "filters", "util"}
# The functions that librosa has at its top level are in `core`, as they are there.
_HOMES = {"Extractor": "extractor", "extract": "extractor", "build_info": "about"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'pyvoice' has no attribute {name!r}")
    if name in _SUBMODULES:
        return import_module(f"pyvoice.{name}")
    value = globals()[name] = getattr(import_module(f"pyvoice.{_HOMES.get(name, 'core')}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
