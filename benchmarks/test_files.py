"""From files: `load`, and a corpus to a table."""

import csv
import multiprocessing
import os
import subprocess
import sys
import time
from functools import cache, partial

import librosa
import numpy as np
import pytest
import soundfile

import pyvoice
from benchmarks.cases import librosa_vector
from benchmarks.clips import clips_of, speech_files
from benchmarks.timing import best_in_turns
from pyvoice.audio.cuts import Cutter

needs_speech = pytest.mark.skipif(
    not os.environ.get("PYVOICE_SPEECH"), reason="PYVOICE_SPEECH is not set"
)
# From a small process of its own, since a child starts with its parent's peak.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
# The container, rate and channels, and the target for `load` and `mfcc` together, times librosa.
FILES = {
    ("wav", 16000, 1): 12,
    **{("wav", sr, channels): 10 for sr in (44100, 48000) for channels in (1, 2)},
    **{("flac", sr, 1): 3.5 for sr in (16000, 48000)},
    **{(ending, sr, 1): 3 for ending in ("mp3", "opus") for sr in (16000, 48000)},
}
ENDINGS = ["wav", "aiff", "au", "w64", "caf", "nist", "flac", "mp3", "ogg", "opus"]


@pytest.fixture(scope="module")
def speech_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    @cache
    def write(ending, seconds, sr=16000, channels=1):
        path = folder / f"{seconds}-{sr}-{channels}.{ending}"
        y = np.resize(clips_of(60, sr)[1], seconds * sr)
        samples = np.stack([np.roll(y, 9 * channel) for channel in range(channels)], axis=1)
        kind = {"format": "OGG", "subtype": "OPUS"} if ending == "opus" else {}
        with soundfile.SoundFile(path, "w", sr, channels, **kind) as file:
            for second in np.split(samples, seconds):  # a long write crashes its Vorbis encoder
                file.write(second)
        return path

    return write


def times_librosa(benchmark, calls, rounds):
    """For each call, which takes the library: our seconds, and how many times faster that is."""
    pairs = [partial(call, library) for call in calls for library in (pyvoice, librosa)]
    # Each runs twice in a row, since the call before it may have emptied the processor's caches.
    seconds = best_in_turns(benchmark, [call for call in pairs for _ in range(2)], rounds)[1::2]
    return [
        f"{ours * 1e3:.3g} ms, {theirs / ours:.2f}x"
        for ours, theirs in zip(seconds[::2], seconds[1::2], strict=True)
    ]


def mfcc_of(path, library):
    y, sr = library.load(path, sr=16000)
    return library.feature.mfcc(y=y, sr=sr)


@pytest.mark.parametrize(("ending", "sr", "channels"), FILES)
def test_file_to_mfcc(benchmark, speech_file, ending, sr, channels):
    calls = [partial(mfcc_of, speech_file(ending, s, sr, channels)) for s in (1, 5, 60)]
    benchmark.extra_info["lines"] = [
        f"load at 16 kHz and mfcc, {ending} at {sr} Hz in {channels} channels, 1, 5 and 60 s: "
        f"{'; '.join(times_librosa(benchmark, calls, 7))} (target: {FILES[ending, sr, channels]})"
    ]


@pytest.mark.parametrize("ending", ENDINGS)
def test_load(benchmark, speech_file, ending):
    short, long = speech_file(ending, 1), speech_file(ending, 1800)
    calls = {
        "1 s": lambda library: library.load(short, sr=None),
        "3 s from the end": lambda library: library.load(long, sr=None, offset=1790, duration=3),
        "get_duration": lambda library: library.get_duration(path=long),
    }
    figures = zip(calls, times_librosa(benchmark, calls.values(), 20), strict=True)
    benchmark.extra_info["lines"] = [
        f"load, {ending}: {'; '.join(f'{name} {figure}' for name, figure in figures)} "
        f"(target: 1{', and 0.5 for get_duration' if ending in ('wav', 'flac') else ''})"
    ]


@pytest.mark.parametrize("ending", ENDINGS)
def test_load_long(benchmark, speech_file, ending):
    path = speech_file(ending, 1800)
    (figure,) = times_librosa(benchmark, [lambda library: library.load(path, sr=None)], 1)
    benchmark.extra_info["lines"] = [f"load, 30 minutes of {ending}: {figure} (target: 1)"]


def test_mp3_on_two_threads(benchmark, speech_file):
    paths, extractor = [speech_file("mp3", 5, 48000)] * 100, pyvoice.Extractor(16000, "mfcc")
    calls = [partial(extractor.batch, paths, n_jobs=n_jobs) for n_jobs in (1, 2)]
    one, two = best_in_turns(benchmark, calls, 5)
    benchmark.extra_info["lines"] = [
        f"batch of MP3 paths: {one / two:.2f}x on two threads (target: 1.8)"
    ]


@pytest.mark.parametrize(("ending", "sr"), [("wav", 16000), ("wav", 48000), ("mp3", 48000)])
def test_predict_of_a_file(benchmark, speech_file, ending, sr):
    path = speech_file(ending, 5, sr)
    y, _ = pyvoice.load(path, sr=16000)
    calls = [partial(pyvoice.load, path, sr=16000), partial(pyvoice.predict, y, 16000)]
    whole, *parts = best_in_turns(benchmark, [partial(pyvoice.predict, path), *calls], 50)
    benchmark.extra_info["lines"] = [
        f"predict, 5 s of {ending} at {sr} Hz: {whole * 1e3:.2f} ms, "
        f"{whole / sum(parts):.2f}x its parts (target: 1 at most)"
    ]


def test_many_cuts(benchmark, speech_file):
    path = speech_file("mp3", 600)

    def cut_all():
        with Cutter(path) as cutter:
            return [len(cutter.cut(offset, 3).y) for offset in range(0, 597, 2)]

    cuts, whole = best_in_turns(benchmark, [cut_all, partial(pyvoice.load, path, sr=None)], 3)
    benchmark.extra_info["lines"] = [
        f"299 overlapping cuts of 10 minutes of MP3: {cuts / whole:.2f}x the time of one load"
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
