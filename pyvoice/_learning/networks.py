"""The layers of the studies' convolutional networks, for torch to train and for NumPy to run."""

from typing import Any, NamedTuple

from pyvoice.errors import ParameterError

# Narrower rows are padded with zeros.
SHORTEST = 5


class Layer(NamedTuple):
    kind: str
    size: Any = None  # output channels or units, a pool's width, or a dropout's share
    taps: int = 0
    padding: int = 0


_RELU, _FLATTEN = Layer("relu"), Layer("flatten")
_HIDDEN = {
    "dgr": [
        Layer("convolution", 32, taps=2), _RELU,
        Layer("convolution", 48, taps=2), _RELU,
        Layer("convolution", 120, taps=2), _RELU,
        Layer("max_pool", 2), Layer("dropout", 0.25), _FLATTEN,
        Layer("linear", 128), _RELU, Layer("dropout", 0.25),
        Layer("linear", 64), _RELU, Layer("dropout", 0.25),
    ],
    "stacked": [
        Layer("convolution", 256, taps=5, padding=2), _RELU,
        Layer("convolution", 128, taps=5, padding=2), _RELU,
        Layer("dropout", 0.1), Layer("max_pool", 5),
        Layer("convolution", 128, taps=5, padding=2), _RELU,
        Layer("convolution", 128, taps=5, padding=2), _RELU,
        _FLATTEN,
        # On unscaled MFCCs ten plain ReLUs often all die in the first steps.
        Layer("linear", 10), Layer("leaky_relu"),
    ],
}  # fmt: skip


def layers_of(architecture: str, n_classes: int) -> list[Layer]:
    """Weights are named by their layer's place in this list, in files of format version 1 too."""
    if architecture not in tuple(_HIDDEN):
        raise ParameterError(f"architecture={architecture!r} must be dgr or stacked")
    return [*_HIDDEN[architecture], Layer("linear", n_classes)]
