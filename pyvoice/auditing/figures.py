"""Shares and scores, with intervals from drawing the speakers with replacement."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice.auditing.clips import leading
from pyvoice.auditing.speakers import Speaker
from pyvoice.model.prediction import UNCERTAIN

_N_RESAMPLES, _MOST_UNITS = 1000, 2000
Figures = dict[str, Any]


def _resampled_sums(counts: Array) -> Array:
    """For rows of counts, one a speaker: their sums in each resample."""
    rng, n = np.random.default_rng(0), len(counts)
    if n > _MOST_UNITS:  # the sums are then normal, which saves the time of drawing them
        spread = n * np.atleast_2d(np.cov(counts.T))
        sums = rng.multivariate_normal(
            counts.sum(axis=0), spread, _N_RESAMPLES, check_valid="ignore"
        )
        return np.maximum(sums, 0) * counts.any(axis=0)
    return np.asarray(rng.multinomial(n, np.full(n, 1 / n), _N_RESAMPLES) @ counts)


def _with_intervals(counts: Array, figure: Callable[[Array], Array]) -> tuple[Array, Array | None]:
    """`figure` of the columns' sums, and its middle 95 %, which one speaker cannot give."""
    value = figure(counts.sum(axis=0))
    if len(counts) < 2:
        return value, None
    low, high = np.percentile(figure(_resampled_sums(counts)), [2.5, 97.5], axis=0)
    # Draws cannot show what no speaker had. Clopper and Pearson's bound can.
    unseen = 1 - 0.025 ** (1 / len(counts))
    return value, np.stack(
        [np.where(low == 1, 1 - unseen, low), np.where(high == 0, unseen, high)], axis=-1
    )


def _proportions(sums: Array) -> Array:
    return np.asarray(sums / np.maximum(sums.sum(axis=-1, keepdims=True), 1e-12))


def _shares(amounts: Sequence[Mapping[str, float]], labels: Sequence[str], unit: str) -> Figures:
    """Of all that has speech."""
    counts = np.array([[own.get(label, 0) for label in labels] for own in amounts], float)
    counts = counts[counts.any(axis=1)]
    shares, intervals = _with_intervals(counts, _proportions)
    return {
        label: {
            unit: round(total, 3) if unit == "seconds" else int(total),
            "share": float(shares[k]),
            "interval": None if intervals is None else intervals[k].tolist(),
        }
        for k, (label, total) in enumerate(zip(labels, counts.sum(axis=0).tolist(), strict=True))
    }


def _seconds_of(speaker: Speaker) -> dict[str, float]:
    seconds: dict[str, float] = {}
    for audited in speaker.clips:
        for label, spoken in audited.seconds_by_label().items():
            seconds[label] = seconds.get(label, 0) + spoken
    return seconds


def shares(speakers: Sequence[Speaker], labels: Sequence[str]) -> Figures:
    """By the likeliest label: leaving the unsure answers out would shrink the harder group."""
    clips = [Counter(leading(c.prediction.probabilities) for c in s.clips) for s in speakers]
    named = [{leading(speaker.probabilities): 1} for speaker in speakers if speaker.name]
    return {
        "speakers": _shares(named, labels, "n") if named else None,
        "clips": _shares(clips, labels, "n"),
        "speaking_time": _shares(list(map(_seconds_of, speakers)), labels, "seconds"),
    }


def _balanced_accuracy(sums: Array) -> Array:
    """From the hits of each label and then its totals, over the labels that are there."""
    hits, totals = np.split(sums, 2, axis=-1)
    recalls = np.minimum(hits / np.maximum(totals, 1e-12), 1)
    return np.asarray(recalls.sum(axis=-1) / np.maximum((totals > 0).sum(axis=-1), 1))


def _score(pairs: Sequence[Sequence[tuple[str, str]]], labels: Sequence[str]) -> Figures | None:
    """For each speaker's pairs of a given label and an answer."""
    places = {label: k for k, label in enumerate(labels)}
    hits, totals = np.zeros((2, len(pairs), len(labels)))
    confusion: dict[str, Counter[str]] = {}
    for row, own in enumerate(pairs):
        for given, answer in own:
            if given in places:
                totals[row, places[given]] += 1
                hits[row, places[given]] += given == answer
                confusion.setdefault(given, Counter())[answer] += 1
    if not confusion:
        return None
    counts = np.hstack([hits, totals])[totals.any(axis=1)]
    balanced, interval = _with_intervals(counts, _balanced_accuracy)
    return {
        "n": int(totals.sum()),
        "accuracy": float(hits.sum() / totals.sum()),
        "balanced_accuracy": float(balanced),
        "interval": None if interval is None else interval.tolist(),
        "confusion": {given: dict(confusion[given]) for given in labels if given in confusion},
    }


def scores(speakers: Sequence[Speaker], labels: Sequence[str]) -> Figures | None:
    """By the likeliest label, where the source has one of the model's. No speech is wrong."""
    of_clips = [
        [(audited.clip.label, leading(audited.prediction.probabilities)) for audited in s.clips]
        for s in speakers
    ]
    if (by_clip := _score(of_clips, labels)) is None:
        return None
    # Labels such as emotions are of clips, not of people.
    of_speakers = [
        [(s.label, leading(s.probabilities))] for s in speakers if s.name and len(s.labels) == 1
    ]
    return {"clips": by_clip, "speakers": _score(of_speakers, labels)}


def figures_of(speakers: Sequence[Speaker], labels: Sequence[str]) -> Figures:
    clips = [audited for speaker in speakers for audited in speaker.clips]
    n_speakers = sum(bool(speaker.name) for speaker in speakers)
    given = Counter(audited.clip.label for audited in clips if audited.clip.label)
    return {
        "n_clips": len(clips),
        "n_speakers": n_speakers,
        "audio_seconds": round(sum(audited.facts.seconds for audited in clips), 3),
        "speech_seconds": round(sum(audited.prediction.speech_seconds for audited in clips), 3),
        "shares": shares(speakers, labels),
        "n_uncertain": {
            "clips": sum(audited.prediction.label == UNCERTAIN for audited in clips),
            "speakers": sum(s.predicted == UNCERTAIN for s in speakers if s.name),
        },
        "labels": dict(given.most_common()),
        "score": scores(speakers, labels),
    }
