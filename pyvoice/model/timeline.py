"""From the network's steps to turns: stretches of speech with one label."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice.model.network import RATE, STEP, WINDOW

# The `burst` of a step, as in csrc/voice/listener.h.
_NO_BURST, _COUNTED = 0, 2
# In steps of 25 ms.
_PIECE, _LONGEST_BURST, _LONGEST_PAUSE = 8, 2400, 40
# What a change of label costs within a burst and after a pause, in logits times steps.
_SWITCH, _SWITCH_AFTER_PAUSE = 60.0, 30.0


class Turn(NamedTuple):
    """From step `first` up to step `stop`, with the sums over its steps of speech."""

    first: int
    stop: int
    steps: int
    weight: float
    logits: Array
    votes: Array  # each label's logits without the weights, which dwell on too few steps for this

    @property
    def start(self) -> float:
        return _seconds(self.first)

    @property
    def end(self) -> float:
        return _seconds(self.stop)

    def joined(self, later: "Turn") -> "Turn":
        return Turn(
            first=self.first,
            stop=later.stop,
            steps=self.steps + later.steps,
            weight=self.weight + later.weight,
            logits=self.logits + later.logits,
            votes=self.votes + later.votes,
        )


def _seconds(step: int) -> float:
    return float(step * STEP + (WINDOW - STEP) // 2) / RATE


def _bursts(blocks: Iterable[Array]) -> Iterator[tuple[int, Array]]:
    """Each one's first step and rows. One that never pauses is cut, to bound the memory."""
    held, first = None, 0
    for rows in blocks:
        held = rows if held is None else np.concatenate([held, rows])
        outside = np.flatnonzero(held["burst"] == _NO_BURST)
        borders = [-1, *outside]
        if len(held) - borders[-1] > _LONGEST_BURST:
            borders.append(len(held) - 1)
        for i in np.flatnonzero(np.diff(borders) > 1):
            yield first + borders[i] + 1, held[borders[i] + 1 : borders[i + 1] + 1]
        held, first = held[borders[-1] + 1 :], first + borders[-1] + 1
    if held is not None:
        yield first, held


def _best_path(gains: Array, before: Turn | None) -> Array:
    """Viterbi's: the label of each piece."""
    totals, origins = np.zeros(gains.shape[1]), []
    if before:
        totals[before.votes.argmax()] = _SWITCH_AFTER_PAUSE
    # Mostly no change of label could gain as much as it costs.
    unchanged = totals + gains.sum(axis=0)
    if totals.max() + gains.max(axis=1).sum() - _SWITCH < unchanged.max():
        return np.full(len(gains), unchanged.argmax())
    for piece in gains:
        origins.append(
            np.where(totals >= totals.max() - _SWITCH, np.arange(len(piece)), totals.argmax())
        )
        totals = np.maximum(totals, totals.max() - _SWITCH) + piece
    path = [totals.argmax()]
    for origin in origins[:0:-1]:
        path.append(origin[path[-1]])
    return np.array(path[::-1])


def _split(first: int, rows: Array, before: Turn | None) -> Iterator[Turn]:
    spoken = np.flatnonzero(rows["speech"])
    if not len(spoken) or not (rows["burst"] == _COUNTED).any():
        return
    weights, logits = rows["weight"][spoken].astype(float), rows["logits"][spoken].astype(float)
    votes = logits / weights[:, None]
    path = _best_path(np.add.reduceat(votes, range(0, len(spoken), _PIECE)), before)
    changes = _PIECE * (1 + np.flatnonzero(np.diff(path)))
    for begin, end in pairwise([0, *changes.tolist(), len(spoken)]):
        yield Turn(
            first=first + spoken[begin],
            stop=first + spoken[end - 1] + 1,
            steps=end - begin,
            weight=weights[begin:end].sum(),
            logits=logits[begin:end].sum(axis=0),
            votes=votes[begin:end].sum(axis=0),
        )


def _belong_together(before: Turn, after: Turn) -> bool:
    """Near each other, with the same leading label or with too little to claim another."""
    lost = before.votes.max() + after.votes.max() - (before.votes + after.votes).max()
    return bool(after.first - before.stop <= _LONGEST_PAUSE and lost < _SWITCH_AFTER_PAUSE)


def turns(blocks: Iterable[Array]) -> Iterator[Turn]:
    """The turns in successive blocks of a listener's steps."""
    current = None
    for first, rows in _bursts(blocks):
        for turn in _split(first, rows, current):
            if current and _belong_together(current, turn):
                current = current.joined(turn)
                continue
            if current:
                yield current
            current = turn
    if current:
        yield current
