"""Running an extractor over a corpus, into a table."""

import os
import signal
import warnings
from collections.abc import Callable, Generator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pyvoice import __version__
from pyvoice._arrays import Array
from pyvoice._threads import thread_count
from pyvoice.audio import load
from pyvoice.corpus.clips import Corpus
from pyvoice.corpus.csv_table import open_table
from pyvoice.errors import CorpusError, Error, ParameterError
from pyvoice.extractor import Extractor

_CLIPS_PER_TASK = 16


class Outcome(NamedTuple):
    values: Array | None
    source_sr: int
    message: str  # why there are no values, or a warning that comes with them


@dataclass
class Summary:
    n_rows: int = 0
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def _extract_file(extractor: Extractor, file: Path) -> Outcome:
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            y, sr = load(file, sr=None)
        return Outcome(extractor(y, sr), sr, "; ".join(str(warning.message) for warning in caught))
    except (Error, OSError, ValueError, MemoryError) as error:
        reason = getattr(error, "strerror", None) or str(error) or "out of memory"
        return Outcome(None, 0, reason if str(file) in reason else f"{file}: {reason}")


def _outcomes(
    extractor: Extractor, files: list[Path], n_jobs: int
) -> Generator[Outcome, None, None]:
    """In processes, since decoding holds the GIL for much of its time."""
    work = partial(_extract_file, extractor)
    n_workers = min(thread_count(n_jobs), len(files) // _CLIPS_PER_TASK)
    if n_workers < 2:
        yield from map(work, files)
        return
    pool = ProcessPoolExecutor(
        n_workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    try:
        yield from pool.map(work, files, chunksize=_CLIPS_PER_TASK)
    finally:
        pool.shutdown(cancel_futures=True)


def _check_output(output: Path, corpus: Corpus, computed_columns: list[str]) -> None:
    if output.suffix.lower() != ".csv":
        raise ParameterError(f"{output}: tables are written as CSV, so end the name with .csv")
    if not output.parent.is_dir() or output.is_dir():
        raise ParameterError(f"{output} cannot be written; name a file in a folder that exists")
    if output.exists() and any(output.samefile(manifest) for manifest in corpus.manifests):
        raise ParameterError(f"{output} is the manifest itself; choose another name for the table")
    if taken := set(corpus.columns) & set(computed_columns):
        raise CorpusError(f"the manifest has a column {min(taken)!r}, as the table will; rename it")


def extract_table(
    corpus: Corpus,
    output: str | os.PathLike[str],
    extractor: Extractor | None = None,
    *,
    n_jobs: int = 1,
    on_clip: Callable[[], object] = lambda: None,
) -> Summary:
    """Write one row for each readable clip, in order, and report on the others.

    An existing table is replaced only once the new one is complete, and never by an empty one.
    `on_clip` is called as each clip is finished.
    """
    extractor = extractor or Extractor()
    computed_columns = ["source_sr", *extractor.names]
    _check_output(Path(output), corpus, computed_columns)
    header = ["path", *corpus.columns, *computed_columns]
    settings = {"pyvoice_version": __version__, "extractor": extractor.settings}
    outcomes = _outcomes(extractor, [clip.file for clip in corpus.clips], n_jobs)
    summary = Summary()
    with open_table(Path(output), header, settings) as table, closing(outcomes):
        for clip, (values, source_sr, message) in zip(corpus.clips, outcomes, strict=True):
            on_clip()
            if values is None:
                summary.failures.append(message)
                continue
            if message:
                summary.warnings.append(message)
            fields = [clip.fields.get(column, "") for column in corpus.columns]
            table.write([clip.name, *fields, str(source_sr)], values)
            summary.n_rows += 1
        if not summary.n_rows:
            reasons = "".join(f"\n{reason}" for reason in summary.failures[:10])
            raise CorpusError(f"no clip could be read, so nothing was written{reasons}")
    return summary
