"""Running a study's jobs: at once, with an estimate of the time, and resumably."""

import json
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import joblib
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from pyvoice import __version__
from pyvoice._base.files import write_whole
from pyvoice._learning.workers import parallel


class Job(NamedTuple):
    """`work(**arguments)` returns something that JSON can hold."""

    seconds: float  # roughly
    work: Callable[..., Any]
    arguments: dict[str, Any]


def _done(name: str, job: Job, path: Path) -> str:
    # The studies' settings do not always converge, and are kept as they were published.
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        threadpool_limits(1),
    ):
        warnings.filterwarnings("ignore", "Got `batch_size`")  # more than a small corpus has
        write_whole(path, json.dumps(job.work(**job.arguments)).encode())
    return name


@dataclass
class Runner:
    """Keeps each job's result in `folder` under a hash of all its inputs."""

    folder: Path
    n_jobs: int
    say: Callable[[str], object]
    results: dict[str, Any] = field(default_factory=dict)
    _estimated: bool = False

    def _path(self, job: Job) -> Path:
        return self.folder / f"{joblib.hash((__version__, job.work.__name__, job.arguments))}.json"

    def run(self, jobs: Mapping[str, Job], seconds_after: float = 0) -> None:
        """Adds to `results`. `seconds_after` is for later jobs, which wait for these."""
        paths = {name: self._path(job) for name, job in jobs.items()}
        waiting = sorted(
            (name for name in jobs if not paths[name].exists()),
            key=lambda name: -jobs[name].seconds,
        )
        seconds = sum(jobs[name].seconds for name in waiting)
        if len(waiting) < len(jobs):
            self.say(
                f"{len(jobs) - len(waiting)} of {len(jobs)} jobs are done from an earlier run."
            )
        if waiting and not self._estimated:
            minutes = (seconds + seconds_after) / self.n_jobs / 60
            rough = (
                f"{minutes / 60:.0f} hours" if minutes > 120 else f"{max(1, round(minutes))} min"
            )
            self.say(f"Estimated running time: about {rough}, with {self.n_jobs} at once.")
            self._estimated = True
        workers = parallel(self.n_jobs, return_as="generator_unordered", batch_size=1)
        with tqdm(
            total=seconds,
            bar_format="{l_bar}{bar}| {elapsed}<{remaining}",
            disable=None,
            leave=False,
        ) as bar:
            for name in workers(
                joblib.delayed(_done)(name, jobs[name], paths[name]) for name in waiting
            ):
                bar.update(min(jobs[name].seconds, seconds - bar.n))
        self.results |= {name: json.loads(path.read_bytes()) for name, path in paths.items()}
