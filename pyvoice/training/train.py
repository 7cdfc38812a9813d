"""`train`"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyvoice._base.extras import require
from pyvoice.corpus.dataset import Dataset, Exclusions, RowChoice
from pyvoice.corpus.reading import Source, read_dataset
from pyvoice.errors import ParameterError
from pyvoice.extraction.extractor import Extractor
from pyvoice.model.prediction import Model

require("sklearn", "train", "training")

from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from pyvoice._learning.folds import fitted, speaker_numbers
from pyvoice.evaluation.protocols import estimator_for, evaluate, name_of
from pyvoice.evaluation.result import HeldOutRows
from pyvoice.model.features import FeatureModel

_N_PROBES = 8


def _sharpness(found: HeldOutRows) -> float:
    """The factor that best turns margins into probabilities on unseen speakers."""
    weights, n = 1 / np.bincount(found.y)[found.y], len(found.y)
    # Platt's (1999) soft targets, so that perfect scores do not give certainty.
    targets = (n * np.eye(found.scores.shape[1])[found.y] + 1) / (n + found.scores.shape[1])

    def loss(factor: float) -> float:
        return float(-weights @ (targets * log_softmax(factor * found.scores, axis=1)).sum(axis=1))

    return float(minimize_scalar(loss, bounds=(1e-3, 100)).x)


def _feature_model(
    data: Dataset,
    classifier: Any,
    select: Any,
    cv: int,
    seed: int,
    n_jobs: int,
    params: dict[str, Any],
) -> Model:
    pipeline = estimator_for(classifier, select, seed, data.feature_names, **params)
    scores = evaluate(data.X, data.y, data.speakers, pipeline, cv, seed, n_jobs=n_jobs)
    speakers = None if data.speakers is None else speaker_numbers(data.speakers, len(data.y))
    selector, estimator = fitted(pipeline, data.X.astype(float), data.y, speakers)
    notes = [*data.notes, data.describe(), *scores.notes]
    if select is not None:
        notes.append(f"The search kept {selector.get_support().sum()} features.")
        data = data.with_features(np.array(data.feature_names)[selector.get_support()].tolist())
    description = {
        "classifier": name_of(classifier),
        "labels": scores.labels,
        "scores": scores.to_dict() | {"classifier": name_of(classifier)},
        "notes": notes,
        "feature_names": data.feature_names,
        "selection": None if select is None else repr(selector),
        "extractor": data.extractor and data.extractor.settings,
        "source_rates": data.source_rates,
        "sharpness": None
        if hasattr(estimator, "predict_proba")
        else _sharpness(scores.predictions),
        "probe_rows": data.X[np.linspace(0, len(data.X) - 1, _N_PROBES).astype(int)].tolist(),
    }
    return FeatureModel(description, estimator)


def train(
    source: Source | Dataset,
    classifier: Any = "svm_rbf",
    *,
    select: Any = None,
    cv: int = 5,
    random_state: int = 0,
    label: str | None = None,
    speaker: str | None = None,
    features: Sequence[str] | int | None = None,
    exclude: Exclusions | None = None,
    extractor: Extractor | None = None,
    n_jobs: int = 1,
    **params: Any,
) -> Model:
    """Score a classifier with speakers kept apart, then fit it on all rows.

    Parameters
    ----------
    source : path, Corpus, Table or Dataset
        With `label`, `speaker`, `features`, `exclude` and `extractor`, as for
        `pyvoice.corpus.read_dataset`.
    classifier : str or estimator
        One of `pyvoice.classifiers.names()`, with its `params`; or "voice_net", the bundled
        model's network, which needs audio and takes `non_speech` (a folder) and `steps`.
    select : str or selector, optional
        A search of `pyvoice.selection`. The model extracts only what it keeps.
    """
    if isinstance(classifier, str) and classifier == "voice_net":
        if (select, features, extractor) != (None, None, None):
            raise ParameterError(
                "voice_net has its own front end, and takes no features or selection"
            )
        require("torch", "cnn", "voice_net")
        from pyvoice.training.voice.procedure import train_voice_model

        return train_voice_model(source, RowChoice(label, speaker, exclude), random_state, params)
    if params and not isinstance(classifier, str):
        raise ParameterError(
            f"{min(params)}= goes with a classifier's name; set it on the estimator"
        )
    estimator_for(classifier, select, random_state, **params)  # before any long extraction
    if not isinstance(source, Dataset):
        roles: dict[str, Any] = {"label": label, "speaker": speaker}
        source = read_dataset(
            source, **roles, features=features, exclude=exclude, extractor=extractor, n_jobs=n_jobs
        )
    elif (label, speaker, features, exclude, extractor) != (None,) * 5:
        raise ParameterError("a Dataset's rows and columns are chosen already, by read_dataset")
    return _feature_model(source, classifier, select, cv, random_state, n_jobs, params)
