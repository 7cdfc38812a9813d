"""An open recording, which gives its samples from any time on."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any, Self

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._base.checks import integer
from pyvoice._native import native
from pyvoice.audio import containers
from pyvoice.audio.mixing import cancels
from pyvoice.audio.parts import open_part, sound_file_part
from pyvoice.audio.sound_files import is_sound_file
from pyvoice.audio.sources import OpenSource, name_of
from pyvoice.errors import AudioFileError, ParameterError

# Over all channels: three hours of stereo at 48 kHz, or 18 of one channel at 16 kHz.
MOST_DECODED = 1 << 30
# Codecs pad, and headers round.
_MOST_SECONDS_SHORT = 0.25
_SPARE_SAMPLES = 4096
_MOST_GUESSED_SAMPLES = 1 << 22
_NEVER_OVERFLOW = ("pcm_s", "pcm_u", "pcm_mulaw", "pcm_alaw", "flac")


def _lasts(seconds: float, name: str, track: int | None, file: IO[bytes]) -> bool:
    with suppress(AudioFileError), Recording(file, name, track) as recording:
        recording.seek(seconds + _MOST_SECONDS_SHORT)
        return not recording.part.reader.ended
    return False


class Recording:
    """Any audio file, or several joined end to end.

    Its samples come in *stretches* of one rate and count of channels; most files have one. A pipe
    is read only as far as `until` seconds needs.
    """

    def __init__(
        self, audio: Any, name: str = "", track: int | None = None, until: float | None = None
    ) -> None:
        self.name = name or name_of(audio)
        self._track = None if track is None else integer("track", track, 0)
        self._source: OpenSource | None = None
        self._offset, self._start = 0, 0.0  # of the part that is being read, in bytes and seconds
        self._problem = ""
        # Whether the mean lost most of the sound of the last piece, and of all pieces so far.
        self.last_cancelled = self.is_cancelled = False
        if is_sound_file(audio):
            self.part = sound_file_part(audio)
        else:
            is_enough = None if until is None else partial(_lasts, until, self.name, track)
            self._source = audio if type(audio) is OpenSource else OpenSource(audio, is_enough)
        try:
            if self._source:
                self._open_first(self._source)
            self._pass_ended_parts()
            if self.part.reader.ended:
                cause = f" ({self._problem})" if self._problem else ""
                raise AudioFileError(f"{self.name} holds no audio samples{cause}")
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self._source:
            self._source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open_first(self, source: OpenSource) -> None:
        # Some formats can be decoded from their middle, and would quietly lose their start.
        is_midway = source.start and source.read(0, 3) != b"ID3"
        if is_midway and containers.demuxer_of(source) in ("", "mp3"):
            raise AudioFileError(
                f"{self.name} is at byte {source.start}, where no audio file starts; "
                "rewind it with seek(0)"
            )
        if not source.size:
            raise AudioFileError(f"{self.name} is empty")
        self._open(0, 0)

    def _named(self, error: AudioFileError) -> AudioFileError:
        return AudioFileError(f"{self.name} {error}")

    def _open(self, offset: int, start: float, jumps: bool = True) -> None:
        assert self._source
        source = self._source.part(offset, self._source.size) if offset else self._source
        try:
            self.part = open_part(source, self.name, start, self._track, jumps)
        except AudioFileError as error:
            raise self._named(error) from None
        self._offset, self._start = offset, start

    @property
    def seconds(self) -> float:
        """The time of the next sample."""
        reader = self.part.reader
        return reader.stretch_start + (reader.position / reader.sr if reader.sr else 0)

    def _pass_ended_parts(self) -> None:
        while self.part.reader.ended:
            self._note_damage()
            if not self.part.next_file:
                return
            try:
                self._open(self._offset + self.part.next_file, self.seconds)
            except AudioFileError:
                self._problem = self._problem or "a file that is joined on cannot be read"
                return

    def _note_damage(self) -> None:
        self._problem = self._problem or self.part.problem()
        if self.part.reader.ended:
            self._compare_with_stated(self.seconds - self._start)

    def _compare_with_stated(self, found: float) -> None:
        stated = self.part.stated_seconds
        if found < stated - _MOST_SECONDS_SHORT and not self._problem:
            self._problem = f"it has {found:.2f} s of a stated {stated:.2f}"

    @property
    def warning(self) -> str:
        """For the user, about what has been read so far, or an empty string."""
        problem = self._problem or self.part.problem()
        return f"{self.name} is damaged ({problem}); the readable part is used" if problem else ""

    def seek(self, seconds: float) -> None:
        """Goes to the sample at this time, or to the end."""
        if seconds < self._start:
            self._open(0, 0)
        while True:
            part = self.part
            try:
                arrived = part.reader.seek(seconds)
            except AudioFileError as error:
                raise self._named(error) from None
            if not arrived:
                self._note_damage()
                self._open(self._offset, self._start, jumps=False)
                continue
            self._pass_ended_parts()
            if self.part is part:
                return

    def length(self) -> float:
        """In seconds, as reading would find it. This may move to the end."""
        part = self.part
        if part.n_samples and not part.next_file:
            self._compare_with_stated(part.n_samples / part.reader.sr)
            return self._start + part.n_samples / part.reader.sr
        self.seek(math.inf)
        return self.seconds

    def start_at(self, offset: float) -> None:
        """As `seek`, but a negative offset counts from the end, and one past the end is refused."""
        if offset < 0:
            length, sr = self.length(), self.part.reader.sr
            offset = max(0, round(length * sr) - int(-offset * sr) + 0.5) / sr
        if offset or self.part.reader.position or self.part.reader.stretch_start:
            self.seek(offset)
        if self.part.reader.ended:
            raise ParameterError(
                f"offset={offset:g} s is past the end of {self.name}; see get_duration"
            )

    def read(self, n: int, mono: bool, dtype: np.dtype[Any]) -> Array:
        """Up to n samples of this stretch, as (channels, samples), or (1, samples) for the mean."""
        reader = self.part.reader
        samples = np.empty((1 if mono else reader.channels, n), dtype)
        try:
            count = reader.read(samples)
        except AudioFileError as error:
            raise self._named(error) from None
        if count < n:
            is_wasteful = len(samples) > 1 or n - count > count // 4 + _SPARE_SAMPLES
            samples = samples[:, :count].copy() if is_wasteful else samples[:, :count]
        if not self.part.codec.startswith(_NEVER_OVERFLOW):
            try:
                native.check_signal(samples)
            except ParameterError as error:
                raise AudioFileError(f"{self.name} is damaged: {error}") from None
        self._pass_ended_parts()
        return samples

    def _likely_left(self) -> int:
        """So that most files are read into one array. A header's length is often wrong."""
        part, reader = self.part, self.part.reader
        if part.n_samples is not None and part.n_samples > reader.position:
            return part.n_samples - reader.position
        assert self._source
        stated = int((self._start + part.stated_seconds - self.seconds) * reader.sr)
        if stated <= 0:
            return min(16 * self._source.size + _SPARE_SAMPLES, _MOST_GUESSED_SAMPLES)
        return min(stated, 64 * self._source.size) + _SPARE_SAMPLES

    def pieces(
        self, duration: float | None, mono: bool, dtype: np.dtype[Any], block: int | None = None
    ) -> Iterator[tuple[Array, int]]:
        """The next `duration` seconds as `read` gives them, each piece with its rate.

        Pieces hold at most `block` values. Without that they are as few as can be, and in all at
        most MOST_DECODED.
        """
        done_seconds, room, of_sum, of_channels = 0.0, MOST_DECODED, 0.0, 0.0
        while not (reader := self.part.reader).ended:
            sr, channels, n = reader.sr, reader.channels, self._likely_left()
            if duration is not None:
                n = min(n, int(min(duration * sr, 1e18)) - round(done_seconds * sr))
                if n <= 0:
                    break
            if block:
                n = min(n, max(1, block // (1 if mono else channels)))
            elif n * channels > room:
                if room < channels or self.part.n_samples:
                    raise self._too_long()
                n = room // channels
            reader.energy_of_sum = reader.energy_of_channels = 0
            samples = self.read(n, mono, dtype)
            self.last_cancelled = cancels(reader.energy_of_sum, reader.energy_of_channels)
            of_sum += reader.energy_of_sum
            of_channels += reader.energy_of_channels
            self.is_cancelled = cancels(of_sum, of_channels)
            room -= samples.shape[1] * channels
            done_seconds += samples.shape[1] / sr
            yield samples, sr

    def _too_long(self) -> AudioFileError:
        return AudioFileError(
            f"{self.name} holds over {MOST_DECODED:,} samples, the limit for one call; "
            "read it in parts with offset and duration"
        )
