"""Making a model deaf to the level of a recording, unless the level is what tells its classes."""

from dataclasses import replace

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._learning.steps import Level
from pyvoice.corpus.dataset import Dataset
from pyvoice.extraction.extractor import Extractor

_PROBE_GAIN_DB = 20
# Of the level's variance. Gender explains under 0.01 of it in speech, and acted emotion 0.5.
_MOST_EXPLAINED_BY_CLASS = 0.25
LEVELLED = "Each clip's features are brought to one level, so that loudness plays no part."
NOT_LEVELLED = (
    "The classes differ in loudness, so it counts: a change of gain can change an answer."
)


def _responses(extractor: Extractor) -> tuple[Array, Array]:
    """The `exponents` and `slopes` of a `Level`, found by turning two sounds up."""
    white = np.random.default_rng(0).uniform(-0.02, 0.02, (2, int(extractor.sr)))
    # A buzz in the first half, for the values that exist only in a voice.
    cycles = np.arange(white.shape[1] // 2) * 130 / extractor.sr
    white[:, : len(cycles)] += 0.1 * (cycles % 1 - 0.5)
    sounds = white[0], (white[1] + 0.5 * np.roll(white[1], 1)) * np.linspace(0.5, 3, white.shape[1])
    gain = 10 ** (_PROBE_GAIN_DB / 20)
    quiet = np.array([extractor(y, extractor.sr) for y in sounds], float)
    loud = np.array([extractor(gain * y, extractor.sr) for y in sounds], float)
    exponents = np.zeros(quiet.shape[1])
    for power in (1, 2):  # amplitudes and powers
        follows = np.isclose(loud, gain**power * quiet, rtol=1e-2, atol=0) & (quiet > 0)
        exponents[follows.all(axis=0)] = power / 20
    first, second = (loud - quiet) / _PROBE_GAIN_DB
    in_decibels = np.isclose(first, second, rtol=1e-2) & (np.abs(first) > 0.01) & (exponents == 0)
    return exponents, np.where(in_decibels, first, 0)


def _explained(values: Array, y: Array) -> float:
    """The share of the variance that lies between the classes, less what chance gives."""
    classes = np.unique(y, return_inverse=True)[1]
    means = np.bincount(classes, values) / np.bincount(classes)
    within = np.sum((values - means[classes]) ** 2) / max(1, len(y) - len(means))
    return float(1 - within / values.var(ddof=1)) if np.ptp(values) else 0.0


def level_step(data: Dataset) -> tuple[Level | None, list[str]]:
    """The step for these rows, if they should have one, and a note of that."""
    if data.extractor is None:
        return None, []
    exponents, slopes = _responses(data.extractor)
    usual = np.median(data.X, axis=0).astype(float)
    exponents[usual <= 0] = 0
    # A lone feature would become a constant.
    if not (exponents.any() or slopes.any()) or len(usual) == 1:
        return None, []
    step = Level(exponents=exponents, slopes=slopes, usual=usual)
    if _explained(step.levels(data.X), data.y) > _MOST_EXPLAINED_BY_CLASS:
        return None, [NOT_LEVELLED]
    return step, [LEVELLED]


def levelled(data: Dataset) -> Dataset:
    """The rows as `train` and the commands give them to a classifier: all at one level.

    A gain then changes no feature. The rows stay as they are if the table does not say how they
    were made, or if the classes differ clearly in level. A note says which was done.

    Examples
    --------
    >>> extractor = pyvoice.Extractor(features="mel")
    >>> X = extractor.batch([y, y / 10, y / 10, y], sr)
    >>> labels = np.array(["a", "a", "b", "b"])
    >>> data = pyvoice.corpus.Dataset(X, labels, None, extractor.names, extractor=extractor)
    >>> X = pyvoice.evaluation.levelled(data).X
    >>> np.allclose(X[0], X[1], rtol=1e-3)
    True
    """
    step, notes = level_step(data)
    return replace(data, X=step(data.X) if step else data.X, notes=[*data.notes, *notes])
