"""Models that are a voice network, such as the bundled one. They need only the base install."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice._base.checks import positive_real
from pyvoice._native import native
from pyvoice.audio.clips import Sound, blocks
from pyvoice.audio.resample_streams import ChunkResampler
from pyvoice.errors import ParameterError
from pyvoice.model.archive import read_archive
from pyvoice.model.network import RATE
from pyvoice.model.prediction import NO_SPEECH, UNCERTAIN, Model, Prediction, Segment
from pyvoice.model.timeline import turns

BUNDLED_FILE = Path(__file__).with_name("bundled.pvmodel")
LOWEST_RATE = 8000
# One channel of float32 samples and its rate, piece by piece.
Blocks = Iterable[tuple[Array, float]]
_NOTHING = np.empty(0, FLOAT32)


class _Listener:
    """The core's listener, behind a resampler."""

    def __init__(self, model: "VoiceModel", sr: float = RATE) -> None:
        self._model, self._core = model, native.Listener(model.network)
        self._start_resampling(sr)

    def _start_resampling(self, sr: float) -> None:
        if positive_real("sr", sr) < LOWEST_RATE:
            raise ParameterError(
                f"the audio's rate is {sr:g} Hz; the voice model needs {LOWEST_RATE}"
            )
        self._sr, self._offset = sr, None
        self._resampler = ChunkResampler(sr, RATE, for_features=False)

    def process(self, chunk: Array, last: bool = False) -> Array:
        if self._sr != RATE and len(chunk):
            # The resampler would make a click of the step up to a DC offset.
            self._offset = chunk[0] if self._offset is None else self._offset
            chunk = chunk - self._offset
        return self._core.process(self._resampler(chunk, last), last=last)

    def steps(self, blocks: Blocks) -> Iterator[Array]:
        """Runs through a whole signal, whose rate may change on the way."""
        for block, sr in blocks:
            if sr != self._sr:
                yield self._core.process(self._resampler(_NOTHING, True))
                self._start_resampling(sr)
            yield self.process(block)
        yield self.process(_NOTHING, last=True)

    def estimate(self) -> Prediction:
        return self._model.answer(*self._core.estimate())


class VoiceModel(Model):
    """A `Model` that also tells speech from other sounds, and can give a timeline."""

    kind = "voice_net"

    def __init__(self, description: dict[str, Any], weights: bytes) -> None:
        super().__init__(description)
        self._weights, self.network = weights, native.VoiceNetwork(weights)
        if self.network.n_labels != len(self.labels):
            raise ParameterError("the labels are not the network's")

    def __reduce__(self) -> tuple[Any, ...]:
        return VoiceModel, (self._description, self._weights)

    def payload(self) -> bytes:
        return self._weights

    def probe_outputs(self) -> Array:
        """For a rising sawtooth, on a scale where instruction sets differ by far under 1e-4."""
        t, listener = np.arange(2 * RATE), native.Listener(self.network)
        outputs: list[float] = []
        for part in np.split((t * t // 900 + 100 * t) % 12000 / 12000, 4):
            listener.process(part)
            outputs += listener.outputs().values()
        return np.array([output / 100 for output in outputs])

    def answer(self, label: int, shares: list[float], seconds: float) -> Prediction:
        name = [*self.labels, UNCERTAIN, NO_SPEECH][label]
        return Prediction(
            name, dict(zip(self.labels, shares, strict=True)) if seconds else {}, seconds
        )

    def listen(self, sr: float) -> _Listener:
        return _Listener(self, sr)

    def predict(self, source: Sound, sr: float | None = None) -> Prediction:
        return self.predict_blocks(blocks(source, sr))

    def predict_blocks(self, blocks: Blocks) -> Prediction:
        listener = _Listener(self)
        for _ in listener.steps(blocks):
            pass
        return listener.estimate()

    def hear(self, blocks: Blocks) -> tuple[Prediction, list[Segment]]:
        """The answer for the whole signal and its timeline, from one pass."""
        listener = _Listener(self)
        timeline = list(self.segments_of(listener.steps(blocks)))
        return listener.estimate(), timeline

    def speech_seconds(self, y: Array, sr: float) -> float:
        listener = native.Listener(self.network)
        resampler = ChunkResampler(sr, RATE, for_features=False)
        listener.process(resampler(y.astype(FLOAT32), last=True), last=True)
        return self.answer(*listener.estimate()).speech_seconds

    def segments(self, source: Sound, sr: float | None = None) -> Iterator[Segment]:
        return self.segments_of(_Listener(self).steps(blocks(source, sr)))

    def segments_of(self, steps: Iterable[Array]) -> Iterator[Segment]:
        for turn in turns(steps):
            estimate = self.network.estimate_from(
                steps=turn.steps, weight=turn.weight, logits=turn.logits
            )
            yield Segment(**vars(self.answer(*estimate)), start=turn.start, end=turn.end)


@cache
def bundled_model() -> VoiceModel:
    with BUNDLED_FILE.open("rb") as file:
        return VoiceModel(*read_archive(file))
