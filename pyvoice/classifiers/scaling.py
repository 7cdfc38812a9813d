"""The default scaling, which outliers cannot upset."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from pyvoice._base.arrays import Array
from pyvoice._base.checks import positive_real
from pyvoice._learning.conversion import steps_of
from pyvoice._learning.steps import applied

_N_KNOTS = 33
_UNIT_VARIANCE = 12**0.5


class QuantileScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Replaces each value by its place among the training values, from ``-span / 2`` upwards.

    However far a value lies beyond those, it counts as the largest or the smallest. It is
    scikit-learn's `QuantileTransformer` with 33 quantiles, centred, and for any number of rows.

    Parameters
    ----------
    span : float
        The width of the output's range. The default gives a variance of 1.

    Examples
    --------
    >>> scaler = pyvoice.classifiers.QuantileScaler(span=2).fit([[1], [10], [100]])
    >>> scaler.transform([[10], [1e9]]).tolist()
    [[0.0], [1.0]]
    """

    def __init__(self, span: float = _UNIT_VARIANCE) -> None:
        self.span = span

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X, dtype=np.float64)
        shares = np.linspace(0, 1, _N_KNOTS)
        # Sorting first makes np.quantile several times quicker.
        knots = np.quantile(np.sort(X.T), shares, axis=1).T
        self.knots_ = np.maximum.accumulate(knots, axis=1)  # whatever the rounding
        # Equal knots share the middle of their places.
        equal = self.knots_[:, :, None] == self.knots_[:, None]
        self.levels_ = positive_real("span", self.span) * (equal @ shares / equal.sum(axis=2) - 0.5)
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        return applied(steps_of(self), validate_data(self, X, dtype=np.float64, reset=False))
