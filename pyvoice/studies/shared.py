"""What the studies share: their settings, and a learner's score as a job."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyvoice import classifiers
from pyvoice._base.arrays import Array
from pyvoice._learning.folds import Fold, speaker_numbers
from pyvoice.corpus import Dataset
from pyvoice.corpus.labels import BINARY_LABELS
from pyvoice.errors import CorpusError
from pyvoice.evaluation.protocols import evaluate_folds
from pyvoice.studies.runner import Job

OWN, APART = "published protocol", "speakers apart"

# Seconds to fit 1,000 rows of 193 features on a recent core, per epoch for the networks, and the
# power of the number of rows. They serve only the estimate of the running time.
_SECONDS = {
    "mlp": (0.15, 1), "cnn_dgr": (0.35, 1), "cnn_dgr_norm": (0.35, 1), "cnn_stacked": (1.3, 1),
    "svm_linear": (1.5, 1.5), "svm_poly": (0.2, 2), "logistic": (0.3, 1), "kstar": (0.2, 2),
    "adaboost": (0.35, 1), "bagging": (0.8, 1.3), "random_forest": (0.6, 1.2), "knn": (0.3, 2),
    "gradient_boosting": (3, 1.1), "rough_set": (0.15, 1.5), "bayes_net": (0.12, 1),
}  # fmt: skip


@dataclass(frozen=True)
class Settings:
    """None stands for the study's own."""

    seed: int
    rows: int | None = None
    folds: int | None = None
    repeats: int | None = None
    epochs: int | None = None
    iterations: int | None = None


def binary_rows(settings: Settings, rows: Dataset) -> Array:
    """The female and male rows. To stay within the limit, whole speakers are drawn."""
    binary = np.flatnonzero(np.isin(rows.y, BINARY_LABELS))
    if len(np.unique(rows.y[binary])) < 2:
        raise CorpusError("the study needs rows labelled female and rows labelled male")
    if rows.speakers is None:
        raise CorpusError("a study needs to know the speakers; add or name a speaker column")
    if others := len(rows.y) - len(binary):
        rows.notes.append(f"{others} rows are neither female nor male, and are left out.")
    numbers = speaker_numbers(rows.speakers[binary], len(binary))
    ranks = np.random.default_rng(settings.seed).permutation(numbers.max() + 1)[numbers]
    return binary[ranks.argsort(kind="stable")[: settings.rows]]


def learner(study: str, name: str, settings: Settings) -> Any:
    params: dict[str, Any] = {"random_state": settings.seed}
    if name.startswith("cnn"):
        params |= {"progress": False} | ({"epochs": settings.epochs} if settings.epochs else {})
    elif name == "mlp" and study == "dgr" and settings.epochs:
        params["max_iter"] = settings.epochs
    elif name.startswith("svm") and study == "dgr" and settings.epochs:
        params["max_iter"] = 10_000 * settings.epochs
    return classifiers.make(name, study, **params)


def _score(**arguments: Any) -> dict[str, Any]:
    return evaluate_folds(**arguments).to_dict()


def scoring_job(
    study: str,
    name: str,
    settings: Settings,
    data: Dataset,
    *,
    protocol: str,
    folds: list[Fold],
    columns: list[Array],
) -> Job:
    """`columns` are a mask for each fold."""
    estimator = learner(study, name, settings)
    per_fit, power = _SECONDS.get(name, (0.06, 1))
    found = {key.split("__")[-1]: value for key, value in estimator.get_params().items()}
    if name == "mlp" and study != "dgr":
        per_fit = 2
    elif name == "mlp" or name.startswith("cnn"):
        per_fit *= found.get("epochs") or found["max_iter"]
    sizes = [
        (len(train) / 1000) ** power * (mask.sum() + 10) / 203
        for (train, _), mask in zip(folds, columns, strict=True)
    ]
    speakers = data.speakers if protocol == APART else None
    rows = {"X": data.X, "y": data.y, "groups": speakers}
    return Job(
        seconds=0.1 + per_fit * sum(sizes),
        work=_score,
        arguments={"estimator": estimator, **rows, "folds": folds, "columns": columns},
    )


def side_by_side(own: dict[str, Any], apart: dict[str, Any]) -> dict[str, Any]:
    return {
        f"{OWN}: accuracy": own["accuracy"],
        f"{OWN}: balanced": own["balanced_accuracy"],
        f"{OWN}: majority": own["majority_baseline"],
        f"{APART}: accuracy": apart["accuracy"],
        f"{APART}: balanced": apart["balanced_accuracy"],
        f"{APART}: 95 % interval": "{:.3f} to {:.3f}".format(*apart["interval"]),
    }


def accuracies(rows: list[dict[str, Any]], key: str) -> dict[str, dict[str, float | None]]:
    """For `plot.comparison`."""
    columns = {"Published, on the study's corpus": "published accuracy"}
    columns |= {f"Here, {protocol}": f"{protocol}: accuracy" for protocol in (OWN, APART)}
    return {title: {row[key]: row[column] for row in rows} for title, column in columns.items()}
