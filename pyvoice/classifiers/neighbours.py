"""Nearest neighbours, with their number and the distance chosen by cross-validation."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from pyvoice._base.arrays import Array
from pyvoice._base.checks import integer
from pyvoice._learning.folds import inner_folds
from pyvoice.classifiers.base import Classifier, class_counts, encoded
from pyvoice.errors import ParameterError


class TunedNeighbors(Classifier):
    """A grid search that finds the neighbours once per fold and distance, rather than for each k.

    Parameters
    ----------
    n_neighbors, metric : one value or several
    cv : int
        Folds, which keep the `groups` of `fit` apart. There are fewer if speakers are short.
    scoring : {"balanced_accuracy", "accuracy"}
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        n_neighbors: Sequence[int] | int = (1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21),
        metric: Sequence[str] | str = ("euclidean", "manhattan"),
        cv: int = 10,
        scoring: str = "balanced_accuracy",
        random_state: Any = 0,
    ) -> None:
        self.n_neighbors, self.metric, self.cv = n_neighbors, metric, cv
        self.scoring, self.random_state = scoring, random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        if self.scoring not in ("balanced_accuracy", "accuracy"):
            raise ParameterError(f"scoring={self.scoring!r} must be balanced_accuracy or accuracy")
        X, y, self.classes_ = encoded(self, X, y)
        ks = [integer("n_neighbors", k, least=1) for k in np.ravel(self.n_neighbors).tolist()]
        metrics = np.ravel(self.metric).tolist()
        credit = 1 / np.bincount(y)[y] if self.scoring == "balanced_accuracy" else np.ones(len(y))
        scores = np.zeros((len(metrics), len(ks)))
        for train, test in inner_folds(y, groups, self.cv, self.random_state):
            for row, metric in zip(scores, metrics, strict=True):
                search = NearestNeighbors(algorithm="brute", metric=metric).fit(X[train])
                nearest = y[train][search.kneighbors(X[test], min(max(ks), len(train)), False)]
                row += [credit[test] @ (self._majority(nearest[:, :k]) == y[test]) for k in ks]
        best = divmod(int(scores.argmax()), len(ks))
        self.best_params_ = {"metric": metrics[best[0]], "n_neighbors": min(ks[best[1]], len(y))}
        self.best_estimator_ = KNeighborsClassifier(algorithm="brute", **self.best_params_).fit(
            X, y
        )
        return self

    def _majority(self, codes: Array) -> Array:
        rows = np.repeat(np.arange(len(codes)), codes.shape[1])
        winners: Array = class_counts(rows, codes.ravel(), len(codes), len(self.classes_)).argmax(1)
        return winners

    def _probabilities(self, X: Array) -> Array:
        shares: Array = self.best_estimator_.predict_proba(X)
        return shares
