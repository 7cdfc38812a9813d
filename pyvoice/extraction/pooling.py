"""Deltas and percentiles, which need all of a clip's frames at once."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._base.checks import chosen_names
from pyvoice.errors import ParameterError
from pyvoice.extraction.long_files import ReadBlocks, hold, joined_at

# The core pools these as it goes, in this order.
RUNNING_POOLINGS = ("mean", "std")
POOLING_PATTERN = r"std|median|p(?:100|[1-9]?\d)"
DELTA_SUFFIXES = ("", "_delta", "_delta2")
_DELTA_WIDTH = 9
_MOST_SAMPLES = 1 << 28


def pooling_names(given: Any) -> tuple[str, ...]:
    """One pooling or several: mean, std, median, or a percentile from p0 to p100."""
    names = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    named = (n for n in names if isinstance(n, str) and re.fullmatch(POOLING_PATTERN, n))
    choices = dict.fromkeys((*RUNNING_POOLINGS, "median", "p10", "p90", *named))
    return chosen_names(names, "pooling", tuple(choices))


def held_whole(read: ReadBlocks, sr: float) -> Array:
    """All of a recording's samples at `sr`, unless they would fill over a gigabyte."""
    held, fits = hold(iter(read()), sr, _MOST_SAMPLES)
    if not fits:
        raise ParameterError(
            f"the recording has over {_MOST_SAMPLES:,} samples, too many for percentiles or "
            "deltas; pool by mean and std, or cut it into parts"
        )
    return joined_at(held, sr)


def _delta(rows: Array, order: int) -> Array:
    # Imported late, since it brings all of `feature` and most extractors never need it.
    from pyvoice.feature.deltas import delta

    mode = "interp" if rows.shape[1] >= _DELTA_WIDTH else "nearest"
    return delta(rows, width=_DELTA_WIDTH, order=order, mode=mode)


@cache
def _delta_weights(order: int) -> Array:
    return _delta(np.eye(_DELTA_WIDTH), order)[:, _DELTA_WIDTH // 2]


def _delta_between_gaps(rows: Array, order: int) -> Array:
    """Each stretch between gaps is extended by its own first and last value."""
    n_frames, missing = rows.shape[1], rows == 0
    frames = np.arange(n_frames)
    first = np.maximum.accumulate(np.where(missing, frames + 1, 0), axis=1)
    last = np.minimum.accumulate(np.where(missing, frames - 1, n_frames - 1)[:, ::-1], axis=1)
    slopes = np.zeros_like(rows)
    for shift, weight in enumerate(_delta_weights(order), start=-(_DELTA_WIDTH // 2)):
        places = np.clip(np.clip(frames + shift, first, last[:, ::-1]), 0, n_frames - 1)
        slopes += weight * (np.take_along_axis(rows, places, axis=1) - rows)
    slopes[missing] = 0
    return slopes


def with_deltas(frames: Array, has_gaps: Array, n_orders: int) -> Array:
    """The rows, followed by their first and perhaps their second derivatives."""
    parts = [frames]
    for order in range(1, n_orders + 1):
        parts.append(_delta(frames, order))
        if has_gaps.any():
            parts[-1][has_gaps] = _delta_between_gaps(frames[has_gaps], order)
    return np.vstack(parts) if n_orders else frames


def pooled(frames: Array, present: Array, poolings: Iterable[str]) -> Array:
    """A column for each pooling, over the frames that are `present`; 0 for a row that has none."""
    counts = present.sum(axis=1, keepdims=True)
    ordered = np.sort(np.where(present, frames, np.inf), axis=1).astype(float)
    ordered[np.isinf(ordered)] = 0
    mean = ordered.sum(axis=1, keepdims=True) / np.maximum(counts, 1)

    def column(pooling: str) -> Array:
        if pooling == "mean":
            return np.asarray(mean)
        if pooling == "std":
            squares = np.square(frames - mean).sum(axis=1, keepdims=True, where=present)
            return np.asarray(np.sqrt(squares / np.maximum(counts, 1)))
        percent = 50 if pooling == "median" else int(pooling[1:])
        place = percent / 100 * np.maximum(counts - 1, 0)
        below = np.take_along_axis(ordered, np.floor(place).astype(int), axis=1)
        above = np.take_along_axis(ordered, np.ceil(place).astype(int), axis=1)
        return np.asarray(below + (above - below) * (place % 1))

    return np.hstack([column(pooling) for pooling in poolings])
