"""Patches the process that imports it, and then passes for pyvoice's stand-in for librosa."""

import importlib
import importlib.util
import os
import sys
from functools import partial

if __name__ == "librosa":
    _this = sys.modules.pop("librosa")
    if importlib.util.find_spec("pyvoice"):
        importlib.import_module("pyvoice").patch_librosa()
        _stand_in = importlib.import_module("librosa")
        # Lazy importers and waiting threads already hold this module, so it keeps its place.
        globals().update(__getattr__=partial(getattr, _stand_in), __dir__=_stand_in.__dir__)
        sys.modules["librosa"] = _this
    else:  # another environment's Python, which inherited the search path
        sys.path[:] = [each for each in sys.path if not each.startswith(os.path.dirname(__file__))]
        importlib.import_module("librosa")
