"""From files: `load`, and a corpus to a table."""

import csv
import multiprocessing
import os
import subprocess
import sys
import time
from functools import partial

import librosa
import pytest
import soundfile

import pyvoice
from benchmarks.cases import librosa_vector
from benchmarks.clips import clips_of, speech_files
from benchmarks.timing import best_in_turns

needs_speech = pytest.mark.skipif(
    not os.environ.get("PYVOICE_SPEECH"), reason="PYVOICE_SPEECH is not set"
)
# From a small process of its own, since a child starts with its parent's peak.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@pytest.mark.parametrize("sr", [16000, 48000])
@pytest.mark.parametrize("ending", ["wav", "flac", "mp3"])
def test_load(benchmark, tmp_path, ending, sr):
    path = tmp_path / f"speech.{ending}"
    soundfile.write(path, clips_of(5, sr)[3], sr)
    ours, theirs = best_in_turns(
        benchmark, [partial(lib.load, path) for lib in (pyvoice, librosa)], 100
    )
    benchmark.extra_info["lines"] = [
        f"load, 5 s of {ending} at {sr} Hz: {ours * 1e3:.2f} ms, "
        f"{(ours - theirs) * 1e3:+.2f} ms against librosa (target: +1.5 at most)"
    ]


def run_extract(files, folder, n_jobs):
    """The command's seconds, start-up included, and its largest process's peak memory in MB."""
    manifest = folder / "list.csv"
    with manifest.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["path"], *([path] for path in files)])
    arguments = ["-m", "pyvoice", "extract", manifest, "-j", str(n_jobs), "-o", folder / "t.csv"]
    start = time.perf_counter()
    kilobytes = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *arguments])
    return time.perf_counter() - start, int(kilobytes) / 1024


def librosa_row(file):
    return librosa_vector(librosa.load(file)[0])


@needs_speech
def test_corpus(benchmark, tmp_path):
    files = speech_files()
    sample = files[:: max(1, len(files) // 150)]
    librosa_row(sample[0])
    with multiprocessing.get_context("fork").Pool(2) as pool:
        calls = [partial(run_extract, files, tmp_path, n_jobs) for n_jobs in (1, 2)]
        one, two, theirs = best_in_turns(
            benchmark, [*calls, partial(pool.map, librosa_row, sample, 1)], 2
        )
    theirs *= len(files) / len(sample)
    benchmark.extra_info["lines"] = [
        f"{len(files)} files to a table: {two:.1f} s in two processes, {one / two:.2f}x one "
        f"(target: 1.8), {theirs / two:.0f}x librosa's {theirs:.0f} s in two (target: 25), "
        f"scaled up from {len(sample)} files"
    ]


@needs_speech
def test_corpus_steps(benchmark):
    files, extractor = speech_files()[::10], pyvoice.Extractor()
    decoded = [pyvoice.load(file, sr=None) for file in files]
    resampled = [pyvoice.resample(y, orig_sr=sr, target_sr=22050) for y, sr in decoded]
    steps = {
        "decoding": lambda: [pyvoice.load(file, sr=None)[1] for file in files],
        "resampling": lambda: [
            len(pyvoice.resample(y, orig_sr=sr, target_sr=22050)) for y, sr in decoded
        ],
        "features": lambda: extractor.batch(resampled, 22050),
    }
    seconds = best_in_turns(benchmark, list(steps.values()), 3)
    parts = (
        f"{step} {s / len(files) * 1e3:.2f} ms" for step, s in zip(steps, seconds, strict=True)
    )
    benchmark.extra_info["lines"] = [f"Per file: {', '.join(parts)}"]


@needs_speech
def test_corpus_growth(benchmark, tmp_path):
    sizes = [speech_files() * times for times in (1, 10)]
    runs = benchmark.pedantic(lambda: [run_extract(files, tmp_path, 2) for files in sizes])
    benchmark.extra_info["lines"] = [
        f"{len(files)} files in two processes: {seconds:.1f} s, at most {megabytes:.0f} MB in one"
        for files, (seconds, megabytes) in zip(sizes, runs, strict=True)
    ]
