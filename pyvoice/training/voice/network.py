"""The voice network in torch. csrc/voice/ runs the same one from the weights of `export`."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

N_BANDS = 80
# The outputs describe the step this far back, so that they have heard what follows it.
DELAY = 8
# In natural logarithms of power, as in csrc/voice/listener.cpp.
_RANGE, _FALL, _QUIETEST = 14.0, 0.06, 2.0


class Layer(NamedTuple):
    """A convolution over past steps."""

    taps: int
    dilation: int
    channels: int
    residual: bool = False


LAYERS = (
    Layer(2, 1, 192),
    Layer(3, 1, 128),
    Layer(3, 2, 128, True),
    Layer(3, 4, 128, True),
    Layer(2, 12, 128, True),
)


class Outputs(NamedTuple):
    """Logits of shape (examples, steps), with a last axis for the labels."""

    speech: Tensor
    weight: Tensor  # how much the step counts towards the label
    labels: Tensor


class Calibration(NamedTuple):
    """The terms of csrc/voice/network.cpp. These defaults leave the logits as they are."""

    sharpness: float = 1
    half_steps: float = 0
    wrong_share: float = 0
    least_evidence: float = 0


class _Convolution(nn.Module):
    def __init__(self, layer: Layer, n_inputs: int) -> None:
        super().__init__()
        self.layer = layer
        fan_in = layer.taps * n_inputs
        self.weight = nn.Parameter(torch.randn(layer.channels, fan_in) / fan_in**0.5)
        self.norm = nn.BatchNorm1d(layer.channels)

    def forward(self, x: Tensor) -> Tensor:
        """As a matrix product, twice as fast as conv1d on a CPU. x is (examples, steps, inputs)."""
        taps, dilation, channels, residual = self.layer
        past = functional.pad(x, (0, 0, (taps - 1) * dilation, 0))
        patches = torch.cat([past.narrow(1, tap * dilation, x.shape[1]) for tap in range(taps)], 2)
        y: Tensor = self.norm(functional.linear(patches.flatten(0, 1), self.weight))
        y = y.relu().view(len(x), -1, channels)
        return x + y if residual else y


class Network(nn.Module):
    """Log-mel bands to the `Outputs` of each step."""

    def __init__(self, labels: Sequence[str], layers: Sequence[Layer] = LAYERS) -> None:
        super().__init__()
        inputs = [N_BANDS, *(layer.channels for layer in layers)]
        self.convolutions = [_Convolution(*pair) for pair in zip(layers, inputs, strict=False)]
        self.body = nn.Sequential(*self.convolutions)
        self._singles = [name for name in Outputs._fields if name != "labels"]
        self.output_names = [*self._singles, *(f"label {label}" for label in labels)]
        self.head = nn.Linear(inputs[-1], len(self.output_names))

    def forward(self, bands: Tensor) -> Outputs:
        # Levels count from a peak that falls slowly, so that gain makes no difference.
        fall = _FALL * torch.arange(bands.shape[1], device=bands.device)
        peak = ((bands.amax(2) + fall).cummax(1).values - fall).clamp(min=_QUIETEST)
        x = (1 + (bands - peak[..., None]) / _RANGE).clamp(min=0)
        logits = self.head(self.body(x)).float()[:, DELAY:]
        singles = {name: logits[..., place] for place, name in enumerate(self._singles)}
        return Outputs(**singles, labels=logits[..., len(singles) :])

    @torch.no_grad()
    def export(self, calibration: Calibration) -> bytes:
        """In the format of docs/voice-model.md, with each normalisation folded into its layer."""
        layers = []
        for convolution in self.convolutions:
            norm = convolution.norm
            assert norm.running_var is not None
            assert norm.running_mean is not None
            scale = norm.weight / (norm.running_var + norm.eps).sqrt()
            bias = norm.bias - scale * norm.running_mean
            layers.append((convolution.layer, convolution.weight * scale[:, None], bias))
        layers.append((Layer(1, 1, self.head.out_features), self.head.weight, self.head.bias))
        parts = [struct.pack("<4si4f", b"PVN2", len(layers), *calibration)]
        for layer, weight, bias in layers:
            values = np.concatenate([weight.T.cpu().numpy().ravel(), bias.cpu().numpy()])
            parts += [struct.pack("<4i", *layer), values.astype("<f4").tobytes()]
        for name in map(str.encode, self.output_names):
            parts += [struct.pack("<i", len(name)), name]
        return b"".join(parts)
