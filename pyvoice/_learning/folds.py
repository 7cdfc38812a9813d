"""Splitting rows so that no speaker is on both sides, inside an estimator too."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, train_test_split
from sklearn.pipeline import Pipeline
from sklearn.utils import check_random_state
from sklearn.utils.validation import has_fit_parameter

from pyvoice._base.arrays import Array
from pyvoice._base.checks import integer, real_within
from pyvoice.errors import ParameterError

Fold = tuple[Array, Array]


def is_blank(values: Any) -> Array:
    """Empty text, None and NaN. pandas's NA is told by its text, as it has no truth value."""
    return np.isin(np.char.strip(np.asarray(values).astype(str)), ("", "None", "nan", "<NA>"))


def column(name: str, values: Any, n_rows: int) -> Array:
    array = np.asarray(values)
    if array.shape != (n_rows,):
        raise ParameterError(
            f"{name} has shape {array.shape}; give one value for each of {n_rows} rows"
        )
    return array


def speaker_numbers(groups: Any, n_rows: int) -> Array:
    """A row without a speaker counts as a speaker of its own."""
    if groups is None:
        return np.arange(n_rows)
    groups = column("groups", groups, n_rows)
    numbers = np.unique(groups.astype(str), return_inverse=True)[1]
    numbers = np.where(is_blank(groups), n_rows + np.arange(n_rows), numbers)
    return np.unique(numbers, return_inverse=True)[1]


def _rarest(y: Array, speakers: Array) -> tuple[int, str]:
    return min((len(np.unique(speakers[y == label])), str(label)) for label in np.unique(y))


def _check_enough(y: Array, groups: Any, needed: int, purpose: str) -> Array:
    speakers = speaker_numbers(groups, len(y))
    count, label = _rarest(y, speakers)
    if count < needed:
        kind = "row" if groups is None else "speaker"
        raise ParameterError(
            f"too few {kind}s for {purpose}: the class {label!r} has {count} and needs {needed}; "
            f"add {kind}s, use fewer folds, or leave that class out"
        )
    return speakers


def k_folds(y: Array, groups: Any, n_folds: int, random_state: Any) -> list[Fold]:
    n_folds = integer("cv", n_folds, least=2)
    speakers = _check_enough(y, groups, n_folds, f"{n_folds} folds")
    if speakers.max() + 1 == len(y):
        return list(StratifiedKFold(n_folds, shuffle=True, random_state=random_state).split(y, y))
    splitter = StratifiedGroupKFold(n_folds, shuffle=True, random_state=random_state)
    return [fold for fold in splitter.split(y, y, speakers) if len(fold[1])]


def inner_folds(y: Array, groups: Any, most: int, random_state: Any) -> list[Fold]:
    """As many folds as the speakers allow, up to `most`; perhaps none."""
    n_folds = min(integer("cv", most, least=2), _rarest(y, speaker_numbers(groups, len(y)))[0])
    return k_folds(y, groups, n_folds, random_state) if n_folds > 1 else []


def holdout_fold(y: Array, groups: Any, share: float, random_state: Any) -> Fold:
    """That share of each class's speakers is for testing."""
    real_within("holdout", share, 0.01, 0.99)
    speakers, rng = _check_enough(y, groups, 2, "a hold-out"), check_random_state(random_state)
    first_labels = y[np.unique(speakers, return_index=True)[1]]
    tested = []
    for label in np.unique(first_labels):
        members = np.flatnonzero(first_labels == label)
        if len(members) > 1:
            size = int(np.clip(round(share * len(members)), 1, len(members) - 1))
            tested += list(train_test_split(members, test_size=size, random_state=rng)[1])
    is_test = np.isin(speakers, tested)
    return np.flatnonzero(~is_test), np.flatnonzero(is_test)


def leave_out_folds(corpora: Array, groups: Any) -> list[Fold]:
    """Each corpus in turn. Its speakers' rows in other corpora are kept out of training too."""
    speakers, names = speaker_numbers(groups, len(corpora)), corpora.astype(str)
    if len(distinct := np.unique(names)) < 2:
        raise ParameterError(f"every row is in {str(distinct[0])!r}, so it cannot be left out")
    tests = [np.flatnonzero(names == name) for name in distinct]
    return [(np.flatnonzero(~np.isin(speakers, speakers[test])), test) for test in tests]


def seeded(estimator: Any, seed: int) -> Any:
    """A copy, with the seed wherever it had none."""
    settings = estimator.get_params()
    unset = [k for k, v in settings.items() if k.split("__")[-1] == "random_state" and v is None]
    return clone(estimator).set_params(**dict.fromkeys(unset, seed))


def _speaker_arguments(estimator: Any, y: Array | None, groups: Array) -> dict[str, Array]:
    """What `fit` must be passed. A plain number of folds is replaced by speaker-disjoint ones."""
    if isinstance(estimator, Pipeline):
        return {
            f"{name}__{key}": value
            for name, step in estimator.steps
            for key, value in _speaker_arguments(step, y, groups).items()
        }
    if not hasattr(estimator, "get_params"):
        return {}
    if has_fit_parameter(estimator, "groups"):
        return {"groups": groups}
    cv: Any = getattr(estimator, "cv", "absent")
    arguments = {}
    if hasattr(estimator, "refit") and hasattr(estimator, "estimator"):  # a parameter search
        arguments = _speaker_arguments(estimator.estimator, None, groups)
    if y is not None and hasattr(cv, "get_n_splits") and "Group" in type(cv).__name__:
        estimator.cv = list(cv.split(y, y, groups))
    elif y is not None and (cv is None or isinstance(cv, int) or hasattr(cv, "n_splits")):
        estimator.cv = k_folds(y, groups, getattr(cv, "n_splits", cv) or 5, 0)
    return arguments


@contextmanager
def named_refusals() -> Iterator[None]:
    """scikit-learn refuses a setting or the data with a plain ValueError."""
    try:
        yield
    except ValueError as error:
        raise ParameterError(str(error)) from error


def fitted(estimator: Any, X: Array, y: Array, groups: Array | None) -> Any:
    """A fitted copy, whose own searches were told the speakers."""
    estimator = clone(estimator)
    with named_refusals():
        estimator.fit(X, y, **({} if groups is None else _speaker_arguments(estimator, y, groups)))
    # A search by itself keeps its best on Ctrl-C, but here the key is meant for the whole run.
    if any(
        getattr(part, "stopped_", "") == "interrupt"
        for part in (estimator, *estimator.get_params().values())
    ):
        raise KeyboardInterrupt
    return estimator
