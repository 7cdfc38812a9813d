"""K*, the entropic nearest-neighbour learner of Cleary and Trigg (1995)."""

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._base.checks import real_within
from pyvoice.classifiers.base import Classifier


class KStar(Classifier):
    """Each training row votes, weighted by how easily the query could turn into it.

    `blend` is the share of the rows that count as neighbours on each feature.
    """

    def __init__(self, blend: float = 0.2) -> None:
        self.blend = blend

    def _fit(self, X: Array, y: Array) -> None:
        real_within("blend", self.blend, 0, 1)
        self.rows_, self.codes_ = np.array(X, order="C"), y
