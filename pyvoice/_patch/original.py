"""The real librosa, loaded under another name so that it can live beside its stand-in."""

import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from symtable import Function, symtable
from types import ModuleType

from pyvoice._patch.search_path import installed_librosa

_ALIAS = "_librosa_behind_pyvoice"
_NO_FUNCTIONS = {"cache", "Deprecated"}  # nor are a package's names in capitals


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        # numba's cache on disk holds these names, and is shared with programs that are not patched.
        # Packages keep the alias, by which they find their own modules.
        if not self.is_package(self.name):
            module.__name__ = self.name.replace(_ALIAS, "librosa", 1)
        exec(self.get_code(self.name) or "", vars(module))


class OriginalFinder:
    """Finds the modules under the alias."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] != _ALIAS:
            return None
        if name == f"{_ALIAS}.util.exceptions":
            # Then both libraries raise the class that a program catches.
            found = find_spec("pyvoice.util.exceptions")
        else:
            found = installed_librosa() if name == _ALIAS else PathFinder.find_spec(name, path)
        if found is None or found.origin is None:
            return found
        return spec_from_file_location(name, found.origin, loader=_Loader(name, found.origin))


def original_spec(name: str) -> ModuleSpec | None:
    """Where one of librosa's modules is installed. No code of librosa's runs."""
    parent, dot, _ = name.rpartition(".")
    if not dot:
        return installed_librosa()
    package = original_spec(parent)
    if package is None or package.submodule_search_locations is None:
        return None
    return PathFinder.find_spec(name, package.submodule_search_locations)


def original(name: str) -> ModuleType:
    """One of librosa's modules, by its usual name."""
    if not any(isinstance(finder, OriginalFinder) for finder in sys.meta_path):
        sys.meta_path.insert(0, OriginalFinder())
    return import_module(name.replace("librosa", _ALIAS, 1))


@cache
def original_names(module: str) -> dict[str, bool]:
    """The names in one of librosa's modules, and whether each is a function, without numba."""
    spec = original_spec(module)
    if spec is None or spec.origin is None:
        return {}
    if spec.submodule_search_locations is not None:  # a package, which loads its parts lazily
        names = getattr(original(module), "__all__", ())
        return {name: not name.isupper() and name not in _NO_FUNCTIONS for name in names}
    source = Path(spec.origin).read_text(encoding="utf-8")
    return {
        symbol.get_name(): any(isinstance(body, Function) for body in symbol.get_namespaces())
        for symbol in symtable(source, spec.origin, "exec").get_symbols()
    }
