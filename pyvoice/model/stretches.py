"""The samples of each stretch of speech, for models that judge whole clips."""

import itertools
import math
import os
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice.audio.clips import Sound, blocks, whole_clip
from pyvoice.audio.resampling import resample
from pyvoice.model.voice import bundled_model

# About the length of the clips that models are trained on, and the quiet around their speech.
_LONGEST_SECONDS, _MARGIN_SECONDS = 10, 0.15


class Span(NamedTuple):
    start: float
    end: float
    speech_seconds: float


class Stretch(NamedTuple):
    span: Span
    y: Array
    sr: float


def _spans(source: Sound, sr: float | None) -> Iterator[Span]:
    for segment in bundled_model().segments(source, sr):
        n_parts = math.ceil((segment.end - segment.start) / _LONGEST_SECONDS)
        borders = np.linspace(segment.start, segment.end, n_parts + 1).tolist()
        for start, end in itertools.pairwise(borders):
            yield Span(start, end, speech_seconds=segment.speech_seconds / n_parts)


def stretches(source: Any, sr: float | None) -> Iterator[Stretch]:
    """A plain file is read twice side by side, so that its length needs no memory."""
    if not (isinstance(source, str | os.PathLike) and os.path.isfile(source)):
        source, sr = whole_clip(source, sr)
    unread = blocks(source, sr)
    held, rate = next(unread)
    n_dropped = 0
    for span in _spans(source, sr):
        begin = max(n_dropped, round((span.start - _MARGIN_SECONDS) * rate))
        end = round((span.end + _MARGIN_SECONDS) * rate)
        while True:
            n_passed = min(len(held), begin - n_dropped)
            held, n_dropped = held[n_passed:], n_dropped + n_passed
            if n_dropped + len(held) >= end or (following := next(unread, None)) is None:
                break
            block, block_rate = following
            held = np.concatenate([held, resample(block, orig_sr=block_rate, target_sr=rate)])
        yield Stretch(span, y=held[: end - n_dropped], sr=rate)
