"""Shows the recipe's options in the signature and the docstring of a class that takes them."""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from pyvoice.extraction.recipe import OPTIONS

_Class = TypeVar("_Class", bound=type)


def takes_options(defaults: Mapping[str, Any]) -> Callable[[_Class], _Class]:
    """These take the place of `**options` in `__init__`, and of `{options}` in the docstring."""

    def decorate(cls: _Class) -> _Class:
        init = vars(cls)["__init__"]
        signature = inspect.signature(init)
        *own, _ = signature.parameters.values()
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
            for name, default in defaults.items()
            if name not in signature.parameters
        ]
        init.__signature__ = signature.replace(parameters=[*own, *added])
        if cls.__doc__:
            entries = "\n".join(_entry(name, default) for name, default in defaults.items())
            indent = cls.__doc__.partition("{options}")[0].rpartition("\n")[2]
            cls.__doc__ = cls.__doc__.replace("{options}", entries.replace("\n", f"\n{indent}"))
        return cls

    return decorate


def _entry(name: str, default: Any) -> str:
    text = textwrap.indent(textwrap.fill(OPTIONS[name].about.help, 90), "    ")
    return f"{name} : {'optional' if default is None else f'default {default!r}'}\n{text}"
