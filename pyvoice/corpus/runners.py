"""Where tasks run: in this process, in local processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import partial
from typing import Any

from pyvoice._base.extras import require
from pyvoice.errors import CorpusError

_TASKS_AHEAD_PER_WORKER = 8


class WorkerDiedError(Exception):
    """The task, or another that ran beside it, took its process down."""


class Runner:
    """Runs each task in this process, when its result is asked for."""

    def tasks_ahead(self) -> int:
        return 1

    def submit(self, work: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
        """Start the task, and return a function that waits for its result."""
        return partial(work, *arguments)

    def close(self) -> None:
        pass


def _set_up_worker() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


class ProcessRunner(Runner):
    """Processes rather than threads, since decoding holds the GIL for much of its time."""

    def __init__(self, n_workers: int) -> None:
        self._n_workers = n_workers
        self._pool = self._new_pool()

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._n_workers, initializer=_set_up_worker)

    def tasks_ahead(self) -> int:
        return _TASKS_AHEAD_PER_WORKER * self._n_workers

    def submit(self, work: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
        try:
            future = self._pool.submit(work, *arguments)
        except BrokenExecutor:
            self._pool.shutdown()
            self._pool = self._new_pool()
            future = self._pool.submit(work, *arguments)
        return partial(self._result, future)

    @staticmethod
    def _result(future: Future[Any]) -> Any:
        try:
            return future.result()
        except BrokenExecutor:
            raise WorkerDiedError from None

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class DaskRunner(Runner):
    """Dask itself gives the tasks of a lost worker to another."""

    def __init__(self, address: str) -> None:
        require("distributed", "dask", "running on a cluster")
        from distributed import Client

        try:
            self._client = Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise CorpusError(f"no Dask scheduler answers at {address}: {error}") from None
        self._n_threads, self._n_submitted = 0, 0

    def tasks_ahead(self) -> int:
        return _TASKS_AHEAD_PER_WORKER * max(2, self._n_threads)

    def submit(self, work: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
        if self._n_submitted % self.tasks_ahead() == 0:  # workers come and go
            self._n_threads = sum(self._client.nthreads().values())
        self._n_submitted += 1
        # As one function, so that Dask does not look for tasks of its own in the arguments.
        return partial(self._result, self._client.submit(partial(work, *arguments), pure=False))

    @staticmethod
    def _result(future: Any) -> Any:
        from distributed import CancelledError, KilledWorker

        try:
            return future.result()
        except KilledWorker:
            raise WorkerDiedError from None
        except CancelledError:
            raise CorpusError("the Dask scheduler was lost; the same command resumes") from None

    def close(self) -> None:
        self._client.close()
