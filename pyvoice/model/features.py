"""Models that are a classifier on an extractor's vector."""

from typing import Any

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._base.extras import require
from pyvoice.audio.clips import Sound, whole_clip
from pyvoice.audio.resampling import StreamResampler, resample
from pyvoice.errors import ParameterError
from pyvoice.extraction.extractor import Extractor
from pyvoice.model.prediction import NO_SPEECH, Model, Prediction
from pyvoice.model.voice import bundled_model

require("sklearn", "train", "this model")
require("skops", "train", "this model")

from scipy.special import softmax

from pyvoice._learning.checks import checked_features, class_scores
from pyvoice.model import estimators


class FeatureModel(Model):
    """A `Model` with a scikit-learn `estimator`.

    Attributes
    ----------
    feature_names : list of str
        The estimator's inputs, after any selection.
    extractor : Extractor or None
        Gives exactly those; None if the training table did not say how it was made.
    source_rates : list of int
        The rates of the training audio. Wider audio is passed through the nearest of them, and
        narrower audio is refused.
    """

    kind = "features"

    def __init__(self, description: dict[str, Any], estimator: Any) -> None:
        super().__init__(description)
        self.estimator = estimators.loads(estimator) if isinstance(estimator, bytes) else estimator
        self.feature_names: list[str] = description["feature_names"]
        self.source_rates: list[int] = description["source_rates"]
        self.extractor = Extractor(**description["extractor"]) if description["extractor"] else None
        if self.extractor and self.extractor.names != self.feature_names:
            raise ParameterError("the table's settings do not give the features that it holds")
        if self.estimator.classes_.tolist() != self.labels:
            raise ParameterError("the labels are not the estimator's")

    def predict_proba(self, X: Any) -> Array:
        """For rows with the values of `feature_names`, a probability for each of `labels`."""
        if hasattr(X, "columns") and set(self.feature_names) <= set(X.columns):
            X = X[self.feature_names]
        if (X := checked_features(X)).shape[1] != len(self.feature_names):
            raise ParameterError(
                f"X has {X.shape[1]} columns, not the model's {len(self.feature_names)}"
            )
        scores, sharpness = class_scores(self.estimator, X)[1], self._description["sharpness"]
        return scores if sharpness is None else np.array(softmax(sharpness * scores, axis=1))

    def probe_outputs(self) -> Array:
        return self.predict_proba(self._description["probe_rows"])

    def payload(self) -> bytes:
        return estimators.dumps(self.estimator)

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

    def answer(self, vector: Array | None, speech_seconds: float) -> Prediction:
        if vector is None:
            return Prediction(NO_SPEECH, {}, 0.0)
        shares = dict(zip(self.labels, self.predict_proba(vector[None])[0].tolist(), strict=True))
        return Prediction(max(shares, key=shares.__getitem__), shares, speech_seconds)

    def predict(self, source: Sound, sr: float | None = None) -> Prediction:
        y, sr = whole_clip(source, sr)
        extractor, rate = self.route(sr)
        y = resample(y, orig_sr=sr, target_sr=sr)  # checks the samples
        vector = extractor(resample(y, orig_sr=sr, target_sr=rate), rate) if np.ptp(y) else None
        return self.answer(vector, bundled_model().speech_seconds(y, sr))

    def listen(self, sr: float) -> "_Listener":
        return _Listener(self, sr)


class _Listener:
    def __init__(self, model: FeatureModel, sr: float) -> None:
        self._model, (extractor, rate) = model, model.route(sr)
        self._steps = StreamResampler(sr, rate), StreamResampler(rate, extractor.sr)
        self._means, self._voice = extractor.running_means(), bundled_model().listen(sr)
        self._first, self._sounded = None, False

    def process(self, chunk: Array, last: bool = False) -> None:
        self._voice.process(chunk, last)
        if len(chunk) and not self._sounded:
            self._first = chunk[0] if self._first is None else self._first
            self._sounded = bool((chunk != self._first).any())
        self._vector = self._means(self._steps[1](self._steps[0](chunk, last), last), last)

    def estimate(self) -> Prediction:
        vector = self._vector if self._sounded else None
        return self._model.answer(vector, self._voice.estimate().speech_seconds)
