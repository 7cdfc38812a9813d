"""Dividing clips into tasks, so that every worker has some and no shard is read twice.

Most audio can be fetched by any worker. The members of a *block*, which is a compressed tar file or
a row group of Parquet, can only be read in order. A block is one task if there are enough of them
to go round. Otherwise this process reads it once, and the bytes travel with the tasks.
"""

import itertools
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from pyvoice.corpus.clips import Audio, Clip
from pyvoice.corpus.members import Held
from pyvoice.corpus.work import READING_ERRORS, Reader, reason_for

_MOST_BYTES_PER_TASK = 4 << 20


class Sizes(NamedTuple):
    clips_per_task: int
    # The most clips of a block, or cuts of a recording, that go to one worker. None for any number.
    largest_run: int | None


class Batch(NamedTuple):
    clips: list[Clip]
    n_bytes: int = 0  # of audio that travels with it


def _run_of(clip: Clip) -> Hashable:
    """What a clip shares with its neighbours that is best read once; or None."""
    audio = clip.audio[0]
    if audio.member and audio.member.block is not None:
        return audio.file, audio.member.block
    return (audio.file, audio.member) if audio.is_cut else None


def _fetched(audio: Audio, reader: Reader, with_blocks: bool) -> Audio:
    member = audio.member
    if not member or not (member.in_memory or (with_blocks and member.block is not None)):
        return audio
    try:
        return audio._replace(member=Held(member.name, reader.source(audio)))
    except READING_ERRORS as error:
        return audio._replace(member=Held(member.name, b""), problem=reason_for(error, audio.name))


def _n_bytes(clip: Clip) -> int:
    held = (audio.member.contents for audio in clip.audio if isinstance(audio.member, Held))
    return sum(len(contents) for contents in held if isinstance(contents, bytes))


def _small_batches(
    clips: Iterable[Clip], size: int, reader: Reader, with_blocks: bool
) -> Iterator[Batch]:
    batch, n_bytes = [], 0
    for clip in clips:
        if clip.audio[0].member:
            audio = tuple(_fetched(part, reader, with_blocks) for part in clip.audio)
            clip = replace(clip, audio=audio)
        batch.append(clip)
        n_bytes += _n_bytes(clip)
        if len(batch) == size or n_bytes > _MOST_BYTES_PER_TASK:
            yield Batch(batch, n_bytes)
            batch, n_bytes = [], 0
    if batch:
        yield Batch(batch, n_bytes)


def local_batches(clips: Iterable[Clip], size: int, reader: Reader) -> Iterator[Batch]:
    """For work in this process, whose one reader goes through everything in order."""
    return _small_batches(clips, size, reader, with_blocks=False)


def batches(clips: Iterable[Clip], sizes: Sizes, reader: Reader) -> Iterator[Batch]:
    short_runs: list[Clip] = []
    for shared, run in itertools.groupby(clips, _run_of):
        head = list(itertools.islice(run, sizes.largest_run if shared else 0))
        rest = list(itertools.islice(run, 1))  # noqa: B031
        short_runs += [] if rest else head
        if short_runs and (rest or len(short_runs) >= sizes.clips_per_task):
            yield Batch(short_runs)
            short_runs = []
        if rest:
            are_cuts = shared and rest[0].audio[0].is_cut
            size = max(sizes.clips_per_task, len(head) if are_cuts else 0)
            whole_run = itertools.chain(head, rest, run)  # noqa: B031
            yield from _small_batches(whole_run, size, reader, with_blocks=True)
    if short_runs:
        yield Batch(short_runs)
