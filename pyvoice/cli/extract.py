"""`pyvoice extract`"""

from pathlib import Path
from typing import Any

import click

import pyvoice


@click.command()
@click.argument("sources", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="A .csv file.")
@click.option(
    "--features", help="Families, such as mfcc,pitch, or a stack's number.  [default: 12]"
)
@click.option("--pooling", help="mean, std or mean,std.  [default: mean]")
@click.option("--sr", type=int, help="The working sample rate.  [default: 22050]")
@click.option("--n-mfcc", type=int, help="[default: 40]")
@click.option("--n-mels", type=int, help="[default: 128]")
@click.option("--n-chroma", type=int, help="[default: 12]")
@click.option("--n-bands", type=int, help="Octave bands of contrast.  [default: 6]")
@click.option("--n-fft", type=int, help="[default: the front end's]")
@click.option("--hop-length", type=int, help="[default: the front end's]")
@click.option("--harmonic/--no-harmonic", default=True, help="Take tonnetz from the harmonic part.")
@click.option("--front-end", type=click.Choice(["librosa", "classic"]), default="librosa")
@click.option("-j", "--jobs", type=int, default=-1, help="Processes; -1 for one per core.")
def extract(sources: tuple[Path, ...], output: Path, jobs: int, **options: Any) -> None:
    """Write a table with one row of features per clip.

    SOURCES are audio files, folders of them, or manifests: CSV or TSV files with a `path` column,
    whose other columns are carried along. If some clips cannot be read, the rest are still
    written and the exit status is 1.
    """
    from tqdm import tqdm

    settings = {name: value for name, value in options.items() if value is not None}
    for option in {"features", "pooling"} & set(settings):
        text = settings[option].lower()
        settings[option] = int(text) if text.isdecimal() else text.replace(",", " ").split()
    extractor = pyvoice.Extractor(**settings)
    corpus = pyvoice.corpus.open(*sources)
    with tqdm(total=len(corpus.clips), unit="clip", disable=None, leave=False) as bar:
        summary = pyvoice.corpus.extract_table(
            corpus, output, extractor, n_jobs=jobs, on_clip=bar.update
        )

    notes = [f"Warning: {message}" for message in summary.warnings]
    notes += [f"Failed: {message}" for message in summary.failures]
    if corpus.skipped:
        notes.append(
            f"Skipped {len(corpus.skipped)} not named like audio, such as {corpus.skipped[0]}"
        )
    notes.append(f"Wrote {summary.n_rows} of {len(corpus.clips)} clips to {output}")
    click.echo("\n".join(notes), err=True)
    if summary.failures:
        raise SystemExit(1)
