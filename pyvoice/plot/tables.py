"""Pictures of labelled rows, and of what was learnt from them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.metrics import roc_curve

from pyvoice import classifiers
from pyvoice._base.arrays import Array
from pyvoice._learning.fitting import fitted
from pyvoice._learning.metrics import binary_auc
from pyvoice.corpus import Dataset
from pyvoice.corpus.confounds import band_frequencies
from pyvoice.evaluation import Evaluation
from pyvoice.extraction.extractor import Extractor
from pyvoice.extraction.families import family_of
from pyvoice.plot.style import GREY, colour, labelled, plain

_MOST_BARS = 15
_IMPURITY = "Share of the drop in impurity"
_LINES = ("-", "--", "-.", ":")
_UNITS = {
    **dict.fromkeys(("mfcc", "contrast", "log_mel", "hnr", "cpps", "intensity"), "dB"),
    **dict.fromkeys(("formants", "formant_bandwidths"), "Hz"),
    **dict.fromkeys(("pitch", "centroid", "bandwidth", "rolloff", "dominant"), "Hz"),
}


def _bars(ax: Axes, bars: Iterable[tuple[Any, float]], form: str) -> Axes:
    names, sizes = zip(*bars, strict=True)
    ax.bar_label(
        ax.barh(range(len(sizes)), sizes, color=colour(0)), fmt=form, padding=2, fontsize="small"
    )
    ax.set_yticks(range(len(names)), map(plain, names))
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.margins(x=0.15)
    return ax


def counts(values: Iterable[Any], name: str = "class", *, ax: Axes | None = None) -> Axes:
    """The rows with each of the commonest values."""
    ax = labelled(ax, f"Rows by {plain(name)}", "Rows", "")
    return _bars(ax, Counter(values).most_common(_MOST_BARS), "%d")


def histogram(
    values: ArrayLike, y: ArrayLike, name: str = "value", *, ax: Axes | None = None
) -> Axes:
    """One feature, by class. Heights are shares of each class, so that a small one shows."""
    values, y = np.asarray(values, float), np.asarray(y)
    unit = (
        None if name.endswith(("skew", "kurtosis", "nobs")) else _UNITS.get(family_of(name) or "")
    )
    if family_of(name) in ("mel", "power"):  # on a linear scale nearly all would be in one bin
        values, unit = 10 * np.log10(np.maximum(values, 1e-10)), "dB"
    ax = labelled(ax, "", plain(name) + (f" ({unit})" if unit else ""), "Share of the class (%)")
    edges = np.histogram_bin_edges(values, 20, tuple(np.percentile(values, [0.5, 99.5])))
    for index, label in enumerate(np.unique(y)):
        shares = 100 * np.histogram(values[y == label], edges)[0] / np.sum(y == label)
        ax.stairs(shares, edges, color=colour(index), fill=True, alpha=0.25)
        ax.stairs(
            shares,
            edges,
            color=colour(index),
            linestyle=_LINES[index % 4],
            lw=1.5,
            label=plain(label),
        )
    ax.legend(frameon=False, fontsize="small")
    return ax


def confusion(result: Evaluation | Mapping[str, Any], *, ax: Axes | None = None) -> Axes:
    """Of an evaluation or of its `to_dict()`, shaded by the share of each true class."""
    fields = result.to_dict() if isinstance(result, Evaluation) else result
    matrix, labels = np.array(fields["confusion"]), list(map(plain, fields["labels"]))
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
    ax = labelled(ax, plain(fields["classifier"]), "Predicted", "True")
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), share in np.ndenumerate(shares if len(labels) <= 8 else ()):
        text, ink = (
            f"{matrix[row, column]}\n{100 * share:.0f} %",
            "white" if share > 0.55 else "black",
        )
        ax.text(column, row, text, ha="center", va="center", color=ink)
    ax.set_xticks(range(len(labels)), labels, rotation=90 if len(labels) > 4 else 0)
    ax.set_yticks(range(len(labels)), labels)
    return ax


def roc(result: Evaluation, *, ax: Axes | None = None) -> Axes:
    """For the first class, or for each against the rest if there are more than two."""
    ax = labelled(ax, "ROC", "False positives (share)", "True positives (share)")
    found = result.predictions
    for k, label in enumerate(result.labels[: 1 if len(result.labels) == 2 else None]):
        if 0 < np.mean(positive := found.y == k) < 1:
            name = f"{plain(label)}, AUC {binary_auc(positive, found.scores[:, k]):.3f}"
            ax.plot(
                *roc_curve(positive, found.scores[:, k])[:2],
                _LINES[k % 4],
                color=colour(k),
                label=name,
            )
            ax.legend(frameon=False, loc="lower right")
    ax.plot([0, 1], [0, 1], color=GREY, lw=0.5)
    return ax


def _telling_apart(values: Iterable[float]) -> str:
    """A format with the fewest decimals, from two to five, that give each value its own text."""
    distinct = set(values)
    enough = (n for n in range(2, 5) if len({round(v, n) for v in distinct}) == len(distinct))
    return f"%.{next(enough, 5)}f"


def importances(
    values: Iterable[float],
    names: Iterable[str],
    title: str = "Importance",
    *,
    ax: Axes | None = None,
) -> Axes:
    """The largest of a tree model's `feature_importances_`."""
    ranked = sorted(zip(names, values, strict=True), key=lambda pair: -pair[1])[:_MOST_BARS]
    ax = _bars(
        labelled(ax, plain(title), _IMPURITY, ""), ranked, _telling_apart(v for _, v in ranked)
    )
    ax.margins(x=0.3)
    return ax


def importances_by_family(
    values: Iterable[float], names: Iterable[str], *, ax: Axes | None = None
) -> Axes:
    """Summed over each family of features, whose size is given, since a large one gets more."""
    families = defaultdict(list)
    for name, value in zip(names, values, strict=True):
        families[family_of(name) or "other"].append(value)
    titles = (f"{family} ({len(members)})" for family, members in families.items())
    return importances(map(sum, families.values()), titles, "By family", ax=ax)


def importances_by_frequency(
    values: Iterable[float], extractor: Extractor, *, ax: Axes | None = None
) -> Axes:
    """Those of the mel bands among the extractor's values, at each band's centre."""
    centres, sums = band_frequencies(extractor), defaultdict[float, float](float)
    for name, value in zip(extractor.names, values, strict=True):
        if name in centres:
            sums[centres[name]] += value
    ax = labelled(ax, "Mel bands, by frequency", "Frequency (Hz)", _IMPURITY)
    ax.vlines(list(sums), 0, list(sums.values()), color=colour(0))
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set_ylim(bottom=0)
    return ax


def importance_panels(data: Dataset, seed: int) -> list[Callable[..., Axes]]:
    """A random forest's, by feature, and where the names allow by family and by frequency."""
    forest = fitted(classifiers.make("random_forest", random_state=seed), data.X, data.y, None)
    values, names = forest.feature_importances_, data.feature_names
    panels = [partial(importances, values, names, "Random forest")]
    if len(set(map(family_of, names))) > 1:
        panels.append(partial(importances_by_family, values, names))
    if data.extractor and band_frequencies(data.extractor):
        panels.append(partial(importances_by_frequency, values, data.extractor))
    return list(panels)


def search_progress(
    histories: Mapping[str, Sequence[Mapping[str, float]]], *, ax: Axes | None = None
) -> Axes:
    """Selectors' `history_`, by name."""
    ax = labelled(ax, "Search progress", "Subsets scored", "Best merit so far")
    for index, (name, history) in enumerate(histories.items()):
        points = [[step[key] for step in history] for key in ("evaluations", "merit")]
        ax.step(*points, _LINES[index % 4], where="post", color=colour(index), label=plain(name))
    ax.legend(frameon=False, loc="lower right")
    return ax


def correlation(
    x: ArrayLike, y: ArrayLike, xlabel: str, ylabel: str, *, ax: Axes | None = None
) -> Axes:
    """Points with their least-squares line, its equation and R²."""
    x, y = np.asarray(x), np.asarray(y)
    slope, intercept, r_squared = fitted_line(x, y)
    ax = labelled(ax, "", plain(xlabel), plain(ylabel))
    title = f"R\N{SUPERSCRIPT TWO} = {r_squared:.3f}\ny = {slope:.2g}x {intercept:+.3g}"
    ax.set_title(title, fontsize="small")
    ax.plot(x, y, ".", color=colour(0), alpha=0.3, markersize=3, rasterized=True)
    ends = np.array([x.min(), x.max()])
    ax.plot(ends, slope * ends + intercept, color=colour(5))
    return ax


def fitted_line(x: Array, y: Array) -> tuple[float, float, float]:
    """Slope, intercept and R²."""
    (xx, xy), (_, yy) = np.cov(x, y)
    slope = xy / xx if xx else 0.0
    return (
        float(slope),
        float(np.mean(y - slope * x)),
        float(slope * xy / yy if yy else 0),
    )


def weights(matrix: ArrayLike, names: Sequence[str], *, ax: Axes | None = None) -> Axes:
    """A perceptron's first layer: a row for each input."""
    ax, reach = labelled(ax, "First-layer weights", "Hidden unit", ""), np.abs(matrix).max()
    shown = ax.imshow(matrix, cmap="PuOr_r", vmin=-reach, vmax=reach, aspect="auto")
    ax.figure.colorbar(shown, ax=ax, label="Weight", pad=0.01)
    ax.set_yticks(range(len(names)), map(plain, names))
    return ax


def comparison(
    scores: Mapping[str, Mapping[str, float | None]], measure: str, *, ax: Axes | None = None
) -> Axes:
    """For each series, such as a protocol, each classifier's score."""
    names = list(dict.fromkeys(name for series in scores.values() for name in series))
    ax = labelled(ax, "", measure, "")
    for index, (title, series) in enumerate(scores.items()):
        points = np.array([series.get(name) for name in names], float)
        ax.plot(
            points,
            range(len(names)),
            "osD^"[index % 4],
            color=colour(index),
            label=plain(title),
            alpha=0.85,
        )
    ax.set_yticks(range(len(names)), map(plain, names))
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.grid(color="#e5e5e5")
    ax.legend(
        frameon=False, ncols=len(scores), loc="lower left", bbox_to_anchor=(0, 1), fontsize="small"
    )
    return ax
