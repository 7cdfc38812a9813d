"""`resample` beside the libraries that librosa calls, on five seconds of speech."""

from functools import partial

import librosa
import numpy as np
import pytest
import soxr

import pyvoice
from benchmarks.clips import clips_of
from benchmarks.timing import best_in_turns

CASES = [
    *(("soxr_hq", rate, target) for rate in (48000, 44100) for target in (22050, 16000)),
    *(("soxr_hq", *rates) for rates in [(22050, 16000), (96000, 22050), (16000, 8000)]),
    ("soxr_hq", 22050, 20812.4),
    *((res_type, 48000, 22050) for res_type in ("kaiser_fast", "kaiser_best", "polyphase", "fft")),
]


@pytest.mark.parametrize(("res_type", "orig_sr", "target_sr"), CASES)
def test_resample(benchmark, res_type, orig_sr, target_sr):
    clips = clips_of(5, orig_sr)[:4]
    options = {"orig_sr": orig_sr, "target_sr": target_sr, "res_type": res_type}
    rival, theirs = "librosa", partial(librosa.resample, **options)
    if res_type == "soxr_hq":
        rival, theirs = "soxr", partial(soxr.resample, in_rate=orig_sr, out_rate=target_sr)
    calls = [
        lambda call=call: [len(call(y)) for y in clips]
        for call in (partial(pyvoice.resample, **options), theirs)
    ]
    ours, other = best_in_turns(benchmark, calls, 5 if "kaiser" in res_type else 30)
    benchmark.extra_info["lines"] = [
        f"resample, {res_type}, {orig_sr} to {target_sr} Hz: {ours / len(clips) * 1e3:.3f} ms, "
        f"{other / ours:.1f}x {rival}"
    ]


@pytest.mark.parametrize(("orig_sr", "target_sr"), [(48000, 16000), (44100, 16000), (8000, 16000)])
def test_resample_stream(benchmark, orig_sr, target_sr):
    chunks = np.split(clips_of(5, orig_sr)[0], 250)
    ours, theirs = (
        pyvoice.ResampleStream(orig_sr, target_sr),
        soxr.ResampleStream(orig_sr, target_sr, 1),
    )
    calls = [
        lambda call=call: [len(call(chunk)) for chunk in chunks]
        for call in (ours.process, theirs.resample_chunk)
    ]
    seconds, other = best_in_turns(benchmark, calls, 30)
    benchmark.extra_info["lines"] = [
        f"ResampleStream, {orig_sr} to {target_sr} Hz: {seconds / len(chunks) * 1e6:.2f} us for "
        f"20 ms, {other / seconds:.1f}x soxr, latency {ours.latency / orig_sr * 1e3:.0f} ms"
    ]
