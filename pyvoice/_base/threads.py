"""Running one function over many items on threads that end with the call."""

import os
import threading
from collections.abc import Callable

from pyvoice._base.checks import integer
from pyvoice.errors import ParameterError


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count(n_jobs: int | None) -> int:
    """As in scikit-learn: None is 1, -1 is every core that may be used, and -2 all but one."""
    count = 1 if n_jobs is None else integer("n_jobs", n_jobs)
    if count == 0:
        raise ParameterError("n_jobs=0 must be positive, or -1 for all cores")
    return count if count > 0 else max(1, _usable_cores() + 1 + count)


def for_each_index(work: Callable[[int], None], n_items: int, n_jobs: int | None) -> None:
    """Call `work` for 0 ... n_items - 1, and raise the error of the first item that fails.

    The threads draw indices themselves: a future per item would cost as much as a short clip.
    """
    n_threads = min(thread_count(n_jobs), n_items)
    indices = iter(range(n_items))
    failures: dict[int, BaseException] = {}

    def drain() -> None:
        while not failures and (index := next(indices, None)) is not None:
            try:
                work(index)
            except BaseException as error:
                failures[index] = error

    helpers = [threading.Thread(target=drain) for _ in range(n_threads - 1)]
    try:
        for helper in helpers:
            helper.start()
        drain()
    except BaseException as interrupt:
        failures[-1] = interrupt
    for helper in helpers:
        if helper.ident is not None:
            helper.join()
    if failures:
        raise failures[min(failures)]
