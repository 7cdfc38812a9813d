"""The timings as a Markdown table of ratios, from each library's best round."""

import math
from collections import defaultdict

from pyvoice._native import native

_TARGET_COLUMN = {"avx512": 0, "avx2": 1, "sse2": 2, "neon": 2}


def _row(work, size, times, info):
    ours = times.pop("pyvoice")
    rival = min(times, key=times.get) if info["against"] == "fastest peer" else info["against"]
    ratio, target = times[rival] / ours, info["targets"][_TARGET_COLUMN[native.isa()]]
    verdict = "" if target is None else f"{target}x" + ("" if ratio >= target else " MISSED")
    over_librosa = f"{times['librosa'] / ours:.1f}x" if "librosa" in times else ""
    cells = (work, size, f"{ours * 1e3:.3f}", over_librosa, rival, f"{ratio:.2f}x", verdict)
    return f"| {' | '.join(cells)} |"


def report_lines(benchmarks):
    best = defaultdict(lambda: defaultdict(lambda: math.inf))
    infos = {}
    for benchmark in filter(None, benchmarks):
        info = benchmark.extra_info
        if "work" in info:
            key, seconds = (info["work"], info["size"]), benchmark.stats.min / info["calls"]
            infos[key] = info
            best[key][info["library"]] = min(best[key][info["library"]], seconds)

    yield f"\nInstruction set: {native.isa()}\n"
    yield "| Work | Clip | pyvoice, ms | Over librosa | Rival | Over the rival | Target |"
    yield "| --- | --- | --- | --- | --- | --- | --- |"
    for key, times in best.items():
        if "pyvoice" in times and len(times) > 1:
            yield _row(*key, times, infos[key])
    yield ""
    for benchmark in filter(None, benchmarks):
        yield from benchmark.extra_info.get("lines", ())
