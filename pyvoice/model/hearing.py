"""A model's work on the clips of a corpus."""

import hashlib
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from pyvoice._base.arrays import Array
from pyvoice.corpus.work import Recording, Result
from pyvoice.model.prediction import Model, Segment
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


def blocks_for(model: Model, recording: Recording) -> Blocks:
    """A network hears a recording of any length piece by piece. Other models take it whole."""
    return recording.blocks() if isinstance(model, VoiceModel) else [recording.samples()]


def _segments(model: Model, blocks: Blocks) -> Iterable[Segment]:
    return (
        model.hear(blocks)[1]
        if isinstance(model, VoiceModel)
        else model.segments(*next(iter(blocks)))
    )


def prediction_of(portable: PortableModel, recording: Recording) -> Result:
    model = portable.model
    if isinstance(model, VoiceModel):
        return vars(model.predict_blocks(recording.blocks()))
    return vars(model.predict(*recording.samples()))


def timeline_of(portable: PortableModel, min_turn_seconds: float, recording: Recording) -> Result:
    """In the times of the whole recording, also for a stretch of it."""
    offset, heard_seconds = recording.audio.offset, 0.0

    def timed_blocks() -> Iterator[tuple[Array, float]]:
        nonlocal heard_seconds
        for y, sr in blocks_for(portable.model, recording):
            heard_seconds += len(y) / sr
            yield y, sr

    def shifted(segment: Segment) -> dict[str, Any]:
        start, end = (round(offset + time, 6) for time in (segment.start, segment.end))
        return vars(replace(segment, start=start, end=end))

    found = _segments(portable.model, timed_blocks())
    kept = without_short_turns(found, min_turn_seconds)
    return {"segments": list(map(shifted, kept)), "end": round(offset + heard_seconds, 6)}
