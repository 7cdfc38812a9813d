"""The `pyvoice` command."""

import warnings
from importlib import import_module
from typing import Any

import click

from pyvoice import Error, __version__
from pyvoice._base.text import printable

# Each is a function in the module of its name, which loads only when it is needed.
_COMMANDS = (
    "extract",
    "measure",
    "predict",
    "audit",
    "train",
    "evaluate",
    "select",
    "study",
    "plot",
    "download",
    "run",
    "info",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f"pyvoice.cli.{name}"), name) if name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        """A user's mistake gets its message and no traceback."""
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: click.echo(
                    printable(f"Warning: {message}"), err=True
                )
                # joblib replaces a worker that importing torch has made larger, and loses nothing.
                warnings.filterwarnings("ignore", "A worker stopped while some jobs")
                return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (Error, OSError) as error:
            raise click.ClickException(printable(str(error))) from error
        except MemoryError as error:
            raise click.ClickException(f"out of memory. {error}") from error


@click.group(cls=_Commands, context_settings={"show_default": True})
@click.version_option(__version__)
def main() -> None:
    """Speech features and voice classifiers, fast."""
