"""A `Dataset` from a table of ours, from another program's table, or straight from audio."""

import os
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from pyvoice._base.arrays import Array
from pyvoice._base.threads import thread_count
from pyvoice.corpus import layouts
from pyvoice.corpus.clips import Audio, Clip, Corpus
from pyvoice.corpus.confounds import Evening, codec_notes, evening_for, table_notes
from pyvoice.corpus.dataset import (
    LEFT_OUT,
    WARNING,
    Dataset,
    Exclusions,
    RowChoice,
    families_in,
    feature_patterns,
)
from pyvoice.corpus.delimited import DelimitedFile, MissingColumnError
from pyvoice.corpus.extraction import extract_table
from pyvoice.corpus.facts import clip_facts, duplicate_groups
from pyvoice.corpus.foreign import Cells, frame_cells, matching, read_cells
from pyvoice.corpus.giveaways import PERSON_COLUMNS, reason_against
from pyvoice.corpus.labels import LABEL_COLUMNS
from pyvoice.corpus.layouts.memory import is_frame
from pyvoice.corpus.layouts.records import column_for
from pyvoice.corpus.running import Summary
from pyvoice.corpus.speakers import copied_rows
from pyvoice.corpus.subsets import derived
from pyvoice.corpus.tables import Table, is_table, read_table
from pyvoice.errors import CorpusError
from pyvoice.extraction.extractor import Extractor
from pyvoice.extraction.families import FAMILIES, family_of
from pyvoice.extraction.stored import outdated_notes

# A path, a Corpus, a Table, a DataFrame, or whatever else `pyvoice.corpus.open` takes.
Source = Any


def corpus_columns(corpus: Corpus) -> dict[str, Array]:
    rows = [clip.cells(corpus.columns) for clip in corpus]
    names = ("path", "label", "speaker", *corpus.columns)
    return {name: np.array([row[name] for row in rows], object) for name in names}


def labelled_clips(corpus: Corpus, choice: RowChoice) -> tuple[Corpus, Dataset]:
    """The wanted clips, and their rows, as yet without features."""
    wanted, rows = choice.apply(corpus_columns(corpus), hints=corpus.notes)
    clips = derived(corpus, lambda: compress(corpus, wanted), "labelling")
    notes = [WARNING + note for note in corpus.notes] + rows.notes
    return clips, replace(rows, notes=notes, audio=[clip.audio[0] for clip in clips])


def file_notes(summary: Summary) -> list[str]:
    warnings = [WARNING + warning for warning in summary.warnings]
    return warnings + [LEFT_OUT + failure for failure in summary.failures]


def _with_features_of(table: Table, rows: Dataset, wanted: Array) -> Dataset:
    extractor = Extractor(**table.schema.extractor) if table.schema.extractor else None
    top = extractor.sr if extractor else np.inf
    source_sr = table.source_sr[wanted]
    rates = np.unique(np.minimum(source_sr, top)).astype(int).tolist()
    if len(rates) > 1:
        rows.notes.append(
            f"The clips had different rates ({', '.join(map(str, rates))} Hz), which the features "
            "show. If the classes differ in that too, start from the audio, which is evened out."
        )
    return replace(
        rows,
        X=table.features[wanted],
        feature_names=table.schema.feature_names,
        columns=rows.columns | {"source_sr": source_sr.astype(str)},
        extractor=extractor,
        source_rates=rates,
    )


def _of_table(table: Table, folder: Path, choice: RowChoice) -> Dataset:
    """Its paths count from the folder of a manifest, which is often its own, or from ours."""
    columns = {name: np.array(cells, object) for name, cells in table.columns.items()}
    wanted, rows = choice.apply(columns | {"source_sr": table.source_sr.astype(str)})
    rows, paths = _with_features_of(table, rows, wanted), rows.columns["path"]
    folder = folder if os.path.exists(folder / paths[0]) else Path()
    audio = [Audio(folder / path) for path in paths]
    notes = rows.notes + table_notes(rows) + outdated_notes(table.schema.extractor)
    return replace(rows, audio=audio, notes=notes)


def _examined(
    clips: Corpus, rows: Dataset, top_rate: float, n_jobs: int
) -> tuple[Dataset, Evening]:
    """The rows with duplicates' speakers joined, and how their audio is to be evened out."""
    found = [] if clips.pooled else clip_facts(clips, n_jobs)
    if not (facts := [clip for clip in found if clip]):
        return rows, Evening(None, [])
    rows = rows.with_speakers_joined(duplicate_groups(found), copy="audio")
    readable = rows.only(np.array([clip is not None for clip in found]))
    evening = evening_for(facts, readable, top_rate)
    return replace(rows, notes=rows.notes + evening.notes + codec_notes(facts, readable)), evening


def _of_audio(corpus: Corpus, extractor: Extractor, n_jobs: int, choice: RowChoice) -> Dataset:
    clips, rows = labelled_clips(corpus, choice)
    rows, evening = _examined(clips, rows, extractor.sr, n_jobs)

    def numbered() -> Iterator[Clip]:
        """So that the table tells which clips could be read."""
        return (replace(clip, metadata={"row": str(row)}) for row, clip in enumerate(clips))

    with (
        tempfile.TemporaryDirectory() as folder,
        tqdm(total=len(clips), unit="clip", disable=None, leave=False) as bar,
    ):
        path = Path(folder, "table.npz")
        summary = extract_table(
            derived(clips, numbered, "numbering"),
            path,
            extractor,
            n_jobs=n_jobs,
            max_source_sr=evening.rate,
            on_clip=bar.update,
        )
        table = read_table(path)
    rows = rows.only(np.array(table.columns["row"], int))
    rows = replace(rows, notes=rows.notes + file_notes(summary))
    return _with_features_of(table, rows, wanted=np.ones(len(table), bool))


def _of_foreign(cells: Cells, features: Any, choice: RowChoice) -> Dataset:
    speaker = choice.speaker or column_for(PERSON_COLUMNS, cells.columns) or None
    choice = choice._replace(speaker=speaker)
    wanted, rows = choice.apply(cells.columns)
    cells, roles = cells.only(wanted), choice.roles(cells.columns)
    names = [name for name in cells.columns if name not in roles]
    patterns = () if features is None else feature_patterns(features)
    if patterns:
        names = matching(patterns, names)
    elif "source_sr" in names:  # one of our tables, whose metadata may be numbers too
        names = list(filter(family_of, names))
    else:
        names = list(filter(cells.is_numeric, names))

    kept, named, classes = [], set(patterns), np.unique(rows.y, return_inverse=True)[1]
    for name in names:
        if name not in named and (reason := reason_against(name, cells.columns[name], classes)):
            rows.notes.append(f"The column {name!r} {reason}, and is left out of the features.")
        else:
            kept.append(name)
    if not kept:
        problem = f"{cells.source} has no column of numbers to learn from."
        raise CorpusError(" ".join([problem, *rows.notes]))
    used = set(kept)
    others = {name: column for name, column in rows.columns.items() if name not in used}
    return replace(rows, X=cells.numbers(kept), feature_names=kept, columns=others)


def _text_columns(path: Path) -> list[str]:
    """Those of a list of audio files, which our CSV tables are too."""
    try:
        is_text = path.is_file() and path.suffix.lower() in layouts.MANIFEST_ENDINGS
        return DelimitedFile(path).columns if is_text else []
    except MissingColumnError:
        return []


def _asks_for_columns(features: Any, columns: Collection[str]) -> bool:
    """A manifest may have numbers too, so they are features only where they are asked for."""
    if features is None or not columns:
        return False
    present = {*columns, *map(family_of, columns)}
    return any(name in present or name not in FAMILIES for name in families_in(features))


def opened(source: Source, features: Any = None, folder_labels: bool = False) -> Any:
    """A `Corpus` or a `Table`. For another program's table, its path or its DataFrame."""
    if isinstance(source, Corpus | Table):
        return source
    if is_frame(source):
        columns = set(map(str, source.columns))
        has_features = "source_sr" in columns or _asks_for_columns(features, columns)
        if has_features or not layouts.lists_audio(source):
            return source
    elif isinstance(source, str | os.PathLike):
        path = Path(source)
        columns = set(_text_columns(path))
        if is_table(path) or path.suffix.lower() == ".npz" or "source_sr" in columns:
            return read_table(path)
        if _asks_for_columns(features, columns) or (
            path.exists() and not layouts.lists_audio(path)
        ):
            return path
    return layouts.open(source, folder_labels=folder_labels)


def read_dataset(
    source: Source,
    *,
    label: str | None = None,
    speaker: str | None = None,
    features: Sequence[str] | int | None = None,
    exclude: Exclusions | None = None,
    choose: Callable[[Dataset], Array] | None = None,
    extractor: Extractor | None = None,
    folder_labels: bool = False,
    n_jobs: int | None = 1,
) -> Dataset:
    """The labelled rows of a table of ours, of another program's table, or of any corpus.

    Parameters
    ----------
    source : path, Corpus, Table or DataFrame
    label, speaker : str, optional
        Columns; by default `label`, `gender` or `sex`, and one such as `speaker` or `client_id`.
    features : sequence of str, or int, optional
        Columns, families or wildcards, or a stack's number. By default, the recorded features of
        our tables, and of other tables every named column of numbers, unless it is an
        identifier or repeats the label.
    exclude : dict, optional
        For some columns, one value or several whose rows are left out.
    choose : function, optional
        Is given the remaining rows before any audio is read, and returns the indices to keep.
    extractor : Extractor, optional
        For audio, whose rate and bandwidth are first evened out.
    folder_labels : bool
        Whether folders of any names are labels.
    n_jobs : int
        Processes that read audio.

    Returns
    -------
    Dataset
        Its `notes` say what was left out, grouped or evened out.

    Raises
    ------
    CorpusError
        If the source cannot be read, or has no labelled rows of numbers.
    ParameterError
        If the labels are measurements, such as ages.
    """
    found = opened(source, features, folder_labels)
    choice = RowChoice(label=label, speaker=speaker, exclude=exclude, choose=choose)
    if isinstance(found, Corpus):
        if extractor is None:
            usual = "dominant" if found.pooled else 12
            extractor = Extractor(features=families_in(features or usual))
        rows = _of_audio(found, extractor, thread_count(n_jobs), choice)
    elif extractor:
        raise CorpusError("a table's features are made already; leave the extractor's settings out")
    elif isinstance(found, Table):
        rows = _of_table(found, Path() if source is found else Path(source).parent, choice)
    else:
        keys = (label,) if label else LABEL_COLUMNS
        cells = read_cells(found, keys) if isinstance(found, Path) else frame_cells(found)
        rows, features = _of_foreign(cells, features, choice), None
    rows = rows.with_speakers_joined(copied_rows(rows.X), copy="row")
    return rows if features is None else rows.with_features(features)
