"""A model's answers for the rows of a feature table, ours or another program's."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice.corpus.foreign import read_cells
from pyvoice.corpus.tables import Table, is_table, read_table
from pyvoice.errors import CorpusError
from pyvoice.extraction.extractor import Extractor
from pyvoice.model.features import FeatureModel
from pyvoice.model.prediction import Prediction

# These choose which values there are, but change none of them.
_CHOICES = ("features", "keep", "pooling", "n_mfcc")


def _check_made_alike(model: FeatureModel, table: Table, path: Path) -> None:
    if not model.extractor or not table.schema.extractor:
        return
    ours, theirs = model.extractor.settings, Extractor(**table.schema.extractor).settings
    for name, value in ours.items():
        if name not in _CHOICES and theirs.get(name) != value:
            raise CorpusError(
                f"{path} was made with {name}={theirs.get(name)!r}, and the model's features with "
                f"{value!r}; extract it again, or give the audio itself"
            )


def _check_rates(model: FeatureModel, table: Table, path: Path) -> None:
    """From audio the model evens these out, but a table's features show them for good."""
    if not model.extractor or not model.source_rates:
        return
    rates = set(np.minimum(table.source_sr, model.extractor.sr).astype(int).tolist())
    if others := rates - set(model.source_rates):
        trained = max(model.source_rates)
        raise CorpusError(
            f"{path} has rows from {min(others)} Hz audio, and the model was trained on {trained} "
            f"Hz; give the audio itself, or extract it with --max-source-sr {trained}"
        )


def check_table_fits(model: FeatureModel, table: Table, path: Path) -> None:
    """That the table's features were made as the model's were, from audio as wide."""
    _check_made_alike(model, table, path)
    _check_rates(model, table, path)


def _check_has(names: Any, model: FeatureModel, path: Path) -> None:
    if missing := [name for name in model.feature_names if name not in names]:
        raise CorpusError(
            f"{path} lacks {len(missing)} of the model's features, such as {missing[0]!r}"
        )


def _features(model: FeatureModel, path: Path) -> tuple[dict[str, Any], Array]:
    if is_table(path):
        table = read_table(path)
        places = {name: place for place, name in enumerate(table.schema.feature_names)}
        _check_has(places, model, path)
        check_table_fits(model, table, path)
        return table.columns, table.features[:, [places[name] for name in model.feature_names]]
    cells = read_cells(path, tuple(model.feature_names[:1]))
    _check_has(cells.columns, model, path)
    used = set(model.feature_names)
    others = {name: list(column) for name, column in cells.columns.items() if name not in used}
    return others, cells.numbers(model.feature_names)


def answer_table(model: FeatureModel, path: Path) -> tuple[dict[str, Any], list[Prediction]]:
    """The table's other columns, as text, and an answer for each row."""
    columns, X = _features(model, path)
    shares = (dict(zip(model.labels, row, strict=True)) for row in model.predict_proba(X).tolist())
    # A table does not say how much speech a clip had.
    answers = zip(model.predict_rows(X), shares, strict=True)
    return columns, [Prediction(label, probabilities, math.nan) for label, probabilities in answers]
