"""Each feature beside its peers. A round is one call on each clip of a length, in turn."""

import itertools
import time

import pytest

from benchmarks.cases import CASES
from benchmarks.clips import CLIPS_PER_LENGTH, clips_of

# The libraries take turns, so that a slow spell of the machine cannot fall on just one of them.
TURNS = 3
SECONDS_PER_TURN = 0.15

RUNS = [
    pytest.param(work, seconds, library, id=f"{work}-{seconds}s-{library}-{turn}")
    for (work, case), seconds, turn in itertools.product(
        CASES.items(), CLIPS_PER_LENGTH, range(TURNS)
    )
    for library in case.calls
    if seconds <= case.longest_seconds
]


@pytest.mark.parametrize(("work", "seconds", "library"), RUNS)
def test_feature(benchmark, work, seconds, library):
    case = CASES[work]
    call, inputs = case.calls[library], [case.prepare(y) for y in clips_of(seconds, case.sr)]

    def each_clip():
        for x in inputs:
            call(x)

    benchmark.extra_info.update(
        work=work,
        size=f"{seconds} s",
        library=library,
        calls=len(inputs),
        targets=case.targets,
        against=case.against,
    )
    call(inputs[0])
    start = time.perf_counter()
    call(inputs[0])
    round_seconds = (time.perf_counter() - start) * len(inputs)
    rounds = min(200, 1 + int(SECONDS_PER_TURN / round_seconds))
    benchmark.pedantic(each_clip, rounds=rounds, warmup_rounds=int(round_seconds < 1))
