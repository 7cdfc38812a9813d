"""Three learners that keep, for one fold, all that does not depend on the subset.

Each is called with the chosen columns, and returns the test rows' log-odds against the first
class (LDA) or their probabilities (the others).
"""

import numpy as np
from scipy.linalg import lapack

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice._learning.folds import Fold
from pyvoice._native import learners

_N_TREES, _N_NEIGHBOURS = 100, 5
_DISTANCES_PER_BLOCK = 1 << 19
# scikit-learn drops directions whose deviation is under 1e-4.
_LEAST_VARIANCE = 1e-8


def _deviations(X: Array) -> Array:
    """1 for a constant column, even if rounding gives it a tiny one."""
    deviations = X.std(axis=0)
    return np.where((np.ptp(X, axis=0) > 0) & (deviations > 0), deviations, 1)


class Forest:
    """As `RandomForestClassifier()`, on each feature's 64 quantile bins."""

    def __init__(self, X: Array, y: Array, fold: Fold, seed: int) -> None:
        train, test = fold
        places = np.arange(1, learners.FOREST_BINS) * len(train) // learners.FOREST_BINS
        ordered, columns = np.sort(X[train].T), X[np.concatenate([train, test])].T
        borders = ordered[:, np.maximum(places - 1, 0)] / 2 + ordered[:, places] / 2
        self._bins = np.array(list(map(np.searchsorted, borders, columns)), np.uint8)
        self._labels, self._n_classes, self._seed = y[train].astype(np.int32), y.max() + 1, seed

    def __call__(self, columns: Array) -> Array:
        bins = self._bins[columns]
        return (
            learners.forest_votes(bins, self._labels, self._n_classes, _N_TREES, self._seed)
            / _N_TREES
        )


class Lda:
    """As `LinearDiscriminantAnalysis()`, from the class means and the pooled covariance."""

    def __init__(self, X: Array, y: Array, fold: Fold, seed: int) -> None:
        train, test = fold
        rows, counts = X[train], np.bincount(y[train])
        centre = rows.mean(axis=0)
        means = np.array([rows[y[train] == k].mean(axis=0) for k in range(len(counts))])
        within = (rows - means[y[train]]) * (np.ptp(rows, axis=0) > 0)
        scale = _deviations(within)
        within /= scale
        self._covariance = within.T @ within / max(1, len(rows) - len(counts))
        self._means = ((means - centre) / scale).T
        self._test = np.ascontiguousarray(((X[test] - centre) / scale).T)
        self._log_priors = np.log(counts)

    def __call__(self, columns: Array) -> Array:
        covariance, means = self._covariance.take(columns, 0).take(columns, 1), self._means[columns]
        # This fails exactly if some directions have to be dropped. Finding only those is quicker.
        targets = means
        if lapack.dpotrf(covariance - _LEAST_VARIANCE * np.eye(len(columns)), True, False)[1]:
            _, found, n, *_ = lapack.dsyevx(
                covariance, range="V", lower=True, vl=-1, vu=_LEAST_VARIANCE
            )
            dropped = found[:, :n]
            covariance, targets = (
                covariance + dropped @ dropped.T,
                means - dropped @ (dropped.T @ means),
            )
        weights = lapack.dposv(covariance.T, targets, lower=True)[1]
        offsets = self._log_priors - (means * weights).sum(axis=0) / 2
        # Against the first class, and with zeros for the other features: quicker than a copy.
        spread = np.zeros(self._means.shape)
        spread[columns] = weights - weights[:, :1]
        scores = np.zeros((len(offsets), self._test.shape[1]))
        for k in range(1, len(offsets)):
            scores[k] = spread[:, k] @ self._test + (offsets[k] - offsets[0])
        return scores.T


class Knn:
    """As `KNeighborsClassifier()` on standardised features."""

    def __init__(self, X: Array, y: Array, fold: Fold, seed: int) -> None:
        train, test = fold
        scaled = ((X - X[train].mean(axis=0)) / _deviations(X[train])).astype(FLOAT32)
        self._train, self._test = scaled[train].T.copy(), -2 * scaled[test]
        self._members = np.eye(y.max() + 1)[y[train]]

    def __call__(self, columns: Array) -> Array:
        train, test = self._train[columns], self._test[:, columns]
        norms, k = np.einsum("ij,ij->j", train, train), min(_N_NEIGHBOURS, train.shape[1])
        step = max(64, _DISTANCES_PER_BLOCK // len(norms))
        blocks = np.split(test, range(step, len(test), step))
        nearest = np.concatenate([learners.smallest(block @ train, norms, k) for block in blocks])
        shares: Array = self._members[nearest].mean(axis=1)
        return shares


FAST_PATHS = {"forest": Forest, "lda": Lda, "knn": Knn}
