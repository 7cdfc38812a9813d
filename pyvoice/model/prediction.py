"""What every model answers, and what every model has."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyvoice._base.arrays import Array
from pyvoice._base.files import check_output
from pyvoice.audio.clips import Sound
from pyvoice.model.archive import WEIGHTS, is_model_file, write_archive

NO_SPEECH, UNCERTAIN = "no_speech", "uncertain"


@dataclass(frozen=True)
class Prediction:
    """One model's answer for one clip.

    Attributes
    ----------
    label : str
        One of the model's labels, "uncertain" or "no_speech".
    probabilities : dict
        For each of the model's labels; empty without speech.
    p_female : float or None
        None without speech, or if the model has no such label.
    """

    label: str
    probabilities: dict[str, float]
    speech_seconds: float

    @property
    def p_female(self) -> float | None:
        return self.probabilities.get("female")


@dataclass(frozen=True)
class Segment(Prediction):
    """A stretch of speech, from `start` to `end` seconds."""

    start: float
    end: float


def _without_paths(notes: list[str]) -> list[str]:
    """Model files get passed on, so notes on single files are only counted there."""
    from pyvoice.corpus.dataset import ABOUT_A_FILE

    kept = [note for note in notes if not note.startswith(ABOUT_A_FILE)]
    n_dropped = len(notes) - len(kept)
    return [*kept, f"{n_dropped} notes on single files are not kept."] if n_dropped else kept


class Model:
    """A trained model, with all that is needed to use it on audio.

    Attributes
    ----------
    classifier : str
    labels : list of str
    scores : dict
        `Evaluation.to_dict()`, for speakers that the model was not trained on.
    notes : list of str
        What training left out or changed.
    """

    kind: str
    payload_name = WEIGHTS

    def __init__(self, description: dict[str, Any]) -> None:
        self._description = description
        self.classifier: str = description["classifier"]
        self.labels: list[str] = description["labels"]
        self.scores: dict[str, Any] = description["scores"]
        self.notes: list[str] = description["notes"]

    def predict(self, source: Sound, sr: float | None = None) -> Prediction:
        raise NotImplementedError

    def segments(self, source: Sound, sr: float | None = None) -> Iterator[Segment]:
        raise NotImplementedError

    def listen(self, sr: float) -> Any:
        """What `PredictionStream` runs: it has `process`, `flush` and `estimate`."""
        raise NotImplementedError

    def probe_outputs(self) -> Array:
        """What the model answers now for the inputs that its file keeps."""
        raise NotImplementedError

    def payload(self) -> bytes:
        raise NotImplementedError

    def stored(self) -> tuple[dict[str, Any], bytes]:
        """The two members of its file."""
        return self._description, self.payload()

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the model's file. An old one is replaced only by a complete one.

        Parameters
        ----------
        path : path
        force : bool
            Whether to replace a file that is not a model.

        Raises
        ------
        ModelError
            If no model file can hold the classifier.
        ParameterError
            If the file cannot be written, or another kind of file would be lost.
        """
        description, payload = self.stored()
        check_output(Path(path), ours=is_model_file, force=force)
        probed = {"kind": self.kind, "probe_outputs": self.probe_outputs().tolist()}
        notes = {"notes": _without_paths(self.notes)}
        write_archive(path, description | probed | notes, payload, self.payload_name)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.classifier}: {', '.join(self.labels)}>"
