"""A `Dataset` from a table of ours, from another program's table, or straight from audio."""

import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from pyvoice._base.arrays import Array
from pyvoice._base.threads import thread_count
from pyvoice.corpus import layouts
from pyvoice.corpus.clips import Audio, Corpus
from pyvoice.corpus.dataset import (
    LEFT_OUT,
    WARNING,
    Dataset,
    Exclusions,
    RowChoice,
    feature_patterns,
)
from pyvoice.corpus.delimited import DelimitedFile, MissingColumnError
from pyvoice.corpus.extraction import extract_table
from pyvoice.corpus.foreign import matching, read_cells
from pyvoice.corpus.labels import LABEL_COLUMNS, SPEAKER_COLUMNS
from pyvoice.corpus.subsets import derived
from pyvoice.corpus.tables import Table, read_table
from pyvoice.corpus.work import source_rates
from pyvoice.errors import CorpusError
from pyvoice.extraction.extractor import Extractor
from pyvoice.extraction.families import FAMILIES

Source = str | os.PathLike[str] | Corpus | Table


def corpus_columns(corpus: Corpus) -> dict[str, Array]:
    rows = [{"path": c.path, "label": c.label, "speaker": c.speaker, **c.metadata} for c in corpus]
    names = ("path", "label", "speaker", *corpus.columns)
    return {name: np.array([row.get(name, "") for row in rows], object) for name in names}


def _of_table(table: Table, choice: RowChoice) -> Dataset:
    columns = {name: np.array(cells, object) for name, cells in table.columns.items()}
    wanted, rows = choice.apply(columns | {"source_sr": table.source_sr.astype(str)})
    extractor = Extractor(**table.schema.extractor) if table.schema.extractor else None
    top = extractor.sr if extractor else np.inf
    rates = np.unique(np.minimum(table.source_sr[wanted], top)).astype(int).tolist()
    if len(rates) > 1:
        rows.notes.append(
            f"The clips had different rates ({', '.join(map(str, rates))} Hz), which the features "
            "show. If the classes differ in that too, start from the audio, which is evened out."
        )
    names = table.schema.feature_names
    return replace(
        rows, X=table.features[wanted], feature_names=names, extractor=extractor, source_rates=rates
    )


def _of_audio(corpus: Corpus, extractor: Extractor, n_jobs: int, choice: RowChoice) -> Dataset:
    wanted, chosen = choice.apply(corpus_columns(corpus))
    clips = derived(
        corpus, lambda: (c for c, keep in zip(corpus, wanted, strict=True) if keep), "labelling"
    )
    rates, notes = source_rates(clips), [*corpus.notes, *chosen.notes]
    lowest = (
        min(rates) if len(rates) > 1 and min(rates) < extractor.sr and not corpus.pooled else None
    )
    if lowest:
        notes.append(f"The clips have different rates, so all are passed through {lowest} Hz.")
    with (
        tempfile.TemporaryDirectory() as folder,
        tqdm(total=len(clips), unit="clip", disable=None, leave=False) as bar,
    ):
        path = Path(folder, "table.npz")
        summary = extract_table(
            clips, path, extractor, n_jobs=n_jobs, max_source_sr=lowest, on_clip=bar.update
        )
        rows = _of_table(read_table(path), RowChoice(choice.label, choice.speaker))
    notes += [WARNING + warning for warning in summary.warnings]
    notes += [LEFT_OUT + failure for failure in summary.failures]
    places = {clip.path: clip.audio[0] for clip in clips}
    audio = [places[path] for path in rows.columns["path"]]
    return replace(rows, notes=notes + rows.notes, audio=audio)


def _of_foreign(path: Path, features: Any, choice: RowChoice) -> Dataset:
    cells = read_cells(path, (choice.label,) if choice.label else LABEL_COLUMNS)
    wanted, rows = choice.apply(cells.columns)
    cells = cells.only(wanted)
    names = [name for name in cells.columns if name not in choice.roles(cells.columns)]
    if features is None:
        identifying = (*LABEL_COLUMNS, *SPEAKER_COLUMNS)
        names = [
            name for name in names if name.lower() not in identifying and cells.is_numeric(name)
        ]
    else:
        names = matching(feature_patterns(features), names)
    if not names:
        raise CorpusError(f"{path} has no column of numbers to learn from")
    others = {name: column for name, column in rows.columns.items() if name not in names}
    return replace(rows, X=cells.numbers(names), feature_names=names, columns=others)


def opened(source: Source, features: Any = None) -> Corpus | Table | Path:
    """A path comes back only for another program's table."""
    if isinstance(source, Corpus | Table):
        return source
    path = Path(source)
    ending = path.suffix.lower()
    if ending == ".parquet":
        try:
            return read_table(path)
        except CorpusError:
            if path.is_dir():
                raise
            return path
    if ending == ".npz":
        return read_table(path)
    if path.is_file() and ending in layouts.MANIFEST_ENDINGS:
        try:
            columns = DelimitedFile(path).columns
        except MissingColumnError:
            return path
        if "source_sr" in columns:
            return read_table(path)
        # A manifest may have numbers too, so they are features only where they are asked for.
        patterns = () if features is None else feature_patterns(features)
        if any(p in columns or p not in FAMILIES or f"{p}_0" in columns for p in patterns):
            return path
    return layouts.open(path)


def read_dataset(
    source: Source,
    *,
    label: str | None = None,
    speaker: str | None = None,
    features: Sequence[str] | int | None = None,
    exclude: Exclusions | None = None,
    choose: Callable[[Dataset], Array] | None = None,
    extractor: Extractor | None = None,
    n_jobs: int | None = 1,
) -> Dataset:
    """The labelled rows of a table of ours, of another program's table, or of any corpus.

    Parameters
    ----------
    label, speaker : str, optional
        Columns; by default `label`, `gender` or `sex`, and `speaker`, `speaker_id` or `client_id`.
    features : sequence of str, or int, optional
        Columns, families or wildcards, or a stack's number. By default, the recorded features of
        our tables, and of other tables every named column of numbers.
    exclude : dict, optional
        For some columns, one value or several whose rows are left out.
    choose : function, optional
        Is given the remaining rows before any audio is read, and returns the indices to keep.
    extractor : Extractor, optional
        For audio. Mixed sources are first passed through the lowest of their rates.
    """
    n_jobs = thread_count(n_jobs)
    folder = Path(source).parent if isinstance(source, str | os.PathLike) else Path()
    source, choice = opened(source, features), RowChoice(label, speaker, exclude, choose)
    if extractor and not isinstance(source, Corpus):
        raise CorpusError("a table's features are made already; leave the extractor's settings out")
    if isinstance(source, Path):
        return _of_foreign(source, features, choice)
    if isinstance(source, Table):
        rows = _of_table(source, choice)
        rows = replace(rows, audio=[Audio(folder / path) for path in rows.columns["path"]])
    elif extractor:
        rows = _of_audio(source, extractor, n_jobs, choice)
    else:
        usual = "dominant" if source.pooled else 12
        return _of_audio(source, Extractor(features=features or usual), n_jobs, choice)
    return rows if features is None else rows.with_features(features)
