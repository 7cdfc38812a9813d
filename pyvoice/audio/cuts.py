"""Stretches of a recording as a listener hears them: one channel, at the file's own rate."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice._native import readers
from pyvoice.audio.loading import check_span, joined
from pyvoice.audio.mixing import Mixer, one_channel
from pyvoice.audio.recording import Recording
from pyvoice.errors import ParameterError

VALUES_PER_BLOCK = 1 << 20
# One sample at the lowest rate.
_SHORTEST_SECONDS = 0.001


class Cut(NamedTuple):
    y: Array
    sr: int
    warning: str


class _Kept(NamedTuple):
    """The channels of the last cut, which end where the recording now is."""

    channels: Array
    sr: int
    first: int


class Cutter:
    """Reads any number of cuts of a file, in one pass if they are in order of `offset`.

    Cuts are float32. `channel` counts from 0; None mixes all so that none cancels another.
    """

    def __init__(self, audio: Any, name: str = "", track: int | None = None) -> None:
        self._recording = Recording(audio, name, track)
        part = self._recording.part
        self.codec, self.sr, self.channels = part.codec, part.reader.sr, part.reader.channels
        self._kept: _Kept | None = None

    def close(self) -> None:
        self._recording.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._recording.close()

    @property
    def warning(self) -> str:
        """About any damage in what has been read so far."""
        return self._recording.warning

    def _whole(self, duration: float | None, mono: bool) -> tuple[Array, int]:
        return joined(list(self._recording.pieces(duration, mono, FLOAT32)))

    def _channels(self, offset: float, duration: float | None) -> tuple[Array, int]:
        """What the last cut has already passed is taken from it, as a decoder cannot step back."""
        kept, self._kept = self._kept, None
        skipped = int(offset * kept.sr) - kept.first if kept else -1
        if kept and duration is not None and 0 <= skipped < kept.channels.shape[1]:
            channels, sr = kept.channels[:, skipped:], kept.sr
            missing = (int(duration * sr) - channels.shape[1] + 0.5) / sr
            rest = list(self._recording.pieces(missing, False, FLOAT32))
            channels, sr = joined([(channels, sr), *rest])
        else:
            self._recording.start_at(offset)
            channels, sr = self._whole(duration, mono=False)
        if duration is None:
            return channels, sr
        if not self._recording.part.reader.stretch_start and offset >= 0:
            self._kept = _Kept(channels, sr, int(offset * sr))
        return channels[:, : int(min(duration * sr, 1e18))].copy(), sr

    def cut(
        self, offset: float = 0.0, duration: float | None = None, channel: int | None = None
    ) -> Cut:
        """The samples from `offset` on, for `duration` seconds or to the end."""
        offset, duration = check_span(offset, duration)
        if duration is not None and duration < _SHORTEST_SECONDS:
            raise ParameterError(
                f"duration={duration} s is too short; ask for a millisecond or more"
            )
        recording = self._recording
        steps_back = isinstance(recording.part.reader, readers.PcmReader)
        if channel is None and (duration is None or steps_back):
            self._kept = None
            recording.start_at(offset)
            mean, sr = self._whole(duration, mono=True)
            if not recording.is_cancelled:
                return Cut(mean[0], sr, recording.warning)
        channels, sr = self._channels(offset, duration)
        return Cut(one_channel(channels, channel, Mixer(), recording.name), sr, recording.warning)

    def channel_blocks(
        self, offset: float = 0.0, duration: float | None = None
    ) -> Iterator[tuple[Array, int]]:
        """A cut of any length as (channels, samples), block by block, each with its rate."""
        offset, duration = check_span(offset, duration)
        self._kept = None
        self._recording.start_at(offset)
        return self._recording.pieces(duration, False, FLOAT32, VALUES_PER_BLOCK)

    def blocks(
        self, offset: float = 0.0, duration: float | None = None, channel: int | None = None
    ) -> Iterator[tuple[Array, int]]:
        """As `cut`, block by block, each with its rate. Read `warning` after the last."""
        offset, duration = check_span(offset, duration)
        recording, mixer = self._recording, Mixer()
        if duration is not None and duration * self.sr * self.channels <= VALUES_PER_BLOCK:
            yield self.cut(offset, duration, channel)[:2]
            return
        self._kept = None
        recording.start_at(offset)
        if channel is None:
            # The core mixes as it reads. Only if that cancels is the rest read channel by channel.
            for mean, sr in recording.pieces(duration, True, FLOAT32, VALUES_PER_BLOCK):
                seconds = mean.shape[1] / sr
                if recording.last_cancelled:
                    recording.seek(recording.seconds - seconds + 0.5 / sr)
                    break
                duration = None if duration is None else duration - seconds
                yield mean[0], sr
            else:
                return
        for channels, sr in recording.pieces(duration, False, FLOAT32, VALUES_PER_BLOCK):
            yield one_channel(channels, channel, mixer, recording.name), sr
