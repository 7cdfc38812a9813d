"""For figures that compare several calls within one benchmark."""

import math
import timeit


def best_in_turns(benchmark, calls, rounds):
    """The least seconds that each call took."""
    best = [math.inf] * len(calls)

    def one_turn_each():
        for index, call in enumerate(calls):
            best[index] = min(best[index], timeit.timeit(call, number=1))

    benchmark.pedantic(one_turn_each, rounds=rounds)
    return best
