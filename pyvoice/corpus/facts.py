"""What can spoil a corpus, clip by clip: level, clipping, true bandwidth, codec and duplicates."""

import hashlib
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice.corpus.clips import Corpus
from pyvoice.corpus.running import run
from pyvoice.corpus.work import Recording, Result
from pyvoice.extraction.bandwidth import BIN_HZ, bandwidth_hz, mean_power

_SILENT_DBFS, _QUIETEST_DBFS = -60.0, -200.0
_NOTHING = np.empty(0, FLOAT32)
_DIGEST_STEP = 7
_FULL_SCALE, _FLAT_TOP = 0.99, 0.999
# A fingerprint is the times by which each 17th of a clip's loudness has passed, and the pattern of
# harmonics at those times. Neither changes with the gain, the rate, the codec or padding.
_N_MARKS, _TICK_SECONDS, _LONGEST_FINGERPRINT_SECONDS, _QUIET_SHARE = 16, 0.008, 40, 0.1
_HARMONIC_BINS = slice(int(150 / BIN_HZ), int(2150 / BIN_HZ))
_LEAST_UNEVENNESS = 0.2
_CELL_SECONDS, _MOST_SHIFT_SECONDS, _LEAST_LIKENESS = 0.02, 0.004, 0.95
_LEAST_GAP_IN_SHARES, _LEAST_DEVIATIONS = 0.25, 3.0


class ClipFacts(NamedTuple):
    sr: int
    codec: str
    channels: int
    seconds: float
    peak_dbfs: float
    clipped_share: float  # of the samples
    bandwidth_hz: float
    digest: str  # of every seventh sample, the length and the extremes
    fingerprint: Array  # empty for a sound too steady or too long to have one

    @property
    def is_silent(self) -> bool:
        return self.peak_dbfs < _SILENT_DBFS


def _fingerprint(y: Array, sr: int) -> Array:
    tick = round(sr * _TICK_SECONDS)
    y = y[: len(y) // tick * tick]
    ticks = y.reshape(-1, tick)
    loudness = np.sqrt(np.einsum("ij,ij->i", ticks, ticks))
    passed = np.cumsum(np.maximum(loudness - _QUIET_SHARE * loudness.max(initial=0), 0))
    if len(passed) < 2 * _N_MARKS or not passed[-1]:
        return _NOTHING
    shares = np.arange(1, _N_MARKS + 1) * (passed[-1] / (_N_MARKS + 1))
    marks = np.interp(shares, passed, np.arange(1, len(passed) + 1) * tick)
    gaps, mean_gap = marks[1:] - marks[:-1], (marks[-1] - marks[0]) / (_N_MARKS - 1)
    if gaps @ gaps / len(gaps) < (1 + _LEAST_UNEVENNESS**2) * mean_gap**2:
        return _NOTHING
    power = mean_power(y, sr, marks.astype(int))[_HARMONIC_BINS]
    pattern = np.diff(np.log(power + 1e-20))
    return np.concatenate([gaps / sr, pattern / (np.linalg.norm(pattern) or 1)], dtype=FLOAT32)


def _n_clipped(y: Array, low: float, high: float) -> int:
    """Samples at full scale, or on a flat top at any level, as when it was turned down later."""
    peak = max(high, -low)
    on_top = np.abs(y) >= min(_FULL_SCALE, _FLAT_TOP * peak)
    n_on_top = int(np.count_nonzero(on_top))
    if peak >= _FULL_SCALE or n_on_top < 3:
        return n_on_top if peak >= _FULL_SCALE else 0
    flat = on_top[2:] & (y[2:] == y[1:-1]) & (y[2:] == y[:-2])
    return n_on_top if flat.any() else 0


class FactGatherer:
    """Takes the facts from a recording's blocks as they pass on to other work."""

    def __init__(self, recording: Recording) -> None:
        self._recording, self._digest = recording, hashlib.sha256()
        self._sr, self._seconds, self._n_samples, self._n_clipped = 0, 0.0, 0, 0
        self._peak = 0.0
        self._bandwidths: list[float] = []
        self._held: list[Array] = []

    def passing(self, blocks: Iterable[tuple[Array, float]]) -> Iterator[tuple[Array, float]]:
        for y, sr in blocks:
            self._take(np.ascontiguousarray(y), int(sr))
            yield y, sr

    def _take(self, y: Array, sr: int) -> None:
        low, high = float(y.min()), float(y.max())
        swing = (high - low) / 2  # so that a DC offset is still silence
        if swing > 10 ** (_SILENT_DBFS / 20):
            self._n_clipped += _n_clipped(y, low, high)
            self._bandwidths.append(bandwidth_hz(y, sr))
        # Hashing every sample would take a third as long as the network does.
        self._digest.update(y[::_DIGEST_STEP].tobytes() + repr((len(y), low, high)).encode())
        self._sr, self._peak = max(self._sr, sr), max(self._peak, swing)
        self._seconds += len(y) / sr
        self._n_samples += len(y)
        # A longer recording has no fingerprint: its start alone could be a programme's jingle.
        self._held = [*self._held, y] if self._seconds <= _LONGEST_FINGERPRINT_SECONDS else []

    def facts(self) -> ClipFacts:
        bandwidths = sorted(self._bandwidths) or [self._sr / 2]
        return ClipFacts(
            sr=self._sr,
            codec=self._recording.codec,
            channels=self._recording.channels,
            seconds=self._seconds,
            peak_dbfs=20 * math.log10(self._peak) if self._peak else _QUIETEST_DBFS,
            clipped_share=self._n_clipped / self._n_samples,
            bandwidth_hz=bandwidths[len(bandwidths) // 2],
            digest=self._digest.hexdigest()[:24],
            fingerprint=_fingerprint(np.concatenate([_NOTHING, *self._held]), self._sr),
        )


def _facts_of(recording: Recording) -> Result:
    gatherer = FactGatherer(recording)
    for _ in gatherer.passing(recording.blocks()):
        pass
    return gatherer.facts()._asdict()


def clip_facts(corpus: Corpus, n_jobs: int = 1) -> list[ClipFacts | None]:
    """In the corpus's order, with None for a clip that cannot be read."""
    rows = run(corpus, _facts_of, n_jobs=n_jobs)
    return [ClipFacts(**row.result) if row.result else None for row in rows]


def _cell_of(fingerprint: Array) -> tuple[int, ...]:
    """The time that each third of the clip takes, roughly. Copies are in this or a next cell."""
    thirds = fingerprint[: _N_MARKS - 1].reshape(3, -1).sum(axis=1)
    return tuple((thirds / _CELL_SECONDS).astype(int).tolist())


def _sound_alike(one: Array, other: Array) -> bool:
    n_gaps = _N_MARKS - 1
    if one[n_gaps:] @ other[n_gaps:] < _LEAST_LIKENESS:
        return False
    return bool(np.median(np.abs(one[:n_gaps] - other[:n_gaps])) <= _MOST_SHIFT_SECONDS)


def duplicate_groups(facts: Iterable[ClipFacts | None]) -> list[list[int]]:
    """The places of clips with the same audio, mostly also at another gain, rate or codec."""
    by_digest: dict[str, list[int]] = {}
    by_cell: defaultdict[tuple[int, ...], list[tuple[Array, list[int]]]] = defaultdict(list)
    groups: list[list[int]] = []
    for place, clip in enumerate(facts):
        if clip is None or clip.is_silent:
            continue
        group = by_digest.get(clip.digest)
        cell = _cell_of(clip.fingerprint) if len(clip.fingerprint) else ()
        if group is None and cell:
            cells = itertools.product(*((n - 1, n, n + 1) for n in cell))
            near = (known for other in cells for known in by_cell.get(other, ()))
            group = next((g for first, g in near if _sound_alike(first, clip.fingerprint)), None)
        if group is None:
            groups.append(group := [])
            by_cell[cell].append((clip.fingerprint, group))
        by_digest[clip.digest] = group
        group.append(place)
    return [group for group in groups if len(group) > 1]


def follows_label(
    values: Sequence[Hashable], labels: Sequence[str], speakers: Sequence[str] | None = None
) -> str:
    """How a fact such as the codec gives the label away, or an empty string if it does not.

    A value follows the label if its share differs between two labels by 25 points or more, and by
    more than chance would give for that many speakers.
    """
    counts: defaultdict[str, Counter[Hashable]] = defaultdict(Counter)
    people: defaultdict[str, set[Hashable]] = defaultdict(set)
    for place, (value, label) in enumerate(zip(values, labels, strict=True)):
        if label:
            counts[label][value] += 1
            people[label].add(place if speakers is None else speakers[place] or place)
    widest, sentence = _LEAST_GAP_IN_SHARES, ""
    for one, other in itertools.permutations(counts, 2):
        for value, n in counts[one].items():
            high, low = n / counts[one].total(), counts[other][value] / counts[other].total()
            mean = (high + low) / 2
            chance = math.sqrt(mean * (1 - mean) * (1 / len(people[one]) + 1 / len(people[other])))
            is_total = high - low == 1 and min(counts[one].total(), counts[other].total()) > 2
            if high - low >= widest and (is_total or high - low > _LEAST_DEVIATIONS * chance):
                widest = high - low
                sentence = f"{value} for {high:.0%} of {one} clips, but {low:.0%} of {other} ones"
    return sentence
