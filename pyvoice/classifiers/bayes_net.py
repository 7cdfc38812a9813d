"""Weka's default Bayesian network."""

import math
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.naive_bayes import CategoricalNB
from sklearn.utils.validation import check_is_fitted, validate_data

from pyvoice._base.arrays import Array
from pyvoice._learning.conversion import steps_of
from pyvoice._learning.steps import applied
from pyvoice.classifiers.base import Classifier, encoded
from pyvoice.classifiers.cuts import SortedRows, information


def _cuts(column: SortedRows, y: Array, classes: Array) -> list[float]:
    """Fayyad and Irani (1993): halve a range while that shortens the description of the labels."""
    n = len(column.members)
    if not (allowed := column.allowed()[0]).any():
        return []
    below, above = (side[:, 0] for side in column.counts(y, classes))
    cut = int(np.where(allowed, information(below) + information(above), np.inf).argmin())
    parts = np.column_stack([below[:, cut] + above[:, cut], below[:, cut], above[:, cut]])
    bits, present = information(parts), np.count_nonzero(parts, axis=0)
    saved, (whole, lower, upper) = bits[0] - bits[1] - bits[2], present * bits / parts.sum(axis=0)
    cost = math.log2(n - 1) + math.log2(3 ** int(present[0]) - 2) - whole + lower + upper
    if saved <= max(cost, 0):
        return []
    first, second = (
        _cuts(SortedRows(column.rows[:, side], column.values[:, side]), y, classes)
        for side in (slice(cut + 1), slice(cut + 1, n))
    )
    return [*first, column.midpoint(0, cut), *second]


class MdlDiscretizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Numbers each feature's bins, whose borders (`cuts_`) are chosen to separate the classes."""

    def fit(self, X: Any, y: Any) -> Self:
        X, codes, classes = encoded(self, X, y)
        numbers = np.arange(len(classes))
        self.cuts_ = [np.array(_cuts(SortedRows.of(x[:, None]), codes, numbers)) for x in X.T]
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        return applied(steps_of(self), X).astype(int)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = []
        return tags


class BayesNet(Classifier):
    """Naive Bayes on discretised features, which is what K2 finds with one parent per node.

    `alpha` is added to every count.
    """

    def __init__(self, alpha: float = 0.5) -> None:
        self.alpha = alpha

    def _fit(self, X: Array, y: Array) -> None:
        self.discretizer_ = MdlDiscretizer().fit(X, y)
        counts = np.bincount(y) + self.alpha
        self.tables_ = CategoricalNB(alpha=self.alpha, class_prior=counts / counts.sum())
        self.tables_.fit(self.discretizer_.transform(X), y)
