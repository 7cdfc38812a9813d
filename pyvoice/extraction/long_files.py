"""Pooling a file of any length: whole if it is short, and otherwise part by part."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice._native import native
from pyvoice.audio.resample_streams import resampled_blocks
from pyvoice.audio.resampling import resample

# Gives a file's samples from the start each time: one float32 channel and its rate, in pieces.
ReadBlocks = Callable[[], Iterable[tuple[Array, float]]]

# A file with more samples than this, at its own rate or at the recipe's, goes in parts.
MOST_HELD = 1 << 24
_PART_LENGTH = 1 << 22


class _Part(NamedTuple):
    """As in csrc/transforms/part.h."""

    samples: Array
    offset: int
    begin: int
    end: int


def _parts(pieces: Iterable[Array], context: int, alignment: int) -> Iterator[_Part]:
    held, offset, begin = [np.empty(0, FLOAT32)], 0, 0
    n_received = 0
    for piece in pieces:
        held.append(piece)
        n_received += len(piece)
        end = n_received - context
        if end - begin < max(_PART_LENGTH, 4 * context):
            continue
        samples = np.concatenate(held)
        yield _Part(samples, offset, begin, end)
        next_offset = (end - context) // alignment * alignment
        held, offset, begin = [samples[next_offset - offset :].copy()], next_offset, end
    yield _Part(np.concatenate(held), offset, begin, n_received)


def joined_at(blocks: list[tuple[Array, float]], sr: float) -> Array:
    def joined(pieces: list[Array]) -> Array:
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)

    stretches = []
    for rate, run in groupby(blocks, itemgetter(1)):
        y = joined([samples for samples, _ in run])
        stretches.append(y if rate == sr else resample(y, orig_sr=rate, target_sr=sr))
    return joined(stretches)


def hold(
    blocks: Iterator[tuple[Array, float]], sr: float, most: int
) -> tuple[list[tuple[Array, float]], bool]:
    """Blocks until they pass `most` samples, at their rate or at `sr`, and whether they all fit."""
    held, n_held = [], 0.0
    for samples, rate in blocks:
        held.append((samples, rate))
        n_held += len(samples) * max(1, sr / rate)
        if n_held > most:
            return held, False
    return held, True


def pool_blocks(plan: native.Plan, sr: float, read: ReadBlocks, pooled: Array) -> Array:
    """As `plan.run(samples, pooled, pooled=True)`, for the samples brought to `sr`."""
    blocks = iter(read())
    held, fits = hold(blocks, sr, MOST_HELD)
    if fits:
        return plan.run(joined_at(held, sr), pooled, pooled=True)

    clip = native.LongClip(plan, pooled)

    def take_all(blocks: Iterable[tuple[Array, float]], survey: bool) -> None:
        for part in _parts(resampled_blocks(blocks, sr), max(clip.context, 1), clip.alignment):
            clip.take(**part._asdict(), survey=survey)

    take_all(chain(held, blocks), survey=clip.needs_survey)
    if clip.needs_survey:
        take_all(read(), survey=False)
    return pooled
