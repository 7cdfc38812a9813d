"""From the network's steps to turns: stretches of speech with one label."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice.model.network import RATE, STEP, WINDOW

# The columns of a step's row, and the first one's value where the core has counted a burst.
_BURST, _SPEECH, _WEIGHT, _LOGITS, _COUNTED = 0, 1, 2, 3, 2
# In steps of 25 ms.
_PIECE, _LONGEST_BURST, _LONGEST_PAUSE = 8, 2400, 40
# What a change of label costs within a burst and after a pause, in logits times steps.
_SWITCH, _SWITCH_AFTER_PAUSE = 60.0, 30.0


class Turn(NamedTuple):
    start: int
    end: int
    sums: Array  # of its rows, from _SPEECH on
    votes: Array  # each label's logits without the weights, which dwell on too few steps for this


def _bursts(blocks: Iterable[Array]) -> Iterator[tuple[int, Array]]:
    """Each one's first step and rows. One that never pauses is cut, to bound the memory."""
    held, first = None, 0
    for rows in blocks:
        held = rows if held is None else np.concatenate([held, rows])
        outside = np.flatnonzero(held[:, _BURST] == 0)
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
    spoken = np.flatnonzero(rows[:, _SPEECH])
    if not len(spoken) or not (rows[:, _BURST] == _COUNTED).any():
        return
    rows = rows[spoken].astype(float)
    logits = rows[:, _LOGITS:] / rows[:, _WEIGHT, None]
    path = _best_path(np.add.reduceat(logits, range(0, len(spoken), _PIECE)), before)
    for part in np.split(np.arange(len(spoken)), _PIECE * (1 + np.flatnonzero(np.diff(path)))):
        start, end = first + spoken[part[0]], first + spoken[part[-1]] + 1
        yield Turn(start, end, rows[part, _SPEECH:].sum(axis=0), logits[part].sum(axis=0))


def _belong_together(before: Turn, after: Turn) -> bool:
    """Near each other, with the same leading label or with too little to claim another."""
    lost = before.votes.max() + after.votes.max() - (before.votes + after.votes).max()
    return bool(after.start - before.end <= _LONGEST_PAUSE and lost < _SWITCH_AFTER_PAUSE)


def turns(blocks: Iterable[Array]) -> Iterator[tuple[float, float, Array]]:
    """Each turn's start and end in seconds, and its sums."""

    def in_seconds(turn: Turn) -> tuple[float, float, Array]:
        start, end = (float(step * STEP + (WINDOW - STEP) // 2) / RATE for step in turn[:2])
        return start, end, turn.sums

    current = None
    for burst in _bursts(blocks):
        for turn in _split(*burst, current):
            if current and _belong_together(current, turn):
                turn = Turn(
                    current.start, turn.end, current.sums + turn.sums, current.votes + turn.votes
                )
            elif current:
                yield in_seconds(current)
            current = turn
    if current:
        yield in_seconds(current)
