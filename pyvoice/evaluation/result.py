"""What an evaluation found."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._base.frames import data_frame
from pyvoice._base.text import aligned, html_summary, html_table
from pyvoice._learning.metrics import summary


class HeldOutRows(NamedTuple):
    """One entry for each time that a row was tested. Classes are places in `labels`."""

    rows: Array
    y: Array
    predicted: Array
    scores: Array  # (entries, classes): probabilities, or else a classifier's margins
    speakers: Array

    def only(self, wanted: Array) -> "HeldOutRows":
        return HeldOutRows(*(part[wanted] for part in self))


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Scores over the pooled test rows of all folds. `print` shows them.

    Attributes
    ----------
    interval : [low, high]
        95 % for the balanced accuracy, from resampling speakers.
    majority_baseline : float
        The accuracy of always answering with the largest class.
    per_class : dict
        Each label's precision, recall, f1 and support.
    confusion : array
        A row for each true label and a column for each answer, in the order of `labels`.
    by : dict
        For each column asked for, an `Evaluation` of each of its values.
    fit_seconds : float
        The mean over the folds.
    """

    classifier: str
    protocol: str
    labels: list[Any]
    balanced_accuracy: float
    interval: list[float]
    accuracy: float
    majority_baseline: float
    auc: float | None
    per_class: dict[Any, dict[str, float]]
    confusion: Array
    n_speakers: int
    predictions: HeldOutRows = field(repr=False)
    by: dict[str, dict[str, "Evaluation"]] = field(default_factory=dict)
    fit_seconds: float = 0.0
    notes: list[str] = field(default_factory=list)

    @staticmethod
    def of(classifier: str, protocol: str, labels: list[Any], found: HeldOutRows) -> "Evaluation":
        figures = summary(
            y=found.y,
            predicted=found.predicted,
            scores=found.scores,
            speakers=found.speakers,
            labels=labels,
        )
        return Evaluation(classifier, protocol, labels, **figures, predictions=found)

    def split_by(self, columns: Mapping[str, Array]) -> "Evaluation":
        """With `by` filled in, from columns that have a value for every row of the table."""
        by, about = {}, (self.classifier, self.protocol, self.labels)
        for name, column in columns.items():
            values = np.asarray(column).astype(str)[self.predictions.rows]
            by[name] = {
                str(value): Evaluation.of(*about, self.predictions.only(values == value))
                for value in np.unique(values)
            }
        return replace(self, by=by)

    def to_dict(self) -> dict[str, Any]:
        """All but the predictions, in the types of JSON."""
        plain = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "predictions"}
        return plain | {
            "confusion": self.confusion.tolist(),
            "per_class": {str(label): scores for label, scores in self.per_class.items()},
            "by": {
                name: {value: part.to_dict() for value, part in parts.items()}
                for name, parts in self.by.items()
            },
        }

    def headline(self) -> dict[str, Any]:
        return {
            "balanced accuracy": self.balanced_accuracy,
            "95 % interval": "{:.3f} to {:.3f}".format(*self.interval),
            "accuracy": self.accuracy,
            "majority baseline": self.majority_baseline,
            "AUC": self.auc,
        }

    def summary_row(self) -> dict[str, Any]:
        return {"classifier": self.classifier, **self.headline(), "fit, s": self.fit_seconds}

    def tables(self) -> list[list[dict[str, Any]]]:
        """The scores of each class with its answers, then those by each column."""
        classes = [
            {"class": label, **self.per_class[label]}
            | {f"called {other}": int(n) for other, n in zip(self.labels, row, strict=True)}
            for label, row in zip(self.labels, self.confusion, strict=True)
            if label in self.per_class
        ]
        parts = [
            [
                {name: value, "tested": len(part.predictions.y), **part.headline()}
                for value, part in values.items()
            ]
            for name, values in self.by.items()
        ]
        return [classes, *parts]

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each class: its scores, and how often it got each answer."""
        rows = self.tables()[0]
        return data_frame({name: [row[name] for row in rows] for name in rows[0]})

    def __repr__(self) -> str:
        score = f"balanced accuracy {self.balanced_accuracy:.3f}"
        return f"<Evaluation of {self.classifier}: {score}; {self.protocol}>"

    def _repr_html_(self) -> str:
        about = " ".join([f"{self.classifier}: {self.protocol}.", *self.notes])
        return html_summary(about, [self.headline()]) + "".join(map(html_table, self.tables()))

    def __str__(self) -> str:
        tables = map(aligned, [[self.headline()], *self.tables()])
        return "\n\n".join([f"{self.classifier}: {self.protocol}", *tables, *self.notes])
