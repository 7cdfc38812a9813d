"""Labelled rows to learn from."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._base.frames import data_frame
from pyvoice._base.text import counted, html_summary
from pyvoice.corpus import speakers as grouping
from pyvoice.corpus.classes import check_not_continuous
from pyvoice.corpus.clips import Audio, label_counts
from pyvoice.corpus.foreign import MISSING, matching
from pyvoice.corpus.labels import LABEL_COLUMNS, SPEAKER_COLUMNS, column_named, normalized_label
from pyvoice.corpus.layouts.records import column_for
from pyvoice.errors import CorpusError
from pyvoice.extraction.extractor import Extractor
from pyvoice.extraction.families import family_names, family_of

Exclusions = Mapping[str, str | Iterable[str]]
# How a note that names a file begins.
LEFT_OUT, WARNING = ABOUT_A_FILE = ("Left out: ", "Warning: ")
_NO_LABEL = MISSING | {"not_specified"}


@dataclass(frozen=True, repr=False)
class Dataset:
    """Features and labels, with all that is known of where they came from.

    Attributes
    ----------
    X, y : arrays, shapes (rows, features) and (rows,)
    speakers : array or None
    columns : dict of arrays
        Every other column, as text.
    extractor : Extractor or None
        What gives a row of `X` for a clip, if that is known.
    source_rates : list of int
        Those that the audio had, counting none as higher than the extractor's.
    notes : list of str
        What was left out or changed.
    audio : list of Audio, or None
        Where each row's clip should be, if that is known.
    label_column : str
    """

    X: Array
    y: Array
    speakers: Array | None
    feature_names: list[str]
    columns: dict[str, Array] = field(default_factory=dict)
    extractor: Extractor | None = None
    source_rates: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    audio: list[Audio] | None = None
    label_column: str = "label"

    def column(self, name: str) -> Array:
        return self.columns[column_named(name, self.columns)]

    def describe(self) -> str:
        """The rows of each class, the speakers and the feature columns."""
        classes = ", ".join(f"{n} {label}" for label, n in Counter(self.y.tolist()).most_common(12))
        speakers = "unknown" if self.speakers is None else len(set(self.speakers) - {""})
        runs = [list(run) for _, run in groupby(self.feature_names, lambda n: family_of(n) or n)]
        columns = (
            f"{r[0]} ... {r[-1]} ({len(r)})" if len(r) > 3 and r[0][-1].isdigit() else ", ".join(r)
            for r in runs
        )
        text = (
            f"{len(self.y)} rows ({classes}) from {speakers} speakers, labelled by the column "
            f"{self.label_column!r}."
        )
        features = f" {len(self.feature_names)} features: {', '.join(columns)}."
        return text + features if self.feature_names else text

    def _all_columns(self) -> dict[str, Any]:
        roles = {"label": self.y, **({} if self.speakers is None else {"speaker": self.speakers})}
        return self.columns | roles | dict(zip(self.feature_names, self.X.T, strict=True))

    def to_pandas(self) -> Any:
        """A DataFrame of the other columns, `label`, `speaker` and the features."""
        return data_frame(self._all_columns())

    def __repr__(self) -> str:
        size = f"{counted(len(self.y), 'row')} and {counted(len(self.feature_names), 'feature')}"
        return f"<Dataset of {size}; labels: {label_counts(Counter(self.y.tolist()), most=6)}>"

    def _repr_html_(self) -> str:
        columns, shown = self._all_columns(), range(min(len(self.y), 5))
        rows = [{name: cells[row] for name, cells in columns.items()} for row in shown]
        return html_summary(repr(self)[1:-1], rows)

    def with_speakers_joined(self, copies: Iterable[Sequence[int]], copy: str) -> "Dataset":
        """Speakers get one name if they share a set of rows in `copies`, or differ only in case."""
        if self.speakers is None:
            return self
        numbers = grouping.speaker_numbers(self.speakers)
        groups = grouping.joined(numbers, copies)
        if not (notes := grouping.grouping_notes(self.speakers, numbers, groups, copy)):
            return self
        names: dict[int, str] = {}
        for group, name in zip(groups, self.speakers, strict=True):
            names[group] = names.get(group) or name
        for group in np.flatnonzero(np.bincount(groups) > 1).tolist():
            names[group] = names[group] or f"(group {group})"
        speakers = np.array([names[group] for group in groups], object)
        return replace(self, speakers=speakers, notes=[*self.notes, *notes])

    def only(self, rows: Array) -> "Dataset":
        return replace(
            self,
            X=self.X[rows],
            y=self.y[rows],
            speakers=None if self.speakers is None else self.speakers[rows],
            columns={name: cells[rows] for name, cells in self.columns.items()},
            audio=self.audio and [self.audio[row] for row in np.arange(len(self.y))[rows]],
        )

    def with_features(self, patterns: Sequence[str] | int) -> "Dataset":
        """By names, families or wildcards, or by a stack's number."""
        names = matching(feature_patterns(patterns), self.feature_names)
        extractor = self.extractor and self.extractor.only(names)
        places = {name: place for place, name in enumerate(self.feature_names)}
        X = self.X[:, [places[name] for name in names]]
        return replace(self, X=X, feature_names=names, extractor=extractor)


def feature_patterns(features: Sequence[str] | int) -> Sequence[str]:
    if isinstance(features, int):
        return family_names(features)
    return [features] if isinstance(features, str) else features


def families_in(features: Sequence[str] | int) -> list[str]:
    """What has to be extracted for these patterns. One that fits no family stays as it is."""
    families = (family_of(name.replace("*", "0")) or name for name in feature_patterns(features))
    return list(dict.fromkeys(families))


def _role(given: str | None, usual: tuple[str, ...], columns: Mapping[str, Array]) -> str | None:
    if given is not None:
        return column_named(given, columns)
    return column_for(usual, columns) or None


def _one_spelling(labels: Array) -> Array:
    """Labels that differ only in case take the first one's spelling."""
    first: dict[str, str] = {}
    return np.array(
        [first.setdefault(text.lower(), text) for text in map(normalized_label, labels)]
    )


class RowChoice(NamedTuple):
    """The arguments of `read_dataset` that say which rows count, and what they are."""

    label: str | None = None
    speaker: str | None = None
    exclude: Exclusions | None = None
    choose: Callable[[Dataset], Array] | None = None

    def roles(self, columns: Mapping[str, Array]) -> tuple[str | None, str | None]:
        label = _role(self.label, LABEL_COLUMNS, columns)
        return label, _role(self.speaker, SPEAKER_COLUMNS, columns)

    def apply(
        self, columns: Mapping[str, Array], hints: Iterable[str] = ()
    ) -> tuple[Array, Dataset]:
        """Which rows are wanted, and those rows, as yet without features.

        `hints` go into the error if there are none.
        """
        label, speaker = self.roles(columns)
        if label is None:
            raise CorpusError(
                f"no column is named 'label'; say which of {', '.join(columns)} it is"
            )
        y = _one_spelling(columns[label])
        wanted, notes = np.ones(len(y), bool), []
        for name, values in (self.exclude or {}).items():
            cells = np.char.lower(_one_spelling(columns[column_named(name, columns)]))
            for value in [values] if isinstance(values, str) else values:
                if not (hits := cells == normalized_label(value).lower()).any():
                    raise CorpusError(f"no row has {name}={value}, so it cannot be excluded")
                wanted &= ~hits
                notes.append(f"{hits.sum()} rows with {name}={value} are left out.")
        if (blank := wanted & np.isin(np.char.lower(y), list(_NO_LABEL))).any():
            notes.append(f"{blank.sum()} rows have no label, and are left out.")
        if not (wanted := wanted & ~blank).any():
            raise CorpusError(" ".join([*notes, "None remains to learn from.", *hints]))
        check_not_continuous(y[wanted], label)
        speakers = (
            np.asarray(columns[speaker]) if speaker and any(columns[speaker][wanted]) else None
        )
        rows = Dataset(
            X=np.empty((len(y), 0)),
            y=y,
            speakers=speakers,
            feature_names=[],
            columns=dict(columns),
            notes=notes,
            label_column=self.label or label,
        )
        if self.choose:
            chosen = np.flatnonzero(wanted)[self.choose(rows.only(wanted))]
            wanted = np.isin(np.arange(len(y)), chosen)
        return wanted, rows.only(wanted)
