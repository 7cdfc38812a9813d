"""One answer for each speaker, from all their clips."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pyvoice.auditing.clips import AuditedClip, leading
from pyvoice.model.prediction import UNCERTAIN

# A clip counts by its speech, up to here: after that a model is no surer.
_MOST_SECONDS_COUNTED, _LEAST_SECONDS_COUNTED = 5.0, 0.1
_LEAST_PROBABILITY = 1e-3
_LEAST_LEAD = 0.2


@dataclass(slots=True)
class Speaker:
    name: str  # empty for a clip without a speaker, which stands for one
    clips: list[AuditedClip]
    probabilities: dict[str, float]
    predicted: str

    @property
    def label(self) -> str:
        """The one that most of their clips have."""
        counts = Counter(audited.clip.label for audited in self.clips if audited.clip.label)
        return counts.most_common(1)[0][0] if counts else ""

    @property
    def labels(self) -> set[str]:
        return {audited.clip.label for audited in self.clips} - {""}


def _pooled(clips: Iterable[AuditedClip]) -> dict[str, float]:
    """The mean of the clips' log probabilities. A product would take them for independent."""
    sums, total = Counter[str](), 0.0
    for audited in clips:
        if not audited.has_speech:
            continue
        found = audited.prediction
        weight = min(max(found.speech_seconds, _LEAST_SECONDS_COUNTED), _MOST_SECONDS_COUNTED)
        total += weight
        for label, probability in found.probabilities.items():
            sums[label] += weight * math.log(max(probability, _LEAST_PROBABILITY))  # type: ignore[assignment]
    odds = {label: math.exp(value / total) for label, value in sums.items()}
    return {label: value / sum(odds.values()) for label, value in odds.items()}


def _speaker(name: str, clips: list[AuditedClip]) -> Speaker:
    if len(clips) == 1:
        return Speaker(name, clips, clips[0].prediction.probabilities, clips[0].prediction.label)
    probabilities = _pooled(clips)
    *_, second, first = sorted([0.0, 0.0, *probabilities.values()])
    is_clear = not probabilities or first - second >= _LEAST_LEAD * (first + second)
    return Speaker(name, clips, probabilities, leading(probabilities) if is_clear else UNCERTAIN)


def speakers_of(clips: Sequence[AuditedClip]) -> list[Speaker]:
    """In the order of their first clips."""
    by_name: dict[str | int, list[AuditedClip]] = {}
    for place, audited in enumerate(clips):
        by_name.setdefault(audited.clip.speaker or place, []).append(audited)
    return [_speaker(own[0].clip.speaker, own) for own in by_name.values()]
