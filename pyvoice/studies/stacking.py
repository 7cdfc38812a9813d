"""Yücesoy (2024): four classifiers on five feature families and twelve stacks of them."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split

from pyvoice import classifiers, corpus, plot
from pyvoice._base.arrays import Array
from pyvoice._learning.folds import holdout_fold
from pyvoice.corpus import Clip, Corpus, Dataset, read_dataset
from pyvoice.corpus.labels import BINARY_LABELS
from pyvoice.extraction.families import STACKS
from pyvoice.report import Report
from pyvoice.studies.runner import Runner
from pyvoice.studies.shared import (
    APART,
    OWN,
    Settings,
    accuracies,
    binary_rows,
    scoring_job,
    side_by_side,
)

TITLE = "Stacked features (Yücesoy 2024)"
CORPUS = "6,700 Turkish clips of Common Voice 16.1"
QUICK = {"rows": 600, "epochs": 3}

_INPUTS: dict[str, tuple[str, ...]] = {
    name: (name,) for name in ("mfcc", "mel", "contrast", "chroma", "tonnetz")
}
_INPUTS |= {f"stack {number}": families for number, families in STACKS.items()}
# Tables 3 and 5, in per cent and in the order of _INPUTS.
_PUBLISHED = {
    "knn": (
        98.09, 95.70, 93.97, 73.85, 65.37,
        98.20, 98.69, 99.10, 98.09, 99.22, 98.75, 98.69, 97.67, 99.22, 98.75, 97.67, 99.16,
    ),
    "lda": (
        95.94, 89.79, 89.55, 68.60, 62.15,
        96.24, 96.24, 97.43, 96.06, 97.37, 96.78, 96.36, 92.78, 97.67, 96.60, 93.07, 97.67,
    ),
    "mlp": (
        98.45, 97.37, 90.33, 68.36, 62.15,
        98.93, 98.87, 99.04, 98.51, 98.87, 98.69, 98.93, 97.91, 98.93, 98.87, 97.91, 98.99,
    ),
    "cnn_stacked": (
        99.22, 98.33, 93.01, 78.09, 69.19,
        99.28, 99.40, 99.40, 99.40, 99.52, 99.40, 99.52, 98.87, 99.46, 99.52, 98.87, 99.52,
    ),
}  # fmt: skip
_PUBLISHED_BEST = {"knn": 5, "lda": 9, "mlp": 3, "cnn_stacked": 5}
_VALIDATION = "validation"


def read(source: Any, settings: Settings, **options: Any) -> Dataset:
    return read_dataset(source, features=12, choose=partial(_balanced_rows, settings), **options)


def _balanced_rows(settings: Settings, data: Dataset) -> Array:
    """Filtered, then balanced to the group size that leaves the most clips."""
    known = [name for name in ("age", "down_votes") if name in data.columns]
    clips = [
        Clip(str(i), (), data.y[i], "", {name: data.columns[name][i] for name in known})
        for i in np.sort(binary_rows(Settings(settings.seed), data)).tolist()
    ]
    trusted = corpus.filtered(Corpus(lambda: clips, []))
    sizes = Counter((clip.metadata.get("age"), clip.label) for clip in trusted)
    pairs = np.array(
        [min(sizes[age, label] for label in BINARY_LABELS) for age in {age for age, _ in sizes}]
    )
    per_group = max(1, int(max(np.unique(pairs), key=lambda n: n * np.sum(pairs >= n))))
    if settings.rows:
        per_group = min(
            per_group, max(1, settings.rows // (2 * max(1, int(np.sum(pairs >= per_group)))))
        )
    chosen = corpus.balanced(trusted, per_group, settings.seed)
    ages = ", ".join(sorted({clip.metadata.get("age", "any") for clip in chosen}))
    data.notes.extend(f"{note}." for note in chosen.notes)
    data.notes.append(f"Each age that has enough ({ages}) gives {per_group} clips of each label.")
    return np.array([int(clip.path) for clip in chosen])


def compute(data: Dataset, settings: Settings, runner: Runner) -> None:
    at_random = train_test_split(np.arange(len(data.y)), test_size=0.25, random_state=settings.seed)
    train, test = holdout_fold(data.y, data.speakers, 0.25, settings.seed)
    inner = holdout_fold(data.y[train], data.only(train).speakers, 0.25, settings.seed)
    splits = {
        OWN: tuple(at_random),
        APART: (train, test),
        _VALIDATION: tuple(train[part] for part in inner),
    }
    jobs = {}
    for title, families in _INPUTS.items():
        part = data.with_features(families)
        columns = [np.ones(len(part.feature_names), bool)]
        for split, fold in splits.items():
            for name in (
                classifiers.names("stacking") if split != _VALIDATION or len(families) > 1 else ()
            ):
                protocol = OWN if split == OWN else APART
                jobs[f"{title}/{split}/{name}"] = scoring_job(
                    "stacking",
                    name,
                    settings,
                    part,
                    protocol=protocol,
                    folds=[fold],
                    columns=columns,
                )
    runner.run(jobs)


def _published(name: str) -> list[float]:
    return [round(percent / 100, 4) for percent in _PUBLISHED[name]]


def write(data: Dataset, results: dict[str, Any], report: Report) -> None:
    report.heading("The best stack for each classifier")
    report.text(
        "A quarter of the clips, or of the speakers, is for testing. The published protocol picks "
        "the stack by its test score, which is optimistic. With speakers apart it is picked on "
        "other speakers, set aside from training."
    )
    best, matrices = [], []
    stacks = [title for title, families in _INPUTS.items() if len(families) > 1]
    for name, number in _PUBLISHED_BEST.items():
        picks = [
            max(
                stacks,
                key=lambda s: results[f"{s}/{split}/{name}"][
                    "balanced_accuracy" if split != OWN else "accuracy"
                ],
            )
            for split in (OWN, _VALIDATION)
        ]
        own, apart = results[f"{picks[0]}/{OWN}/{name}"], results[f"{picks[1]}/{APART}/{name}"]
        published = {
            "published pick": f"stack {number}",
            "published accuracy": _published(name)[4 + number],
        }
        scores = {f"{OWN}: pick": picks[0], f"{APART}: pick": picks[1], **side_by_side(own, apart)}
        by_protocol = sorted(scores.items(), key=lambda score: score[0].startswith(APART))
        best.append({"classifier": name, **published, **dict(by_protocol)})
        matrices.append(
            [
                found | {"classifier": f"{name}, {pick}"}
                for found, pick in zip((own, apart), picks, strict=True)
            ]
        )
    report.table(best, "best_stacks")
    for protocol, row in zip((OWN, APART), zip(*matrices, strict=True), strict=True):
        report.text(f"Confusion matrices, {protocol}:")
        report.figure(
            f"Confusion matrices, {protocol}",
            [partial(plot.confusion, found) for found in row],
            4,
            (2.7, 2.2),
        )

    for name in _PUBLISHED:
        rows = [
            {"input": title, "families": ", ".join(families), "published accuracy": share}
            | side_by_side(*(results[f"{title}/{protocol}/{name}"] for protocol in (OWN, APART)))
            for (title, families), share in zip(_INPUTS.items(), _published(name), strict=True)
        ]
        report.heading(f"Every input with {name}")
        report.figure(
            f"Accuracy of {name}",
            [partial(plot.comparison, accuracies(rows, "input"), "Accuracy")],
            size=(8, 4.2),
        )
        report.table(rows, name)
