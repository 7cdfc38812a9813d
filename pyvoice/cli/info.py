"""`pyvoice info`"""

import click

import pyvoice


@click.command()
def info() -> None:
    """Show the version and the instruction set in use."""
    build = pyvoice.build_info()
    click.echo(f"pyvoice {build.version}")
    click.echo(f"instruction set: {build.isa}")
    click.echo(f"available, for PYVOICE_ISA: {', '.join(build.available_isas)}")
