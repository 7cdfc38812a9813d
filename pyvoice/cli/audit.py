"""`pyvoice audit`"""

from pathlib import Path
from typing import Any

import click

import pyvoice
from pyvoice._base.text import printable
from pyvoice.cli import options as shared
from pyvoice.cli import running


@click.command()
@click.argument("sources", nargs=-1, required=True, type=shared.PATH)
@click.option("-o", "--output", type=shared.PATH, help="A folder for the tables and the report.")
@click.option("--model", type=shared.PATH, help="From `train`.  [default: the bundled one]")
@click.option("--by", multiple=True, metavar="COLUMN", help="Also sum up each of its values apart.")
@running.corpus_options
def audit(
    sources: tuple[Path, ...],
    output: Path | None,
    model: Path | None,
    by: tuple[str, ...],
    **options: Any,
) -> None:
    """Sum up who speaks in a corpus, how its labels fit, and what spoils its audio.

    SOURCES are anything that `extract` takes. The folder gets clips.csv, speakers.csv,
    disagreements.csv, summary.json and report.html. If some clips cannot be read, the rest are
    still audited and the exit status is 1. If stopped, the same command resumes.
    """
    corpus = pyvoice.corpus.open(*sources, folder_labels=options["folder_labels"])
    running.say(*corpus.notes)
    with running.progress(len(corpus)) as advance:
        found = pyvoice.audit(
            corpus,
            model,
            by=by,
            output=output,
            force=options["force"],
            n_jobs=options["jobs"],
            scheduler=options["scheduler"],
            on_clip=advance,
        )
    click.echo(printable(str(found)))
    running.finish(found.run, len(corpus), output)
