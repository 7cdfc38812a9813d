"""Where tasks run: in local processes, or on a Dask cluster."""

import itertools
import multiprocessing
import os
import pickle
import pkgutil
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import partial
from typing import Any

from pyvoice import __version__
from pyvoice._base.extras import require
from pyvoice.corpus.work import Outcome, Reader, Rows, Work, outcomes_of, run_task
from pyvoice.errors import CorpusError

_SECONDS_BETWEEN_LOOKS = 2
_worker_state: dict[str, Any] = {}
Wait = Callable[[], list[Outcome]]


class WorkerDiedError(Exception):
    """The task, or another that ran beside it, took its process down."""


def _run_in_worker(rows: Rows) -> list[Outcome]:
    # A task may be a whole shard, which nobody wants to wait for after Ctrl-C.
    wanted = itertools.takewhile(lambda _: not _worker_state["is_closing"].value, rows)
    return outcomes_of(_worker_state["work"], wanted, _worker_state["reader"])


def _set_up_worker(work: Work, is_closing: Any) -> None:
    """The work comes once, since it may hold a large model."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    _worker_state.update(work=work, reader=Reader(), is_closing=is_closing)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


class ProcessRunner:
    """Processes rather than threads, since decoding holds the GIL for much of its time."""

    def __init__(self, work: Work, n_workers: int) -> None:
        self._work, self.n_workers = work, n_workers
        self._is_closing = multiprocessing.RawValue("b", False)
        self._pool = self._new_pool()

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(
            self.n_workers, initializer=_set_up_worker, initargs=(self._work, self._is_closing)
        )

    def submit(self, rows: Rows) -> Wait:
        """Start the task, and return a function that waits for its result."""
        try:
            future = self._pool.submit(_run_in_worker, rows)
        except BrokenExecutor:
            self._pool.shutdown()
            self._pool = self._new_pool()
            future = self._pool.submit(_run_in_worker, rows)
        return partial(self._result, future)

    @staticmethod
    def _result(future: Future[list[Outcome]]) -> list[Outcome]:
        try:
            return future.result()
        except BrokenExecutor:
            raise WorkerDiedError from None

    def close(self) -> None:
        self._is_closing.value = True
        self._pool.shutdown(cancel_futures=True)


class _RunWhenLoaded:
    """Unpickling this runs the task.

    Dask then handles only bytes. The scheduler needs no pyvoice, and on a worker without it the
    task fails, where a task that Dask itself cannot unpickle would end the worker.
    """

    def __init__(self, task: Callable[[], Any]) -> None:
        self._task = task

    def __reduce__(self) -> tuple[Any, ...]:
        return self._task, ()


class DaskRunner:
    """Dask itself gives the tasks of a lost worker to another."""

    def __init__(self, work: Work, address: str) -> None:
        require("distributed", "dask", "running on a cluster")
        import dask
        from distributed import Client

        self._work, self._address, self.n_workers = work, address, 0
        self._checked: set[str] = set()
        self._patience = dask.utils.parse_timedelta(
            dask.config.get("distributed.comm.timeouts.connect")
        )
        try:
            self._client = Client(address, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            if address.startswith(("tls:", "wss:")):
                raise CorpusError(
                    f"no secure connection to {address} could be made; name your certificates in "
                    f"Dask's configuration, under distributed.comm.tls ({error})"
                ) from None
            raise CorpusError(f"no Dask scheduler answers at {address}: {error}") from None
        try:
            self._look_at_workers()
        except BaseException:
            self.close()
            raise

    def _look_at_workers(self) -> None:
        """They come and go, so this is done again and again."""
        deadline = time.monotonic() + self._patience
        try:
            while not (threads := self._client.nthreads()):
                if time.monotonic() > deadline:
                    raise CorpusError(
                        f"the Dask cluster at {self._address} has had no worker for "
                        f"{self._patience:g} s; start one with `dask worker {self._address}`"
                    )
                time.sleep(0.2)
            self._check_versions(sorted(set(threads) - self._checked))
        except OSError:
            raise CorpusError("the Dask scheduler was lost; the same command resumes") from None
        self.n_workers, self._last_look = sum(threads.values()), time.monotonic()

    def _check_versions(self, workers: list[str]) -> None:
        if not workers:
            return
        found = self._client.run(
            pkgutil.resolve_name, "pyvoice:__version__", workers=workers, on_error="return"
        )
        for worker, version in found.items():
            is_gone = isinstance(version, OSError)
            if version != __version__ and not is_gone:
                has = f"pyvoice {version}" if isinstance(version, str) else "no pyvoice"
                raise CorpusError(
                    f"the Dask worker {worker} has {has}; install pyvoice {__version__} there"
                )
        self._checked.update(workers)

    def submit(self, rows: Rows) -> Wait:
        """Start the task, and return a function that waits for its result."""
        if time.monotonic() > self._last_look + _SECONDS_BETWEEN_LOOKS:
            self._look_at_workers()
        task = _RunWhenLoaded(partial(run_task, self._work, rows))
        future = self._client.submit(pickle.loads, pickle.dumps(task), pure=False)
        return partial(self._result, future)

    def _result(self, future: Any) -> Any:
        from distributed import CancelledError, KilledWorker

        while True:
            try:
                return future.result(_SECONDS_BETWEEN_LOOKS)
            except TimeoutError:
                self._look_at_workers()
            except KilledWorker:
                raise WorkerDiedError from None
            except CancelledError:
                raise CorpusError("the Dask scheduler was lost; the same command resumes") from None
            except ImportError as error:
                raise CorpusError(f"a Dask worker lacks a package ({error})") from None

    def close(self) -> None:
        self._client.close()


Runner = ProcessRunner | DaskRunner
