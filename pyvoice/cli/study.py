"""`pyvoice study`"""

from pathlib import Path
from typing import Any

import click

import pyvoice
from pyvoice.cli import options as shared
from pyvoice.cli.running import say


@click.command()
@click.argument("name", type=click.Choice(["dgr", "stacking", "voxforge"]))
@click.argument("source", type=shared.PATH)
@click.option(
    "-o", "--output", required=True, type=shared.PATH, help="A folder for the report and tables."
)
@click.option(
    "--quick", is_flag=True, help="A few minutes' version; the report says what was reduced."
)
@click.option("--rows", type=int, help="Use at most this many clips.")
@click.option("--folds", type=int, help="dgr: in place of 10, and of 5 around a search.")
@click.option("--repeats", type=int, help="dgr: in place of 10.")
@click.option("--epochs", type=int, help="Of the networks, in place of the study's.")
@click.option("--iterations", type=int, help="dgr: of each search, in place of 20.")
@shared.rows
@shared.seed
@shared.jobs
@shared.force
def study(name: str, source: Path, output: Path, seed: int, jobs: int, **options: Any) -> None:
    """Rerun a published study on SOURCE, by its own protocol and with speakers kept apart.

    If stopped, the same command resumes.
    """
    page = pyvoice.studies.run(
        name, source, output, random_state=seed, n_jobs=jobs, say=say, **options
    )
    click.echo(f"Wrote {page}, and the tables beside it.")
