"""The steps of trees, rules and tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._learning.steps.base import Step, run_starts

LEAF = -1


@dataclass(eq=False, repr=False)
class Trees(Step):
    """The sum of the `values` of the leaves that a row reaches from each of the `roots`.

    The other fields have an entry for each node. A row goes right if its feature is above the
    threshold. Children come after their parent, so every path ends.
    """

    kind = "trees"
    rows_at_once = 512
    roots: Array
    features: Array
    thresholds: Array
    left: Array
    right: Array
    values: Array  # (nodes, outputs)

    @staticmethod
    def joined(parts: Sequence["Trees"]) -> "Trees":
        """Their sum, as one step."""
        starts = run_starts([part.features for part in parts])

        def renumbered(name: str) -> Array:
            nodes = (getattr(part, name) for part in parts)
            return np.concatenate(list(map(np.add, nodes, starts)))

        return Trees(
            roots=renumbered("roots"),
            features=np.concatenate([part.features for part in parts]),
            thresholds=np.concatenate([part.thresholds for part in parts]),
            left=renumbered("left"),
            right=renumbered("right"),
            values=np.concatenate([part.values for part in parts]),
        )

    def __call__(self, X: Array) -> Array:
        nodes = np.tile(self.roots, len(X))
        moving = np.flatnonzero(self.features[nodes] != LEAF)
        while len(moving):
            at, rows = nodes[moving], moving // len(self.roots)
            above = X[rows, self.features[at]] > self.thresholds[at]
            nodes[moving] = np.where(above, self.right[at], self.left[at])
            moving = moving[self.features[nodes[moving]] != LEAF]
        sums: Array = self.values[nodes.reshape(len(X), -1)].sum(axis=1, dtype=float)
        return sums

    def width(self, n_inputs: int) -> int:
        n_nodes = self.count_indices("features", None, least=LEAF, below=n_inputs)
        self.require(0 < self.count_indices("roots", None, below=n_nodes) <= n_nodes, "roots")
        self.shape_of("thresholds", n_nodes)
        inner = np.flatnonzero(self.features != LEAF)
        for side in ("left", "right"):
            self.count_indices(side, n_nodes, least=LEAF, below=n_nodes)
            self.require((getattr(self, side)[inner] > inner).all(), side)
        return self.shape_of("values", n_nodes, None)[1]


@dataclass(eq=False, repr=False)
class Rules(Step):
    """1 for each rule whose conditions all hold, and else 0.

    A condition is ``low < feature <= high``, and `starts` parts the conditions into rules.
    """

    kind = "rules"
    rows_at_once = 128
    features: Array
    lows: Array
    highs: Array
    starts: Array

    def __call__(self, X: Array) -> Array:
        lengths, columns = np.diff(self.starts), np.ascontiguousarray(X.T)
        matches = np.ones((len(lengths), len(X)), bool)
        for place in range(lengths.max(initial=0)):
            rules = np.flatnonzero(lengths > place)
            conditions = self.starts[rules] + place
            values = columns[self.features[conditions]]
            matches[rules] &= values > self.lows[conditions, None]
            matches[rules] &= values <= self.highs[conditions, None]
        return matches.T.astype(float)

    def width(self, n_inputs: int) -> int:
        n_conditions = self.count_indices("features", None, below=n_inputs)
        self.shape_of("lows", n_conditions)
        self.shape_of("highs", n_conditions)
        return self.count_runs("starts", None, total=n_conditions)


@dataclass(eq=False, repr=False)
class Exceptions(Step):
    """The node at which a row ends. If input i is 1, it leads from `parents[i]` to node i + 1."""

    kind = "exceptions"
    parents: Array

    def __call__(self, X: Array) -> Array:
        nodes = np.zeros(len(X))
        for rule, parent in enumerate(self.parents):
            nodes[(nodes == parent) & (X[:, rule] == 1)] = rule + 1
        return nodes[:, None]

    def width(self, n_inputs: int) -> int:
        self.count_indices("parents", n_inputs, below=n_inputs)
        return 1


@dataclass(eq=False, repr=False)
class Lookup(Step):
    """Each input picks a row of its own run of the `table`, and those rows are summed."""

    kind = "lookup"
    rows_at_once = 512
    table: Array
    starts: Array

    @staticmethod
    def of(tables: Sequence[Array]) -> "Lookup":
        return Lookup(table=np.concatenate(tables), starts=run_starts(tables))

    def __call__(self, X: Array) -> Array:
        places = np.clip(X, 0, np.diff(self.starts) - 1).astype(int)
        sums: Array = self.table[self.starts[:-1] + places].sum(axis=1, dtype=float)
        return sums

    def width(self, n_inputs: int) -> int:
        n_rows, n_outputs = self.shape_of("table", None, None)
        self.count_runs("starts", n_inputs, total=n_rows)
        self.require(np.diff(self.starts).all(), "starts")
        return n_outputs
