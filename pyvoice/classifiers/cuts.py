"""Weighing every threshold on every feature at once."""

from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from pyvoice._base.arrays import Array
from pyvoice._learning.conversion.ours import TIE


class SortedRows(NamedTuple):
    """Some rows in ascending order of each feature. Cut i lies between places i and i + 1."""

    rows: Array  # (features, rows)
    values: Array

    @staticmethod
    def of(X: Array) -> "SortedRows":
        columns = np.ascontiguousarray(X.T)
        order = columns.argsort(axis=1)
        return SortedRows(order, np.take_along_axis(columns, order, axis=1))

    @property
    def members(self) -> Array:
        members: Array = self.rows[0]
        return members

    def only(self, wanted: Array) -> "SortedRows":
        """`wanted` is True or False for every row of the whole table."""
        kept = np.flatnonzero(wanted[self.rows]).reshape(len(self.rows), -1)
        return SortedRows(self.rows.take(kept), self.values.take(kept))

    def counts(self, y: Array, classes: Array) -> tuple[Array, Array]:
        """The rows of each class below and above each cut: shape (classes, features, cuts)."""
        running = (y[self.rows] == classes[:, None, None]).cumsum(axis=2, dtype=np.int32)
        return running[..., :-1], running[..., -1:] - running[..., :-1]

    def allowed(self, least_rows: float = 1, least_gap: float = 0) -> Array:
        """The cuts between distinct values that leave enough rows on each side."""
        below = np.arange(1, len(self.members))
        large = np.minimum(below, below[::-1]) >= least_rows - TIE
        allowed: Array = large & (self.values[:, :-1] + least_gap < self.values[:, 1:])
        return allowed

    def midpoint(self, feature: int, cut: int) -> float:
        """Always below the upper value, even if no float lies between the two."""
        low, high = self.values[feature, cut : cut + 2]
        return float(min(low / 2 + high / 2, np.nextafter(high, low)))


def information(counts: Array) -> Array:
    """The entropy in bits of the counts along the first axis, times their sum."""
    totals = counts.sum(axis=0)
    numbers = np.arange(totals.max() + 1)
    table = xlogy(numbers, numbers) / np.log(2)
    bits: Array = table.take(totals) - table.take(counts).sum(axis=0)
    return bits


def first_best(merits: Array) -> Array:
    """Along the last axis, the first place that ties with the highest."""
    places: Array = (merits >= merits.max(axis=-1, keepdims=True) - TIE).argmax(axis=-1)
    return places
