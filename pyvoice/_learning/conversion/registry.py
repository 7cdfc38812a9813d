"""Which function converts which type."""

from collections.abc import Callable
from typing import Any

from pyvoice._learning.steps import Step
from pyvoice.errors import ModelError

Converter = Callable[[Any], list[Step]]
_CONVERTERS: dict[str, Converter] = {}


def converts(*type_names: str) -> Callable[[Converter], Converter]:
    def register(converter: Converter) -> Converter:
        _CONVERTERS.update(dict.fromkeys(type_names, converter))
        return converter

    return register


def unsupported(what: str) -> ModelError:
    return ModelError(f"{what} is not among the things that a model file can hold")


def steps_of(estimator: Any) -> list[Step]:
    """A transformer's output, or a classifier's probabilities, or else its margins."""
    for kind in type(estimator).__mro__:
        if kind.__name__ in _CONVERTERS:
            return _CONVERTERS[kind.__name__](estimator)
    raise unsupported(type(estimator).__name__)


@converts("Pipeline")
def _pipeline(pipeline: Any) -> list[Step]:
    parts = [part for _, part in pipeline.steps if part not in (None, "passthrough")]
    steps = []
    for part in parts[:-1]:
        # The one classifier that is a transformer too.
        is_lda = type(part).__name__ == "LinearDiscriminantAnalysis"
        steps += _CONVERTERS["projection"](part) if is_lda else steps_of(part)
    return steps + (steps_of(parts[-1]) if parts else [])


@converts("GridSearchCV", "RandomizedSearchCV", "TunedNeighbors")
def _search(search: Any) -> list[Step]:
    return steps_of(search.best_estimator_)
