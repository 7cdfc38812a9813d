"""Checking what is to be learnt from, and reading any classifier's answers."""

from copy import copy
from typing import Any, NamedTuple

import numpy as np
from sklearn.pipeline import Pipeline

from pyvoice._base.arrays import Array
from pyvoice._learning.conversion.singles import margin_sums
from pyvoice._learning.folds import column
from pyvoice.corpus.classes import check_not_continuous
from pyvoice.corpus.speakers import is_blank
from pyvoice.errors import ParameterError


class Answers(NamedTuple):
    labels: Array
    scores: Array  # for each row and class, its probability, or else its margin


def checked_labels(y: Any, n_rows: int) -> Array:
    labels = column("y", y, n_rows)
    blank = is_blank(labels) & (labels.dtype.kind != "U" or labels == "")
    if blank.any():
        raise ParameterError(
            f"{blank.sum()} rows have no label, such as row {blank.argmax()}; drop them"
        )
    if labels.dtype.kind == "O":
        labels = np.array(labels.tolist())
    check_not_continuous(labels)
    if labels.dtype.kind in "OS" or (labels.dtype.kind == "f" and (labels % 1).any()):
        labels = labels.astype(str)
    if len(classes := np.unique(labels)) < 2:
        raise ParameterError(
            f"there is only one class, {str(classes[0])!r}; a classifier needs rows of at least two"
        )
    return labels


def _margins(estimator: Any, X: Array) -> Array:
    if isinstance(estimator, Pipeline):
        for _, step in estimator.steps[:-1]:
            X = step.transform(X) if hasattr(step, "transform") else X
        return _margins(estimator[-1], X)
    if hasattr(estimator, "best_estimator_"):
        return _margins(estimator.best_estimator_, X)
    if hasattr(estimator, "decision_function_shape") and len(estimator.classes_) > 2:
        # By default an SVM counts votes, which are much the same for a clear clip and a close one.
        by_pairs = copy(estimator).set_params(decision_function_shape="ovo")
        return margin_sums(len(estimator.classes_))(by_pairs.decision_function(X))
    margins: Array = estimator.decision_function(X)
    return np.column_stack([-margins, margins]) if margins.ndim == 1 else margins


def class_scores(estimator: Any, X: Array) -> Answers:
    classes = estimator.classes_
    if hasattr(estimator, "predict_proba"):
        scores = estimator.predict_proba(X)
    elif hasattr(estimator, "decision_function"):
        scores = _margins(estimator, X)
    else:
        scores = (estimator.predict(X)[:, None] == classes).astype(float)
    last = estimator
    while isinstance(last, Pipeline):
        last = last[-1]
    # Ours answer with their likeliest class, and some are too slow to ask twice.
    is_ours = type(last).__module__.startswith("pyvoice.classifiers")
    labels = classes[scores.argmax(axis=1)] if is_ours else estimator.predict(X)
    return Answers(labels=labels, scores=scores)
