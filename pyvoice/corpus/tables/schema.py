"""What a feature table holds, whatever its format."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pyvoice._base.arrays import Array
from pyvoice._base.frames import data_frame
from pyvoice._base.text import counted, html_summary
from pyvoice.errors import CorpusError

FORMAT_VERSION = 1
IDENTITY_COLUMNS = ("path", "label", "speaker")


@dataclass(frozen=True)
class Schema:
    metadata_names: list[str]
    feature_names: list[str]
    extractor: dict[str, Any] | None = None
    per_submission: bool = False
    pyvoice_version: str | None = None

    def __post_init__(self) -> None:
        own = {*IDENTITY_COLUMNS, "source_sr", *self.feature_names}
        if taken := own.intersection(self.metadata_names):
            raise CorpusError(
                f"the source has a column {min(taken)!r}, as the table will; rename it"
            )

    @property
    def text_columns(self) -> list[str]:
        return [*IDENTITY_COLUMNS, *self.metadata_names]

    def to_json(self) -> str:
        fields = {"format_version": FORMAT_VERSION, **asdict(self)}
        return json.dumps(fields, indent=1, default=lambda numpy_number: numpy_number.item())

    @staticmethod
    def from_json(text: str | bytes, source: Path) -> "Schema":
        try:
            fields = json.loads(text)
            if (version := fields.pop("format_version")) > FORMAT_VERSION:
                raise CorpusError(
                    f"{source} has format version {version}; upgrade pyvoice to read it"
                )
            return Schema(**fields)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise CorpusError(f"{source} does not hold the settings of a pyvoice table") from None


@dataclass(frozen=True, repr=False)
class Table:
    """A feature table in memory.

    Attributes
    ----------
    columns : dict of str to list of str
        `path`, `label`, `speaker`, then the metadata.
    source_sr : int array, shape (rows,)
    features : float32 array, shape (rows, features)
    schema : Schema
        Has `feature_names`, and `extractor`: the arguments of the `Extractor` that made the table,
        or None for a CSV file that lost its JSON file.
    """

    columns: dict[str, list[str]]
    source_sr: Array
    features: Array
    schema: Schema

    def __len__(self) -> int:
        return len(self.features)

    def _all_columns(self) -> dict[str, Any]:
        features = dict(zip(self.schema.feature_names, self.features.T, strict=True))
        return {**self.columns, "source_sr": self.source_sr, **features}

    def to_pandas(self) -> Any:
        """A DataFrame of all the columns. Metadata that is all numbers comes as numbers."""
        return data_frame(self._all_columns())

    def __repr__(self) -> str:
        names = self.schema.feature_names
        features = ", ".join(names) if len(names) < 4 else f"{names[0]} ... {names[-1]}"
        size = f"{counted(len(self), 'row')} and {counted(len(names), 'feature')}"
        return f"<Table of {size} ({features})>"

    def _repr_html_(self) -> str:
        first = {name: list(cells[:5]) for name, cells in self._all_columns().items()}
        rows = [dict(zip(first, cells, strict=True)) for cells in zip(*first.values(), strict=True)]
        return html_summary(repr(self)[1:-1], rows)
