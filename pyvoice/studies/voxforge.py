"""Vialas (2018), a notebook on the dominant frequencies of VoxForge's submissions."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split

from pyvoice import classifiers, corpus, plot
from pyvoice._base.arrays import Array
from pyvoice._learning.fitting import fitted
from pyvoice._learning.folds import k_folds
from pyvoice.corpus import Corpus, Dataset, read_dataset
from pyvoice.corpus.reading import opened
from pyvoice.feature.dominant import DOMINANT_STATISTICS
from pyvoice.report import Report
from pyvoice.studies.runner import Job, Runner
from pyvoice.studies.shared import (
    APART,
    OWN,
    Settings,
    accuracies,
    binary_rows,
    learner,
    scoring_job,
    side_by_side,
)

TITLE = "Dominant frequencies on VoxForge (Vialas 2018)"
CORPUS = "5,104 VoxForge submissions, 93 % of them male"
QUICK: dict[str, int] = {}

_STATISTICS = [name for name in DOMINANT_STATISTICS if name != "nobs"]
_PUBLISHED = {
    "decision_tree": 0.899,
    "random_forest": 0.933,
    "gradient_boosting": 0.937,
    "svm_rbf": 0.921,
    "mlp": 0.933,
}
_TREES = ("decision_tree", "random_forest", "gradient_boosting")


def read(source: Any, settings: Settings, **options: Any) -> Dataset:
    source, options["choose"] = opened(source), partial(binary_rows, settings)
    if isinstance(source, Path):
        options["speaker"] = options["speaker"] or "user_name"
        data = read_dataset(source, features=_STATISTICS, **options)
        assert data.speakers is not None
        data.notes.append(
            "The user 'anonymous' is many people, so each such row counts as a speaker."
        )
        return replace(data, speakers=np.where(data.speakers == "anonymous", "", data.speakers))
    unpooled = isinstance(source, Corpus) and "submission" not in source.columns
    if isinstance(source, Corpus) and not unpooled and not source.pooled:
        source = corpus.per_submission(source)
    data = read_dataset(source, features="dominant", **options)
    if unpooled:
        data.notes.append(
            "The corpus has no submissions, so each clip is a row, with far fewer windows. One "
            "without a dominant frequency in range is all zeros."
        )
    return data.with_features([f"dominant_{name}" for name in _STATISTICS])


def _insides(estimator: Any, X: Array, y: Array) -> list[Any]:
    model = fitted(estimator, X, y, None)[-1]
    return list(
        (model.coefs_[0] if hasattr(model, "coefs_") else model.feature_importances_).tolist()
    )


def compute(data: Dataset, settings: Settings, runner: Runner) -> None:
    # Male is 0 in the notebook, which decides ties and how the perceptron starts.
    coded = replace(data, y=(data.y == "female").astype(int))
    train, test = train_test_split(
        np.arange(len(data.y)), test_size=0.2, random_state=settings.seed
    )
    folds = {OWN: [(train, test)], APART: k_folds(data.y, data.speakers, 5, settings.seed)}
    jobs = {}
    for name in classifiers.names("voxforge"):
        for protocol, parts in folds.items():
            columns = [np.ones(len(_STATISTICS), bool)] * len(parts)
            jobs[f"{protocol}/{name}"] = scoring_job(
                "voxforge", name, settings, coded, protocol=protocol, folds=parts, columns=columns
            )
        if name != "svm_rbf":
            estimator = learner("voxforge", name, settings)
            arguments = {"estimator": estimator, "X": coded.X[train], "y": coded.y[train]}
            jobs[f"insides/{name}"] = Job(seconds=1, work=_insides, arguments=arguments)
    runner.run(jobs)


def write(data: Dataset, results: dict[str, Any], report: Report) -> None:
    report.heading("The five classifiers")
    report.text(
        "The published protocol is one random 80:20 split of the rows; with speakers apart there "
        "are five folds. An accuracy no higher than the majority baseline is what always "
        "answering with the larger class would score, so read the balanced accuracy, where that "
        "scores 0.5."
    )
    rows = [
        {
            "classifier": name,
            "published accuracy": published,
            **side_by_side(*(results[f"{p}/{name}"] for p in (OWN, APART))),
        }
        for name, published in _PUBLISHED.items()
    ]
    report.table(rows, "classifiers")
    report.figure(
        "Each classifier's accuracy",
        [partial(plot.comparison, accuracies(rows, "classifier"), "Accuracy")],
        size=(8, 2.6),
    )

    report.heading("The rows")
    columns = {"gender": data.y} | {
        name: data.columns[name]
        for name in ("age_range", "age", "pronunciation")
        if name in data.columns
    }
    report.figure(
        "Row counts", [partial(plot.counts, values, name) for name, values in columns.items()]
    )
    histograms = [
        partial(plot.histogram, x, data.y, f"dominant_{name}")
        for x, name in zip(data.X.T, _STATISTICS, strict=True)
    ]
    report.figure("Each statistic by gender", histograms, 4, (2.7, 2.2))

    report.heading("What the models use")
    shares = {name: results[f"insides/{name}"] for name in _TREES}
    report.figure(
        "Importances",
        [partial(plot.importances, values, _STATISTICS, name) for name, values in shares.items()],
        size=(3.5, 3),
    )
    report.table(
        [
            {"statistic": statistic} | {name: shares[name][i] for name in _TREES}
            for i, statistic in enumerate(_STATISTICS)
        ],
        "importances",
    )
    report.figure(
        "The perceptron's first layer",
        [partial(plot.weights, results["insides/mlp"], _STATISTICS)],
        size=(10, 3),
    )
