"""The folders that make a new Python process patch itself when it first imports librosa."""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

_HOOK = os.path.join(os.path.dirname(os.path.abspath(__file__)), "path")
# For packages that ask for librosa's version. It is an egg-info file, since wheels drop dist-info.
_METADATA = os.path.join(_HOOK, "metadata")


def installed_librosa() -> ModuleSpec | None:
    folders = [folder for folder in sys.path if os.path.abspath(folder) != _HOOK]
    spec = PathFinder.find_spec("librosa", folders)
    # Uninstalling leaves numba's cache behind, in folders with no code.
    return spec if spec and spec.origin else None


def folders_to_search() -> list[str]:
    return [_HOOK] if installed_librosa() else [_HOOK, _METADATA]


def search_path_for_children() -> str:
    """The value for PYTHONPATH."""
    inherited = os.environ.get("PYTHONPATH")
    folders = [*folders_to_search(), *(inherited.split(os.pathsep) if inherited else ())]
    return os.pathsep.join(dict.fromkeys(folders))
