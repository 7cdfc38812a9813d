"""librosa's speech features from a vectorised C++ core.

The names in `__init__.pyi` load on first use, so that importing the package costs next to nothing.
"""

import lazy_loader

__version__ = "0.1.0.dev0"

# These need the [train] extra, so dir() and `import *` leave them out.
_NEED_AN_EXTRA = {
    *("classifiers", "display", "evaluation", "plot", "selection", "studies"),
    *("Evaluation", "FeatureTransformer", "evaluate", "train"),
}

__getattr__, _, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name not in _NEED_AN_EXTRA]


def __dir__() -> list[str]:
    return list(__all__)
