"""`pyvoice plot`"""

from pathlib import Path
from typing import Any

import click

from pyvoice._base.files import check_output
from pyvoice.cli import options as shared

_OF_AUDIO = (
    "waveform",
    "spectrum",
    "spectrogram",
    "formants",
    "mel",
    "mfcc",
    "chroma",
    "contrast",
    "tonnetz",
    "pitch",
    "timeline",
)
_OF_TABLES = ("counts", "histograms", "confusion", "roc", "importances", "search")


@click.command()
@click.argument("source", type=shared.PATH)
@click.option("-o", "--output", required=True, type=shared.PATH, help="A .png, .svg or .pdf file.")
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(_OF_AUDIO + _OF_TABLES),
    help="May be repeated.  [default: all for audio; all but search for a table]",
)
@click.option("--start", default=0.0, help="For audio: the first time to draw, in seconds.")
@click.option("--end", type=float, help="The last.  [default: the clip's end]")
@click.option(
    "--fmax",
    type=click.FloatRange(0, min_open=True),
    help="The highest frequency of the spectrum and the spectrograms, in Hz.",
)
@shared.force
@click.option("--classifier", default="svm_rbf", metavar="NAME", help="For confusion and roc.")
@click.option("--search", type=shared.SEARCHES, default="grey-wolf")
@shared.search_settings
@shared.table
def plot(source: Path, output: Path, kinds: tuple[str, ...], **options: Any) -> None:
    """Draw an audio file, or a feature table or corpus."""
    from pyvoice.plot import figures

    figures.check_format(output)
    check_output(output, source, ours=figures.is_ours, force=options["force"])
    excerpt = {name: options.pop(name) for name in ("start", "end", "fmax")}
    is_table = source.is_dir() or source.suffix.lower() in (
        ".csv",
        ".tsv",
        ".txt",
        ".npz",
        ".parquet",
    )
    if wrong := set(kinds) - set(_OF_TABLES if is_table else _OF_AUDIO):
        raise click.UsageError(
            f"{min(wrong)} is drawn of {'audio' if is_table else 'a table'}, which {source} is not"
        )
    if is_table and any(excerpt.values()):
        raise click.UsageError(f"--start, --end and --fmax are for audio, which {source} is not")
    if is_table:
        data, selector = (
            shared.dataset_from(source, options, levelled=True),
            shared.selector_from(options, n_jobs=options["jobs"]),
        )
        settings = options["classifier"], selector, options["cv"], options["seed"]
        figure = figures.of_table(data, kinds or _OF_TABLES[:-1], *settings)
    else:
        figure = figures.of_clip(source, kinds or _OF_AUDIO, **excerpt)
    figures.save(figure, output)
