"""What every search shares: merits, the cache, the best so far, and when to stop."""

import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed

from pyvoice._base.arrays import Array


class OutOfTime(Exception):
    pass


class Found(NamedTuple):
    mask: Array
    score: float
    merit: float

    @property
    def size(self) -> int:
        return int(self.mask.sum())

    def beats(self, other: "Found") -> bool:
        """Of two subsets with the same merit, the smaller is the better."""
        return self.size < other.size if self.merit == other.merit else self.merit > other.merit


class Evaluator:
    """A merit is a subset's score less its penalty. The empty subset has the worst."""

    def __init__(
        self,
        score: Callable[[Array], float],
        penalty: Callable[[Array], float],
        parallel: Parallel,
        seconds: float,
    ) -> None:
        self._score, self._penalty, self._parallel = score, penalty, parallel
        self._deadline = time.monotonic() + seconds
        self.merits: dict[bytes, float] = {}
        self.best: Found | None = None

    def __call__(self, masks: Array) -> Array:
        new = {m.tobytes(): m for m in masks if m.any() and m.tobytes() not in self.merits}
        started: list[Array] = []

        def jobs() -> Iterator[Any]:
            for mask in new.values():
                if (self.merits or started) and time.monotonic() > self._deadline:
                    return
                started.append(mask)
                yield delayed(self._score)(mask)

        # Each is recorded as it comes, so that an interrupt loses none.
        for place, score in enumerate(self._parallel(jobs())):
            self._record(started[place], score)
        if self.best and time.monotonic() > self._deadline:
            raise OutOfTime
        return np.array([self.merits.get(mask.tobytes(), -np.inf) for mask in masks])

    def _record(self, mask: Array, score: float) -> None:
        merit = -np.inf if np.isnan(score) else score - self._penalty(mask)
        found = Found(mask=mask.copy(), score=score, merit=merit)
        if self.best is None or found.beats(self.best):
            self.best = found
        self.merits[mask.tobytes()] = merit
