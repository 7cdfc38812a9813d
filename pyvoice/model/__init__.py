"""Trained models: using them, and reading their files."""

import os

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT32, as_chunk
from pyvoice._native import native
from pyvoice.audio.clips import Sound
from pyvoice.errors import ModelError, ParameterError, StreamError
from pyvoice.model.archive import read_archive
from pyvoice.model.prediction import Model, Prediction, Segment
from pyvoice.model.speaking import Timeline
from pyvoice.model.voice import VoiceModel, bundled_model

__all__ = [
    "Model",
    "Prediction",
    "PredictionStream",
    "Segment",
    "Timeline",
    "load_model",
    "predict",
    "segments",
]

ModelOrPath = Model | str | os.PathLike[str] | None
_PROBE_TOLERANCE = 1e-4


def load_model(path: str | os.PathLike[str]) -> Model:
    """A model that `Model.save` wrote. No code from the file is run.

    Raises `ModelError` if the file is damaged, or if the model no longer gives the answers that it
    gave when it was saved.
    """
    with open(path, "rb") as file:
        try:
            description, payload = read_archive(file)
            if description["kind"] == VoiceModel.kind:
                model: Model = VoiceModel(description, payload)
            else:
                from pyvoice.model.features import feature_model

                model = feature_model(description, payload)
            change = np.abs(model.probe_outputs() - np.array(description["probe_outputs"])).max()
        except Warning:  # which a filter has made an error
            raise
        except ModelError as error:
            raise ModelError(f"{path} cannot be loaded: {error}") from None
        except Exception as error:  # the readers raise many kinds on bytes that they do not expect
            cause = f"{type(error).__name__}: {error}"
            raise ModelError(f"{path} is damaged, or is not a pyvoice model ({cause})") from error
    if not change <= _PROBE_TOLERANCE:
        raise ModelError(
            f"{path} no longer gives the answers that it was saved with (its probes differ by "
            f"{change:.2g}); the file has been changed, so train it again"
        )
    return model


def resolved_model(model: ModelOrPath) -> Model:
    if model is None or isinstance(model, Model):
        return model or bundled_model()
    if not isinstance(model, str | os.PathLike):
        raise ParameterError(f"model={model!r} must be a path, or what train or load_model gave")
    return load_model(model)


def predict(source: Sound, sr: float | None = None, model: ModelOrPath = None) -> Prediction:
    """Whether a voice would be labelled female or male, or what a `model` of your own says.

    `source` is a file, or an array with its rate `sr`. See docs/voice-model.md for the limits.

    Examples
    --------
    >>> pyvoice.predict("examples/female.flac").label
    'female'
    >>> pyvoice.predict(np.zeros(16000), 16000).label
    'no_speech'
    """
    return resolved_model(model).predict(source, sr)


def segments(
    source: Sound,
    sr: float | None = None,
    model: ModelOrPath = None,
    *,
    min_turn_seconds: float = 0.0,
) -> Timeline:
    """The stretches of speech in a recording of any length, each with its own prediction.

    Parameters
    ----------
    source, sr, model
        As for `predict`. A model of features judges each stretch that the bundled one finds.
    min_turn_seconds : float
        A shorter turn joins its neighbour.

    Returns
    -------
    Timeline
        It gives each `Segment` in turn, and has `totals`, `to_pandas()` and `save(path)`.

    Examples
    --------
    >>> {segment.label for segment in pyvoice.segments("examples/male.flac")}
    {'male'}
    """
    return Timeline(resolved_model(model).segments(source, sr), source, min_turn_seconds)


class PredictionStream:
    """A running estimate over all the audio so far, for one thread.

    Examples
    --------
    >>> stream = pyvoice.PredictionStream(sr)
    >>> stream.process(y).label
    'female'
    """

    _flushed: bool

    def __init__(self, sr: float, model: ModelOrPath = None) -> None:
        self._sr, self._model = sr, resolved_model(model)
        self.reset()

    def process(self, chunk: ArrayLike) -> Prediction:
        """Take more samples of one channel. After an error none has been taken."""
        if self._flushed:
            raise StreamError("the stream was flushed; call reset() to start a new signal")
        if len(samples := as_chunk(chunk)):
            native.check_signal(samples)
            self._listener.process(samples)
        return self._estimate()

    def flush(self) -> Prediction:
        """End the signal. The estimate then takes in its last 0.2 s too."""
        if not self._flushed:
            self._listener.process(np.empty(0, FLOAT32), last=True)
        self._flushed = True
        return self._estimate()

    def reset(self) -> None:
        """Start a new signal."""
        self._listener, self._flushed = self._model.listen(self._sr), False

    def _estimate(self) -> Prediction:
        estimate: Prediction = self._listener.estimate()
        return estimate
