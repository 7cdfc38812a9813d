"""An hour of audio: time, memory, and how soon Ctrl-C is obeyed."""

import subprocess
import sys

import pytest

SET_UP = """
import os, resource, signal, threading, time, numpy as np, pyvoice
clip = pyvoice.load("examples/male.flac")[0]
y = np.resize(clip, {minutes} * 60 * 22050)
work = lambda: {call}
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
before, start = peak(), time.perf_counter()
work()
seconds, extra = time.perf_counter() - start, (peak() - before) / y.nbytes
delays = []
for share in (0.1, 0.4, 0.7):
    threading.Timer(share * seconds, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.perf_counter()
    try:
        work(), time.sleep(60)
    except KeyboardInterrupt:
        delays.append(time.perf_counter() - start - share * seconds)
print(f"{{seconds:.2f}} s, {{extra:.2f}}x the array more memory, Ctrl-C in {{max(delays):.2f}} s")
"""
CALLS = {
    "extract": "pyvoice.extract(y, 22050)",
    "mfcc": "pyvoice.feature.mfcc(y=y)",
    "predict": "pyvoice.predict(y, 22050)",
    "resample": "pyvoice.resample(y, orig_sr=22050, target_sr=48000)",
    "Stream": "pyvoice.Stream().process(y)",
}


@pytest.mark.parametrize(("name", "minutes"), [("extract", 6), *((name, 60) for name in CALLS)])
def test_long_audio(benchmark, name, minutes):
    command = [sys.executable, "-c", SET_UP.format(call=CALLS[name], minutes=minutes)]
    found = benchmark.pedantic(subprocess.check_output, [command], {"text": True}, rounds=1)
    benchmark.extra_info["lines"] = [f"{name} on {minutes} minutes: {found.strip()}"]
