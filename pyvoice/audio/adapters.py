"""Readers like those of the core, for samples that pass through Python."""

import math
from typing import Any

import numpy as np

from pyvoice._base.arrays import FLOAT32, Array, mix_down
from pyvoice._native import readers
from pyvoice.audio.mixing import energies
from pyvoice.audio.resampling import StreamResampler

_MOST_AT_ONCE = 1 << 18
# More than the resampler's filter reaches, in samples of the lower rate.
_REACH = 512


class Adapter:
    """csrc/audio/reader.h describes the attributes and methods."""

    def __init__(self, sr: int, channels: int, start: float) -> None:
        self.sr, self.channels, self.stretch_start = sr, channels, start
        self.position, self.ended, self.problem = 0, False, ""
        self.energy_of_sum = self.energy_of_channels = 0.0

    def _next(self, n: int, dtype: np.dtype[Any]) -> Array:
        """Up to n samples of each channel. Sets `ended` when it gives the last."""
        raise NotImplementedError

    def _position_at(self, seconds: float) -> int:
        return math.floor(min(seconds * self.sr, 1e18)) - round(self.stretch_start * self.sr)

    def seek(self, seconds: float) -> bool:
        raise NotImplementedError

    def read(self, out: Array) -> int:
        filled = 0
        while filled < out.shape[1] and not self.ended:
            samples = self._next(min(out.shape[1] - filled, _MOST_AT_ONCE), out.dtype)
            if len(out) < self.channels:
                channels, samples = samples, mix_down(samples)
                of_sum, of_channels = energies(channels, samples)
                self.energy_of_sum += of_sum
                self.energy_of_channels += of_channels
            out[:, filled : filled + samples.shape[-1]] = samples
            filled += samples.shape[-1]
            self.position += samples.shape[-1]
        return filled


class SoundFileReader(Adapter):
    """An open `soundfile.SoundFile`."""

    def __init__(self, sound: Any) -> None:
        super().__init__(sound.samplerate, sound.channels, 0)
        self._sound = sound
        self.position = sound.tell() if sound.seekable() else 0
        self.ended = sound.frames == 0

    def _next(self, n: int, dtype: np.dtype[Any]) -> Array:
        samples: Array = self._sound.read(n, dtype.name, always_2d=True).T
        self.ended = samples.shape[1] < n or self.position + n >= self._sound.frames
        return samples

    def seek(self, seconds: float) -> bool:
        target = min(self._position_at(seconds), self._sound.frames)
        if target != self.position:
            self.position = self._sound.seek(target)
        self.ended = target == self._sound.frames
        return True


class Downsampled(Adapter):
    """A decoder's samples at a whole fraction of their rate. FFmpeg gives all Opus at 48 kHz."""

    def __init__(self, decoder: readers.Decoder, sr: int) -> None:
        super().__init__(sr, decoder.channels, decoder.stretch_start)
        self._decoder, self._factor = decoder, decoder.sr // sr
        self._restart()

    def _restart(self) -> None:
        self._resamplers: list[StreamResampler] = []
        self._ready = np.empty((self.channels, 0), FLOAT32)
        self.position = self._n_decoded()
        self.ended = self._decoder.ended

    def _n_decoded(self) -> int:
        return math.ceil(self._decoder.position / self._factor)

    def _refill(self, n: int) -> None:
        decoder = self._decoder
        self._resamplers = self._resamplers or [
            StreamResampler(decoder.sr, self.sr) for _ in range(self.channels)
        ]
        decoded = np.empty((self.channels, (n + _REACH) * self._factor), FLOAT32)
        count = decoder.read(decoded)
        if decoder.ended:
            # To a whole number of new samples, so that no resampler has to round.
            whole = count + -decoder.position % self._factor
            decoded[:, count:whole], count = 0, whole
        rows = [
            resampler(row[:count], decoder.ended)
            for resampler, row in zip(self._resamplers, decoded, strict=True)
        ]
        self._ready = np.stack(rows) if len(rows) > 1 else rows[0][np.newaxis]

    def _next(self, n: int, dtype: np.dtype[Any]) -> Array:
        if not self._ready.size:
            self._refill(n)
        samples, self._ready = self._ready[:, :n], self._ready[:, n:]
        self.ended = self._decoder.ended and not self._ready.size
        return samples

    def seek(self, seconds: float) -> bool:
        target, decoder = self._position_at(seconds), self._decoder
        if target < self.position or target - _REACH > self._n_decoded():
            first = max(0, target - _REACH) * self._factor
            if not decoder.seek(
                (round(self.stretch_start * decoder.sr) + first + 0.5) / decoder.sr
            ):
                return False
            self._restart()
        while self.position < target and not self.ended:
            self.position += self._next(target - self.position, FLOAT32).shape[1]
        return True
