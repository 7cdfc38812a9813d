"""Several plots as one figure, without pyplot or a screen."""

import io
import math
import warnings
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from pyvoice import classifiers
from pyvoice._base.files import write_whole
from pyvoice._learning.folds import fitted
from pyvoice._learning.metrics import auc
from pyvoice.audio.clips import Sound, whole_clip
from pyvoice.corpus import Dataset
from pyvoice.errors import ParameterError
from pyvoice.evaluation import evaluate
from pyvoice.extraction.recipe import DEFAULT_FAMILIES
from pyvoice.plot import audio, tables

# Takes `ax`.
Panel = Callable[..., object]
_FORMATS = (".png", ".svg", ".pdf", ".jpg")


def grid(panels: Sequence[Panel], columns: int, size: tuple[float, float] = (3.6, 2.8)) -> Figure:
    """`size` is each panel's, in inches."""
    columns = min(columns, len(panels))
    rows = math.ceil(len(panels) / columns)
    figure = Figure((size[0] * columns, size[1] * rows), layout="constrained")
    for place, panel in enumerate(panels, 1):
        panel(ax=figure.add_subplot(rows, columns, place))
    return figure


def of_clip(source: Sound, kinds: Sequence[str], sr: float | None = None) -> Figure:
    draw = {name: partial(audio.family, name) for name in DEFAULT_FAMILIES}
    clip = whole_clip(source, sr)
    return grid(
        [partial(draw.get(kind) or getattr(audio, kind), *clip) for kind in kinds], 2, (6, 2.2)
    )


def of_table(
    data: Dataset, kinds: Sequence[str], classifier: Any, selector: Any, cv: int, seed: int
) -> Figure:
    """The histograms are of the four features that each part the classes best."""
    result = cache(lambda: evaluate(data.X, data.y, data.speakers, classifier, cv, seed))
    panels: list[Panel] = []
    for kind in kinds:
        if kind == "counts":
            panels.append(partial(tables.counts, data.y))
        elif kind == "histograms":
            first = (data.y == data.y[0]).astype(int)
            gaps = [abs(auc(first, np.column_stack([x, x])) - 0.5) for x in data.X.T]
            panels += [
                partial(tables.histogram, data.X[:, j], data.y, data.feature_names[j])
                for j in np.argsort(gaps)[:-5:-1]
            ]
        elif kind == "importances":
            forest = fitted(
                classifiers.make("random_forest", random_state=seed), data.X, data.y, None
            )
            panels.append(
                partial(
                    tables.importances,
                    forest.feature_importances_,
                    data.feature_names,
                    "Random forest",
                )
            )
        elif kind == "search":
            selector.set_params(feature_names=data.feature_names).fit(data.X, data.y, data.speakers)
            panels.append(
                partial(tables.search_progress, {type(selector).__name__: selector.history_})
            )
        else:
            panels.append(partial(getattr(tables, kind), result()))
    return grid(panels, 4, (3.6, 3.2))


def rendered(figure: Figure, form: str = "png") -> bytes:
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Glyph .* missing"
        )  # a label in a script that the font lacks
        figure.savefig(picture, format=form, dpi=110)
    return picture.getvalue()


def check_format(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise ParameterError(
            f"{path} names no picture format; end the name with {', '.join(_FORMATS)}"
        )
    return path.suffix.lower()[1:]


def save(figure: Figure, path: Path) -> None:
    write_whole(path, rendered(figure, check_format(path)))
