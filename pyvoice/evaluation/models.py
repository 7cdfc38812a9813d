"""Scoring a model that is trained already."""

import math
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._base.threads import thread_count
from pyvoice._learning.folds import speaker_numbers
from pyvoice.corpus import Corpus, Dataset, Table, read_dataset
from pyvoice.corpus.dataset import Exclusions, RowChoice
from pyvoice.corpus.reading import Source, file_notes, labelled_clips, opened
from pyvoice.corpus.running import Summary, run
from pyvoice.errors import CorpusError, ParameterError
from pyvoice.evaluation.result import Evaluation, HeldOutRows
from pyvoice.model import resolved_model
from pyvoice.model.features import FeatureModel
from pyvoice.model.hearing import PortableModel, prediction_of
from pyvoice.model.on_tables import check_table_fits
from pyvoice.model.prediction import NO_SPEECH, UNCERTAIN, Model, Prediction

_PROTOCOL = "as it was trained; the score is optimistic if it has heard these speakers"


def held_out_rows(
    found: Sequence[Prediction], labels: list[Any], y: Array, speakers: Array
) -> HeldOutRows:
    """By the likeliest label, with "no_speech" always wrong."""
    even = 1 / len(labels)
    shares = np.array([[p.probabilities.get(label, even) for label in labels] for p in found])
    places = {str(label): place for place, label in enumerate(labels)}
    return HeldOutRows(
        rows=np.arange(len(y)),
        y=np.array([places[str(label)] for label in y]),
        predicted=np.where([bool(p.probabilities) for p in found], shares.argmax(axis=1), -1),
        scores=shares,
        speakers=speakers,
    )


def _known_rows(model: Model, rows: Dataset) -> Array:
    """The rows whose label the model has."""
    is_known = np.isin(rows.y, list(map(str, model.labels)))
    others = ", ".join(np.unique(rows.y[~is_known])[:12])
    if not is_known.any():
        raise CorpusError(f"the labels ({others}) are not those of {model!r}; name another column")
    if n_others := np.sum(~is_known):
        rows.notes.append(
            f"{n_others} rows are left out, since the model lacks their labels: {others}."
        )
    return np.flatnonzero(is_known)


def _on_audio(
    model: Model, corpus: Corpus, choice: RowChoice, n_jobs: int
) -> tuple[Dataset, list[Prediction]]:
    clips, data = labelled_clips(corpus, choice)
    summary, found = Summary(), {}
    work = partial(prediction_of, PortableModel(model))
    for place, row in enumerate(run(clips, work, n_jobs=n_jobs)):
        summary.add(row)
        if row.result:
            found[place] = Prediction(**row.result)
    if not found:
        raise CorpusError(f"no clip could be scored. {summary.failures[0]}")
    data = replace(data.only(np.array(list(found))), notes=data.notes + file_notes(summary))
    return data, list(found.values())


def _abstentions(found: Sequence[Prediction]) -> list[str]:
    counts = Counter(prediction.label for prediction in found)
    meanings = {UNCERTAIN: "count by their likeliest label", NO_SPEECH: "count as wrong"}
    return [
        f"{counts[label]} answers are {label}, and {meaning}."
        for label, meaning in meanings.items()
        if counts[label]
    ]


def answers_for(
    source: Source, model: Model, choice: RowChoice, folder_labels: bool, n_jobs: int | None
) -> tuple[Dataset, list[Prediction]]:
    """The rows that can be scored, and the model's answer for each."""
    choice = choice._replace(choose=partial(_known_rows, model))
    if isinstance(found := opened(source, folder_labels=folder_labels), Corpus):
        return _on_audio(model, found, choice, thread_count(n_jobs))
    if not isinstance(model, FeatureModel):
        raise ParameterError("this model takes audio; give it the corpus, not a feature table")
    if isinstance(found, Table):
        check_table_fits(model, found, source)
    data = read_dataset(found, features=model.feature_names, **choice._asdict())
    return data, [model.answer(row, speech_seconds=math.nan) for row in data.X]


def scores_of(
    model: Model, data: Dataset, found: Sequence[Prediction], by: Sequence[str]
) -> Evaluation:
    speakers = speaker_numbers(data.speakers, len(data.y))
    tested = held_out_rows(found, model.labels, data.y, speakers)
    scores = Evaluation.of(model.classifier, _PROTOCOL, model.labels, tested)
    scores = replace(scores, notes=_abstentions(found))
    return scores.split_by({name: data.column(name) for name in by})


def evaluate_model(
    source: Source,
    model: Model | str | os.PathLike[str] | None = None,
    *,
    label: str | None = None,
    speaker: str | None = None,
    exclude: Exclusions | None = None,
    by: Sequence[str] = (),
    folder_labels: bool = False,
    n_jobs: int | None = 1,
) -> Evaluation:
    """How well the bundled model, or one of your own, does on a labelled corpus.

    Parameters
    ----------
    source : path, Corpus, Table or DataFrame
        With `label`, `speaker`, `exclude`, `folder_labels` and `n_jobs`, as for
        `pyvoice.corpus.read_dataset`. A table needs a model that was trained on its features.
    model : Model or path, optional
        The bundled one by default.
    by : sequence of str
        Columns for whose values the scores are also given apart.

    Returns
    -------
    Evaluation
        An "uncertain" answer counts by its likeliest label, and "no_speech" as wrong. The `notes`
        count both, and say what was left out.

    Raises
    ------
    CorpusError
        If no row has one of the model's labels and can be read.

    Examples
    --------
    >>> import pandas
    >>> clips = pandas.DataFrame({"path": ["examples/female.flac"], "label": ["female"]})
    >>> pyvoice.evaluation.evaluate_model(clips).accuracy
    1.0
    """
    model, choice = resolved_model(model), RowChoice(label=label, speaker=speaker, exclude=exclude)
    data, found = answers_for(source, model, choice, folder_labels, n_jobs)
    scores = scores_of(model, data, found, [by] if isinstance(by, str) else by)
    return replace(scores, notes=[*data.notes, *scores.notes])
