"""Training and testing a classifier, fold by fold."""

import time
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from joblib import delayed
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import check_random_state

from pyvoice import classifiers, selection
from pyvoice._base.arrays import Array
from pyvoice._base.checks import integer
from pyvoice._learning.checks import Answers, checked_labels, class_scores
from pyvoice._learning.fitting import fitted, named_refusals, seeded
from pyvoice._learning.folds import (
    Fold,
    column,
    holdout_fold,
    k_folds,
    leave_out_folds,
    speaker_groups,
    speaker_numbers,
)
from pyvoice._learning.rows import checked_features
from pyvoice._learning.workers import parallel
from pyvoice.corpus.speakers import is_blank
from pyvoice.errors import ParameterError
from pyvoice.evaluation.result import Evaluation, HeldOutRows

NO_SPEAKERS = (
    "The speakers are not known, so one may be among both the training and the test rows, "
    "and the score may be optimistic."
)


def estimator_for(
    classifier: Any, select: Any, seed: int, feature_names: list[str] | None = None, **params: Any
) -> Any:
    """A pipeline of the steps "select", which may do nothing, and "classify"."""
    if isinstance(classifier, str):
        classifier = classifiers.make(classifier, **{"random_state": seed, **params})
    elif not hasattr(classifier, "fit") or isinstance(classifier, type):
        raise ParameterError(
            f"classifier={classifier!r} must be a name or a scikit-learn estimator"
        )
    if isinstance(select, str):
        select = selection.make(select, random_state=seed)
    if isinstance(select, selection.Selector) and feature_names:
        select = clone(select).set_params(feature_names=feature_names)
    steps = [("select", "passthrough" if select is None else select), ("classify", classifier)]
    return seeded(Pipeline(steps), seed)


def checked_seed(random_state: int | None) -> int:
    return integer("random_state", random_state or 0, least=0) % 2**32


def name_of(classifier: Any) -> str:
    if isinstance(classifier, Pipeline):
        return name_of(classifier[-1])
    return classifier if isinstance(classifier, str) else type(classifier).__name__


def folds_for(
    y: Array,
    groups: Any,
    *,
    cv: int,
    repeats: int,
    seed: int,
    holdout: float | None = None,
    corpora: Any = None,
) -> tuple[list[Fold], str]:
    rng, rounds = check_random_state(seed), range(integer("repeats", repeats, least=1))
    if corpora is not None:
        if holdout is not None or repeats != 1:
            raise ParameterError("leave_out sets the folds itself; drop holdout and repeats")
        return leave_out_folds(corpora, groups), "each corpus left out in turn"
    times = f"{repeats} x " if repeats > 1 else ""
    if holdout is not None:
        folds = [holdout_fold(y, groups, holdout, rng) for _ in rounds]
        return folds, f"{times}{100 * holdout:g} % held out"
    return [fold for _ in rounds for fold in k_folds(y, groups, cv, rng)], f"{times}{cv}-fold"


class _Trial(NamedTuple):
    answers: Answers
    fit_seconds: float


def _tested(estimator: Any, X: Array, y: Array, groups: Array | None, fold: Fold) -> _Trial:
    train, test = fold
    start = time.perf_counter()
    model = fitted(estimator, X[train], y[train], None if groups is None else groups[train])
    seconds = time.perf_counter() - start
    with named_refusals():
        return _Trial(answers=class_scores(model, X[test]), fit_seconds=seconds)


def evaluate_folds(
    estimator: Any,
    X: Array,
    y: Array,
    groups: Any,
    folds: list[Fold],
    *,
    n_jobs: int | None = 1,
    columns: list[Array] | None = None,
) -> Evaluation:
    """With the name and the protocol left for the caller to fill in. `columns` are per fold."""
    labels, speakers = np.unique(y), speaker_numbers(groups, len(y))
    for train, _ in folds:
        if len(missing := np.setdiff1d(labels, y[train])):
            raise ParameterError(
                f"a fold has no training row of the class {str(missing[0])!r}; "
                "add speakers of that class, or leave it out"
            )
    known = None if groups is None else speakers
    inputs = (X[:, kept] for kept in columns) if columns else [X] * len(folds)
    jobs = (delayed(_tested)(estimator, x, y, known, f) for x, f in zip(inputs, folds, strict=True))
    trials: list[_Trial] = parallel(n_jobs)(jobs)
    rows = np.concatenate([test for _, test in folds])
    found = HeldOutRows(
        rows=rows,
        y=np.searchsorted(labels, y[rows]),
        predicted=np.searchsorted(labels, np.concatenate([t.answers.labels for t in trials])),
        scores=np.concatenate([trial.answers.scores for trial in trials]),
        speakers=speakers[rows],
    )
    seconds = float(np.mean([trial.fit_seconds for trial in trials]))
    return replace(Evaluation.of("", "", labels.tolist(), found), fit_seconds=seconds)


def evaluate(
    X: Any,
    y: Any,
    groups: Any = None,
    classifier: Any = "svm_rbf",
    cv: int = 5,
    random_state: int = 0,
    *,
    repeats: int = 1,
    holdout: float | None = None,
    leave_out: Any = None,
    select: Any = None,
    by: Mapping[str, Any] | None = None,
    n_jobs: int | None = 1,
) -> Evaluation:
    """How well a classifier does on speakers that it has not heard.

    Parameters
    ----------
    X : array or data frame, shape (rows, features)
    y : sequence
        Labels of any kind.
    groups : sequence
        Each row's speaker. No speaker is both trained and tested on, in inner searches either.
        Speakers who share a row, or whose names differ only in case, count as one.
        Without it, rows are split at random, with a warning.
    classifier : str or estimator
        One of `pyvoice.classifiers.names()`, or any scikit-learn classifier.
    cv, repeats : int
        The number of folds, and how often they are drawn.
    holdout : float, optional
        In place of folds, test this share of the speakers.
    leave_out : sequence, optional
        Each row's corpus. In place of folds, test each corpus after training on the others.
    select : str or selector, optional
        A search of `pyvoice.selection`, which is run inside each training fold.
    by : dict of sequences, optional
        Columns for whose values the scores are also given apart.
    n_jobs : int
        Folds to run at once, through joblib. None and negative numbers are as in scikit-learn.
    """
    names = list(map(str, getattr(X, "columns", ())))
    X = checked_features(X)
    y = checked_labels(y, len(X))
    if not np.ptp(X, axis=0).any():
        raise ParameterError("no feature varies from row to row, so there is nothing to learn")
    columns = {name: column(name, values, len(y)) for name, values in (by or {}).items()}
    if leave_out is not None:
        leave_out = columns["left out"] = column("leave_out", leave_out, len(y))
    unknown = len(y) if groups is None else is_blank(column("groups", groups, len(y))).sum()
    notes = []
    if unknown == len(y):
        notes = [NO_SPEAKERS]
    elif unknown:
        notes = [
            f"{unknown} rows have no speaker, and each counts as one; the score may be optimistic."
        ]
    known = unknown < len(y)
    groups, grouping_notes = speaker_groups(groups, X)
    seed = checked_seed(random_state)
    estimator = estimator_for(classifier, select, seed, names)
    folds, protocol = folds_for(
        y, groups, cv=cv, repeats=repeats, holdout=holdout, corpora=leave_out, seed=seed
    )
    protocol += ", speakers kept apart" if known else ", speakers not kept apart"
    for note in notes:
        warnings.warn(note, stacklevel=2)
    found = evaluate_folds(estimator, X, y, groups, folds, n_jobs=n_jobs)
    notes += grouping_notes
    found = replace(found, classifier=name_of(classifier), protocol=protocol, notes=notes)
    return found.split_by(columns)
