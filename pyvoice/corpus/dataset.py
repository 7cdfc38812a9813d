"""Labelled rows to learn from."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice.corpus.clips import Audio
from pyvoice.corpus.foreign import MISSING, matching
from pyvoice.corpus.labels import LABEL_COLUMNS, SPEAKER_COLUMNS, normalized_label
from pyvoice.errors import CorpusError
from pyvoice.extraction.extractor import Extractor
from pyvoice.extraction.families import family_names, family_of

Exclusions = Mapping[str, str | Iterable[str]]
# How a note that names a file begins.
LEFT_OUT, WARNING = ABOUT_A_FILE = ("Left out: ", "Warning: ")
_NO_LABEL = MISSING | {"not_specified"}


@dataclass(frozen=True)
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

    def column(self, name: str) -> Array:
        return self.columns[_column_name(name, self.columns)]

    def describe(self) -> str:
        """The rows of each class, the speakers and the feature columns."""
        classes = ", ".join(f"{n} {label}" for label, n in Counter(self.y.tolist()).most_common(12))
        speakers = "unknown" if self.speakers is None else len(set(self.speakers) - {""})
        runs = [list(run) for _, run in groupby(self.feature_names, lambda n: family_of(n) or n)]
        columns = (
            f"{r[0]} ... {r[-1]} ({len(r)})" if len(r) > 3 and r[0][-1].isdigit() else ", ".join(r)
            for r in runs
        )
        return (
            f"{len(self.y)} rows ({classes}) from {speakers} speakers. "
            f"{len(self.feature_names)} features: {', '.join(columns)}."
        )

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
        X = self.X[:, list(map(self.feature_names.index, names))]
        return replace(self, X=X, feature_names=names, extractor=extractor)


def feature_patterns(features: Sequence[str] | int) -> Sequence[str]:
    if isinstance(features, int):
        return family_names(features)
    return [features] if isinstance(features, str) else features


def _column_name(wanted: str, names: Iterable[str]) -> str:
    for name in (wanted,) if wanted in names else names:
        if name.lower() == wanted.lower():
            return name
    raise CorpusError(f"there is no column {wanted!r}; there are {', '.join(names)}")


def _role(given: str | None, usual: tuple[str, ...], columns: Mapping[str, Array]) -> str | None:
    # Reading a manifest renames its `gender` to `label`, and so on.
    if given is not None and (
        given.lower() in map(str.lower, columns)
        or given.lower() not in usual[1:]
        or "path" not in columns
    ):
        return _column_name(given, columns)
    return next((name for key in usual for name in columns if name.lower() == key), None)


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
        return _role(self.label, LABEL_COLUMNS, columns), _role(
            self.speaker, SPEAKER_COLUMNS, columns
        )

    def apply(self, columns: Mapping[str, Array]) -> tuple[Array, Dataset]:
        """Which rows are wanted, and those rows, as yet without features."""
        label, speaker = self.roles(columns)
        if label is None:
            raise CorpusError(
                f"no column is named 'label'; say which of {', '.join(columns)} it is"
            )
        y = _one_spelling(columns[label])
        wanted, notes = np.ones(len(y), bool), []
        for name, values in (self.exclude or {}).items():
            cells = np.char.lower(_one_spelling(columns[_column_name(name, columns)]))
            for value in [values] if isinstance(values, str) else values:
                if not (hits := cells == normalized_label(value).lower()).any():
                    raise CorpusError(f"no row has {name}={value}, so it cannot be excluded")
                wanted &= ~hits
                notes.append(f"{hits.sum()} rows with {name}={value} are left out.")
        if (blank := wanted & np.isin(np.char.lower(y), list(_NO_LABEL))).any():
            notes.append(f"{blank.sum()} rows have no label, and are left out.")
        if not (wanted := wanted & ~blank).any():
            raise CorpusError(" ".join([*notes, "None remains to learn from."]))
        speakers = (
            np.asarray(columns[speaker]) if speaker and any(columns[speaker][wanted]) else None
        )
        rows = Dataset(np.empty((len(y), 0)), y, speakers, [], dict(columns), notes=notes)
        if self.choose:
            chosen = np.flatnonzero(wanted)[self.choose(rows.only(wanted))]
            wanted = np.isin(np.arange(len(y)), chosen)
        return wanted, rows.only(wanted)
