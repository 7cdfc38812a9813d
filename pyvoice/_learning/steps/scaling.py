"""Steps that choose and rescale columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._learning.steps.base import Step, run_starts


@dataclass(eq=False, repr=False)
class Columns(Step):
    kind = "columns"
    places: Array

    def __call__(self, X: Array) -> Array:
        return X[:, self.places]

    def width(self, n_inputs: int) -> int:
        return self.count_indices("places", None, below=n_inputs)


@dataclass(eq=False, repr=False)
class Scale(Step):
    kind = "scale"
    centres: Array
    spreads: Array

    def __call__(self, X: Array) -> Array:
        scaled: Array = (X - self.centres) / self.spreads
        return scaled

    def width(self, n_inputs: int) -> int:
        self.shape_of("centres", n_inputs)
        self.shape_of("spreads", n_inputs)
        self.require(self.spreads.all(), "spreads")
        return n_inputs


@dataclass(eq=False, repr=False)
class Clip(Step):
    kind = "clip"
    low: float
    high: float

    def __call__(self, X: Array) -> Array:
        clipped: Array = np.clip(X, self.low, self.high)
        return clipped

    def width(self, n_inputs: int) -> int:
        self.require(self.low <= self.high, "limits")
        return n_inputs


@dataclass(eq=False, repr=False)
class Quantiles(Step):
    """Straight lines from each column's `knots` to its `levels`, and flat beyond them."""

    kind = "quantiles"
    knots: Array  # (columns, knots)
    levels: Array

    def __call__(self, X: Array) -> Array:
        if len(X) > 1:
            return np.array(list(map(np.interp, X.T, self.knots, self.levels))).T
        # One clip's row would spend a millisecond in those calls.
        n_passed, columns = (self.knots <= X.T).sum(axis=1), np.arange(X.shape[1])
        below = columns, np.maximum(n_passed - 1, 0)
        above = columns, np.minimum(n_passed, self.knots.shape[1] - 1)
        run, rise = self.knots[above] - self.knots[below], self.levels[above] - self.levels[below]
        levels: Array = self.levels[below] + (X - self.knots[below]) * rise / np.where(run, run, 1)
        return levels

    def width(self, n_inputs: int) -> int:
        self.shape_of("levels", *self.shape_of("knots", n_inputs, None))
        self.require(self.knots.size and (np.diff(self.knots) >= 0).all(), "knots")
        return n_inputs


@dataclass(eq=False, repr=False)
class Level(Step):
    """Turns each row into what its clip would give at the usual level.

    A gain of g dB multiplies a column by ``10 ** (g * exponent)`` and adds ``g * slope`` to it. One
    of the two is 0. A row's level is the median of the gains that lead from `usual` to it.
    """

    kind = "level"
    exponents: Array
    slopes: Array
    usual: Array

    def _gains(self, X: Array) -> Array:
        """From `usual` to each value. NaN in the columns that no gain changes."""
        scaled, shifted, gains = self.exponents != 0, self.slopes != 0, np.full(X.shape, np.nan)
        ratios = np.maximum(X[:, scaled] / self.usual[scaled], 1e-15)
        gains[:, scaled] = np.log10(ratios) / self.exponents[scaled]
        gains[:, shifted] = (X[:, shifted] - self.usual[shifted]) / self.slopes[shifted]
        return gains

    def _median(self, gains: Array) -> Array:
        n_changing = np.count_nonzero((self.exponents != 0) | (self.slopes != 0))
        return np.sort(gains)[:, n_changing // 2]

    def levels(self, X: Array) -> Array:
        return self._median(self._gains(X))

    def __call__(self, X: Array) -> Array:
        gains = self._gains(X)
        levels = self._median(gains)[:, None]
        levelled = X * 10 ** (-levels * self.exponents) - levels * self.slopes
        # Exactly, or scaling by quantiles would make a feature of the rounding errors.
        return np.where(gains == levels, self.usual, levelled)

    def width(self, n_inputs: int) -> int:
        for name in ("exponents", "slopes", "usual"):
            self.shape_of(name, n_inputs)
        self.require(self.exponents.any() or self.slopes.any(), "columns")
        self.require((self.usual[self.exponents != 0] > 0).all(), "usual")
        return n_inputs


@dataclass(eq=False, repr=False)
class Bins(Step):
    """How many of its column's cuts lie below each value."""

    kind = "bins"
    cuts: Array
    starts: Array

    @staticmethod
    def at(cuts: Sequence[Array]) -> "Bins":
        return Bins(cuts=np.concatenate(cuts), starts=run_starts(cuts))

    def __call__(self, X: Array) -> Array:
        cuts = np.split(self.cuts, self.starts[1:-1])
        return np.array(list(map(np.searchsorted, cuts, X.T)), float).T

    def width(self, n_inputs: int) -> int:
        (n_cuts,) = self.shape_of("cuts", None)
        return self.count_runs("starts", n_inputs, total=n_cuts)
