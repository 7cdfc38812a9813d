"""OneR (Holte 1993)."""

from typing import Any

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._base.checks import integer
from pyvoice._native.learners import bucket_starts
from pyvoice.classifiers.base import Classifier, class_counts


class OneR(Classifier):
    """The best rule on a single feature, `feature_`, with buckets that start at `borders_`.

    A bucket stays open until its majority has `min_bucket` rows.
    """

    def __init__(self, min_bucket: int = 6) -> None:
        self.min_bucket = min_bucket

    def _fit(self, X: Array, y: Array) -> None:
        least, most_right = integer("min_bucket", self.min_bucket, least=1), -1
        for feature, column in enumerate(X.T):
            values, places = np.unique(column, return_inverse=True)
            counts = class_counts(places, y, len(values), len(self.classes_))
            starts = bucket_starts(counts, least)
            buckets = np.add.reduceat(counts, starts)
            if (right := buckets.max(axis=1).sum()) > most_right:
                winners = buckets.argmax(axis=1)
                changes = np.flatnonzero(np.diff(winners, prepend=-1))
                upper = starts[changes[1:]]
                most_right, self.feature_, self.codes_ = right, feature, winners[changes]
                self.borders_ = values[upper - 1] / 2 + values[upper] / 2

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # one feature cannot part three blobs in a plane
        return tags
