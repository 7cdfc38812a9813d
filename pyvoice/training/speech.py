"""Whether a model's training clips are speech."""

from contextlib import suppress

import numpy as np

from pyvoice.corpus.dataset import Dataset
from pyvoice.corpus.work import read_audio
from pyvoice.errors import Error
from pyvoice.model.features import VOICE_LABELS
from pyvoice.model.voice import bundled_model

_CLIPS_PER_CLASS, _SECONDS_PER_CLIP = 20, 30
_LEAST_SPOKEN_SHARE = 0.75
_REFUSES, _TAKES = "the model answers no_speech for other sounds", "the model labels any sound"


def _spoken(data: Dataset, label: str) -> list[bool]:
    """For some of the class's clips that can be read, whether the bundled model hears speech."""
    assert data.audio is not None
    rows, found = np.flatnonzero(data.y == label), []
    for row in rows[:: -(-len(rows) // _CLIPS_PER_CLASS)]:
        audio = data.audio[row]
        with suppress(Error):
            y, sr, _ = read_audio(audio._replace(duration=audio.duration or _SECONDS_PER_CLIP))
            found.append(bundled_model().speech_seconds(y, sr) > 0)
    return found


def is_speech(data: Dataset) -> tuple[bool, str]:
    """And a note that says why."""
    labels = np.unique(data.y).tolist()
    spoken = {label: _spoken(data, label) for label in labels} if data.audio else {}
    if not any(spoken.values()):
        guess = data.speakers is not None or VOICE_LABELS.issuperset(labels)
        taken = (
            f"are taken for speech, so {_REFUSES}" if guess else f"may not be speech, so {_TAKES}"
        )
        return guess, f"The clips are not at hand. They {taken}."
    for label, found in spoken.items():
        if found and np.mean(found) < _LEAST_SPOKEN_SHARE:
            return False, f"Many clips of the class {label!r} hold no speech, so {_TAKES}."
    return True, f"The clips are speech, so {_REFUSES}."
