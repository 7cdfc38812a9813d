"""Fitting an estimator so that every search inside it keeps the speakers apart."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from sklearn import config_context, get_config
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import StackingClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC, LinearSVC, NuSVC
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import has_fit_parameter

from pyvoice._base.arrays import Array
from pyvoice._learning.folds import speaker_folds
from pyvoice._learning.workers import interruptibly
from pyvoice.errors import ParameterError

_INTERRUPTED = "Training interrupted by user"


def _is_estimator(value: Any) -> bool:
    return hasattr(value, "get_params") and not isinstance(value, type)


def _parts(estimator: Any) -> list[Any]:
    """It and every estimator within it."""
    return list(filter(_is_estimator, (estimator, *estimator.get_params().values())))


def seeded(estimator: Any, seed: int) -> Any:
    """A copy, with the seed wherever it had none."""
    settings = estimator.get_params()
    unset = [k for k, v in settings.items() if k.split("__")[-1] == "random_state" and v is None]
    return clone(estimator).set_params(**dict.fromkeys(unset, seed))


def _has_folds(estimator: Any) -> bool:
    return not isinstance(getattr(estimator, "cv", "none"), str)  # nor is "prefit" any


def _splits_rows(estimator: Any) -> bool:
    return _is_estimator(estimator) and any(
        _has_folds(part) or has_fit_parameter(part, "groups") for part in _parts(estimator)
    )


def _refusal(inner: Any, outer: Any) -> ParameterError:
    return ParameterError(
        f"the folds of {type(inner).__name__} cannot keep the speakers apart inside "
        f"{type(outer).__name__}; fix its settings beforehand, or put it outside"
    )


class _Speakers:
    """Each row's speaker, by the row's values. Clones of an estimator share it."""

    def __init__(self, X: Array, groups: Array, outer: Any) -> None:
        self._known = dict(zip(self._keys(X), groups, strict=True))
        self._outer = clone(outer)

    @staticmethod
    def _keys(X: Any) -> list[bytes]:
        # Bagging shuffles the columns, and some ensembles round to float32.
        return [row.tobytes() for row in np.sort(np.asarray(X, np.float32))]

    def of(self, X: Any, inner: Any) -> Array:
        try:
            return np.array([self._known[key] for key in self._keys(X)])
        except KeyError:
            raise _refusal(inner, self._outer) from None

    def __deepcopy__(self, _: Any) -> Self:
        return self


def _inner_has(method: str) -> Any:
    return available_if(lambda self: hasattr(self.estimator, method))


class _ToldTheSpeakers(ClassifierMixin, BaseEstimator):
    """A member of an ensemble, which hands it rows but not their speakers."""

    def __init__(self, estimator: Any, speakers: _Speakers) -> None:
        self.estimator, self.speakers = estimator, speakers

    def fit(self, X: Any, y: Any) -> Self:
        self.estimator_ = fitted(self.estimator, X, y, self.speakers.of(X, self.estimator))
        self.classes_ = self.estimator_.classes_
        return self

    def predict(self, X: Any) -> Any:
        return self.estimator_.predict(X)

    @_inner_has("predict_proba")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        return self.estimator_.predict_proba(X)

    @_inner_has("decision_function")  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Any:
        return self.estimator_.decision_function(X)


def _through_search(inner: Any, search: Any, groups: Array, prefix: str = "") -> dict[str, Array]:
    """Arguments for a parameter search's `fit`, which it cuts to each fold and passes on."""
    if not _splits_rows(inner):
        return {}
    if isinstance(inner, Pipeline):
        arguments: dict[str, Array] = {}
        for name, step in inner.steps:
            arguments |= _through_search(step, search, groups, f"{prefix}{name}__")
        return arguments
    if prefix and has_fit_parameter(inner, "groups"):  # a search keeps plain `groups` for itself
        return {f"{prefix}groups": groups}
    raise _refusal(inner, search)


def _told(estimator: Any, X: Array, y: Array, groups: Array) -> dict[str, Array]:
    """Gives the estimator folds of speakers, and returns what its `fit` must be passed."""
    if has_fit_parameter(estimator, "groups"):
        return {"groups": groups}
    if _has_folds(estimator):
        estimator.cv = speaker_folds(estimator.cv, y, groups)
    if hasattr(estimator, "refit") and hasattr(estimator, "estimator"):
        return _through_search(estimator.estimator, estimator, groups)

    def told(member: Any) -> Any:
        if not _splits_rows(member):
            return member
        return _ToldTheSpeakers(member, _Speakers(X, groups, estimator))

    for name, value in estimator.get_params(deep=False).items():
        if name == "final_estimator" and isinstance(estimator, StackingClassifier):
            # It gets every row in order, but as the members' scores.
            if _splits_rows(value) and _told(value, X, y, groups):
                raise _refusal(value, estimator)
        elif name == "estimator":
            estimator.estimator = told(value)
        elif name == "estimators":
            estimator.estimators = [(title, told(member)) for title, member in value]
        elif name == "steps" or _is_estimator(value) or name.startswith("transformer"):
            for part in filter(_splits_rows, _parts(estimator)[1:]):
                raise _refusal(part, estimator)
    return {}


@contextmanager
def named_refusals() -> Iterator[None]:
    """scikit-learn refuses a setting or the data with a plain ValueError."""
    try:
        yield
    except ValueError as error:
        raise ParameterError(str(error)) from error


@contextmanager
def _passing_on_interrupts() -> Iterator[None]:
    """A perceptron takes Ctrl-C for the end of its training, and only warns."""
    with warnings.catch_warnings():
        warnings.filterwarnings("error", _INTERRUPTED)
        try:
            yield
        except UserWarning as warning:
            if _INTERRUPTED in str(warning):
                raise KeyboardInterrupt from None
            raise


def _fit(estimator: Any, X: Array, y: Array, groups: Array | None) -> None:
    if isinstance(estimator, Pipeline):
        steps = [step for _, step in estimator.steps if _is_estimator(step)]
        for step in steps[:-1]:
            if _splits_rows(step):
                _fit(step, X, y, groups)
                X = step.transform(X)
            else:
                X = step.fit_transform(X, y)
        _fit(steps[-1], X, y, groups)
        return
    arguments = {} if groups is None else _told(estimator, X, y, groups)
    config = get_config() | {"enable_metadata_routing": False}  # they go by name

    def fit() -> None:
        with config_context(**config):
            estimator.fit(X, y, **arguments)

    parts = _parts(estimator)
    on_main_thread = threading.current_thread() is threading.main_thread()
    if on_main_thread and any(isinstance(part, SVC | NuSVC | LinearSVC) for part in parts):
        interruptibly(fit)
    elif on_main_thread and any(isinstance(part, MLPClassifier) for part in parts):
        with _passing_on_interrupts():
            fit()
    else:
        fit()
    # A search by itself keeps its best on Ctrl-C, but here the key is meant for the whole run.
    if getattr(estimator, "stopped_", "") == "interrupt":
        raise KeyboardInterrupt


def fitted(estimator: Any, X: Array, y: Array, groups: Array | None) -> Any:
    """A fitted copy, whose own searches were told the speakers. Ctrl-C stops it at once."""
    estimator = clone(estimator)
    with named_refusals():
        _fit(estimator, X, y, groups)
    return estimator
