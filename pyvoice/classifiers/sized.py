"""Weka's settings that depend on the size of the data."""

from typing import Any

from sklearn.base import clone

from pyvoice._base.arrays import Array
from pyvoice.classifiers.base import Classifier


class WekaSized(Classifier):
    """Fits a perceptron with (d + K) / 2 hidden units, or a forest with log2(d) + 1 features per
    split, where that setting is "weka"."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def _fit(self, X: Array, y: Array) -> None:
        d, given = X.shape[1], self.estimator.get_params()
        sizes = {
            "hidden_layer_sizes": ((d + len(self.classes_)) // 2,),
            "max_features": d.bit_length(),
        }
        wanted = {name: size for name, size in sizes.items() if given.get(name) == "weka"}
        self.estimator_ = clone(self.estimator).set_params(**wanted).fit(X, y)

    def _probabilities(self, X: Array) -> Array:
        shares: Array = self.estimator_.predict_proba(X)
        return shares
