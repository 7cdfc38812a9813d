"""Pictures as SVG, which need no plotting library, and whose text a reader can search."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

from pyvoice._base.text import cell_text

# Okabe and Ito's, which the colour-blind can tell apart.
_COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#f0e442", "#000000")
_GREY, _PAUSE = "#8a8a8a", "#e8e8e8"
_WIDTH, _LEFT, _BAR_WIDTH, _ROW, _BAR = 860, 190, 640, 34, 24
_LONGEST_NAME, _NARROWEST_WITH_TEXT, _LEGEND_PER_LINE = 26, 44, 4


def _text(x: float, y: float, text: str, anchor: str = "start", colour: str = "#1a1a1a") -> str:
    text = cell_text(text)
    short = text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1]}…"
    where = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {where} fill="{colour}">{escape(short)}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"/>'
    )


def _svg(description: str, height: float, parts: list[str]) -> str:
    return (
        f'<svg role="img" aria-label="{escape(description)}" viewBox="0 0 {_WIDTH} {height}" '
        f'width="{_WIDTH}" font-size="13">{"".join(parts)}</svg>'
    )


def _colours(labels: Sequence[str]) -> dict[str, str]:
    return dict(zip(labels, itertools.cycle(_COLOURS), strict=False))


def _legend(colours: Mapping[str, str]) -> Iterator[str]:
    for k, (label, colour) in enumerate(colours.items()):
        line, place = divmod(k, _LEGEND_PER_LINE)
        x, y = _LEFT + place * _BAR_WIDTH / _LEGEND_PER_LINE, 20 * line
        yield _box(x, y + 3, 12, 12, colour) + _text(x + 17, y + 14, label)


def _below_legend(colours: Mapping[str, str]) -> int:
    return 28 + 20 * ((len(colours) - 1) // _LEGEND_PER_LINE)


def _bar(y: float, shares: Mapping[str, Any], colours: Mapping[str, str]) -> Iterator[str]:
    x = float(_LEFT)
    for label, share in shares.items():
        width = _BAR_WIDTH * share["share"]
        yield _box(x, y, width, _BAR, colours[label])
        if width >= _NARROWEST_WITH_TEXT:
            yield _text(x + 6, y + 17, f"{100 * share['share']:.0f} %", colour="#fff")
        x += width
    if interval := next(iter(shares.values()))["interval"]:
        low, high = (_LEFT + _BAR_WIDTH * end for end in interval)
        bracket = f"M{low:.1f} {y + _BAR}v6m0 -3H{high:.1f}m0 -3v6"
        yield f'<path d="{bracket}" stroke="#000" fill="none"/>'


def share_bars(description: str, bars: Mapping[str, Mapping[str, Any]]) -> str:
    """A bar for each name, divided among the labels, with the first label's interval below it."""
    colours = _colours(list(dict.fromkeys(label for shares in bars.values() for label in shares)))
    parts, top = list(_legend(colours)), _below_legend(colours)
    for row, (name, shares) in enumerate(bars.items()):
        y = top + row * _ROW
        parts += [_text(_LEFT - 8, y + 17, name, "end"), *_bar(y, shares, colours)]
    return _svg(description, top + len(bars) * _ROW, parts)


def courses(
    description: str, strips: Sequence[tuple[str, Sequence[str]]], labels: Sequence[str]
) -> str:
    """For each name, who speaks in each equal part of its recording."""
    colours = _colours(labels)
    parts, top = list(_legend(colours)), _below_legend(colours)
    for row, (name, strip) in enumerate(strips):
        y, x = top + row * _ROW, float(_LEFT)
        parts.append(_text(_LEFT - 8, y + 17, name, "end"))
        for label, run in itertools.groupby(strip):
            width = len(list(run)) * _BAR_WIDTH / len(strip)
            parts.append(_box(x, y, width, _BAR, colours.get(label, _PAUSE)))
            x += width
    return _svg(description, top + len(strips) * _ROW, parts)


def histogram(
    description: str, axis: str, counts: Mapping[str, Sequence[int]], labels: Sequence[str]
) -> str:
    """For each given label, the clips in equal bins of a probability."""
    colours = {name: _colours(labels).get(name, _GREY) for name in counts}
    top, height = 44, 130
    tallest = max(n for bins in counts.values() for n in bins) or 1
    parts = [*_legend(colours), _box(_LEFT, top + height, _BAR_WIDTH, 1, _GREY)]
    for k, (name, bins) in enumerate(counts.items()):
        step = _BAR_WIDTH / len(bins)
        width = (step - 4) / len(counts)
        for place, n in enumerate(bins):
            size = height * n / tallest
            x = _LEFT + place * step + 2 + k * width
            parts.append(_box(x, top + height - size, width, size, colours[name]))
    parts.append(_text(_LEFT - 8, top + 5, f"{tallest:,} clips", "end"))
    for tick in (0, 0.25, 0.5, 0.75, 1):
        parts.append(_text(_LEFT + tick * _BAR_WIDTH, top + height + 17, f"{tick:g}", "middle"))
    parts.append(_text(_LEFT + _BAR_WIDTH / 2, top + height + 36, axis, "middle"))
    return _svg(description, top + height + 44, parts)
