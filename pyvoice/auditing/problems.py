"""What spoils a corpus as a whole."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from pyvoice.auditing.clips import MIXED, AuditedClip
from pyvoice.auditing.speakers import Speaker
from pyvoice.corpus.facts import duplicate_groups, follows_label
from pyvoice.model.prediction import NO_SPEECH

# Each kind of problem in a clip, as a report describes it.
KINDS = {
    "silent": "silent",
    NO_SPEECH: "without speech",
    "clipped": "clipped",
    "duplicate": "duplicated",
    MIXED: "with mixed voices",
    "narrow_band": "narrower than the rate suggests",
}
# The upper ends of the classes of bandwidth.
_BANDS_HZ = {"up to 5 kHz": 5000, "5 to 9 kHz": 9000, "9 to 13 kHz": 13000}


def mark_duplicates(clips: Sequence[AuditedClip]) -> list[list[AuditedClip]]:
    groups = [[clips[i] for i in group] for group in duplicate_groups(c.facts for c in clips)]
    for first, *copies in groups:
        for copy in copies:
            copy.duplicate_of = first.clip.path
    return groups


def _band(hz: float) -> str:
    return next((name for name, top in _BANDS_HZ.items() if hz <= top), "over 13 kHz")


def _formats(clips: Sequence[AuditedClip]) -> dict[str, list[str]]:
    return {
        "rate": [f"{audited.facts.sr} Hz" for audited in clips],
        "codec": [audited.facts.codec for audited in clips],
        "bandwidth": [_band(audited.facts.bandwidth_hz) for audited in clips],
    }


def formats_of(clips: Sequence[AuditedClip]) -> dict[str, dict[str, int]]:
    return {name: dict(Counter(values).most_common()) for name, values in _formats(clips).items()}


def _following_the_label(clips: Sequence[AuditedClip]) -> dict[str, str]:
    clips = [audited for audited in clips if not audited.facts.is_silent]
    labels, speakers = ([audited.cell(name) for audited in clips] for name in ("label", "speaker"))
    found = {name: follows_label(v, labels, speakers) for name, v in _formats(clips).items()}
    return {name: sentence for name, sentence in found.items() if sentence}


def problems_of(
    clips: Sequence[AuditedClip], speakers: Sequence[Speaker], copies: list[list[AuditedClip]]
) -> dict[str, Any]:
    counts = Counter(problem for audited in clips for problem in audited.problems())

    def n_spanning(column: str) -> int:
        return sum(len({audited.cell(column) for audited in group} - {""}) > 1 for group in copies)

    return {
        **{kind: counts[kind] for kind in KINDS},
        "duplicates_across_speakers": n_spanning("speaker"),
        "duplicates_across_labels": n_spanning("label"),
        "speakers_with_both_labels": sum({"female", "male"} <= s.labels for s in speakers),
        "follows_label": _following_the_label(clips),
    }
