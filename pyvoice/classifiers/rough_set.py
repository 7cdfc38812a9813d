"""Rough-set rules from local reducts (Bazan, Nguyen, Nguyen, Synak and Wróblewski 2000)."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._learning.conversion.ours import rough_set_rules
from pyvoice._learning.steps.base import run_starts
from pyvoice.classifiers.base import Classifier
from pyvoice.classifiers.cuts import SortedRows
from pyvoice.errors import ParameterError

# All reducts take a bit for every subset of the features, for every row.
_MOST_FEATURES_FOR_ALL, _MOST_BITS_BY_DEFAULT = 22, 1 << 27


def _discerning_cuts(X: Array, y: Array) -> list[Array]:
    """Splits the rows again and again where the most pairs of different classes are parted."""
    cuts: list[list[float]] = [[] for _ in X.T]
    pending = [SortedRows.of(X)]
    while pending:
        rows = pending.pop()
        if len(classes := np.unique(y[rows.members])) < 2:
            continue
        below, above = rows.counts(y, classes)
        sizes = np.arange(1, len(rows.members))
        parted = (sizes * sizes[::-1] - (below.astype(int) * above).sum(axis=0)) * rows.allowed()
        if parted.any():
            feature, cut = divmod(int(parted.argmax()), len(sizes))
            cuts[feature].append(rows.midpoint(feature, cut))
            upper = X[:, feature] > cuts[feature][-1]
            pending += [rows.only(upper), rows.only(~upper)]
    return [np.unique(found) for found in cuts]


def _as_number(bits: Array) -> int:
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")


@lru_cache(maxsize=1)
def _subsets_with(n_features: int) -> list[int]:
    return [_as_number(np.arange(1 << n_features) >> j & 1) for j in range(n_features)]


def _all_reducts(differences: Array) -> Iterator[Array]:
    """The minimal sets of features that meet every row. Bit s of a number stands for subset s."""
    n_features = differences.shape[1]
    powers, holding = 1 << np.arange(n_features), _subsets_with(n_features)
    agreeing = np.zeros(1 << n_features, bool)
    agreeing[~differences @ powers] = True
    failing = _as_number(agreeing)
    for j, subsets in enumerate(holding):
        failing |= (failing & subsets) >> (1 << j)
    minimal = meeting = failing ^ ((1 << len(agreeing)) - 1)
    for j, subsets in enumerate(holding):
        minimal &= ~((meeting & ~subsets) << (1 << j))
    packed = np.frombuffer(minimal.to_bytes(len(agreeing) // 8 + 1, "little"), np.uint8)
    for subset in np.flatnonzero(np.unpackbits(packed, bitorder="little")):
        yield np.flatnonzero(subset & powers)


def _greedy_reduct(differences: Array) -> Iterator[Array]:
    chosen = []
    while len(differences):
        chosen.append(int(differences.sum(axis=0, dtype=np.int32).argmax()))
        differences = differences[~differences[:, chosen[-1]]]
    yield np.sort(np.array(chosen, int))


class RoughSet(Classifier):
    """Rules from the fewest binned features that tell each training row from the other classes.

    Parameters
    ----------
    reducts : {"auto", "all", "greedy"}
        Every such set for each row, which takes time exponential in the features that have cuts,
        or one. "auto" takes all where that is quick; `reducts_` tells which it was.
    """

    def __init__(self, reducts: str = "auto") -> None:
        self.reducts = reducts

    def _bins(self, X: Array) -> Array:
        """For the features that have cuts, with the bins of all of them numbered in one series."""
        bins, first = [], 0
        for cuts, column in zip(self.cuts_, X.T, strict=True):
            if len(cuts):
                bins.append(first + np.searchsorted(cuts, column, side="right"))
                first += len(cuts) + 1
        return np.array(bins, np.int32).reshape(len(bins), len(X)).T.copy()

    def _fit(self, X: Array, y: Array) -> None:
        if self.reducts not in ("auto", "all", "greedy"):
            raise ParameterError(f"reducts={self.reducts!r} is unknown; use auto, all or greedy")
        self.cuts_ = _discerning_cuts(X, y)
        bins = self._bins(X)
        n_features = bins.shape[1]
        quick = len(X) * max(1 << n_features, 16 * len(X)) <= _MOST_BITS_BY_DEFAULT
        quick &= n_features <= _MOST_FEATURES_FOR_ALL
        self.reducts_ = self.reducts.replace("auto", "all" if quick else "greedy")
        if self.reducts_ == "all" and n_features > _MOST_FEATURES_FOR_ALL:
            raise ParameterError(
                f"{n_features} features have cuts, and all reducts can be found for at most "
                f"{_MOST_FEATURES_FOR_ALL}; use reducts='greedy'"
            )
        find, rules = _all_reducts if self.reducts_ == "all" else _greedy_reduct, set()
        for code in range(len(self.classes_)):
            others = bins[y != code]
            for row in np.unique(bins[y == code], axis=0):
                differences = others != row
                for reduct in find(differences[differences.any(axis=1)]):
                    rules.add(tuple(row[reduct].tolist()))
        ordered = sorted(rules)
        self.rule_bins_ = np.array([place for rule in ordered for place in rule], np.int32)
        self.rule_starts_ = run_starts(ordered)
        members, matching = np.eye(len(self.classes_))[y], rough_set_rules(self)
        self.rule_votes_ = np.zeros((len(ordered), len(self.classes_)))
        for begin in range(0, len(X), matching.rows_at_once):
            block = slice(begin, begin + matching.rows_at_once)
            self.rule_votes_ += matching(X[block]).T @ members[block]
        self.class_shares_ = members.mean(axis=0)
