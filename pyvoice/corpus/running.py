"""Any work on each clip of a corpus: on all cores or a cluster, in order, and able to resume."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pyvoice._base.threads import thread_count
from pyvoice.corpus.batches import Batch, Sizes, batches, local_batches
from pyvoice.corpus.clips import Audio, Clip, Corpus
from pyvoice.corpus.work import Outcome, Reader, Result, Rows, Work, outcomes_of
from pyvoice.errors import CorpusError

# These load only when they are needed, which keeps a prediction for one file quick.
if TYPE_CHECKING:
    from pyvoice.corpus.journal import Journal
    from pyvoice.corpus.runners import Runner, Wait

_MOST_CLIPS_PER_TASK, _MOST_CLIPS_PER_RUN = 16, 1024
_TASKS_AHEAD_PER_WORKER, _MOST_BYTES_AHEAD = 8, 128 << 20
_MOST_REASONS_SHOWN = 10


class Row(NamedTuple):
    clip: Clip
    result: Result | None
    message: str = ""  # why there is no result, or a warning that comes with it
    failed: bool = False  # rather than left out by the method
    resumed: bool = False


@dataclass
class Summary:
    """What went into an output, and what did not."""

    labels: Counter[str] = field(default_factory=Counter)
    n_resumed: int = 0
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def n_rows(self) -> int:
        return self.labels.total()

    def add(self, row: Row) -> None:
        if row.result is not None:
            self.labels[row.clip.label] += 1
            self.n_resumed += row.resumed
        if row.failed:
            self.failures.append(row.message)
        elif row.message:
            left_out = f"{row.clip.path} is left out: " if row.result is None else ""
            self.warnings.append(left_out + row.message)

    def reasons(self) -> str:
        """The first few, each on a line of its own."""
        return "".join(f"\n{r}" for r in (self.failures + self.warnings)[:_MOST_REASONS_SHOWN])

    def check_not_empty(self) -> None:
        if not self.n_rows:
            raise CorpusError(f"no clip could be read, so nothing was written{self.reasons()}")

    def check_nothing_is_lost(self, output: Path, count_clips: Callable[[Path], int]) -> None:
        """Clips that fail now, as on a drive that is not mounted, must not cost their old rows."""
        if not self.failures or not output.exists():
            return
        if self.n_rows < (n_old := count_clips(output)):
            raise CorpusError(
                f"{output} is kept, since it has {n_old} clips and only {self.n_rows} could be "
                f"read now; mend the {len(self.failures)} others, or replace it with --force "
                f"(force=True){self.reasons()}"
            )


class _Task:
    """Those of a batch's clips that the journal lacks."""

    def __init__(self, batch: Batch, journal: "Journal | None") -> None:
        self.batch, self._journal = batch, journal
        self._keys = [journal.key(clip.audio) for clip in batch.clips] if journal else []
        self._kept = list(map(journal.find, self._keys)) if journal else [None] * len(batch.clips)
        self._missing = [index for index, kept in enumerate(self._kept) if kept is None]
        self.audio: Rows = [batch.clips[index].audio for index in self._missing]

    def rows(self, outcomes: list[Outcome]) -> Iterator[Row]:
        fresh = dict(zip(self._missing, outcomes, strict=True))
        if self._journal:
            self._journal.keep((self._keys[index], outcome) for index, outcome in fresh.items())
        for index, (clip, kept) in enumerate(zip(self.batch.clips, self._kept, strict=True)):
            outcome = kept or fresh[index]
            yield Row(clip, outcome.result, outcome.message, outcome.failed, kept is not None)


def _surviving(runner: "Runner", rows: Rows, wait: "Wait") -> list[Outcome]:
    """The task's outcomes; if its process died, those of each of its clips alone."""
    from pyvoice.corpus.runners import WorkerDiedError

    def alone(parts: tuple[Audio, ...]) -> list[Outcome]:
        # Twice, since the first try may still meet the end of the crash that led here.
        for _ in range(2):
            try:
                return runner.submit([parts])()
            except WorkerDiedError:
                continue
        return [Outcome(None, f"{parts[0].name}: the process reading it died", failed=True)]

    try:
        return wait()
    except WorkerDiedError:
        return [outcome for parts in rows for outcome in alone(parts)]


def _on_workers(tasks: Iterable[_Task], runner: "Runner") -> Iterator[Row]:
    """Only a few tasks are under way at a time, so memory does not grow with the corpus."""
    started: deque[tuple[_Task, Wait]] = deque()

    def finish_first() -> Iterator[Row]:
        task, wait = started.popleft()
        return task.rows(_surviving(runner, task.audio, wait))

    def is_far_enough_ahead() -> bool:
        if len(started) >= _TASKS_AHEAD_PER_WORKER * runner.n_workers:
            return True
        n_bytes = sum(task.batch.n_bytes for task, _ in started)
        return len(started) > runner.n_workers and n_bytes > _MOST_BYTES_AHEAD

    for task in tasks:
        wait = runner.submit(task.audio) if task.audio else list
        started.append((task, wait))
        while is_far_enough_ahead():
            yield from finish_first()
    while started:
        yield from finish_first()


def run(
    corpus: Corpus,
    work: Work,
    *,
    n_jobs: int = 1,
    scheduler: str | None = None,
    journal: "Journal | None" = None,
) -> Generator[Row, None, None]:
    """A row for every clip, in order. A clip that cannot be read, or worked on, fails alone.

    Parameters
    ----------
    work : function
        Takes a `Recording`, and returns a dict of what JSON holds and of float32 vectors. It must
        be picklable, such as a function of a module or a `functools.partial` of one.
    n_jobs : int
        Processes, or -1 for one per core. With 1, the work is done in this process.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers see the audio under the same paths.
    journal : Journal, optional
        From `resumable`. What it holds is not done again.
    """
    n_workers = min(thread_count(n_jobs), len(corpus))
    # Small tasks for a small corpus, so that every worker gets some.
    clips_per_task = min(_MOST_CLIPS_PER_TASK, 1 + len(corpus) // (8 * max(n_workers, 1)))
    with closing(Reader()) as reader:
        if n_workers <= 1 and not scheduler:
            for batch in local_batches(corpus, clips_per_task, reader):
                task = _Task(batch, journal)
                yield from task.rows(outcomes_of(work, task.audio, reader))
            return

        from pyvoice.corpus.runners import DaskRunner, ProcessRunner

        # On a cluster no audio passes through this process, however large a block is.
        largest_run = (
            None if scheduler else min(_MOST_CLIPS_PER_RUN, len(corpus) // (4 * n_workers))
        )
        runner: Runner = (
            DaskRunner(work, scheduler) if scheduler else ProcessRunner(work, n_workers)
        )
        with closing(runner):
            divided = batches(corpus, Sizes(clips_per_task, largest_run), reader)
            yield from _on_workers((_Task(batch, journal) for batch in divided), runner)
