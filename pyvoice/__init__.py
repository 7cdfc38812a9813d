"""librosa's speech features from a vectorised C++ core.

Names load on first use, so that importing the package costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pyvoice.errors import AudioFileError as AudioFileError
from pyvoice.errors import CorpusError as CorpusError
from pyvoice.errors import Error as Error
from pyvoice.errors import MissingExtraError as MissingExtraError
from pyvoice.errors import ModelError as ModelError
from pyvoice.errors import ParameterError as ParameterError
from pyvoice.errors import StreamError as StreamError

if TYPE_CHECKING:
    from pyvoice import classifiers as classifiers
    from pyvoice import core as core
    from pyvoice import corpus as corpus
    from pyvoice import decompose as decompose
    from pyvoice import effects as effects
    from pyvoice import feature as feature
    from pyvoice import filters as filters
    from pyvoice import plot as plot
    from pyvoice import selection as selection
    from pyvoice import speech as speech
    from pyvoice import studies as studies
    from pyvoice import util as util
    from pyvoice.about import *  # noqa: F403
    from pyvoice.core import *  # noqa: F403
    from pyvoice.evaluation import Evaluation as Evaluation
    from pyvoice.evaluation import evaluate as evaluate
    from pyvoice.extractor import *  # noqa: F403
    from pyvoice.model import *  # noqa: F403
    from pyvoice.model.training import train as train
    from pyvoice.stream import *  # noqa: F403
    from pyvoice.transformer import FeatureTransformer as FeatureTransformer

__version__ = "0.1.0.dev0"

_SUBMODULES = ("core", "corpus", "decompose", "effects", "feature", "filters", "speech", "util")
# Each of these lends the package the names in its `__all__`.
_HOMES = ("extractor", "core", "stream", "about", "model")
# These need the [train] extra, so dir() and `import *` leave them out.
_EXTRA_SUBMODULES = ("classifiers", "plot", "selection", "studies")
_EXTRA_HOMES = {
    "Evaluation": "evaluation",
    "evaluate": "evaluation",
    "FeatureTransformer": "transformer",
    "train": "model.training",
}


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES + _EXTRA_SUBMODULES:
        return import_module(f"pyvoice.{name}")
    if name in _EXTRA_HOMES:
        return getattr(import_module(f"pyvoice.{_EXTRA_HOMES[name]}"), name)
    if name == "__all__":
        return __dir__()
    for home in () if name.startswith("_") else _HOMES:
        module = import_module(f"pyvoice.{home}")
        if name in module.__all__:
            value = globals()[name] = getattr(module, name)
            return value
    raise AttributeError(f"module 'pyvoice' has no attribute {name!r}")


def __dir__() -> list[str]:
    lent = [name for home in _HOMES for name in import_module(f"pyvoice.{home}").__all__]
    return sorted([*_SUBMODULES, *lent, *(name for name in globals() if name.endswith("Error"))])
