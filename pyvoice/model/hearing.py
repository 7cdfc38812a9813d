"""A model's work on the clips of a corpus."""

import hashlib
import pickle
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pyvoice._base.arrays import Array
from pyvoice.corpus.work import Recording, Result
from pyvoice.model import segments
from pyvoice.model.prediction import Model, Prediction, Segment
from pyvoice.model.speaking import without_short_turns
from pyvoice.model.voice import Blocks, VoiceModel, bundled_model


class PortableModel:
    """The bundled model travels by name, since every worker has it."""

    def __init__(self, model: Model | None) -> None:
        self._own = None if model is bundled_model() else model

    @property
    def model(self) -> Model:
        return self._own or bundled_model()

    def identity(self) -> str:
        """For a journal's settings."""
        return hashlib.sha256(pickle.dumps(self.model)).hexdigest()


def _whole(blocks: Blocks) -> tuple[Array, float]:
    import numpy as np

    parts = list(blocks)
    return np.concatenate([y for y, _ in parts]), parts[0][1]


def predict_blocks(model: Model, blocks: Blocks) -> Prediction:
    return (
        model.predict_blocks(blocks)
        if isinstance(model, VoiceModel)
        else model.predict(*_whole(blocks))
    )


def hear(model: Model, blocks: Blocks) -> tuple[Prediction, list[Segment]]:
    if isinstance(model, VoiceModel):
        return model.hear(blocks)
    clip = _whole(blocks)
    return model.predict(*clip), list(segments(*clip, model=model))


def prediction_of(portable: PortableModel, recording: Recording) -> Result:
    return vars(predict_blocks(portable.model, recording.blocks()))


def timeline_of(portable: PortableModel, min_turn_seconds: float, recording: Recording) -> Result:
    """In the times of the whole recording, also for a stretch of it."""
    offset, heard_seconds = recording.audio.offset, 0.0

    def timed_blocks() -> Iterator[tuple[Array, int]]:
        nonlocal heard_seconds
        for y, sr in recording.blocks():
            heard_seconds += len(y) / sr
            yield y, sr

    def shifted(segment: Segment) -> dict[str, Any]:
        start, end = (round(offset + time, 6) for time in (segment.start, segment.end))
        return vars(replace(segment, start=start, end=end))

    _, found = hear(portable.model, timed_blocks())
    kept = without_short_turns(found, min_turn_seconds)
    return {"segments": list(map(shifted, kept)), "end": round(offset + heard_seconds, 6)}
