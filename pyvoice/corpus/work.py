"""What a worker does: from where a clip's audio is to the result of any work on it."""

import os
import struct
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from pyvoice._base.arrays import FLOAT32, Array, mix_down
from pyvoice.audio.loading import read_file
from pyvoice.corpus.clips import Audio
from pyvoice.corpus.members import OpenFile
from pyvoice.corpus.places import ARCHIVE_ERRORS
from pyvoice.errors import AudioFileError, Error, MissingExtraError

# Whatever JSON holds, and float32 vectors.
Result = dict[str, Any]
# The audio of several clips, each of which may have several parts.
Rows = list[tuple[Audio, ...]]
READING_ERRORS = (Error, ValueError, MemoryError, struct.error, *ARCHIVE_ERRORS)


class Outcome(NamedTuple):
    result: Result | None
    message: str = ""  # why there is no result, or a warning that comes with it
    failed: bool = False  # rather than left out by the method


class LeftOut(Exception):
    """Raised by work that has no result for a clip, though nothing is wrong with the clip."""


def reason_for(error: BaseException, name: str) -> str:
    """The error's message, with the name of the audio that it is about."""
    reason = getattr(error, "strerror", None) or str(error) or "out of memory"
    return reason if name in reason else f"{name}: {reason}"


class Reader:
    """Keeps open what clips in a row share."""

    def __init__(self) -> None:
        self._opened = OpenFile()

    def source(self, audio: Audio) -> bytes | Path:
        if audio.problem:
            raise AudioFileError(audio.problem)
        source = audio.member.fetch(audio.file, self._opened) if audio.member else audio.file
        if isinstance(source, Path) and os.path.exists(source) and not os.path.isfile(source):
            raise AudioFileError("is not a plain file")  # a pipe would never end
        return source

    def close(self) -> None:
        self._opened.close()


class Recording:
    """One clip's audio, as work on it gets it. Every failure to read it names the file.

    Attributes
    ----------
    parts : list of Recording
        Itself alone, unless the row pools several clips.
    codec : str
    channels : int
        Of the file, once it has been read.
    warnings : list of str
        Work may add its own.
    """

    def __init__(self, reader: Reader, audio: Audio, *others: Audio) -> None:
        self._reader, self.audio = reader, audio
        self._others = [Recording(reader, other) for other in others]
        self.codec, self.channels = "", 1
        self.warnings: list[str] = []

    @property
    def parts(self) -> list["Recording"]:
        return [self, *self._others]

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except MissingExtraError:
            raise
        except READING_ERRORS as error:
            raise AudioFileError(reason_for(error, self.audio.name)) from None

    def samples(self) -> tuple[Array, int]:
        """One float32 channel at the clip's own rate, and that rate."""
        audio = self.audio
        with self._naming_errors():
            source = self._reader.source(audio)
            y, sr, warning = read_file(
                source, False, audio.offset, audio.duration, FLOAT32, "soxr_hq", audio.name
            )
            channels = y.reshape(-1, y.shape[-1])
            self.channels = len(channels)
            if audio.channel is not None and audio.channel >= self.channels:
                raise AudioFileError(f"has no channel {audio.channel}; they count from 0")
        self.warnings += [warning] if warning else []
        return mix_down(y) if audio.channel is None else channels[audio.channel], sr

    def blocks(self) -> Iterator[tuple[Array, int]]:
        """The same piece by piece, so that a recording of any length needs little memory."""
        yield self.samples()


Work = Callable[[Recording], Result]


def _outcome(work: Work, recording: Recording) -> Outcome:
    try:
        result = work(recording)
    except LeftOut as reason:
        return Outcome(None, str(reason))
    except MissingExtraError:
        raise
    except AudioFileError as error:
        return Outcome(None, str(error), failed=True)
    except (Error, MemoryError) as error:
        return Outcome(None, reason_for(error, recording.audio.name), failed=True)
    return Outcome(result, "; ".join(text for part in recording.parts for text in part.warnings))


def outcomes_of(work: Work, rows: Rows, reader: Reader) -> list[Outcome]:
    return [_outcome(work, Recording(reader, *parts)) for parts in rows]


def run_task(work: Work, rows: Rows) -> list[Outcome]:
    with closing(Reader()) as reader:
        return outcomes_of(work, rows, reader)


def read_audio(audio: Audio) -> tuple[Array, int, str]:
    """Samples, rate and any warning."""
    with closing(Reader()) as reader:
        recording = Recording(reader, audio)
        return *recording.samples(), "; ".join(recording.warnings)


def source_rates(corpus: Any) -> set[int]:
    """From the first moment of each clip that can be read."""
    rates = set()
    for clip in corpus:
        try:
            rates.add(read_audio(clip.audio[0]._replace(offset=0, duration=0.01))[1])
        except AudioFileError:
            continue
    return rates
