"""`pyvoice extract`"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import pyvoice
from pyvoice.cli.recipe import extractor_from, recipe_options

if TYPE_CHECKING:
    from pyvoice.corpus import Summary

_MOST_LABELS_SHOWN = 12


def _report(summary: "Summary", n_clips: int, output: Path) -> Iterator[str]:
    yield from (f"Warning: {message}" for message in summary.warnings)
    yield from (f"Failed: {message}" for message in summary.failures)
    if any(summary.labels):
        shown = summary.labels.most_common(_MOST_LABELS_SHOWN)
        others = summary.n_rows - sum(n for _, n in shown)
        counts = ", ".join(f"{n} {label or 'without one'}" for label, n in shown)
        yield f"Labels: {counts}" + (f", {others} with others" if others else "")
    resumed = f" ({summary.n_resumed} from the interrupted run)" if summary.n_resumed else ""
    yield f"Wrote {summary.n_rows} of {n_clips} rows to {output}{resumed}"


@click.command()
@click.argument("sources", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    help="A .csv, .npz or .parquet file.",
)
@recipe_options()
@click.option("--max-source-sr", type=int, help="First pass wider audio through this rate.")
@click.option("-j", "--jobs", type=int, default=-1, help="Processes; -1 for one per core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--rows-per-file", type=int, help="Write a folder of Parquet files.")
@click.option(
    "--filter", "trusted", is_flag=True, help="Only female and male, with an age and no down-vote."
)
@click.option("--balance", is_flag=True, help="Equally many female and male clips of each age.")
@click.option("--per-group", type=int, help="Balance to this many.  [default: the smallest group]")
@click.option("--seed", type=int, default=0, help="For balancing.")
@click.option(
    "--per-submission", is_flag=True, help="Pool dominant frequencies per VoxForge submission."
)
def extract(
    sources: tuple[Path, ...],
    output: Path,
    jobs: int,
    scheduler: str | None,
    rows_per_file: int | None,
    max_source_sr: int | None,
    trusted: bool,
    balance: bool,
    per_group: int | None,
    seed: int,
    per_submission: bool,
    **options: Any,
) -> None:
    """Write a table with one row of features per clip.

    SOURCES are audio files, manifests (CSV or TSV with a `path` column), or folders: plain ones,
    label folders, Common Voice, VoxForge, LibriSpeech or Kaldi. If some clips cannot be read, the
    rest are still written and the exit status is 1. If stopped, the same command resumes.
    """
    from tqdm import tqdm

    if per_submission:
        options["features"] = options["features"] or "dominant"
    extractor = extractor_from(options)
    corpus = pyvoice.corpus.open(*sources)
    if trusted:
        corpus = pyvoice.corpus.filtered(corpus)
    if per_submission:
        corpus = pyvoice.corpus.per_submission(corpus)
    if balance or per_group is not None:
        corpus = pyvoice.corpus.balanced(corpus, per_group, seed)
    for note in corpus.notes:
        click.echo(note, err=True)

    with tqdm(total=len(corpus), unit="clip", disable=None, leave=False, smoothing=0.05) as bar:
        summary = pyvoice.corpus.extract_table(
            corpus,
            output,
            extractor,
            n_jobs=jobs,
            scheduler=scheduler,
            rows_per_file=rows_per_file,
            max_source_sr=max_source_sr,
            on_clip=bar.update,
        )
    click.echo("\n".join(_report(summary, len(corpus), output)), err=True)
    if summary.failures:
        raise SystemExit(1)
