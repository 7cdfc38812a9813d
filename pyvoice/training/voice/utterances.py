"""Training clips, with their pitch and the places where they hold speech."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from pyvoice._base.arrays import Array
from pyvoice.extraction.extractor import Extractor
from pyvoice.feature.voice import glottal_pulses
from pyvoice.model.network import RATE

HOP = 160
_TRACKS = Extractor(RATE, ("pitch", "rms"), n_fft=512, hop_length=HOP)


class Utterance(NamedTuple):
    samples: Array  # its speech has a level of about 1
    pitch: Array  # in Hz for every HOP samples; 0 where unvoiced
    speech: Array  # True or False for every HOP samples
    pulses: Array  # the sample at which each pitch period peaks

    @property
    def typical_pitch(self) -> float:
        return float(np.median(self.pitch[self.pitch > 0])) if self.pitch.any() else 150.0


def analyse(samples: Array) -> Utterance:
    """Speech is what is loud for the clip and near a voiced sound, with short gaps closed."""
    samples = samples - samples.mean()
    pitch, rms = _TRACKS.frames(samples, RATE)
    level = float(np.percentile(rms[pitch > 0] if pitch.any() else rms, 90)) + 1e-9
    loud = rms > np.clip(2.5 * np.percentile(rms, 5), level / 20, level / 3)
    pitch = pitch * loud
    speech = loud & ndimage.maximum_filter1d(pitch > 0, 31) if pitch.any() else loud
    speech = ndimage.minimum_filter1d(ndimage.maximum_filter1d(speech, 17), 17)
    pulses = np.rint(glottal_pulses(samples, sr=RATE) * RATE).astype(int)
    return Utterance(samples / level, pitch, speech, pulses)
