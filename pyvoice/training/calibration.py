"""What the speakers who were held out teach: how sure to be, and which clips are unlike any."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from pyvoice._base.arrays import Array
from pyvoice._learning.folds import Fold
from pyvoice._learning.steps import Activation, Outside, Scale, Step, applied
from pyvoice.evaluation.result import HeldOutRows

# Added to probabilities before their logarithm, since many classifiers give 0 and are wrong.
_FLOORS = (1e-12, 1e-6, 1e-4, 1e-3, 1e-2, 0.03, 0.1, 0.3, 1)
_USUAL_RANGE = (0.01, 0.99)
# A row is strange when it has this many times more values out of their range than nine in ten of
# new speakers' rows have. The limit on that share is kept within bounds.
_MARGIN, _LEAST_LIMIT, _MOST_LIMIT = 2.3, 0.1, 0.9


def _sharpness(logits: Array, y: Array) -> tuple[float, float]:
    """The least loss, and the factor of the logits that gives it. Classes count equally."""
    n_rows, n_classes = logits.shape
    weights = 1 / np.bincount(y)[y]
    # Platt's (1999) soft targets, so that perfect scores do not give certainty.
    targets = (n_rows * np.eye(n_classes)[y] + 1) / (n_rows + n_classes)

    def loss(log_factor: float) -> float:
        logs = log_softmax(np.exp(log_factor) * logits, axis=1)
        return float(-weights @ (targets * logs).sum(axis=1))

    best = minimize_scalar(loss, bounds=(-12, 6))
    return float(best.fun), float(np.exp(best.x))


def calibration(found: HeldOutRows, *, of_probabilities: bool) -> list[Step]:
    """From a classifier's scores to probabilities. The order of the classes never changes."""
    ones = np.ones(found.scores.shape[1])
    ways: list[list[Step]] = [[]]
    if of_probabilities:
        ways = [
            [Scale(centres=-floor * ones, spreads=ones), Activation("log")] for floor in _FLOORS
        ]
    fits = [_sharpness(applied(way, found.scores), found.y) for way in ways]
    _, sharpness = best = min(fits)
    sharpen = Scale(centres=0 * ones, spreads=ones / sharpness)
    return [*ways[fits.index(best)], sharpen, Activation("softmax")]


def _outside(X: Array, limit: float) -> Outside:
    lows, highs = np.quantile(X, _USUAL_RANGE, axis=0)
    return Outside(lows=lows, highs=highs, limit=limit)


def strangeness(X: Array, folds: list[Fold]) -> list[Step]:
    held_out = np.concatenate([_outside(X[train], limit=1)(X[test]) for train, test in folds])
    most, nearly_all = np.quantile(held_out, [0.9, 0.98])
    limit = np.clip(max(_MARGIN * most, nearly_all), _LEAST_LIMIT, _MOST_LIMIT)
    return [_outside(X, limit=float(limit))]
