"""What the commands that work through a corpus share: options, progress, output and the summary."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from pyvoice._base.text import aligned, printable
from pyvoice.cli.options import together

if TYPE_CHECKING:
    from pyvoice.corpus import Clip, Corpus, Summary
    from pyvoice.corpus.results import Columns
    from pyvoice.corpus.work import Result, Work

_MOST_LABELS_SHOWN = 12

corpus_options = together(
    click.option("-j", "--jobs", type=int, default=-1, help="Processes; -1 for one per core."),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
    click.option("--folder-labels", is_flag=True, help="Folders of any names are the labels."),
    click.option(
        "--force", is_flag=True, help="Replace an output that is another file, or has more rows."
    ),
)


class Finished(NamedTuple):
    clip: "Clip"
    result: "Result"


def say(*lines: str) -> None:
    """On standard error, with any control characters spelled out."""
    for line in lines:
        click.echo(printable(line), err=True)


@contextmanager
def progress(n_clips: int) -> Iterator[Callable[[], object]]:
    """A function to call for each clip. The bar shows only on a terminal."""
    if n_clips < 2 or not sys.stderr.isatty():
        yield lambda: None
        return
    from tqdm import tqdm

    with tqdm(total=n_clips, unit="clip", leave=False, smoothing=0.05, delay=0.5) as bar:
        yield bar.update


def finish(summary: "Summary", n_clips: int, output: Path | None, unit: str = "rows") -> None:
    """Says what went wrong and what was written, and exits with 1 if any clip failed."""
    from pyvoice.corpus.clips import label_counts

    say(*(f"Warning: {message}" for message in summary.warnings))
    say(*(f"Failed: {message}" for message in summary.failures))
    if output:
        if any(summary.labels):
            say(f"Labels: {label_counts(summary.labels, _MOST_LABELS_SHOWN)}")
        resumed = f" ({summary.n_resumed} from the interrupted run)" if summary.n_resumed else ""
        say(f"Wrote {summary.n_rows} of {n_clips} {unit} to {output}{resumed}")
    if summary.failures:
        raise SystemExit(1)


def print_rows(rows: Iterable[dict[str, Any]], columns: "Columns", form: str) -> None:
    """As "table", "csv" or "json". What is piped keeps every character."""
    from pyvoice.corpus.results import csv_lines, json_lines, present

    if form == "table":
        click.echo(aligned([{name: present(row.get(name)) for name in columns} for row in rows]))
        return
    on_terminal = sys.stdout.isatty()
    for line in (csv_lines if form == "csv" else json_lines)(rows, columns):
        click.echo(printable(line) if on_terminal else line, color=True)


@contextmanager
def results(
    corpus: "Corpus",
    work: "Work",
    options: dict[str, Any],
    summary: "Summary",
    *,
    output: Path | None = None,
    settings: Any = None,
) -> Iterator[Iterator[Finished]]:
    """The rows that have a result, with a progress bar. A run into an `output` can resume.

    `options` are those of `corpus_options`, and every row is counted in the `summary`.
    """
    from pyvoice.corpus.running import run

    def finished(journal: Any) -> Generator[Finished, None, None]:
        rows = run(
            corpus, work, n_jobs=options["jobs"], scheduler=options["scheduler"], journal=journal
        )
        with closing(rows), progress(len(corpus)) as advance:
            for row in rows:
                summary.add(row)
                advance()
                if row.result is not None:
                    yield Finished(row.clip, row.result)

    if output is None:
        with closing(finished(None)) as rows:
            yield rows
        return
    from pyvoice.corpus.journal import resumable

    with resumable(output, settings) as journal, closing(finished(journal)) as rows:
        yield rows


def write_rows(
    rows: Iterable[dict[str, Any]],
    columns: "Columns",
    output: Path,
    summary: "Summary",
    force: bool,
) -> None:
    """A row for each clip. The old file stays unless the new one is whole, and loses no rows."""
    from pyvoice._base.files import replacing
    from pyvoice.corpus.results import count_results, write_results

    with replacing(output) as draft:
        write_results(draft, rows, columns)
        summary.check_not_empty()
        if not force:
            summary.check_nothing_is_lost(output, count_results)
