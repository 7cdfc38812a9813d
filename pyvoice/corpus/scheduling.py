"""Keeping workers busy with the rows that the journal lacks, and giving all rows in order."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from pyvoice.corpus.clips import Audio, Clip
from pyvoice.corpus.journal import Journal
from pyvoice.corpus.runners import Runner, WorkerDiedError
from pyvoice.corpus.work import Outcome, name_of

Work = Callable[[list[tuple[Audio, ...]]], list[Outcome]]


class Row(NamedTuple):
    clip: Clip
    outcome: Outcome
    resumed: bool


class _Task:
    def __init__(self, clips: list[Clip], work: Work, runner: Runner, journal: Journal) -> None:
        self._clips, self._work, self._runner, self._journal = clips, work, runner, journal
        self._keys = [journal.key(clip.audio) for clip in clips]
        self._kept = [journal.find(key) for key in self._keys]
        self._missing = [index for index, kept in enumerate(self._kept) if kept is None]
        self._audio = [clips[index].audio for index in self._missing]
        self._result = runner.submit(work, self._audio) if self._missing else list

    def _alone(self, parts: tuple[Audio, ...]) -> Outcome:
        # Twice, since the first try may still meet the end of the crash that led here.
        for _ in range(2):
            try:
                outcome: Outcome = self._runner.submit(self._work, [parts])()[0]
                return outcome
            except WorkerDiedError:
                continue
        return Outcome(None, 0, f"{name_of(parts[0])}: the process reading it died", failed=True)

    def rows(self) -> Iterator[Row]:
        try:
            outcomes: list[Outcome] = self._result()
        except WorkerDiedError:
            outcomes = [self._alone(parts) for parts in self._audio]
        fresh = dict(zip(self._missing, outcomes, strict=True))
        self._journal.keep((self._keys[index], outcome) for index, outcome in fresh.items())
        for index, (clip, kept) in enumerate(zip(self._clips, self._kept, strict=True)):
            yield Row(clip, kept or fresh[index], kept is not None)


def rows_in_order(
    clips: Iterable[Clip], clips_per_task: int, work: Work, runner: Runner, journal: Journal
) -> Iterator[Row]:
    """Only a few tasks are under way at a time, so memory does not grow with the corpus."""
    waiting, started = iter(clips), deque[_Task]()
    while batch := list(itertools.islice(waiting, clips_per_task)):
        started.append(_Task(batch, work, runner, journal))
        while len(started) >= runner.tasks_ahead():
            yield from started.popleft().rows()
    while started:
        yield from started.popleft().rows()
