"""`pyvoice download`"""

from functools import partial
from pathlib import Path

import click

import pyvoice
from pyvoice._base.text import printable


@click.group()
def download() -> None:
    """Fetch a public corpus."""


@download.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--url", help="The index page.  [default: VoxForge's English 16 kHz recordings]")
@click.option("--pause", type=float, default=1.0, help="Seconds between requests.")
def voxforge(folder: Path, url: str | None, pause: float) -> None:
    """Fetch VoxForge's archives into FOLDER. Run it again to resume."""
    from tqdm import tqdm

    bar = partial(tqdm, unit="archive", disable=None, leave=False)
    index = url or pyvoice.corpus.VOXFORGE_INDEX
    done = pyvoice.corpus.download_voxforge(folder, index, pause_seconds=pause, progress=bar)
    for failure in done.failures:
        click.echo(printable(f"Failed: {failure}"), err=True)
    click.echo(f"Fetched {done.n_fetched} archives; {done.n_present} were there already", err=True)
    if done.failures:
        raise SystemExit(1)
