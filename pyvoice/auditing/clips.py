"""What an audit finds out about one clip."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from sys import intern

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice.corpus.clips import Clip
from pyvoice.corpus.facts import ClipFacts, FactGatherer
from pyvoice.corpus.work import Recording, Result
from pyvoice.model.hearing import PortableModel, blocks_for
from pyvoice.model.network import RATE, STEP
from pyvoice.model.prediction import NO_SPEECH, Prediction, Segment
from pyvoice.model.voice import LOWEST_RATE, Blocks, VoiceModel, bundled_model

MIXED = "mixed"
_CLIPPED_SHARE = 0.001
# A second voice has at least this much speech, in turns of which the model is this sure.
_LEAST_SECOND_VOICE_SECONDS, _LEAST_SECOND_VOICE_SHARE, _SURE = 1.0, 0.1, 0.8
# Up to here a clip's one answer is surer than those of its turns.
_LONGEST_UTTERANCE_SECONDS = 30
_PARTS_OF_A_COURSE = 160
# Well short of what the rate could hold, and of the band that wideband speech fills.
_NARROW_SHARE, _WIDEBAND_HZ = 0.7, 12000


def leading(probabilities: Mapping[str, float]) -> str:
    """The likeliest label, however unsure."""
    return max(probabilities, key=probabilities.__getitem__, default=NO_SPEECH)


def _seconds_by_label(turns: Iterable[Prediction]) -> dict[str, float]:
    seconds: defaultdict[str, float] = defaultdict(float)
    for turn in turns:
        seconds[leading(turn.probabilities)] += turn.speech_seconds
    return dict(seconds)


def _has_a_second_voice(turns: Sequence[Prediction]) -> bool:
    sure = (turn for turn in turns if max(turn.probabilities.values(), default=0) >= _SURE)
    second = sorted([0.0, 0.0, *_seconds_by_label(sure).values()])[-2]
    whole = sum(turn.speech_seconds for turn in turns)
    return second >= max(_LEAST_SECOND_VOICE_SECONDS, _LEAST_SECOND_VOICE_SHARE * whole)


def _may_have_two_voices(steps: Sequence[Array]) -> bool:
    """A quick look at which label each step of speech favours. Most clips need no more."""
    favoured = np.concatenate([rows["logits"][rows["speech"] > 0] for rows in steps]).argmax(axis=1)
    n_others = len(favoured) - np.bincount(favoured, minlength=1).max()
    return bool(n_others * STEP / RATE >= _LEAST_SECOND_VOICE_SECONDS / 2)


def _hear(model: VoiceModel, blocks: Blocks) -> tuple[Prediction, list[Segment]]:
    """The answer, and the turns if the clip is long or may have two voices."""
    listener = model.listen(RATE)
    steps = list(listener.steps(blocks))
    found = listener.estimate()
    needs_turns = found.speech_seconds > _LONGEST_UTTERANCE_SECONDS or _may_have_two_voices(steps)
    return found, list(model.segments_of(steps)) if needs_turns else []


def _course(turns: Iterable[Segment], seconds: float) -> list[str]:
    """The label that speaks most in each equal part of the clip, or "" for a pause."""
    parts: list[defaultdict[str, float]] = [defaultdict(float) for _ in range(_PARTS_OF_A_COURSE)]
    length = seconds / len(parts)
    for turn in turns:
        for k in range(int(turn.start / length), min(int(turn.end / length) + 1, len(parts))):
            overlap = min(turn.end, (k + 1) * length) - max(turn.start, k * length)
            parts[k][leading(turn.probabilities)] += overlap
    return [leading(part) if part else "" for part in parts]


def examine(portable: PortableModel, recording: Recording) -> Result:
    """Decodes the clip once."""
    model, gatherer = portable.model, FactGatherer(recording)
    blocks = gatherer.passing(blocks_for(model, recording))
    if isinstance(model, VoiceModel):
        found, turns = _hear(model, blocks)
    else:
        # Such a model judges a whole clip, whatever its labels are of. Ours tells voices apart.
        (whole,) = blocks
        found = model.predict(*whole)
        turns = _hear(bundled_model(), [whole])[1] if whole[1] >= LOWEST_RATE else []
    is_mixed = _has_a_second_voice(turns)
    goes_by_turns = isinstance(model, VoiceModel) and (
        is_mixed or found.speech_seconds > _LONGEST_UTTERANCE_SECONDS
    )
    facts = gatherer.facts()
    return {
        "prediction": vars(found),
        "facts": facts._asdict(),
        "turn_seconds": _seconds_by_label(turns) if goes_by_turns else None,
        "course": _course(turns, facts.seconds) if goes_by_turns else None,
        "is_mixed": is_mixed,
    }


@dataclass(slots=True)
class AuditedClip:
    clip: Clip
    prediction: Prediction
    facts: ClipFacts
    turn_seconds: dict[str, float] | None  # of each label, where the clip's answer will not do
    course: list[str] | None  # for a picture of those turns
    is_mixed: bool
    duplicate_of: str = ""  # the path of the first clip with the same audio

    @staticmethod
    def of(clip: Clip, result: Result) -> "AuditedClip":
        """An audit holds all its clips, so they share their equal strings."""
        metadata = {intern(name): intern(cell) for name, cell in clip.metadata.items()}
        return AuditedClip(
            clip=Clip(clip.path, (), intern(clip.label), intern(clip.speaker), metadata),
            prediction=Prediction(**result["prediction"]),
            facts=ClipFacts(**result["facts"]),
            turn_seconds=result["turn_seconds"],
            course=result["course"],
            is_mixed=result["is_mixed"],
        )

    def cell(self, column: str) -> str:
        if column in ("path", "label", "speaker"):
            return str(getattr(self.clip, column))
        return self.clip.metadata.get(column, "")

    def seconds_by_label(self) -> dict[str, float]:
        return self.turn_seconds or _seconds_by_label([self.prediction])

    @property
    def has_speech(self) -> bool:
        return self.prediction.label != NO_SPEECH

    def problems(self) -> list[str]:
        facts = self.facts
        found = {
            "silent": facts.is_silent,
            NO_SPEECH: not self.has_speech and not facts.is_silent,
            "clipped": facts.clipped_share >= _CLIPPED_SHARE,
            "duplicate": bool(self.duplicate_of),
            MIXED: self.is_mixed,
            "narrow_band": facts.bandwidth_hz < _NARROW_SHARE * min(facts.sr / 2, _WIDEBAND_HZ),
        }
        return [name for name, is_so in found.items() if is_so]
