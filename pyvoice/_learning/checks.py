"""Checking what is to be learnt from, and reading any classifier's answers."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from pyvoice._base.arrays import Array
from pyvoice._learning.folds import column, is_blank
from pyvoice.errors import ParameterError


def checked_features(X: Any) -> Array:
    try:
        table = np.asarray(X, np.float64)
    except (TypeError, ValueError) as error:
        raise ParameterError(f"X must hold only numbers, in rows of one length ({error})") from None
    if table.ndim != 2 or not table.size:
        raise ParameterError(f"X has shape {table.shape}; it must be (rows, features)")
    if len(bad := np.argwhere(~np.isfinite(table))):
        row, place = bad[0]
        raise ParameterError(
            f"X has {len(bad)} NaN or infinite cells, the first in row {row}, column "
            f"{X.columns[place] if hasattr(X, 'columns') else place}; fill them in or drop their "
            "rows"
        )
    if (largest := np.abs(table).max()) > np.finfo(np.float32).max:
        raise ParameterError(f"X holds {largest:g}, which is too large to learn from; rescale it")
    return table


def checked_labels(y: Any, n_rows: int) -> Array:
    labels = column("y", y, n_rows)
    blank = is_blank(labels) & (labels.dtype.kind != "U" or labels == "")
    if blank.any():
        raise ParameterError(
            f"{blank.sum()} rows have no label, such as row {blank.argmax()}; drop them"
        )
    if labels.dtype.kind == "O":
        labels = np.array(labels.tolist())
    if labels.dtype.kind in "OS" or (labels.dtype.kind == "f" and (labels % 1).any()):
        labels = labels.astype(str)
    if len(classes := np.unique(labels)) < 2:
        raise ParameterError(
            f"there is only one class, {str(classes[0])!r}; a classifier needs rows of at least two"
        )
    return labels


def class_scores(estimator: Any, X: Array) -> tuple[Array, Array]:
    """Each row's answer, and a score for each class: its probability, or else its margin."""
    classes = estimator.classes_
    if hasattr(estimator, "predict_proba"):
        scores = estimator.predict_proba(X)
    elif hasattr(estimator, "decision_function"):
        scores = estimator.decision_function(X)
        scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    else:
        scores = (estimator.predict(X)[:, None] == classes).astype(float)
    last = estimator
    while isinstance(last, Pipeline):
        last = last[-1]
    # Ours answer with their likeliest class, and some are too slow to ask twice.
    is_ours = type(last).__module__.startswith("pyvoice.")
    return classes[scores.argmax(axis=1)] if is_ours else estimator.predict(X), scores
