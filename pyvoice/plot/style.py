"""Colours, and axes to draw on."""

from typing import Any

from matplotlib.axes import Axes

# Okabe and Ito's (2008), which stay apart with any colour vision.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#F0E442")
GREY = "#777777"


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def plain(text: Any) -> str:
    """A label that matplotlib will neither read as mathematics nor drop from a legend."""
    shown = "".join(c if c.isprintable() else " " for c in str(text)) or "(none)"
    shown = shown if len(shown) <= 40 else f"{shown[:39]}\N{HORIZONTAL ELLIPSIS}"
    return " " * shown.startswith("_") + shown.replace("$", r"\$")


def labelled(ax: Axes | None, title: str, xlabel: str, ylabel: str) -> Axes:
    """Those given, or new ones."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(layout="constrained")[1]
    ax.set_title(title, loc="left", fontsize="medium", fontweight="bold")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.spines[["top", "right"]].set_visible(False)
    return ax
