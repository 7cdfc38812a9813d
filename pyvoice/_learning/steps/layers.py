"""The steps of linear models and networks."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._learning.steps.base import Step


def _shares(X: Array) -> Array:
    shares: Array = X / X.sum(axis=1, keepdims=True)
    return shares


_FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "identity": lambda X: X,
    "relu": lambda X: np.maximum(X, 0),
    "leaky_relu": lambda X: np.maximum(X, 0.1 * X),
    "tanh": np.tanh,
    "logistic": lambda X: (1 + np.tanh(X / 2)) / 2,
    "log": lambda X: np.log(np.maximum(X, np.finfo(float).tiny)),
    "float32": lambda X: X.astype(np.float32).astype(float),
    "shares": _shares,
    "softmax": lambda X: _shares(np.exp(X - X.max(axis=1, keepdims=True))),
    "winner": lambda X: (np.arange(X.shape[1]) == X.argmax(axis=1)[:, None]).astype(float),
}


@dataclass(eq=False, repr=False)
class Activation(Step):
    kind = "activation"
    function: str

    def __call__(self, X: Array) -> Array:
        return _FUNCTIONS[self.function](X)

    def width(self, n_inputs: int) -> int:
        self.require(self.function in _FUNCTIONS, "function")
        return n_inputs


@dataclass(eq=False, repr=False)
class Linear(Step):
    kind = "linear"
    weights: Array  # (inputs, outputs)
    biases: Array

    @staticmethod
    def unbiased(weights: Array) -> "Linear":
        return Linear(weights=weights, biases=np.zeros(weights.shape[1]))

    def __call__(self, X: Array) -> Array:
        outputs: Array = X @ self.weights + self.biases
        return outputs

    def width(self, n_inputs: int) -> int:
        _, n_outputs = self.shape_of("weights", n_inputs, None)
        self.shape_of("biases", n_outputs)
        return n_outputs


@dataclass(eq=False, repr=False)
class Convolution(Step):
    """A row holds one channel after another. Each gets `padding` zeros at both ends."""

    kind = "convolution"
    rows_at_once = 32
    weights: Array  # (output channels, input channels, taps)
    biases: Array
    padding: int

    def __call__(self, X: Array) -> Array:
        _, n_channels, n_taps = self.weights.shape
        channels = np.pad(X.reshape(len(X), n_channels, -1), [(0, 0), (0, 0), (self.padding,) * 2])
        length = channels.shape[2] - n_taps + 1
        outputs: Array = self.biases[:, None]
        for tap in range(n_taps):
            weights = self.weights[:, :, tap].astype(float)
            outputs = outputs + weights @ channels[:, :, tap : tap + length]
        return outputs.reshape(len(X), -1)

    def width(self, n_inputs: int) -> int:
        n_outputs, n_channels, n_taps = self.shape_of("weights", None, None, None)
        self.shape_of("biases", n_outputs)
        self.require(self.weights.size and n_inputs % n_channels == 0, "weights")
        self.require(self.padding in range(n_taps), "padding")
        length = n_inputs // n_channels + 2 * self.padding - n_taps + 1
        self.require(length > 0, "weights")
        return n_outputs * length


@dataclass(eq=False, repr=False)
class MaxPool(Step):
    """The largest of each `size` values of a channel. A remainder is dropped."""

    kind = "max_pool"
    channels: int
    size: int

    def __call__(self, X: Array) -> Array:
        channels = X.reshape(len(X), self.channels, -1)
        whole = channels[:, :, : channels.shape[2] // self.size * self.size]
        largest: Array = whole.reshape(len(X), -1, self.size).max(axis=2)
        return largest

    def width(self, n_inputs: int) -> int:
        self.require(0 < self.channels <= n_inputs and n_inputs % self.channels == 0, "channels")
        self.require(0 < self.size <= n_inputs // self.channels, "size")
        return self.channels * (n_inputs // self.channels // self.size)


def _classes_of(n_pairs: int) -> int:
    return (1 + isqrt(1 + 8 * n_pairs)) // 2


@dataclass(eq=False, repr=False)
class Duels(Step):
    """From an SVM's margins for the classes (0, 1), (0, 2), ... to the wins of each class.

    `with_margins` adds less than a third of a win for the sum of the class's margins.
    """

    kind = "duels"
    with_margins: bool

    def __call__(self, X: Array) -> Array:
        classes = np.eye(_classes_of(X.shape[1]))
        first, second = (classes[side] for side in np.triu_indices(len(classes), 1))
        wins: Array = (X >= 0) @ first + (X < 0) @ second
        sums: Array = X @ (first - second)
        return wins + sums / (3 * (np.abs(sums) + 1)) if self.with_margins else wins

    def width(self, n_inputs: int) -> int:
        n_classes = _classes_of(n_inputs)
        self.require(n_inputs == n_classes * (n_classes - 1) // 2 > 0, "inputs")
        return n_classes
