"""Splitting rows so that no speaker is on both sides."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import (
    KFold,
    PredefinedSplit,
    RepeatedKFold,
    RepeatedStratifiedKFold,
    StratifiedGroupKFold,
    StratifiedKFold,
    check_cv,
    train_test_split,
)
from sklearn.utils import check_random_state

from pyvoice._base.arrays import Array
from pyvoice._base.checks import integer, real_within
from pyvoice.corpus import speakers as grouping
from pyvoice.errors import ParameterError

Fold = tuple[Array, Array]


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
    return grouping.speaker_numbers(column("groups", groups, n_rows))


def speaker_groups(groups: Any, X: Array) -> tuple[Array | None, list[str]]:
    """A number for each speaker, or for several who share a row, and notes of that.

    None if nothing is known to belong together.
    """
    names = None if groups is None else column("groups", groups, len(X))
    if names is not None and grouping.is_blank(names).all():
        names = None
    numbers = speaker_numbers(names, len(X))
    joined = grouping.joined(numbers, grouping.copied_rows(X))
    notes = grouping.grouping_notes(names, numbers, joined, copy="row")
    return None if names is None and not notes else joined, notes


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


def _of_speakers(splitter: Any, y: Array, groups: Array) -> list[Fold]:
    """The splitter divides the speakers as it would rows."""
    speakers, firsts = np.unique(groups, return_index=True)
    folds = []
    for sides in splitter.split(firsts, y[firsts]):
        train, test = (np.flatnonzero(np.isin(groups, speakers[side])) for side in sides)
        folds.append((train, test))
    return folds


def speaker_folds(cv: Any, y: Array, groups: Array) -> list[Fold]:
    """What comes nearest to scikit-learn's `cv` with no speaker on both sides."""
    if cv is None or isinstance(cv, Integral | KFold | StratifiedKFold):
        return k_folds(y, groups, check_cv(cv).get_n_splits(), 0)
    if isinstance(cv, RepeatedKFold | RepeatedStratifiedKFold):
        rng, n_folds = np.random.RandomState(0), cv.get_n_splits() // cv.n_repeats
        return [fold for _ in range(cv.n_repeats) for fold in k_folds(y, groups, n_folds, rng)]
    if isinstance(cv, PredefinedSplit) or not hasattr(cv, "split"):
        folds = list(check_cv(cv).split())
    elif "Group" in type(cv).__name__:
        folds = list(cv.split(y, y, groups))
    else:
        folds = _of_speakers(cv, y, groups)
    for train, test in folds:
        if max(*train, *test) >= len(y) or np.isin(groups[test], groups[train]).any():
            raise ParameterError(
                "an estimator's own list of folds cannot keep the speakers apart; give its cv a "
                "number of folds or a splitter"
            )
    return folds
