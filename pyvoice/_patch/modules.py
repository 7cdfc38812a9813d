"""Modules with librosa's names, and the finder that gives them to `import`."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from pyvoice._patch.calls import Route
from pyvoice._patch.original import original, original_names, original_spec

_VERSION = "0.11.0"


def _each(package: str, modules: str) -> dict[str, str]:
    names = [package, *(f"{package}.{module}" for module in modules.split())]
    return {f"librosa.{name}": f"pyvoice.{package}" for name in names}


# Programs also import from the files that librosa's packages are made of.
_COUNTERPARTS = {
    "librosa": "pyvoice.core",
    **_each("core", "audio constantq convert pitch spectrum"),
    **_each("feature", "spectral utils"),
    **_each("util", "files utils"),
    "librosa.decompose": "pyvoice.decompose",
    "librosa.display": "pyvoice.display",
    "librosa.effects": "pyvoice.effects",
    "librosa.feature.inverse": "pyvoice.feature.inverse",
    "librosa.filters": "pyvoice.filters",
    "librosa.util.exceptions": "pyvoice.util.exceptions",
}
# Where librosa also offers its exceptions.
_WITH_ERRORS = {"librosa", "librosa.util", "librosa.util.utils"}


def _is_librosa(name: str) -> bool:
    return name.partition(".")[0] == "librosa"


def _exists(module: str) -> bool:
    return module in _COUNTERPARTS or original_spec(module) is not None


def _counterparts(module: str) -> list[ModuleType]:
    names = [_COUNTERPARTS[module]] if module in _COUNTERPARTS else []
    names += ["pyvoice.util.exceptions"] * (module in _WITH_ERRORS)
    return [import_module(name) for name in names]


class _StandIn(ModuleType):
    """Finds each name when it is first asked for: in pyvoice, or else in the real module."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return self._public_names()
        # Tools probe every module for such names, which must not load librosa.
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        value = self._find(name)
        setattr(self, name, value)
        return value

    def __dir__(self) -> list[str]:
        return self._public_names()

    def _public_names(self) -> list[str]:
        module = self.__name__
        names = {name for ours in _counterparts(module) for name in ours.__all__}
        names.update(name for name, is_function in original_names(module).items() if is_function)
        submodules = (each.rpartition(".") for each in _COUNTERPARTS)
        names.update(name for parent, _, name in submodules if parent == module)
        return sorted(name for name in names if not name.startswith("_"))

    def _find(self, name: str) -> Any:
        module = self.__name__
        if _exists(f"{module}.{name}"):
            return import_module(f"{module}.{name}")
        for ours in _counterparts(module):
            if name in ours.__all__:
                return self._routed(name, getattr(ours, name))
        if original_spec(module) is None:
            raise AttributeError(f"pyvoice has no {module}.{name}, and librosa is not installed")
        if name not in original_names(module):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        if original_names(module)[name]:
            return Route(module, name, None)  # librosa can wait until it is called
        return getattr(original(module), name)

    def _routed(self, name: str, ours: Any) -> Any:
        from pyvoice._patch.channels import WITH_ONE_FLOOR

        if isinstance(ours, type) or not callable(ours):
            return ours
        return Route(self.__name__, name, WITH_ONE_FLOOR.get(ours, ours))


class StandIns(Loader):
    """The finder and loader of all modules under the name `librosa`."""

    def install(self) -> None:
        """Earlier importers hold the real packages, which now lead to the stand-ins too."""
        loaded = {name: sys.modules.pop(name) for name in list(sys.modules) if _is_librosa(name)}
        sys.meta_path.insert(0, self)
        for name in loaded.keys() & _COUNTERPARTS.keys():
            parent, _, child = name.rpartition(".")
            if loaded.get(parent):
                setattr(loaded[parent], child, import_module(name))

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not _is_librosa(name):
            return None
        if name not in _COUNTERPARTS and original_spec("librosa") is None:
            message = f"pyvoice has no {name}, and librosa is not installed"
            raise ModuleNotFoundError(message, name=name)
        return ModuleSpec(name, self, origin=__file__, is_package=True) if _exists(name) else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _StandIn(spec.name, "pyvoice, standing in for librosa.")

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = __file__
        if module.__name__ == "librosa":
            vars(module)["__version__"] = _VERSION

    def get_resource_reader(self, name: str) -> Any:
        """The real librosa reads its data files by its usual name."""
        spec: Any = original_spec(name)
        return spec and spec.loader.get_resource_reader(name)
