"""Puts pyvoice's stand-in for librosa in its own place."""

import importlib
import importlib.util
import os
import sys

if __name__ == "librosa":
    if importlib.util.find_spec("pyvoice"):
        importlib.import_module("pyvoice").patch_librosa()
    else:  # another environment's Python, which inherited the search path
        here = os.path.dirname(os.path.abspath(__file__))
        sys.path[:] = [folder for folder in sys.path if not folder.startswith(here)]
        del sys.modules["librosa"]
    sys.modules["librosa"] = importlib.import_module("librosa")
