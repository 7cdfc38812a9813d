"""The layers and the training loop of the convolutional networks."""

import math
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from pyvoice._base.arrays import Array
from pyvoice._learning.networks import SHORTEST, Layer, layers_of
from pyvoice.errors import ParameterError

if TYPE_CHECKING:
    from pyvoice.classifiers.cnn import ConvolutionalNetwork

_ROWS_PER_BLOCK = 128


def _module(layer: Layer, n_inputs: int) -> nn.Module:
    match layer.kind:
        case "convolution":
            return nn.Conv1d(n_inputs, layer.size, layer.taps, padding=layer.padding)
        case "linear":
            return nn.Linear(n_inputs, layer.size)
        case "max_pool":
            return nn.MaxPool1d(layer.size)
        case "dropout":
            return nn.Dropout(layer.size)
        case "leaky_relu":
            return nn.LeakyReLU(0.1)
        case "relu":
            return nn.ReLU()
    return nn.Flatten()


def _network(owner: "ConvolutionalNetwork") -> nn.Sequential:
    """Without any memory for its weights yet."""
    network = nn.Sequential()
    channels, length = 1, max(owner.n_features_in_, SHORTEST)
    for layer in layers_of(owner.architecture, len(owner.classes_)):
        with torch.device("meta"):
            network.append(_module(layer, channels))
        if layer.kind == "convolution":
            channels, length = layer.size, length + 2 * layer.padding - layer.taps + 1
        elif layer.kind == "max_pool":
            length //= layer.size
        elif layer.kind == "flatten":
            channels *= length
        elif layer.kind == "linear":
            channels = layer.size
    return network


def _sequences(X: Array) -> Tensor:
    return torch.from_numpy(np.pad(X, ((0, 0), (0, max(0, SHORTEST - X.shape[1])))))[:, None]


@torch.no_grad()
def _logits(network: nn.Module, inputs: Tensor) -> Tensor:
    network.eval()
    return torch.cat([network(block) for block in inputs.split(_ROWS_PER_BLOCK)])


def train(
    owner: "ConvolutionalNetwork",
    X: Array,
    y: Array,
    class_weights: Array,
    rows: Array,
    watched: Array,
    seed: int,
) -> tuple[dict[str, Array], int]:
    """The weights, and the number of epochs that were run."""
    device = torch.device(owner.device or ("cuda" if torch.cuda.is_available() else "cpu"))
    inputs, targets = _sequences(X).float().to(device), torch.from_numpy(y).to(device)
    loss = nn.CrossEntropyLoss(torch.from_numpy(class_weights).float().to(device))
    epochs = tqdm(
        range(owner.epochs), unit="epoch", leave=False, disable=not owner.progress or None
    )
    with torch.random.fork_rng([device] if device.type == "cuda" else []), epochs:
        torch.manual_seed(seed)
        network = _network(owner).to_empty(device=device)
        for parameter in network.parameters():
            (nn.init.xavier_uniform_ if parameter.ndim > 1 else nn.init.zeros_)(parameter)
        optimizer = torch.optim.Adam(network.parameters(), owner.learning_rate, fused=True)
        lowest, best_epoch, weights = math.inf, 0, {}
        for epoch in epochs:
            network.train()
            for batch in torch.from_numpy(rows)[torch.randperm(len(rows))].split(owner.batch_size):
                optimizer.zero_grad()
                loss(network(inputs[batch]), targets[batch]).backward()
                optimizer.step()
            score = (
                loss(_logits(network, inputs[watched]), targets[watched])
                if len(watched)
                else -epoch
            )
            if score < lowest:
                lowest, best_epoch = float(score), epoch
                weights = {k: v.cpu().numpy().copy() for k, v in network.state_dict().items()}
            elif epoch - best_epoch >= (owner.patience or 0):
                break
    if not weights or not all(np.isfinite(values).all() for values in weights.values()):
        raise ParameterError("the network diverged; scale the features or lower learning_rate")
    return weights, epoch + 1
