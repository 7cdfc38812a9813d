"""`train`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pyvoice._base.extras import require
from pyvoice.corpus.dataset import Dataset, Exclusions, RowChoice
from pyvoice.corpus.reading import Source, opened, read_dataset
from pyvoice.errors import ParameterError
from pyvoice.extraction.extractor import Extractor
from pyvoice.model.prediction import Model

require("sklearn", "train", "training")

from pyvoice.evaluation.protocols import checked_seed, estimator_for
from pyvoice.training.features import Settings, feature_model


def train(
    source: Source,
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
    folder_labels: bool = False,
    speech_only: bool | None = None,
    n_jobs: int | None = 1,
    **params: Any,
) -> Model:
    """Score a classifier with speakers kept apart, then fit it on all rows.

    Parameters
    ----------
    source : path, Corpus, Table, data frame or Dataset
        With `label`, `speaker`, `features`, `exclude`, `extractor` and `folder_labels`, as for
        `pyvoice.corpus.read_dataset`.
    classifier : str or estimator
        One of `pyvoice.classifiers.names()`, with its `params`; or "voice_net", the bundled
        model's network, which needs audio and takes `non_speech` (a folder) and `steps`.
    select : str or selector, optional
        A search of `pyvoice.selection`. The model extracts only what it keeps.
    cv, random_state, n_jobs : int
        As for `pyvoice.evaluate`. The held-out speakers also calibrate the probabilities.
    speech_only : bool, optional
        Whether the model answers "no_speech" for other sounds. By default it does if the training
        clips are speech.

    Returns
    -------
    Model
        Its `notes` say what was left out, grouped or evened out.

    Raises
    ------
    CorpusError, ParameterError
        If the source cannot be read, or its rows cannot be learnt from.
    """
    if isinstance(classifier, str) and classifier == "voice_net":
        if (select, features, extractor) != (None, None, None):
            raise ParameterError(
                "voice_net has its own front end, and takes no features or selection"
            )
        require("torch", "cnn", "voice_net")
        from pyvoice.training.voice.procedure import train_voice_model

        source = (
            source if isinstance(source, Dataset) else opened(source, folder_labels=folder_labels)
        )
        choice = RowChoice(label=label, speaker=speaker, exclude=exclude)
        if isinstance(source, Path):
            raise ParameterError(
                "voice_net learns from audio; give it a corpus, not a feature table"
            )
        return train_voice_model(source, choice, random_state, params)
    if params and not isinstance(classifier, str):
        raise ParameterError(
            f"{min(params)}= goes with a classifier's name; set it on the estimator"
        )
    seed = checked_seed(random_state)
    estimator_for(classifier, select, seed, **params)  # before any long extraction
    if not isinstance(source, Dataset):
        source = read_dataset(
            source,
            label=label,
            speaker=speaker,
            features=features,
            exclude=exclude,
            extractor=extractor,
            folder_labels=folder_labels,
            n_jobs=n_jobs,
        )
    elif (label, speaker, features, exclude, extractor) != (None,) * 5:
        raise ParameterError("a Dataset's rows and columns are chosen already, by read_dataset")
    settings = Settings(
        classifier=classifier,
        params=params,
        select=select,
        cv=cv,
        seed=seed,
        speech_only=speech_only,
        n_jobs=n_jobs,
    )
    return feature_model(source, settings)
