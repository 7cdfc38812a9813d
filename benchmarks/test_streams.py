"""The time per 10 ms chunk (16 kHz, 80 mels), and memory over an hour of audio."""

import ctypes
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import kaldi_native_fbank as knf
import numpy as np
import pytest

import pyvoice
from benchmarks.clips import clips_of
from tests.support.kaldi import kaldi_options

TURNS = 5
HOUR = """
import numpy, pyvoice
stream, chunk = pyvoice.speech.FbankStream(n_mels=80), numpy.arange(160, dtype=numpy.int16)
for minutes in (1, 59):
    for _ in range(minutes * 6000):
        stream.process(chunk)
    print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def timed(push, chunks):
    nanoseconds, clock = [], time.perf_counter_ns
    for chunk in chunks:
        start = clock()
        push(chunk)
        nanoseconds.append(clock() - start)
    return nanoseconds


def from_kaldi(chunks):
    """Its best case: chunks as lists, and no frame read back."""
    online = knf.OnlineFbank(kaldi_options(n_mels=80))
    return timed(partial(online.accept_waveform, 16000), chunks.tolist())


def from_python(kaldi, chunks):
    log_mel = pyvoice.Stream(16000, n_fft=512, win_length=400, hop_length=160, n_mels=80)
    return timed(
        (pyvoice.speech.FbankStream(n_mels=80) if kaldi else log_mel).process, list(chunks)
    )


def from_c(library, kaldi, chunks):
    nanoseconds = np.empty(len(chunks))
    assert library.time_chunks(kaldi, chunks.ctypes, len(chunks), nanoseconds.ctypes) == 0
    return nanoseconds


def c_library(folder):
    source, built = Path(__file__).with_name("latency.c"), folder / "latency.so"
    lib = Path(pyvoice.get_cmake_dir()).parent.parent
    flags = [f"-I{pyvoice.get_include()}", f"-L{lib}", f"-Wl,-rpath,{lib}", "-lpyvoice"]
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", built, *flags], check=True)
    return ctypes.CDLL(built)


def test_latency(benchmark, tmp_path):
    chunks, library = clips_of(60, 16000)[0].reshape(-1, 160), c_library(tmp_path)
    runs = {
        "kaldi-native-fbank": (partial(from_kaldi, chunks), ""),
        "FbankStream, Python": (partial(from_python, True, chunks), "4x"),
        "Stream, Python": (partial(from_python, False, chunks), "4x"),
        "FbankStream, C": (partial(from_c, library, True, chunks), "8x"),
        "Stream, C": (partial(from_c, library, False, chunks), "8x"),
        "Stream, C, denormal audio": (partial(from_c, library, False, chunks * 1e-38), "8x"),
    }
    times = {name: [] for name in runs}

    def one_turn_each():
        for name, (run, _) in runs.items():
            times[name].extend(run())

    benchmark.pedantic(one_turn_each, rounds=TURNS)
    lines = benchmark.extra_info["lines"] = [
        "",
        "| Per 10 ms chunk | Median, µs | p99, µs | Maximum, µs | Median's ratio | Target |",
        "| --- | --- | --- | --- | --- | --- |",
    ]
    rival = np.median(times["kaldi-native-fbank"]) / 1e3
    for name, (_, target) in runs.items():
        median, p99, most = np.percentile(times[name], [50, 99, 100]) / 1e3
        lines.append(
            f"| {name} | {median:.2f} | {p99:.2f} | {most:.0f} | {rival / median:.1f}x | {target} |"
        )


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_over_an_hour(benchmark):
    output = benchmark.pedantic(subprocess.check_output, ([sys.executable, "-c", HOUR],))
    after_a_minute, after_an_hour = map(int, output.split())
    growth = after_an_hour - after_a_minute
    benchmark.extra_info["lines"] = [
        "",
        f"A stream's peak memory from minute 1 to 60: {growth:+} KiB",
    ]
