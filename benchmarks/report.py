"""The timings as a Markdown table of ratios, from each library's best round."""

import math
from collections import defaultdict

from pyvoice._core import native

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
    infos, start_up = {}, {}
    for benchmark in filter(None, benchmarks):
        info, fastest = benchmark.extra_info, benchmark.stats.min
        if "start_up" in info:
            start_up[info["start_up"]] = fastest
            continue
        key = info["work"], info["size"]
        infos[key] = info
        best[key][info["library"]] = min(best[key][info["library"]], fastest / info["calls"])

    yield f"\nInstruction set: {native.isa()}\n"
    yield "| Work | Clip | pyvoice, ms | Over librosa | Rival | Over the rival | Target |"
    yield "| --- | --- | --- | --- | --- | --- | --- |"
    for key, times in best.items():
        if "pyvoice" in times and len(times) > 1:
            yield _row(*key, times, infos[key])
    if len(start_up) == 2:
        extra_ms = (start_up["pyvoice"] - start_up["numpy"]) * 1e3
        yield f"\nImport and first extract: {extra_ms:.1f} ms more than NumPy alone (target: 50)"
