"""Worker processes that end with the program, and fits that Ctrl-C can stop."""

import contextvars
import ctypes
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from joblib import Parallel

from pyvoice._base.threads import thread_count

_POLL_SECONDS = 0.1


def _end_with(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    if os.getppid() == parent:
        threading.Thread(target=watch, daemon=True).start()


def parallel(n_jobs: int | None, **options: Any) -> Parallel:
    """joblib's, whose idle workers would otherwise outlive a killed program by minutes."""
    count = None if n_jobs is None else thread_count(n_jobs)  # None leaves it to parallel_config
    return Parallel(count, initializer=_end_with, initargs=(os.getpid(),), **options)


def interruptibly(work: Callable[[], object]) -> None:
    """For compiled code that never looks for signals, such as libsvm.

    It runs on another thread. After Ctrl-C that thread ends when the code next returns to Python.
    """
    outcome: Future[object] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True)
    thread.start()
    try:
        while not outcome.done():
            wait([outcome], _POLL_SECONDS)  # an endless wait ignores Ctrl-C on Windows
    except KeyboardInterrupt:
        identity = ctypes.c_ulong(thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(SystemExit))
        raise
    thread.join()
    outcome.result()
