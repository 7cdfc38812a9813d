"""The recipe's options, for the commands that extract features."""

from collections.abc import Callable, Collection
from typing import Any, Literal, get_args, get_origin

import click

from pyvoice.extraction.extractor import Extractor
from pyvoice.extraction.recipe import OPTIONS, Recipe

Command = Callable[..., Any]


def _number(text: str) -> int | float:
    return int(text) if text.strip().isdecimal() else float(text)


def _names(text: str) -> list[str] | int:
    return int(text) if text.isdecimal() else text.lower().replace(",", " ").split()


def _window(text: str) -> str | tuple[Any, ...]:
    """A name, with any parameters after commas, as in kaiser,8."""
    name, *parameters = text.split(",")
    return (name, *map(float, parameters)) if parameters else name


def _how_to_read(name: str) -> dict[str, Any]:
    hint = OPTIONS[name].type
    kinds = (hint, *get_args(hint))
    if name == "window":
        return {"type": _window, "metavar": "NAME"}
    if get_origin(hint) is Literal:
        return {"type": click.Choice(get_args(hint))}
    if tuple[str, ...] in kinds:
        return {"type": _names, "metavar": "NAMES"}
    if float in kinds:
        return {"type": _number, "metavar": "NUMBER"}
    return {"type": next(kind for kind in (bool, int, str) if kind in kinds)}


def _option(name: str) -> Callable[[Command], Command]:
    reading, flag = _how_to_read(name), name.replace("_", "-")
    default, text = Recipe._field_defaults[name], OPTIONS[name].about.help
    if default is not None:
        text += f"  [default: {','.join(default) if isinstance(default, tuple) else default}]"
    spelling = f"--{flag}/--no-{flag}" if reading["type"] is bool else f"--{flag}"
    return click.option(spelling, name, default=None, show_default=False, help=text, **reading)


def recipe_options(but: Collection[str] = ()) -> Callable[[Command], Command]:
    """Gives a command each option of the recipe. One that the user leaves out arrives as None."""

    def decorate(command: Command) -> Command:
        for name in reversed(OPTIONS):
            if name not in but:
                command = _option(name)(command)
        return command

    return decorate


def extractor_from(options: dict[str, Any]) -> Extractor | None:
    """The extractor that a command's options describe, or None if they set nothing of it."""
    given = {name: options[name] for name in OPTIONS if options.get(name) is not None}
    return Extractor(**given) if given else None
