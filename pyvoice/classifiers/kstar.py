"""K*, the entropic nearest-neighbour learner of Cleary and Trigg (1995)."""

import numpy as np
from scipy.spatial.distance import cdist

from pyvoice._base.arrays import Array
from pyvoice._base.checks import real_within
from pyvoice._native.learners import kstar_scales
from pyvoice.classifiers.base import Classifier

# Some hundredths of a second, so that Ctrl-C is seen.
_PAIRS_PER_CALL = 1 << 23


class KStar(Classifier):
    """Each training row votes, weighted by how easily the query could turn into it.

    `blend` is the share of the rows that count as neighbours on each feature.
    """

    def __init__(self, blend: float = 0.2) -> None:
        self.blend = blend

    def _fit(self, X: Array, y: Array) -> None:
        real_within("blend", self.blend, 0, 1)
        self.rows_, self.codes_ = np.array(X, order="C"), y

    def _scales(self, values: Array, queries: Array) -> Array:
        distinct, places = np.unique(queries, return_inverse=True)
        values, step = np.sort(values), 1 + _PAIRS_PER_CALL // len(values)
        runs = np.split(distinct, range(step, len(distinct), step))
        scales: Array = np.concatenate([kstar_scales(values, run, self.blend) for run in runs])
        return scales.take(places)

    def _votes(self, X: Array) -> Array:
        scales = np.column_stack(list(map(self._scales, self.rows_.T, X.T)))
        votes = np.empty((len(X), len(self.classes_)))
        for i, query in enumerate(X):
            # In logarithms: a product of 193 factors would underflow.
            costs = 2 * cdist(query[None], self.rows_, "cityblock", w=scales[i])[0]
            votes[i] = np.bincount(self.codes_, np.exp(costs.min() - costs))
        return votes
