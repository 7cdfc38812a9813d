"""`pyvoice extract`"""

from pathlib import Path
from typing import Any

import click

import pyvoice
from pyvoice.cli import running
from pyvoice.cli.recipe import extractor_from, recipe_options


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
@running.corpus_options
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
    folder_labels: bool,
    force: bool,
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

    SOURCES are audio files; manifests in CSV, TSV, Excel, Parquet, or NeMo's or Lhotse's JSONL;
    Parquet, tar or zip files that hold audio; or folders: plain ones, label folders, audiofolder,
    Common Voice, VoxForge, LibriSpeech or Kaldi. If some clips cannot be read, the rest are still
    written and the exit status is 1. If stopped, the same command resumes.
    """
    if per_submission:
        options["features"] = options["features"] or "dominant"
    extractor = extractor_from(options)
    corpus = pyvoice.corpus.open(*sources, folder_labels=folder_labels)
    if trusted:
        corpus = pyvoice.corpus.filtered(corpus)
    if per_submission:
        corpus = pyvoice.corpus.per_submission(corpus)
    if balance or per_group is not None:
        corpus = pyvoice.corpus.balanced(corpus, per_group, seed)
    running.say(*corpus.notes)

    with running.progress(len(corpus)) as advance:
        summary = pyvoice.corpus.extract_table(
            corpus,
            output,
            extractor,
            n_jobs=jobs,
            scheduler=scheduler,
            rows_per_file=rows_per_file,
            max_source_sr=max_source_sr,
            force=force,
            on_clip=advance,
        )
    running.finish(summary, len(corpus), output)
