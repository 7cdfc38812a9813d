"""Many different clips of speech, so that no library is timed on one warm input."""

import os
from functools import cache
from pathlib import Path

import numpy as np

import pyvoice

EXAMPLES = Path(__file__).parent.parent / "examples"
CLIPS_PER_LENGTH = {0.5: 64, 5: 16, 60: 4}


def speech_files():
    folder = os.environ.get("PYVOICE_SPEECH")
    return (
        [clip.audio[0].file for clip in pyvoice.corpus.open(Path(folder) / "manifest.csv")]
        if folder
        else []
    )


def _recordings(sr):
    if paths := speech_files():
        return [pyvoice.load(path, sr=sr)[0] for path in paths[:: max(1, len(paths) // 80)]]
    # The demo voices at many speeds, which also changes their pitch and tuning.
    speeds = np.linspace(0.8, 1.25, 30)
    return [pyvoice.load(path, sr=sr * s)[0] for s in speeds for path in EXAMPLES.glob("*.flac")]


@cache
def _speech(sr):
    return np.concatenate(_recordings(sr))


@cache
def clips_of(seconds, sr=22050):
    speech, n = _speech(sr), int(seconds * sr)
    starts = np.linspace(0, len(speech) - n, CLIPS_PER_LENGTH[seconds]).astype(int)
    return [speech[start : start + n].copy() for start in starts]
