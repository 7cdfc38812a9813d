"""From files: `load`, and a corpus to a table."""

import os
import time
from functools import partial

import librosa
import pytest
import soundfile

import pyvoice
from benchmarks.cases import librosa_vector
from benchmarks.clips import clips_of, speech_files
from benchmarks.timing import best_in_turns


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


@pytest.mark.skipif(not os.environ.get("PYVOICE_SPEECH"), reason="PYVOICE_SPEECH is not set")
def test_corpus(benchmark, tmp_path):
    files = speech_files()
    corpus, sample = pyvoice.corpus.open(*files), files[:: max(1, len(files) // 100)]
    runs = [
        partial(pyvoice.corpus.extract_table, corpus, tmp_path / "t.csv", n_jobs=n) for n in (1, 2)
    ]
    one, two = best_in_turns(benchmark, runs, 1)
    librosa_vector(librosa.load(sample[0])[0])
    start = time.perf_counter()
    for file in sample:
        librosa_vector(librosa.load(file)[0])
    theirs = (time.perf_counter() - start) / len(sample)
    benchmark.extra_info["lines"] = [
        f"{len(files)} files to a table: {one:.1f} s in one process, {two:.1f} s in two; "
        f"{one / len(files) * 1e3:.1f} ms a file against librosa's {theirs * 1e3:.0f} ms "
        f"on {len(sample)} of them ({theirs * len(files) / one:.0f}x)"
    ]
