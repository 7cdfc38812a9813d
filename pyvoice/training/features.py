"""From labelled rows to a feature model."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._learning.checks import class_scores
from pyvoice._learning.conversion import steps_of
from pyvoice._learning.fitting import fitted
from pyvoice._learning.folds import k_folds, speaker_groups
from pyvoice._learning.levels import level_step
from pyvoice._learning.rows import checked_features, synthetic_rows
from pyvoice._learning.steps import Neighbours, Step, applied, width_after
from pyvoice.corpus.dataset import Dataset
from pyvoice.errors import ModelError
from pyvoice.evaluation.protocols import estimator_for, evaluate, name_of
from pyvoice.evaluation.result import Evaluation
from pyvoice.model.features import FeatureModel
from pyvoice.model.stages import Stages
from pyvoice.training.calibration import calibration, strangeness
from pyvoice.training.speech import is_speech

_TOLERANCE = 1e-6


class Settings(NamedTuple):
    """The arguments of `train` that say how to learn."""

    classifier: Any
    params: dict[str, Any]
    select: Any
    cv: int
    seed: int
    speech_only: bool | None
    n_jobs: int | None


@dataclass(eq=False)
class _Unstorable(Step):
    """An estimator that a model file cannot hold still answers, until the program ends."""

    estimator: Any
    reason: str

    def __call__(self, X: Array) -> Array:
        return class_scores(self.estimator, X).scores

    def width(self, n_inputs: int) -> int:
        return len(self.estimator.classes_)

    def stored(self) -> dict[str, Any]:
        raise ModelError(f"the model cannot be saved: {self.reason}")


def _classifier_steps(estimator: Any, probes: Array) -> list[Step]:
    try:
        steps = steps_of(estimator)
    except ModelError as error:
        return [_Unstorable(estimator, str(error))]
    width_after(steps, probes.shape[1])
    expected, found = class_scores(estimator, probes).scores, applied(steps, probes)
    # Which of several equally near rows counts is left open by scikit-learn.
    may_tie = any(isinstance(step, Neighbours) for step in steps)
    if may_tie or np.allclose(found, expected, rtol=_TOLERANCE, atol=_TOLERANCE):
        return steps
    return [_Unstorable(estimator, f"a model file cannot give this {name_of(estimator)}'s answers")]


def _prepared(data: Dataset, settings: Settings) -> tuple[list[Step], Array, list[str]]:
    """The steps before the classifier, the rows after them, and notes."""
    is_default = isinstance(settings.classifier, str) and not settings.params.get("preset")
    step, notes = level_step(data) if is_default else (None, [])
    steps: list[Step] = [step] if step else []
    return steps, applied(steps, checked_features(data.X)), notes


def _by_highest_score(scores: Evaluation) -> Evaluation:
    """As the model answers. An SVM by itself counts votes, which now and then differ."""
    found = scores.predictions._replace(predicted=scores.predictions.scores.argmax(axis=1))
    rescored = Evaluation.of(scores.classifier, scores.protocol, scores.labels, found)
    return replace(rescored, fit_seconds=scores.fit_seconds, notes=scores.notes)


def feature_model(data: Dataset, settings: Settings) -> FeatureModel:
    pipeline = estimator_for(
        settings.classifier, settings.select, settings.seed, data.feature_names, **settings.params
    )
    preparation, X, level_notes = _prepared(data, settings)
    scores = evaluate(
        X, data.y, data.speakers, pipeline, settings.cv, settings.seed, n_jobs=settings.n_jobs
    )
    scores = replace(_by_highest_score(scores), classifier=name_of(settings.classifier))
    groups, _ = speaker_groups(data.speakers, X)
    notes = [*data.notes, data.describe(), *scores.notes]

    selector = None
    if settings.select is not None:
        selector = fitted(pipeline["select"], X, data.y, groups)
        notes.append(f"The search kept {selector.get_support().sum()} features.")
        data = data.with_features(np.array(data.feature_names)[selector.get_support()].tolist())
        preparation, X, level_notes = _prepared(data, settings)
    estimator = fitted(pipeline["classify"], X, data.y, groups)

    speech_only = settings.speech_only
    if speech_only is None and data.extractor:
        speech_only, note = is_speech(data)
        notes.append(note)
    probes = synthetic_rows(checked_features(data.X))
    has_probabilities = hasattr(estimator, "predict_proba")
    stages = Stages(
        preparation=preparation,
        classifier=_classifier_steps(estimator, applied(preparation, probes)),
        calibration=calibration(scores.predictions, of_probabilities=has_probabilities),
        strangeness=strangeness(X, k_folds(data.y, groups, settings.cv, settings.seed)),
    )
    description = {
        "classifier": scores.classifier,
        "labels": scores.labels,
        "scores": scores.to_dict(),
        "notes": list(dict.fromkeys(notes + level_notes)),
        "feature_names": data.feature_names,
        "selection": None if selector is None else repr(selector),
        "extractor": data.extractor and data.extractor.settings,
        "source_rates": data.source_rates,
        "speech_only": bool(speech_only),
        "probe_rows": probes.tolist(),
    }
    return FeatureModel(description, stages, estimator)
