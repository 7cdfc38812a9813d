"""What our classifiers share: scikit-learn's checks of the input, and labels as numbers."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pyvoice._base.arrays import Array
from pyvoice._learning.conversion import steps_of
from pyvoice._learning.steps import applied


def encoded(estimator: BaseEstimator, X: Any, y: Any) -> tuple[Array, Array, Array]:
    """The checked features, each row's class as a number, and the classes."""
    X, y = validate_data(estimator, X, y, dtype=np.float64)
    check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    return X, codes, classes


def class_counts(places: Array, y: Array, n_places: int, n_classes: int) -> Array:
    """How many rows of each class there are in each place: shape (places, classes)."""
    return np.bincount(places * n_classes + y, minlength=n_places * n_classes).reshape(
        -1, n_classes
    )


class Classifier(ClassifierMixin, BaseEstimator):
    """Subclasses learn plain arrays, and answer by the steps that a model file would hold."""

    def _fit(self, X: Array, y: Array) -> None:
        raise NotImplementedError

    def _probabilities(self, X: Array) -> Array:
        return applied(steps_of(self), X)

    def fit(self, X: Any, y: Any) -> Self:
        X, codes, self.classes_ = encoded(self, X, y)
        self._fit(X, codes)
        return self

    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self)
        return self._probabilities(validate_data(self, X, dtype=np.float64, reset=False))

    def predict(self, X: Any) -> Array:
        winners = self.predict_proba(X).argmax(axis=1)
        labels: Array = self.classes_[winners]
        return labels
