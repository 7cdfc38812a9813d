"""Running an extractor over a corpus, into a table."""

import os
import shutil
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pyvoice import __version__
from pyvoice._base.checks import integer
from pyvoice._base.threads import thread_count
from pyvoice._native import native
from pyvoice.corpus.clips import Corpus
from pyvoice.corpus.journal import Journal
from pyvoice.corpus.runners import DaskRunner, ProcessRunner, Runner
from pyvoice.corpus.scheduling import Row, rows_in_order
from pyvoice.corpus.tables import writer_for
from pyvoice.corpus.tables.schema import Schema
from pyvoice.corpus.work import run_task
from pyvoice.errors import CorpusError, ParameterError
from pyvoice.extraction.extractor import Extractor

_MOST_CLIPS_PER_TASK = 16


@dataclass
class Summary:
    """What went into a table, and what did not."""

    labels: Counter[str] = field(default_factory=Counter)
    n_resumed: int = 0
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def n_rows(self) -> int:
        return self.labels.total()

    def add(self, row: Row) -> None:
        outcome = row.outcome
        if outcome.values is not None:
            self.labels[row.clip.label] += 1
            self.n_resumed += row.resumed
        if outcome.failed:
            self.failures.append(outcome.message)
        elif outcome.message:
            left_out = f"{row.clip.path} is left out: " if outcome.values is None else ""
            self.warnings.append(left_out + outcome.message)


@contextmanager
def _resumable(output: Path, settings: str) -> Iterator[tuple[Path, Journal]]:
    """A folder beside the output for its draft and journal, removed once the table is in place."""
    folder = output.with_name(f".{output.name}.unfinished")
    folder.mkdir(exist_ok=True)
    try:
        with closing(Journal(folder / "journal.sqlite", settings)) as journal:
            yield folder, journal
            shutil.rmtree(folder)
    except (sqlite3.Error, OSError) as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_BUSY:
            raise CorpusError(f"another run is writing {output}; wait for it to end") from None
        damaged = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        remedy = f"delete {folder}" if damaged else "check the free space; the same command resumes"
        raise CorpusError(f"{output} was not written ({error}); {remedy}") from None


def _runner(n_jobs: int, scheduler: str | None, n_clips: int) -> Runner:
    if scheduler:
        return DaskRunner(scheduler)
    return Runner() if n_jobs == 1 else ProcessRunner(min(thread_count(n_jobs), n_clips))


def extract_table(
    corpus: Corpus,
    output: str | os.PathLike[str],
    extractor: Extractor | None = None,
    *,
    n_jobs: int = 1,
    scheduler: str | None = None,
    rows_per_file: int | None = None,
    max_source_sr: int | None = None,
    on_clip: Callable[[], object] = lambda: None,
) -> Summary:
    """Write one row for each readable clip, in order, and report on the others.

    An existing table is replaced only by a complete one. If the run is cut short, the same call
    takes it up again.

    Parameters
    ----------
    output : path
        Its ending, .csv, .npz or .parquet, chooses the format.
    extractor : Extractor, optional
        The 193 features by default, or the dominant frequency for a `per_submission` corpus.
    n_jobs : int
        Processes, or -1 for one per core. With 1, the work is done in this process.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers see the audio under the same paths.
    rows_per_file : int, optional
        Makes a Parquet output a folder of files of this many rows.
    max_source_sr : int, optional
        Audio at a higher rate is first passed through this one, which evens out the bandwidth.
    on_clip : function
        Called as each clip is finished.
    """
    output = Path(output)
    extractor = extractor or (Extractor(features="dominant") if corpus.pooled else Extractor())
    if corpus.pooled and extractor.settings["features"] != ("dominant",):
        raise ParameterError("only the 'dominant' family can be pooled per submission")
    if max_source_sr is not None:
        max_source_sr = integer("max_source_sr", max_source_sr, least=1000)
    if output.exists() and any(output.samefile(source) for source in corpus.sources):
        raise ParameterError(f"{output} is the source itself; choose another name for the table")
    schema = Schema(corpus.columns, extractor.names, extractor.settings, corpus.pooled, __version__)
    open_writer = writer_for(output, schema, rows_per_file)
    # Small tasks for a small corpus, so that every worker gets some.
    clips_per_task = min(_MOST_CLIPS_PER_TASK, 1 + len(corpus) // (8 * thread_count(n_jobs)))
    work = partial(run_task, None if corpus.pooled else extractor, max_source_sr)
    settings = repr((schema.extractor, corpus.pooled, max_source_sr, __version__, native.isa()))

    summary = Summary()
    with (
        closing(_runner(n_jobs, scheduler, len(corpus))) as runner,
        _resumable(output, settings) as (folder, journal),
        open_writer(folder) as writer,
    ):
        for row in rows_in_order(corpus, clips_per_task, work, runner, journal):
            summary.add(row)
            if row.outcome.values is not None:
                writer.add(row.clip, row.outcome.source_sr, row.outcome.values)
            on_clip()
        if summary.n_rows:
            writer.publish()
    if not summary.n_rows:
        reasons = "".join(f"\n{reason}" for reason in (summary.failures + summary.warnings)[:10])
        raise CorpusError(f"no clip could be read, so nothing was written{reasons}")
    return summary
