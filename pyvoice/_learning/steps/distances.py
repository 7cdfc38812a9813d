"""Steps that compare a row with stored ones."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._learning.steps.base import Step

# Some hundredths of a second, so that Ctrl-C is seen.
_PAIRS_PER_CALL = 1 << 23


def _squares(rows: Array) -> Array:
    squares: Array = np.einsum("ij,ij->i", rows, rows)
    return squares


@dataclass(eq=False, repr=False)
class Kernel(Step):
    """An SVM's kernel, between the row and each of `vectors`."""

    kind = "kernel"
    rows_at_once = 256
    function: str
    vectors: Array
    gamma: float
    offset: float
    degree: int

    def __call__(self, X: Array) -> Array:
        if self.function == "rbf":
            squared = _squares(X)[:, None] + _squares(self.vectors) - 2 * X @ self.vectors.T
            near: Array = np.exp(-self.gamma * np.maximum(squared, 0))
            return near
        products = self.gamma * (X @ self.vectors.T) + self.offset
        alike: Array = products**self.degree if self.function == "poly" else np.tanh(products)
        return alike

    def width(self, n_inputs: int) -> int:
        self.require(self.function in ("rbf", "poly", "sigmoid"), "function")
        self.require(self.gamma >= 0 and self.degree >= 0, "settings")
        return self.shape_of("vectors", None, n_inputs)[0]


@dataclass(eq=False, repr=False)
class Gaussians(Step):
    """The log of each class's density, whose features are independent, but for a constant."""

    kind = "gaussians"
    rows_at_once = 256
    means: Array  # (classes, features)
    variances: Array

    def __call__(self, X: Array) -> Array:
        costs = (X[:, None] - self.means) ** 2 / self.variances + np.log(self.variances)
        logs: Array = -costs.sum(axis=2) / 2
        return logs

    def width(self, n_inputs: int) -> int:
        n_classes, _ = self.shape_of("variances", *self.shape_of("means", None, n_inputs))
        self.require((self.variances > 0).all(), "variances")
        return n_classes


@dataclass(eq=False, repr=False)
class Outside(Step):
    """The share of a row's values that lie outside their ranges, as a multiple of `limit`."""

    kind = "outside"
    lows: Array
    highs: Array
    limit: float

    def __call__(self, X: Array) -> Array:
        outside = (self.lows > X) | (self.highs < X)
        multiples: Array = outside.mean(axis=1, keepdims=True) / self.limit
        return multiples

    def width(self, n_inputs: int) -> int:
        self.shape_of("lows", n_inputs)
        self.shape_of("highs", n_inputs)
        self.require(self.limit > 0, "limit")
        return 1


def _ratio(above: Array, below: Array) -> Array:
    ratios: Array = above / np.where(below == 0, 1, below)
    return ratios


def _cosine(rows: Array, query: Array) -> Array:
    return 1 - _ratio(rows @ query, np.sqrt(_squares(rows) * (query @ query)))


METRICS: dict[str, Callable[[Array, Array], Array]] = {
    "euclidean": lambda rows, query: np.sqrt(_squares(rows - query)),
    "sqeuclidean": lambda rows, query: _squares(rows - query),
    "manhattan": lambda rows, query: np.abs(rows - query).sum(axis=1),
    "chebyshev": lambda rows, query: np.abs(rows - query).max(axis=1),
    "hamming": lambda rows, query: (rows != query).mean(axis=1),
    "cosine": _cosine,
    "correlation": lambda rows, query: _cosine(
        rows - rows.mean(axis=1, keepdims=True), query - query.mean()
    ),
    "canberra": lambda rows, query: _ratio(abs(rows - query), abs(rows) + abs(query)).sum(axis=1),
    "braycurtis": lambda rows, query: _ratio(
        abs(rows - query).sum(axis=1), (abs(rows) + abs(query)).sum(axis=1)
    ),
}


def _count_classes(step: "Neighbours | KStarVotes", n_inputs: int) -> int:
    n_rows, _ = step.shape_of("rows", None, n_inputs)
    step.require(step.count_indices("classes", n_rows, below=n_rows), "rows")
    return int(step.classes.max()) + 1


@dataclass(eq=False, repr=False)
class Neighbours(Step):
    """The votes of the `k` nearest rows. `power` is that of the metric "minkowski"."""

    kind = "neighbours"
    rows: Array
    classes: Array
    k: int
    metric: str
    power: float
    by_distance: bool

    def _distances(self, query: Array) -> Array:
        if self.metric != "minkowski":
            return METRICS[self.metric](self.rows, query)
        distances: Array = np.linalg.norm(self.rows - query, self.power, axis=1)
        return distances

    def __call__(self, X: Array) -> Array:
        votes = np.empty((len(X), self.classes.max() + 1))
        for place, query in enumerate(X):
            distances = self._distances(query)
            nearest = distances.argsort(kind="stable")[: self.k]
            weights: Array = np.ones(self.k)
            if self.by_distance:
                exact = distances[nearest] <= 0
                weights = exact if exact.any() else 1 / distances[nearest]
            votes[place] = np.bincount(self.classes[nearest], weights, votes.shape[1])
        return votes

    def width(self, n_inputs: int) -> int:
        n_classes = _count_classes(self, n_inputs)
        self.require(0 < self.k <= len(self.rows), "k")
        self.require(self.metric in (*METRICS, "minkowski") and self.power > 0, "metric")
        return n_classes


@dataclass(eq=False, repr=False)
class KStarVotes(Step):
    """Cleary and Trigg (1995): each row votes by how easily the query could turn into it."""

    kind = "kstar"
    rows: Array
    classes: Array
    blend: float

    def _scales(self, values: Array, queries: Array) -> Array:
        from pyvoice._native.learners import kstar_scales

        distinct, places = np.unique(queries, return_inverse=True)
        values, step = np.sort(values.astype(float)), 1 + _PAIRS_PER_CALL // len(values)
        runs = np.split(distinct, range(step, len(distinct), step))
        scales: Array = np.concatenate([kstar_scales(values, run, self.blend) for run in runs])
        return scales.take(places)

    def __call__(self, X: Array) -> Array:
        self.require(np.isfinite(X).all(), "inputs")  # compiled code searches among them
        scales = np.column_stack(list(map(self._scales, self.rows.T, X.T)))
        votes, gaps = np.empty((len(X), self.classes.max() + 1)), np.empty(self.rows.shape)
        for place, query in enumerate(X):
            np.subtract(self.rows, query, out=gaps)
            # In logarithms: a product of 193 factors would underflow.
            costs = 2 * (np.abs(gaps, out=gaps) @ scales[place])
            votes[place] = np.bincount(self.classes, np.exp(costs.min() - costs))
        return votes

    def width(self, n_inputs: int) -> int:
        n_classes = _count_classes(self, n_inputs)
        self.require(np.isfinite(self.rows).all(), "rows")
        self.require(0 <= self.blend <= 1, "blend")
        return n_classes
