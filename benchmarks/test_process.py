"""Threads and start-up."""

import subprocess
import sys
from functools import partial

import pytest

import pyvoice
from benchmarks.clips import CLIPS_PER_LENGTH, clips_of
from benchmarks.timing import best_in_turns

SIGNAL = "import numpy; y = numpy.sin(numpy.arange(110250, dtype='f') ** 1.2)"
PROGRAMS = (SIGNAL, f"{SIGNAL}; import pyvoice; pyvoice.extract(y, 22050)")


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("turn", range(3))
@pytest.mark.parametrize("seconds", CLIPS_PER_LENGTH)
def test_batch(benchmark, seconds, turn, n_jobs):
    clips, extractor = clips_of(seconds) * 4, pyvoice.Extractor()
    benchmark.extra_info.update(
        work="batch, 2 threads",
        size=f"{seconds} s",
        library="pyvoice" if n_jobs == 2 else "1 thread",
        calls=len(clips),
        targets=(1.8,) * 3,
        against="1 thread",
    )
    benchmark.pedantic(extractor.batch, (clips, 22050, n_jobs), rounds=5, warmup_rounds=1)


def test_start_up(benchmark):
    calls = [partial(subprocess.run, [sys.executable, "-c", code], check=True) for code in PROGRAMS]
    numpy_only, with_pyvoice = best_in_turns(benchmark, calls, 20)
    extra_ms = (with_pyvoice - numpy_only) * 1e3
    benchmark.extra_info["lines"] = [
        f"Import and first extract: {extra_ms:.1f} ms more than NumPy alone (target: 50)"
    ]
