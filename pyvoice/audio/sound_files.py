"""An open `soundfile.SoundFile`, which librosa takes in place of a path."""

import sys
from typing import Any

from pyvoice._base.arrays import Array, mix_down
from pyvoice.audio.mixing import energies


def is_sound_file(audio: Any) -> bool:
    soundfile = sys.modules.get("soundfile")
    return soundfile is not None and isinstance(audio, soundfile.SoundFile)


class SoundFileReader:
    """As the core's readers; see csrc/audio/reader.h."""

    stretch_start, problem = 0.0, ""

    def __init__(self, sound: Any) -> None:
        self._sound = sound
        self.sr: int = sound.samplerate
        self.channels: int = sound.channels
        self.position: int = sound.tell() if sound.seekable() else 0
        self.ended: bool = sound.frames == 0
        self.energy_of_sum = self.energy_of_channels = 0.0

    def read(self, out: Array) -> int:
        samples = self._sound.read(out.shape[1], out.dtype.name, always_2d=True).T
        count: int = samples.shape[1]
        if len(out) < self.channels:
            channels, samples = samples, mix_down(samples)
            self.energy_of_sum, self.energy_of_channels = energies(channels, samples)
        out[:, :count] = samples
        self.position += count
        self.ended = count < out.shape[1] or self.position >= self._sound.frames
        return count

    def seek(self, seconds: float) -> bool:
        target = int(min(seconds * self.sr, self._sound.frames))
        if target != self.position:
            self.position = self._sound.seek(target)
        self.ended = target == self._sound.frames
        return True
