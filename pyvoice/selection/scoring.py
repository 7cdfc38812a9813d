"""The cross-validated score of one subset of the features."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import get_scorer

from pyvoice._base.arrays import Array
from pyvoice._learning.checks import class_scores
from pyvoice._learning.fitting import fitted, seeded
from pyvoice._learning.folds import Fold
from pyvoice._learning.metrics import auc
from pyvoice.errors import ParameterError
from pyvoice.selection.fast_paths import FAST_PATHS

# Weka repeats while the runs' deviation is more than this share of their mean.
_STEADY = 0.01


class _Answers(ClassifierMixin, BaseEstimator):
    """Shows a fast path's answers to a scikit-learn scorer."""

    def __init__(self, classes: Array, probabilities: Array) -> None:
        self.classes_, self.probabilities = classes, probabilities

    def predict_proba(self, X: Array) -> Array:
        return self.probabilities

    def predict(self, X: Array) -> Array:
        labels: Array = self.classes_[self.probabilities.argmax(axis=1)]
        return labels


class SubsetScorer:
    """Scores every subset on the same folds.

    Parameters
    ----------
    estimator : "forest", "lda", "knn" or a scikit-learn classifier
    runs : list of lists of folds
        After the second, a run is made only while the scores so far differ by over 1 %.
    scoring : str or scorer
        "roc_auc" is the mean over the folds, and "pooled_auc" is taken of all their test rows.
    """

    def __init__(
        self,
        estimator: Any,
        X: Array,
        y: Array,
        groups: Array | None,
        runs: Iterable[list[Fold]],
        scoring: Any = "roc_auc",
        seed: int = 0,
    ) -> None:
        self._X, self._y, self._groups, self._scoring = X, y, groups, scoring
        self._classes, self._codes = np.unique(y, return_inverse=True)
        self._scorer = None if scoring in ("roc_auc", "pooled_auc") else get_scorer(scoring)
        self.is_fast = isinstance(estimator, str)
        if self.is_fast and estimator not in FAST_PATHS:
            raise ParameterError(
                f"estimator={estimator!r} is unknown; use {', '.join(FAST_PATHS)} or a classifier"
            )
        self._estimator = estimator if self.is_fast else seeded(estimator, seed)
        prepare = FAST_PATHS[estimator] if self.is_fast else lambda *_: None
        self._runs = [
            [(fold, prepare(X, self._codes, fold, seed + i)) for i, fold in enumerate(folds)]
            for folds in runs
        ]

    def _fitted(self, columns: Array, train: Array) -> Any:
        groups = None if self._groups is None else self._groups[train]
        return fitted(self._estimator, self._X[np.ix_(train, columns)], self._y[train], groups)

    def _ranking(self, columns: Array, fold: Fold, path: Any) -> Array:
        if not path:
            model = self._fitted(columns, fold[0])
            return class_scores(model, self._X[np.ix_(fold[1], columns)]).scores
        scores: Array = path(columns)
        # Two classes need no probabilities, which would round large log-odds to the same 1.
        return (
            softmax(scores, axis=1)
            if self._estimator == "lda" and len(self._classes) > 2
            else scores
        )

    def _by_scorer(self, columns: Array, fold: Fold, path: Any) -> float:
        assert self._scorer is not None
        if path:
            scores = softmax(path(columns), axis=1) if self._estimator == "lda" else path(columns)
        model = _Answers(self._classes, scores) if path else self._fitted(columns, fold[0])
        return float(self._scorer(model, self._X[np.ix_(fold[1], columns)], self._y[fold[1]]))

    def _one_run(self, columns: Array, run: list[tuple[Fold, Any]]) -> float:
        if self._scorer:
            return float(np.mean([self._by_scorer(columns, *part) for part in run]))
        truths = [self._codes[test] for (_, test), _ in run]
        rankings = [self._ranking(columns, *part) for part in run]
        areas = np.array(list(map(auc, truths, rankings)))
        # A fold with only one class has no AUC of its own.
        if self._scoring == "pooled_auc" or np.isnan(areas).any():
            return auc(np.concatenate(truths), np.concatenate(rankings))
        return float(areas.mean())

    def __call__(self, mask: Array) -> float:
        scores = []
        for run in self._runs:
            scores.append(self._one_run(np.flatnonzero(mask), run))
            if len(scores) > 1 and np.std(scores) <= _STEADY * abs(np.mean(scores)):
                break
        return float(np.mean(scores))
