"""What an audit finds out about one clip."""

from dataclasses import dataclass

from pyvoice.corpus.clips import Clip
from pyvoice.corpus.facts import ClipFacts, FactGatherer
from pyvoice.corpus.work import Recording, Result
from pyvoice.model.hearing import PortableModel, hear, predict_blocks
from pyvoice.model.prediction import NO_SPEECH, Prediction
from pyvoice.model.voice import VoiceModel, bundled_model

MIXED = "mixed"
_CLIPPED_SHARE = 0.001
# A second voice has at least this much speech, in turns of which the model is this sure.
_LEAST_SECOND_VOICE_SECONDS, _LEAST_SECOND_VOICE_SHARE, _SURE = 1.0, 0.1, 0.8
# Well short of what the rate could hold, and of the band that wideband speech fills.
_NARROW_SHARE, _WIDEBAND_HZ = 0.75, 12000


def examine(portable: PortableModel, recording: Recording) -> Result:
    """Decodes the clip once."""
    model, gatherer = portable.model, FactGatherer(recording)
    if isinstance(model, VoiceModel):
        found, turns = model.hear(gatherer.blocks())
    else:
        # Such a model judges a whole clip, whatever its labels are of. Ours tells voices apart.
        blocks = list(gatherer.blocks())
        found, turns = predict_blocks(model, blocks), hear(bundled_model(), blocks)[1]
    spoken: dict[str, float] = {}
    sure: dict[str, float] = {}
    for turn in turns:
        spoken[turn.label] = spoken.get(turn.label, 0) + turn.speech_seconds
        if max(turn.probabilities.values(), default=0) >= _SURE:
            sure[turn.label] = sure.get(turn.label, 0) + turn.speech_seconds
    second_voice = sorted([0.0, 0.0, *sure.values()])[-2]
    least = max(_LEAST_SECOND_VOICE_SECONDS, _LEAST_SECOND_VOICE_SHARE * sum(spoken.values()))
    if not isinstance(model, VoiceModel) or len(spoken) < 2:
        spoken = {found.label: found.speech_seconds}
    return {
        "prediction": vars(found),
        "facts": gatherer.facts()._asdict(),
        "spoken": spoken,
        "is_mixed": second_voice >= least,
    }


@dataclass(slots=True)
class AuditedClip:
    clip: Clip
    prediction: Prediction
    facts: ClipFacts
    spoken: dict[str, float]  # seconds of speech for each label
    is_mixed: bool
    duplicate_of: str = ""  # the path of the first clip with the same audio

    @staticmethod
    def of(clip: Clip, result: Result) -> "AuditedClip":
        return AuditedClip(
            clip=Clip(clip.path, (), clip.label, clip.speaker, clip.metadata),
            prediction=Prediction(**result["prediction"]),
            facts=ClipFacts(**result["facts"]),
            spoken=result["spoken"],
            is_mixed=result["is_mixed"],
        )

    def cell(self, column: str) -> str:
        if column in ("path", "label", "speaker"):
            return str(getattr(self.clip, column))
        return self.clip.metadata.get(column, "")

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


def leading(probabilities: dict[str, float]) -> str:
    """The likeliest label, however unsure."""
    return max(probabilities, key=probabilities.__getitem__, default=NO_SPEECH)
