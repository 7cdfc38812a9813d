"""Models that are a classifier on an extractor's vector. They need only the base install."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._learning.rows import checked_features, synthetic_rows
from pyvoice.audio.clips import Sound, whole_clip
from pyvoice.audio.resample_streams import ChunkResampler
from pyvoice.audio.resampling import resample
from pyvoice.errors import ParameterError
from pyvoice.extraction.extractor import Extractor
from pyvoice.extraction.stored import outdated_notes
from pyvoice.model import stages
from pyvoice.model.archive import ARRAYS
from pyvoice.model.intrusions import without_intrusions
from pyvoice.model.prediction import NO_SPEECH, UNCERTAIN, Model, Prediction, Segment
from pyvoice.model.stages import Stages
from pyvoice.model.voice import bundled_model

VOICE_LABELS = frozenset(("female", "male", "child"))
# In deviations. With the 193 features, two speakers are about 1.4 apart, and other sounds further.
_NEAR_A_TRAINING_ROW = 0.6


class FeatureModel(Model):
    """A `Model` that classifies a clip's features.

    Attributes
    ----------
    feature_names : list of str
        Its inputs, after any selection.
    extractor : Extractor or None
        Gives exactly those; None if the training table did not say how it was made.
    source_rates : list of int
        The rates of the training audio. Wider audio is passed through the nearest of them, and
        narrower audio is refused.
    speech_only : bool
        Whether it was trained on speech, and so answers "no_speech" for other sounds.
    estimator : scikit-learn estimator or None
        What `train` fitted. A model that was loaded from a file has none.
    """

    kind = "features"
    payload_name = ARRAYS

    def __init__(self, description: dict[str, Any], steps: Stages, estimator: Any = None) -> None:
        super().__init__(description)
        self._stages, self.estimator = steps, estimator
        self.feature_names: list[str] = description["feature_names"]
        self.source_rates: list[int] = description["source_rates"]
        self.speech_only: bool = description["speech_only"]
        self.extractor = Extractor(**description["extractor"]) if description["extractor"] else None
        if self.extractor and self.extractor.names != self.feature_names:
            raise ParameterError("the table's settings do not give the features that it holds")
        if self.extractor and not min(self.source_rates, default=0) > 0:
            raise ParameterError("the rates of the training audio are missing")
        steps.check(n_features=len(self.feature_names), n_labels=len(self.labels))

    def _rows(self, X: Any) -> Array:
        if hasattr(X, "columns") and set(self.feature_names) <= set(X.columns):
            X = X[self.feature_names]
        if (rows := checked_features(X)).shape[1] != len(self.feature_names):
            raise ParameterError(
                f"X has {rows.shape[1]} columns, not the model's {len(self.feature_names)}"
            )
        return rows

    def predict_proba(self, X: Any) -> Array:
        """For rows with the values of `feature_names`, a probability for each of `labels`."""
        return self._stages.probabilities(self._rows(X))

    def predict_rows(self, X: Any) -> list[str]:
        """For such rows, the likeliest label, or "uncertain" far outside the training rows."""
        rows = self._rows(X)
        likeliest = [self.labels[place] for place in self.predict_proba(rows).argmax(axis=1)]
        strange = self._stages.are_strange(rows)
        return [UNCERTAIN if odd else label for label, odd in zip(likeliest, strange, strict=True)]

    def probe_outputs(self) -> Array:
        return self.predict_proba(self._description["probe_rows"])

    def stored(self) -> tuple[dict[str, Any], bytes]:
        steps, arrays = stages.dumps(self._stages)
        return self._description | {"steps": steps}, arrays

    def route(self, sr: float) -> tuple[Extractor, int]:
        """The extractor, and the rate that audio at `sr` has to be passed through."""
        if self.extractor is None:
            raise ParameterError(
                "the model's table did not record how its features were made, so the model cannot "
                "take audio; pass rows to its predict_proba, or train on audio"
            )
        if sr < min(self.source_rates):
            raise ParameterError(
                f"the audio's rate, {sr:g} Hz, is below the {min(self.source_rates)} Hz that the "
                f"model was trained on, and the features would show that; train a model on {sr:g} "
                "Hz audio"
            )
        return self.extractor, max(rate for rate in self.source_rates if rate <= sr)

    def _takes_without_speech(self, vector: Array) -> bool:
        return not self.speech_only

    def answer(self, vector: Array | None, speech_seconds: float) -> Prediction:
        if vector is None or not (speech_seconds or self._takes_without_speech(vector)):
            return Prediction(NO_SPEECH, {}, 0.0)
        rows = self._rows(vector[None])
        shares = dict(zip(self.labels, self._stages.probabilities(rows)[0].tolist(), strict=True))
        likeliest = max(shares, key=shares.__getitem__)
        label = UNCERTAIN if self._stages.are_strange(rows)[0] else likeliest
        return Prediction(label, shares, speech_seconds)

    def _cleaned(self, y: Array, sr: float) -> Array:
        return without_intrusions(y, sr) if self.speech_only else y

    def _vector(self, y: Array, sr: float) -> Array | None:
        extractor, rate = self.route(sr)
        narrowed = resample(y, orig_sr=sr, target_sr=rate)  # which also checks the samples
        return extractor(self._cleaned(narrowed, rate), rate) if np.ptp(y) else None

    def predict(self, source: Sound, sr: float | None = None) -> Prediction:
        y, sr = whole_clip(source, sr)
        return self.answer(self._vector(y, sr), bundled_model().speech_seconds(y, sr))

    def segments(self, source: Sound, sr: float | None = None) -> Iterator[Segment]:
        from pyvoice.model.stretches import stretches

        for span, y, rate in stretches(source, sr):
            found = self.answer(self._vector(y, rate), span.speech_seconds)
            yield Segment(**vars(found), start=span.start, end=span.end)

    def listen(self, sr: float) -> "_Listener":
        return _Listener(self, sr)


class Version1Model(FeatureModel):
    """Its probes are eight real rows, and it did not record whether it was trained on speech."""

    def __init__(self, description: dict[str, Any], payload: bytes) -> None:
        from pyvoice.model.version_1 import migrated

        speech_only = VOICE_LABELS.issuperset(description["labels"])
        super().__init__(description | {"speech_only": speech_only}, migrated(description, payload))
        self._training_rows = self._rows(description["probe_rows"])

    def _takes_without_speech(self, vector: Array) -> bool:
        """A sound much like a training row shows that it was not trained on speech after all."""
        gaps = (self._training_rows - vector) / np.maximum(self._training_rows.std(axis=0), 1e-30)
        return not self.speech_only or (gaps**2).mean(axis=1).min() < _NEAR_A_TRAINING_ROW**2

    def _cleaned(self, y: Array, sr: float) -> Array:
        return y  # so that it answers as it did

    def save(self, path: Any, *, force: bool = False) -> None:
        probes = {"probe_rows": synthetic_rows(self._training_rows).tolist()}
        FeatureModel(self._description | probes, self._stages).save(path, force=force)


def feature_model(description: dict[str, Any], payload: bytes) -> FeatureModel:
    """From the parts of its file."""
    if outdated := outdated_notes(description["extractor"]):
        warnings.warn(" ".join(outdated), stacklevel=3)
        description = description | {"notes": list(dict.fromkeys(description["notes"] + outdated))}
    if description["format_version"] == 1:
        return Version1Model(description, payload)
    return FeatureModel(description, stages.loads(description["steps"], payload))


class _Listener:
    def __init__(self, model: FeatureModel, sr: float) -> None:
        self._model, (extractor, rate) = model, model.route(sr)
        self._narrow = ChunkResampler(sr, rate)
        self._to_extractor = ChunkResampler(rate, extractor.sr)
        self._means, self._voice = extractor.running_means(), bundled_model().listen(sr)
        self._first, self._sounded = None, False

    def process(self, chunk: Array, last: bool = False) -> None:
        self._voice.process(chunk, last)
        if len(chunk) and not self._sounded:
            self._first = chunk[0] if self._first is None else self._first
            self._sounded = bool((chunk != self._first).any())
        narrowed = self._narrow(chunk, last)
        samples = self._to_extractor(narrowed, last)
        self._vector = self._means(samples, last)

    def estimate(self) -> Prediction:
        vector = self._vector if self._sounded else None
        return self._model.answer(vector, self._voice.estimate().speech_seconds)
