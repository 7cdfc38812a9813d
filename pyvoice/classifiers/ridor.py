"""Ripple-down rules (Gaines and Compton 1995), learnt by reduced-error pruning as in Weka."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_random_state

from pyvoice._base.arrays import Array
from pyvoice._base.checks import integer
from pyvoice._learning.conversion.ours import TIE
from pyvoice.classifiers.base import Classifier
from pyvoice.classifiers.cuts import SortedRows, first_best


class _Condition(NamedTuple):
    feature: int
    threshold: float
    above: bool


def _covered(X: Array, rule: Any) -> Array:
    covered = np.ones(len(X), bool)
    for feature, threshold, above in rule:
        covered &= (X[:, int(feature)] > threshold) == above
    return covered


def _share(positive: Array, among: Array) -> float:
    return float(positive[among].mean()) if among.any() else 0.0


class Ridor(Classifier):
    """A default class, rules that make exceptions to it, and exceptions to those.

    Parameters
    ----------
    folds : int
        One part in this many prunes each rule, and the others grow it.
    min_rows : int
        The fewest rows on each side of a condition.

    Attributes
    ----------
    rules_ : list of arrays
        Rows of (feature, threshold, above). Rule i leads from node `parents_[i]` to node i + 1.
    codes_ : list of int
        Each node's class.
    """

    def __init__(self, folds: int = 3, min_rows: int = 2, random_state: Any = 0) -> None:
        self.folds, self.min_rows, self.random_state = folds, min_rows, random_state

    def _fit(self, X: Array, y: Array) -> None:
        integer("folds", self.folds, least=2)
        integer("min_rows", self.min_rows, least=1)
        rng, table = check_random_state(self.random_state), SortedRows.of(X)
        self.rules_: list[Array] = []
        self.parents_: list[int] = []
        self.codes_: list[int] = []
        nodes = [np.ones(len(X), bool)]
        for node, rows in enumerate(nodes):
            default, rules = self._best_default(X, y, table.only(rows), rng)
            self.codes_.append(default)
            for rule in rules:
                self.rules_.append(np.array(rule, float))
                self.parents_.append(node)
                nodes.append(rows & (y != default) & _covered(X, rule))

    def _best_default(
        self, X: Array, y: Array, node: SortedRows, rng: np.random.RandomState
    ) -> tuple[int, list[list[_Condition]]]:
        counts = np.bincount(y[node.members])
        best: tuple[int, list[list[_Condition]]] = int(counts.argmax()), []
        most_right, candidates = float(counts.max()), np.flatnonzero(counts >= self.folds)
        for default in candidates if len(candidates) > 1 else ():
            rules, right = self._exceptions(X, y != default, node, rng)
            if right > most_right + TIE:
                best, most_right = (int(default), rules), right
        return best

    def _exceptions(
        self, X: Array, positive: Array, node: SortedRows, rng: np.random.RandomState
    ) -> tuple[list[list[_Condition]], float]:
        """The rules, and the number of rows that they are expected to get right."""
        left, rules, right = np.zeros(len(X), bool), [], 0.0
        left[node.members] = True
        while np.count_nonzero(left & positive) >= self.folds:
            shuffled, pruning = rng.permutation(np.flatnonzero(left)), np.zeros(len(X), bool)
            by_class = shuffled[positive[shuffled].argsort(kind="stable")]
            pruning[by_class[self.folds - 1 :: self.folds]] = True
            rule = self._grown(X, positive, node.only(left & ~pruning))
            worths = [
                _share(positive, pruning & _covered(X, rule[:n])) for n in range(len(rule) + 1)
            ]
            while len(rule) > 1 and worths[len(rule) - 1] > worths[len(rule)] + TIE:
                rule.pop()
            worth = worths[len(rule)]
            if not rule or worth < 0.5 - TIE or (len(rule) == 1 and worth < worths[0] - TIE):
                break
            rules.append(rule)
            right += worth * np.count_nonzero(left & _covered(X, rule))
            left &= ~_covered(X, rule)
        return rules, right + np.count_nonzero(left & ~positive)

    def _grown(self, X: Array, positive: Array, rows: SortedRows) -> list[_Condition]:
        rule: list[_Condition] = []
        while 0 < (share := positive[rows.members].mean()) < 1:
            n = len(rows.members)
            allowed = rows.allowed(max(self.min_rows, min(0.05 * n, 25)))
            logs, sizes = np.log2(np.maximum(np.arange(n + 1), 1)), np.arange(1, n)
            below, above = (
                hits[0] * (logs.take(hits[0]) - np.log2(size * share)) * allowed
                for hits, size in zip(
                    rows.counts(positive, np.array([True])), (sizes, sizes[::-1]), strict=True
                )
            )
            gains = np.maximum(below, above)
            feature, cut = divmod(int(first_best(gains.ravel())), n - 1)
            if gains[feature, cut] <= TIE:
                break
            upper = bool(above[feature, cut] > below[feature, cut])
            rule.append(_Condition(feature, rows.midpoint(feature, cut), upper))
            rows = rows.only(_covered(X, rule[-1:]))
        return rule
