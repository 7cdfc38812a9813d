"""What every step has, and running several."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from pyvoice._base.arrays import Array


class Step:
    """Turns rows of float64 values into other rows. Its fields are arrays, numbers and names."""

    kind: ClassVar[str]
    # Steps that make many values of each row take fewer, to bound the memory.
    rows_at_once: ClassVar[int] = 4096

    def __call__(self, X: Array) -> Array:
        raise NotImplementedError

    def width(self, n_inputs: int) -> int:
        """The values that it gives for each row. Raises ValueError unless its fields are sound."""
        raise NotImplementedError

    def stored(self) -> dict[str, Any]:
        """Its kind and its fields, for a model file."""
        return {"kind": self.kind} | vars(self)

    def require(self, condition: Any, what: str) -> None:
        if not condition:
            raise ValueError(f"a step of the kind {self.kind!r} has unsound {what}")

    def shape_of(self, name: str, *shape: int | None) -> tuple[int, ...]:
        """Of a field that must be an array of numbers. None stands for any length."""
        array = getattr(self, name)
        self.require(isinstance(array, np.ndarray) and array.dtype.kind in "fi", name)
        self.require(array.ndim == len(shape) and not np.isnan(array).any(), name)
        self.require(array.size or array.ndim == 1, name)
        lengths = zip(shape, array.shape, strict=True)
        self.require(all(wanted in (None, found) for wanted, found in lengths), name)
        return tuple(array.shape)

    def count_indices(self, name: str, length: int | None, *, below: int, least: int = 0) -> int:
        (count,), indices = self.shape_of(name, length), getattr(self, name)
        self.require(indices.dtype.kind == "i", name)
        self.require(((indices >= least) & (indices < below)).all(), name)
        return count

    def count_runs(self, name: str, n_runs: int | None, *, total: int) -> int:
        """Of a field that says where each run of `total` items starts, and then where they end."""
        length = None if n_runs is None else n_runs + 1
        count, starts = self.count_indices(name, length, below=total + 1), getattr(self, name)
        self.require(count and starts[0] == 0 and starts[-1] == total, name)
        self.require((np.diff(starts) >= 0).all(), name)
        return count - 1


def run_starts(runs: Sequence[Any]) -> Array:
    return np.cumsum([0, *map(len, runs)])


def width_after(steps: Sequence[Step], n_inputs: int) -> int:
    """Checks every index and size on the way."""
    for step in steps:
        n_inputs = step.width(n_inputs)
    return n_inputs


def applied(steps: Sequence[Step], X: Array) -> Array:
    size = min((step.rows_at_once for step in steps), default=Step.rows_at_once)
    blocks = []
    for begin in range(0, len(X), size):
        block = X[begin : begin + size]
        for step in steps:
            block = step(block)
        blocks.append(block)
    return np.concatenate(blocks)


@dataclass(eq=False, repr=False)
class Sum(Step):
    """Each member is a series of steps on the same rows."""

    kind = "sum"
    members: list[list[Step]]

    def __call__(self, X: Array) -> Array:
        total: Array = np.sum([applied(member, X) for member in self.members], axis=0)
        return total

    def width(self, n_inputs: int) -> int:
        widths = {width_after(member, n_inputs) for member in self.members}
        self.require(len(widths) == 1, "members")
        return widths.pop()
