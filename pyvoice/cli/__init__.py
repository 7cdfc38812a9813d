"""The `pyvoice` command."""

from typing import Any

import click

from pyvoice import Error, __version__
from pyvoice.cli.download import download
from pyvoice.cli.extract import extract
from pyvoice.cli.info import info


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        """A user's mistake gets its message and no traceback."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (Error, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Commands, commands=[download, extract, info], context_settings={"show_default": True}
)
@click.version_option(__version__)
def main() -> None:
    """Speech features, fast."""
