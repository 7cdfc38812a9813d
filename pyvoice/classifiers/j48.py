"""C4.5 (Quinlan 1993), as Weka's J48 has it."""

import numpy as np
from scipy.special import ndtri

from pyvoice._base.arrays import Array
from pyvoice._base.checks import integer, real_within
from pyvoice._learning.conversion.ours import TIE
from pyvoice._learning.steps.rules import LEAF
from pyvoice.classifiers.base import Classifier, class_counts
from pyvoice.classifiers.cuts import SortedRows, first_best, information

_LEAST_GAP = 1e-5


class J48(Classifier):
    """A decision tree, split by gain ratio and pruned by estimated errors, with subtree raising.

    Parameters
    ----------
    confidence : float
        Up to 0.5. A lower one prunes more.
    min_leaf : int
        The fewest rows in a leaf.

    Attributes
    ----------
    features_, thresholds_, children_, counts_ : arrays with a row per node
        The root is node 0, and a leaf has feature -1. Pruned nodes remain, unreachable.
    """

    def __init__(self, confidence: float = 0.25, min_leaf: int = 2) -> None:
        self.confidence, self.min_leaf = confidence, min_leaf

    def _fit(self, X: Array, y: Array) -> None:
        real_within("confidence", self.confidence, 1e-6, 0.5)
        integer("min_leaf", self.min_leaf, least=1)
        self._grow(X, y)
        self._collapse(X, y)
        self._prune(X, y)
        shape = len(self.features_), len(self.classes_)
        self.counts_ = class_counts(self._leaves(0, X, np.arange(len(X))), y, *shape)

    def _best_cut(self, node: SortedRows, y: Array) -> tuple[int, float] | None:
        n, totals = len(node.members), np.bincount(y[node.members])
        if n < 2 * self.min_leaf or totals.max() == n:
            return None
        least = 0.1 * n / len(self.classes_)
        allowed = node.allowed(
            self.min_leaf if least <= self.min_leaf else min(least, 25), _LEAST_GAP
        )
        below, above = node.counts(y, np.flatnonzero(totals))
        saved = information(totals) - information(below) - information(above)
        merits = np.where(allowed, saved / n, 0)
        cuts = first_best(merits)
        # Choosing among many cuts is paid for in bits (Quinlan 1996).
        gains = merits[np.arange(len(cuts)), cuts] - np.log2(np.maximum(allowed.sum(axis=1), 1)) / n
        if not (usable := gains > TIE).any():
            return None
        ratios = gains * n / information(np.array([cuts + 1, n - cuts - 1]))
        feature = int(
            first_best(np.where(usable & (gains >= gains[usable].mean() - 1e-3), ratios, -1))
        )
        return feature, node.midpoint(feature, cuts[feature])

    def _grow(self, X: Array, y: Array) -> None:
        features, thresholds, children = [LEAF], [0.0], [(0, 0)]
        pending = [(0, SortedRows.of(X))]
        while pending:
            node, rows = pending.pop()
            if cut := self._best_cut(rows, y):
                column, first = X[:, cut[0]], len(features)
                threshold = column[column - cut[1] < TIE].max()
                features[node], thresholds[node] = cut[0], threshold
                children[node] = first, first + 1
                features += [LEAF] * 2
                thresholds += [0.0] * 2
                children += [(0, 0)] * 2
                left = column - threshold < TIE
                pending += [(first, rows.only(left)), (first + 1, rows.only(~left))]
        self.features_, self.thresholds_ = np.array(features), np.array(thresholds)
        self.children_ = np.array(children)

    def _goes_right(self, nodes: Array | int, X: Array, rows: Array) -> Array:
        right: Array = X[rows, self.features_[nodes]] - self.thresholds_[nodes] >= TIE
        return right

    def _leaves(self, top: int, X: Array, rows: Array) -> Array:
        nodes, moving = np.full(len(rows), top), np.arange(len(rows))
        while len(moving := moving[self.features_[nodes[moving]] != LEAF]):
            right = self._goes_right(nodes[moving], X, rows[moving])
            nodes[moving] = self.children_[nodes[moving], right.astype(int)]
        return nodes

    def _branches(self, node: int, X: Array, rows: Array) -> list[tuple[int, Array]]:
        right = self._goes_right(node, X, rows)
        return list(zip(self.children_[node], (rows[~right], rows[right]), strict=True))

    def _sizes_and_errors(self, leaves: Array, y: Array) -> tuple[Array, Array]:
        reached, places = np.unique(leaves, return_inverse=True)
        counts = class_counts(places, y, len(reached), len(self.classes_))
        return counts.sum(axis=1), counts.sum(axis=1) - counts.max(axis=1)

    def _collapse(self, X: Array, y: Array) -> None:
        """Subtrees that make no fewer errors than a leaf would."""
        leaves, pending = self._leaves(0, X, np.arange(len(X))), [(0, np.arange(len(X)))]
        while pending:
            node, rows = pending.pop()
            errors = self._sizes_and_errors(leaves[rows], y[rows])[1].sum()
            if errors >= len(rows) - np.bincount(y[rows]).max():
                self.features_[node] = LEAF
            else:
                pending += self._branches(node, X, rows)

    def _estimated_errors(self, leaves: Array, y: Array) -> float:
        n, errors = self._sizes_and_errors(leaves, y)
        z, f = ndtri(1 - self.confidence), (errors + 0.5) / n
        bound = (f + z**2 / (2 * n) + z * np.sqrt((f * (1 - f) + z**2 / (4 * n)) / n)) / (
            1 + z**2 / n
        )
        return float(n @ np.where(errors == 0, 1 - self.confidence ** (1 / n), bound))

    def _prune(self, X: Array, y: Array) -> None:
        pending = [(0, np.arange(len(X)), False)]
        while pending:
            node, rows, children_done = pending.pop()
            if self.features_[node] == LEAF:
                continue
            left, right = self._branches(node, X, rows)
            if not children_done:
                pending += [(node, rows, True), (*left, False), (*right, False)]
                continue
            larger = left[0] if len(left[1]) > len(right[1]) else right[0]
            as_leaf, as_it_is, as_larger = (
                self._estimated_errors(leaves, y[rows])
                for leaves in (0 * rows, self._leaves(node, X, rows), self._leaves(larger, X, rows))
            )
            if as_leaf - min(as_it_is, as_larger) < 0.1 + TIE:
                self.features_[node] = LEAF
            elif as_larger - as_it_is < 0.1 + TIE:
                for array in (self.features_, self.thresholds_, self.children_):
                    array[node] = array[larger]
                pending.append((node, rows, False))
