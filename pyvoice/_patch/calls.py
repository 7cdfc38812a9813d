"""Sending each call to pyvoice or to librosa, and keeping count."""

import inspect
import os
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import update_wrapper
from importlib import import_module
from typing import Any

from pyvoice._patch.original import original, original_spec
from pyvoice.errors import ParameterError

# Names the file in which every process of a program notes its calls.
LOG_VARIABLE = "PYVOICE_CALL_LOG"
_log_path = os.environ.get(LOG_VARIABLE)


def _note(function: str, library: str, reason: str = "") -> None:
    """Written at once, since workers may be killed rather than exit."""
    if _log_path:
        line = "\t".join((function, library, " ".join(reason.split())[:200]))
        # A worker may outlive the report and its folder.
        with suppress(OSError), open(_log_path, "ab", buffering=0) as log:
            log.write(f"{line}\n".encode(errors="replace"))


def report(lines: Iterable[str]) -> str:
    """The notes as a table, with librosa's calls last."""
    counts = Counter(tuple(line.rstrip("\n").split("\t")) for line in lines)
    if not counts:
        return "The program called none of librosa's functions."
    ranked = sorted(counts.most_common(), key=lambda entry: entry[0][1] != "pyvoice")
    rows = [["Calls", "Function", "Answered by", "Why"], *([str(n), *note] for note, n in ranked)]
    width = max(len(row[1]) for row in rows)
    return "\n".join(
        f"{n:>9}  {function:{width}}  {library:11}  {reason}".rstrip()
        for n, function, library, reason in rows
    )


def _find(module: str, name: str) -> Any:
    return getattr(import_module(module), name)


class Route:
    """One of librosa's functions, which pyvoice may lack."""

    def __init__(self, module: str, name: str, ours: Callable[..., Any] | None) -> None:
        if ours:
            update_wrapper(self, ours)
        self.__name__ = self.__qualname__ = name
        self._module, self._ours, self._title = module, ours, f"{module}.{name}"

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        reason = "pyvoice lacks it"
        if self._ours:
            try:
                result = self._ours(*args, **kwargs)
            except Exception as error:
                if not (self._is_lacking(error, args, kwargs) and original_spec(self._module)):
                    _note(self._title, "pyvoice")
                    raise
                reason = str(error).partition(";")[0]
            else:
                _note(self._title, "pyvoice")
                return result
        _note(self._title, "librosa", reason)
        return self._theirs()(*args, **kwargs)

    def _is_lacking(self, error: Exception, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
        """Whether an option is missing here, rather than wrong anywhere."""
        if isinstance(error, ParameterError):
            return "not supported" in str(error)
        if not isinstance(error, TypeError):
            return False
        try:
            inspect.signature(self).bind(*args, **kwargs)
        except TypeError:
            return True
        return "unexpected keyword argument" in str(error)  # of a function that got the rest

    def _theirs(self) -> Any:
        return getattr(original(self._module), self.__name__)

    def __reduce__(self) -> tuple[Any, ...]:
        return _find, (self._module, self.__name__)

    def __repr__(self) -> str:
        return f"<{self._title}, answered by {'pyvoice' if self._ours else 'librosa'}>"
