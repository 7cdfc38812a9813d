"""The optimisation: batches of examples, the loss and the schedule."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice.model.network import RATE, STEP, WINDOW
from pyvoice.speech import fbank
from pyvoice.training.voice.examples import Examples
from pyvoice.training.voice.network import DELAY, N_BANDS, Network, Outputs
from pyvoice.training.voice.utterances import Utterance

_VOICES, _OTHER_SOUNDS = 52, 12
# The loss expects this share of labels to be random, so that wrong ones cannot dominate it.
_WRONG_LABELS = 0.04


class Batch(NamedTuple):
    bands: Tensor  # (examples, steps, bands); the voices come first
    speech: Tensor  # (examples, steps)
    labels: Tensor  # (voices,)


def log_bands(samples: Array) -> Array:
    """The front end of csrc/voice/network.cpp."""
    return fbank(
        samples,
        RATE,
        n_mels=N_BANDS,
        window_type="hann",
        preemph_coeff=0.9,
        low_freq=40,
        high_freq=7600,
        frame_length_ms=1000 * WINDOW / RATE,
        frame_shift_ms=1000 * STEP / RATE,
    )


def batches(
    rng: Generator,
    voices: Sequence[Utterance],
    labels: Array,
    speakers: Array,
    recordings: Sequence[Array],
    converted_share: float,
) -> Iterator[Batch]:
    """Labels come equally often, and a speaker's share grows only with the root of their clips.

    `converted_share` of the voices are changed from female (0) to male (1) or back. The network
    then meets each speaker under both labels, and gains nothing by learning who is who.
    """
    shares = np.bincount(speakers)[speakers] ** -0.5
    shares /= np.bincount(labels, shares)[labels] * len(np.unique(labels))
    examples = Examples(rng, recordings)
    while True:
        chosen = rng.choice(len(voices), _VOICES, p=shares)
        conversions = (2 * labels[chosen] - 1) * (rng.random(_VOICES) < converted_share)
        made = [
            examples.of_voice(voices[i], conversion)
            for i, conversion in zip(chosen, conversions.tolist(), strict=True)
        ]
        made += [examples.of_other_sound() for _ in range(_OTHER_SOUNDS)]
        samples, speech = zip(*made, strict=True)
        parts = (
            log_bands(np.array(samples, FLOAT32)),
            np.array(speech, FLOAT32),
            labels[chosen] - conversions,
        )
        yield Batch(*map(torch.from_numpy, parts))


def replayed(rng: Generator, source: Iterator[Batch]) -> Iterator[Batch]:
    """Each batch about three times, with other bands hidden: making one costs three steps."""
    recent: deque[Batch] = deque(maxlen=300)
    for fresh in source:
        recent.append(fresh)
        for batch in (fresh, *(recent[i] for i in rng.integers(len(recent), size=2))):
            shape = len(batch.bands), 1, 1
            places = np.arange(N_BANDS) - rng.integers(N_BANDS, size=shape)
            hidden = (places >= 0) & (places < rng.integers(-20, 20, shape))
            yield batch._replace(bands=batch.bands.masked_fill(torch.from_numpy(hidden), -16))


def _surprise(logits: Tensor, labels: Tensor) -> Tensor:
    """Classes are the second axis."""
    chances = _WRONG_LABELS / logits.shape[1] + (1 - _WRONG_LABELS) * logits.softmax(1)
    return functional.nll_loss(chances.log(), labels, reduction="none")


def loss(outputs: Outputs, batch: Batch) -> Tensor:
    """Of telling speech, of each voice's label, and of that label from each step by itself."""
    speech = batch.speech[:, :-DELAY]
    detection = functional.binary_cross_entropy_with_logits(outputs.speech, speech)
    voices = slice(len(batch.labels))
    spoken, logits = speech[voices], outputs.labels[voices].transpose(1, 2)
    weights = (outputs.weight[voices].sigmoid() * spoken)[:, None]
    whole = _surprise((weights * logits).sum(2) / (weights.sum(2) + 1e-3), batch.labels)
    steps = _surprise(logits, batch.labels[:, None].expand_as(spoken))
    return detection + 0.3 * whole.mean() + 0.7 * (steps * spoken).sum() / (spoken.sum() + 1)


def fit(network: Network, source: Iterator[Batch], n_steps: int, progress: bool) -> None:
    """Muon (Jordan et al. 2024) for the inner layers and AdamW for the rest, at a falling rate."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device).train()
    inner = [convolution.weight for convolution in network.convolutions[1:]]
    rest = [p for p in network.parameters() if not any(p is weight for weight in inner)]
    optimizers = [
        torch.optim.Muon(inner, lr=1e-2, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, lr=4e-3, weight_decay=0.01),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(o, lambda i: min((i + 1) / 50, 1 - i / n_steps))
        for o in optimizers
    ]
    # Half precision is twice as fast where the processor has it, and far slower elsewhere.
    half = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    for _ in tqdm(range(n_steps), unit="batch", leave=False, disable=None if progress else True):
        batch = Batch(*(part.to(device) for part in next(source)))
        with torch.autocast("cpu", enabled=half):
            outputs = network(batch.bands)
        network.zero_grad()
        torch.autograd.backward(loss(outputs, batch))
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
    network.cpu().eval()
