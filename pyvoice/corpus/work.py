"""What a worker does: from where a clip's audio is to the result of any work on it."""

import itertools
import os
import struct
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from pyvoice._base.arrays import Array
from pyvoice.audio.cuts import Cutter
from pyvoice.corpus.clips import Audio
from pyvoice.corpus.members import OpenFile
from pyvoice.corpus.places import ARCHIVE_ERRORS
from pyvoice.errors import AudioFileError, Error, MissingExtraError

# Whatever JSON holds, and float32 vectors.
Result = dict[str, Any]
# The audio of several clips, each of which may have several parts.
Rows = list[tuple[Audio, ...]]
READING_ERRORS = (Error, ValueError, MemoryError, struct.error, *ARCHIVE_ERRORS)
_MOST_READ_AHEAD = 16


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
        self._container, self._cutter = OpenFile(), OpenFile()
        self._last: tuple[Hashable, bytes | Path] = None, b""

    def source(self, audio: Audio) -> bytes | Path:
        if audio.problem:
            raise AudioFileError(audio.problem)
        # Cuts of one member come in a row, and a compressed stream cannot go back for it.
        if (key := (audio.file, audio.member)) != self._last[0]:
            member = audio.member
            self._last = key, member.fetch(audio.file, self._container) if member else audio.file
        source = self._last[1]
        if isinstance(source, Path) and not os.path.isfile(source) and os.path.exists(source):
            raise AudioFileError("is not a plain file")  # a pipe would never end
        return source

    def cutter(self, audio: Audio) -> Cutter:
        """The cuts of one recording share it, and so take one pass if they are in order."""
        source = self.source(audio)
        if not audio.is_cut:
            self._cutter.close()
        opened: Cutter = self._cutter.get((audio.name, source), lambda: Cutter(source, audio.name))
        return opened

    def close(self) -> None:
        self._cutter.close()
        self._container.close()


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
        self._whole: tuple[Array, int] | None = None
        self._begun: Iterator[tuple[Array, int]] | None = None

    @property
    def parts(self) -> list["Recording"]:
        return [self, *self._others]

    @contextmanager
    def _reading(self) -> Iterator[Cutter]:
        try:
            cutter = self._reader.cutter(self.audio)
            self.codec, self.channels = cutter.codec, cutter.channels
            yield cutter
        except MissingExtraError:
            raise
        except READING_ERRORS as error:
            raise AudioFileError(reason_for(error, self.audio.name)) from None
        if cutter.warning and cutter.warning not in self.warnings:
            self.warnings.append(cutter.warning)

    def _read_blocks(self) -> Iterator[tuple[Array, int]]:
        with self._reading() as cutter:
            yield from cutter.blocks(self.audio.offset, self.audio.duration, self.audio.channel)

    def read_ahead(self) -> bool:
        """Whether it is now in memory. If not, it needs the reader before any other clip does."""
        if self._others or self.audio.is_cut:
            return False
        blocks = self._read_blocks()
        try:
            first = list(itertools.islice(blocks, 2))
        except AudioFileError:  # the work will meet it again
            return False
        if len(first) == 1:
            self._whole = first[0]
        else:
            self._begun = itertools.chain(first, blocks)
        return self._whole is not None

    def samples(self) -> tuple[Array, int]:
        """One float32 channel at the clip's own rate, and that rate."""
        if self._whole:
            return self._whole
        self._begun = None
        with self._reading() as cutter:
            cut = cutter.cut(self.audio.offset, self.audio.duration, self.audio.channel)
        return cut.y, cut.sr

    def blocks(self) -> Iterator[tuple[Array, int]]:
        """The same piece by piece, so that a recording of any length needs little memory."""
        begun, self._begun = self._begun, None
        return iter([self._whole]) if self._whole else begun or self._read_blocks()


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


def outcomes_of(work: Work, rows: Iterable[tuple[Audio, ...]], reader: Reader) -> list[Outcome]:
    """Short clips are decoded several at a time, which spares the processor's caches."""
    outcomes: list[Outcome] = []
    waiting: list[Recording] = []
    for parts in rows:
        waiting.append(Recording(reader, *parts))
        if not waiting[-1].read_ahead() or len(waiting) == _MOST_READ_AHEAD:
            outcomes += [_outcome(work, recording) for recording in waiting]
            waiting = []
    return outcomes + [_outcome(work, recording) for recording in waiting]


def run_task(work: Work, rows: Iterable[tuple[Audio, ...]]) -> list[Outcome]:
    with closing(Reader()) as reader:
        return outcomes_of(work, rows, reader)


def read_audio(audio: Audio) -> tuple[Array, int, str]:
    """Samples, rate and any warning."""
    with closing(Reader()) as reader:
        recording = Recording(reader, audio)
        return *recording.samples(), "; ".join(recording.warnings)
