"""Scores of predictions. Classes are numbers here, and a prediction of -1 is always wrong."""

from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix

from pyvoice._base.arrays import Array

_N_RESAMPLES = 2000


def binary_auc(positive: Array, scores: Array) -> float:
    """The chance that a positive row outscores a negative one, a tie counting half."""
    # Not roc_auc_score, which takes 1.2 ms for a fold of 800 rows where this takes 0.015: a search
    # needs five for each subset, and LDA scores a whole subset in 1.1 ms.
    lower, higher = np.sort(scores[~positive]), np.sort(scores[positive])
    wins = np.searchsorted(lower, higher).sum() + np.searchsorted(lower, higher, "right").sum()
    return float(wins / (2 * len(lower) * len(higher))) if len(lower) and len(higher) else np.nan


def auc(y: Array, scores: Array) -> float:
    """Of each class against the rest, weighted by class size. NaN if there is only one class."""
    if scores.shape[1] == 2:
        return binary_auc(y == 1, scores[:, 1])
    shares = np.bincount(y) / len(y)
    return float(sum(shares[k] * binary_auc(y == k, scores[:, k]) for k in np.flatnonzero(shares)))


def _balanced(hits: Array, totals: Array) -> Array:
    """Over the classes that are present, along the last axis."""
    recalls: Array = (hits / np.maximum(totals, 1)).sum(axis=-1) / (totals > 0).sum(axis=-1)
    return recalls


def _interval(hits: Array, totals: Array) -> list[float]:
    """The middle 95 % when speakers, the rows of the arguments, are drawn with replacement."""
    rng, n = np.random.default_rng(0), len(hits)
    both = np.hstack([hits, totals]).astype(float)
    draws = [np.bincount(rng.integers(n, size=n), minlength=n) @ both for _ in range(_N_RESAMPLES)]
    low, high = np.percentile(_balanced(*np.hsplit(np.array(draws), 2)), [2.5, 97.5])
    return [float(low), float(high)]


def summary(
    y: Array, predicted: Array, scores: Array, speakers: Array, labels: list[Any]
) -> dict[str, Any]:
    """Every figure of an `Evaluation`."""
    n_classes, speakers = len(labels), np.unique(speakers, return_inverse=True)[1]
    hits, totals = np.zeros((2, speakers.max() + 1, n_classes), int)
    np.add.at(hits, (speakers, y), predicted == y)
    np.add.at(totals, (speakers, y), 1)
    confusion = confusion_matrix(y, predicted, labels=np.arange(n_classes))
    right, support, answers = hits.sum(axis=0), totals.sum(axis=0), confusion.sum(axis=0)
    area = auc(y, scores)
    return {
        "balanced_accuracy": float(_balanced(right, support)),
        "interval": _interval(hits, totals),
        "accuracy": float(right.sum() / len(y)),
        "majority_baseline": float(support.max() / len(y)),
        "auc": None if np.isnan(area) else area,
        "per_class": {
            label: {
                "precision": float(right[k] / max(answers[k], 1)),
                "recall": float(right[k] / support[k]),
                "f1": float(2 * right[k] / (answers[k] + support[k])),
                "support": int(support[k]),
            }
            for k, label in enumerate(labels)
            if support[k]
        },
        "confusion": confusion,
        "n_speakers": len(hits),
    }
