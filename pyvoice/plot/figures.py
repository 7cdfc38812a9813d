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

from pyvoice._base.arrays import Array
from pyvoice._base.files import write_whole
from pyvoice._learning.metrics import auc
from pyvoice.audio import load
from pyvoice.audio.clips import Sound, is_file, whole_clip
from pyvoice.corpus import Dataset
from pyvoice.errors import ParameterError
from pyvoice.evaluation import evaluate
from pyvoice.extraction.families import DEFAULT_FAMILIES
from pyvoice.plot import audio, tables

# Takes `ax`.
Panel = Callable[..., object]
_FORMATS = (".png", ".svg", ".pdf", ".jpg")
_SIGNATURE, _MARK_WITHIN = "Drawn by pyvoice", 1 << 16


def grid(panels: Sequence[Panel], columns: int, size: tuple[float, float] = (3.6, 2.8)) -> Figure:
    """`size` is each panel's, in inches."""
    columns = min(columns, len(panels))
    rows = math.ceil(len(panels) / columns)
    figure = Figure((size[0] * columns, size[1] * rows), layout="constrained")
    for place, panel in enumerate(panels, 1):
        panel(ax=figure.add_subplot(rows, columns, place))
    return figure


def _excerpt(
    source: Sound, sr: float | None, start: float, end: float | None
) -> tuple[Array, float]:
    if not 0 <= start < (math.inf if end is None else end):
        raise ParameterError(f"start={start} and end={end} hold no time; use 0 <= start < end")
    duration = None if end is None or end == math.inf else end - start
    if sr is None and is_file(source):
        y, rate = load(source, sr=None, offset=start, duration=duration)  # type: ignore[arg-type]
    else:
        y, rate = whole_clip(source, sr)
        y = y[round(start * rate) :][: None if duration is None else round(duration * rate)]
    if not len(y):
        raise ParameterError(f"the clip has no sound from {start:g} s on; lower start")
    return y, rate


def of_clip(
    source: Sound,
    kinds: Sequence[str],
    sr: float | None = None,
    *,
    start: float = 0.0,
    end: float | None = None,
    fmax: float | None = None,
) -> Figure:
    """From `start` to `end` seconds. The spectrum and the spectrograms reach `fmax` Hz."""
    draw: dict[str, Panel] = {
        "waveform": partial(audio.waveform, offset=start),
        "spectrum": partial(audio.spectrum, fmax=fmax),
        "spectrogram": partial(audio.spectrogram, fmax=fmax, offset=start),
        "formants": partial(audio.formants, fmax=fmax, offset=start),
        "pitch": partial(audio.pitch, offset=start),
        "timeline": partial(audio.timeline, offset=start),
        **{name: partial(audio.family, name, offset=start) for name in DEFAULT_FAMILIES},
    }
    clip = _excerpt(source, sr, start, end)
    panels = [partial(draw[kind], *clip) for kind in kinds]
    return grid(panels, 2, (6, 2.2) if len(panels) > 1 else (9, 4))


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
            panels += tables.importance_panels(data, seed)
        elif kind == "search":
            selector.set_params(feature_names=data.feature_names).fit(data.X, data.y, data.speakers)
            panels.append(
                partial(tables.search_progress, {type(selector).__name__: selector.history_})
            )
        else:
            panels.append(partial(getattr(tables, kind), result()))
    return grid(panels, 4, (3.6, 3.2))


def _signed(form: str) -> dict[str, Any]:
    """What savefig needs to mark a picture as ours."""
    if form == "jpg":
        return {"pil_kwargs": {"comment": _SIGNATURE}}
    return {"metadata": {"Software" if form == "png" else "Creator": _SIGNATURE}}


def is_ours(path: Path) -> bool:
    """The mark is near a picture's start, or near the end of a PDF file."""
    with path.open("rb") as file:
        head = file.read(_MARK_WITHIN)
        file.seek(max(path.stat().st_size - _MARK_WITHIN, 0))
        return _SIGNATURE.encode() in head + file.read()


def rendered(figure: Figure, form: str = "png") -> bytes:
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Glyph .* missing"
        )  # a label in a script that the font lacks
        figure.savefig(picture, format=form, dpi=110, **_signed(form))
    return picture.getvalue()


def check_format(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise ParameterError(
            f"{path} names no picture format; end the name with {', '.join(_FORMATS)}"
        )
    return path.suffix.lower()[1:]


def save(figure: Figure, path: Path) -> None:
    write_whole(path, rendered(figure, check_format(path)))
