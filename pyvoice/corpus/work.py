"""What a worker does: from where some audio is to one row's values."""

import os
import tarfile
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice.audio.loading import AudioFile, read_file
from pyvoice.audio.resampling import resample
from pyvoice.corpus.clips import Audio, Corpus, shown
from pyvoice.corpus.layouts.voxforge import ARCHIVE_ERRORS
from pyvoice.errors import AudioFileError, Error
from pyvoice.extraction.extractor import Extractor
from pyvoice.feature.dominant import dominant_frequency, dominant_statistics

_FEWEST_POOLED_VALUES = 11
_LARGEST_MEMBER_BYTES = 1 << 30


class Outcome(NamedTuple):
    values: Array | None
    source_sr: int = 0
    message: str = ""  # why there are no values, or a warning that comes with them
    failed: bool = False  # rather than left out by the method


def name_of(audio: Audio) -> str:
    return shown(audio.file) + (f"/{shown(audio.member)}" if audio.member else "")


class _Reader:
    """Keeps archives open, since a task's clips mostly share one."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._archives: dict[Path, tarfile.TarFile] = {}

    def _member(self, audio: Audio) -> bytes:
        if audio.file not in self._archives:
            self._archives[audio.file] = self._stack.enter_context(tarfile.open(audio.file))  # noqa: SIM115
        archive = self._archives[audio.file]
        member = archive.getmember(audio.member)
        if not member.isfile() or member.size > _LARGEST_MEMBER_BYTES:
            raise AudioFileError("is not a plain file of at most 1 GB")
        contents = archive.extractfile(member)
        return contents.read() if contents else b""

    def read(self, audio: Audio) -> tuple[Array, int, str]:
        """Samples, rate and any warning. Every failure is an AudioFileError that names the file."""
        name = name_of(audio)
        try:
            if audio.problem:
                raise AudioFileError(audio.problem)
            if os.path.exists(audio.file) and not os.path.isfile(audio.file):
                raise AudioFileError("is not a plain file")  # a pipe would never end
            source: AudioFile = self._member(audio) if audio.member else audio.file
            return read_file(source, True, audio.offset, audio.duration, FLOAT32, "soxr_hq", name)
        except (Error, ValueError, KeyError, MemoryError, *ARCHIVE_ERRORS) as error:
            reason = getattr(error, "strerror", None) or str(error) or "out of memory"
            raise AudioFileError(reason if name in reason else f"{name}: {reason}") from None


def _pooled(reader: _Reader, parts: tuple[Audio, ...]) -> Outcome:
    frequencies, rates, messages = [], [], []
    for audio in parts:
        try:
            y, sr, warning = reader.read(audio)
        except AudioFileError as error:
            messages.append(str(error))
            continue
        frequencies.append(dominant_frequency(y, sr=sr))
        rates.append(sr)
        messages += [warning] if warning else []
    if not rates:
        raise AudioFileError("; ".join(messages))
    pooled = np.concatenate(frequencies)
    if len(pooled) < _FEWEST_POOLED_VALUES:
        return Outcome(None, 0, f"only {len(pooled)} dominant frequencies are in range")
    return Outcome(dominant_statistics(pooled).astype(FLOAT32), min(rates), "; ".join(messages))


def _outcome(
    extractor: Extractor | None, max_sr: int | None, reader: _Reader, parts: tuple[Audio, ...]
) -> Outcome:
    try:
        if extractor is None:
            return _pooled(reader, parts)
        y, sr, warning = reader.read(parts[0])
        if max_sr and sr > max_sr:
            y, sr = resample(y, orig_sr=sr, target_sr=max_sr), max_sr
        return Outcome(extractor(y, sr), sr, warning)
    except AudioFileError as error:
        return Outcome(None, 0, str(error), failed=True)
    except (Error, MemoryError) as error:
        return Outcome(
            None, 0, f"{name_of(parts[0])}: {str(error) or 'out of memory'}", failed=True
        )


def run_task(
    extractor: Extractor | None, max_sr: int | None, rows: list[tuple[Audio, ...]]
) -> list[Outcome]:
    """Without an extractor, each row is the pooled dominant frequencies of its parts."""
    with ExitStack() as stack:
        reader = _Reader(stack)
        return [_outcome(extractor, max_sr, reader, parts) for parts in rows]


def read_audio(audio: Audio) -> tuple[Array, int, str]:
    with ExitStack() as stack:
        return _Reader(stack).read(audio)


def source_rates(corpus: Corpus) -> set[int]:
    """From the first moment of each clip that can be read."""
    rates = set()
    for clip in corpus:
        with suppress(AudioFileError):
            rates.add(read_audio(clip.audio[0]._replace(offset=0, duration=0.01))[1])
    return rates
