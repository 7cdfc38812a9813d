"""The layers and the training loop of the convolutional networks."""

import math
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from pyvoice._base.arrays import Array
from pyvoice.errors import ParameterError

if TYPE_CHECKING:
    from pyvoice.classifiers.cnn import ConvolutionalNetwork

_SHORTEST = 5
_ROWS_PER_BLOCK = 128


def _dgr(length: int, n_classes: int) -> list[nn.Module]:
    return [
        nn.Conv1d(1, 32, 2), nn.ReLU(),
        nn.Conv1d(32, 48, 2), nn.ReLU(),
        nn.Conv1d(48, 120, 2), nn.ReLU(),
        nn.MaxPool1d(2), nn.Dropout(0.25), nn.Flatten(),
        nn.Linear(120 * ((length - 3) // 2), 128), nn.ReLU(), nn.Dropout(0.25),
        nn.Linear(128, 64), nn.ReLU(), nn.Dropout(0.25),
        nn.Linear(64, n_classes),
    ]  # fmt: skip


def _stacked(length: int, n_classes: int) -> list[nn.Module]:
    return [
        nn.Conv1d(1, 256, 5, padding=2), nn.ReLU(),
        nn.Conv1d(256, 128, 5, padding=2), nn.ReLU(),
        nn.Dropout(0.1), nn.MaxPool1d(5),
        nn.Conv1d(128, 128, 5, padding=2), nn.ReLU(),
        nn.Conv1d(128, 128, 5, padding=2), nn.ReLU(),
        nn.Flatten(),
        # On unscaled MFCCs ten plain ReLUs often all die in the first steps.
        nn.Linear(128 * (length // 5), 10), nn.LeakyReLU(0.1),
        nn.Linear(10, n_classes),
    ]  # fmt: skip


def _network(owner: "ConvolutionalNetwork") -> nn.Sequential:
    """Without any memory for its weights yet."""
    if owner.architecture not in ("dgr", "stacked"):
        raise ParameterError(f"architecture={owner.architecture!r} must be dgr or stacked")
    layers = _dgr if owner.architecture == "dgr" else _stacked
    with torch.device("meta"):
        return nn.Sequential(*layers(max(owner.n_features_in_, _SHORTEST), len(owner.classes_)))


def _sequences(X: Array) -> Tensor:
    return torch.from_numpy(np.pad(X, ((0, 0), (0, max(0, _SHORTEST - X.shape[1])))))[:, None]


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


def probabilities(owner: "ConvolutionalNetwork", X: Array) -> Array:
    """In float64, so that a row's answer does not depend on the rows beside it."""
    network = _network(owner)
    weights = {name: torch.from_numpy(w.astype(float)) for name, w in owner.weights_.items()}
    network.load_state_dict(weights, assign=True)
    return _logits(network, _sequences(X)).softmax(1).numpy()
