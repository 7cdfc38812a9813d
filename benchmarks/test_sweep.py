"""Settings and inputs that nothing was tuned to. Each line gives a function's worst cases."""

import itertools
import timeit
import warnings
from functools import partial

import auvux.dsp as auvux
import librosa
import numpy as np
import pytest
import sonara

import pyvoice
from benchmarks.clips import clips_of

USUAL = {"seconds": 2, "sr": 22050, "n_fft": 2048, "hop": 512, "form": "float32"}
FORMS = {
    "float32": lambda y: y,
    "float64": lambda y: y.astype(float),
    "int16": lambda y: (y * 32767).astype(np.int16),
    "stereo": lambda y: np.stack([y, y[::-1]]),
    "strided": lambda y: np.repeat(y, 2)[::2],
}
CHANGES = [
    {"seconds": 0.1},
    {"seconds": 30},
    {"sr": 8000},
    {"sr": 96000},
    *({"n_fft": n, "hop": n // 4} for n in (64, 128, 400, 441, 551, 1000, 1009, 4096, 16384)),
    {"n_fft": 16384, "seconds": 0.1},
    {"hop": 1, "seconds": 0.1},
    {"hop": 8192, "seconds": 30},
    *({"form": form} for form in FORMS if form != "float32"),
    {"varying": True},
]


def framed(name, *takes, **fixed):
    def call(lib, y, sr, n_fft, hop):
        known = {"sr": sr, "n_fft": n_fft, "frame_length": n_fft, "hop_length": hop}
        function = (
            getattr(lib.feature, name, None)
            or getattr(lib.effects, name, None)
            or getattr(lib, name)
        )
        return function(y=y, **{key: known[key] for key in takes}, **fixed)

    return call


SPECTRAL = ("melspectrogram", "mfcc", "chroma_stft", "piptrack")
SHAPES = ("centroid", "bandwidth", "rolloff")
WORK = {
    **{
        n: framed(n, "sr", "n_fft", "hop_length")
        for n in (*SPECTRAL, *(f"spectral_{s}" for s in SHAPES))
    },
    **{n: framed(n, "n_fft", "hop_length") for n in ("stft", "spectral_flatness", "harmonic")},
    **{n: framed(n, "frame_length", "hop_length") for n in ("rms", "zero_crossing_rate", "trim")},
    "spectral_contrast": framed(
        "spectral_contrast", "sr", "n_fft", "hop_length", n_bands=3, fmin=400
    ),
    "yin": framed("yin", "sr", "frame_length", "hop_length", fmin=400, fmax=900),
    "pyin": framed("pyin", "sr", "frame_length", "hop_length", fmin=400, fmax=900, resolution=0.5),
    "time_stretch": framed("time_stretch", "n_fft", "hop_length", rate=1.1),
    "cqt": framed("cqt", "sr", "hop_length", n_bins=72),
    "tonnetz": framed("tonnetz", "sr", "hop_length", n_octaves=6),
}
PEERS = {
    "melspectrogram": (auvux.MelSpectrogram, sonara.melspectrogram),
    "mfcc": (auvux.MFCC, sonara.mfcc),
    "stft": (auvux.STFT,),
}


def seconds_of(call):
    """None if the library refuses the settings."""
    try:
        call()
    except Exception:
        return None
    once = timeit.timeit(call, number=1)
    return min([once, *timeit.repeat(call, number=1, repeat=min(30, int(0.04 / once)))])


def times_for(name, seconds, sr, n_fft, hop, form, varying=False):
    y = FORMS[form](np.resize(clips_of(60)[0], int(seconds * sr)))
    floats = y / np.float32(32768) if form == "int16" else y

    def rival(library, samples):
        """If varying, no call has the settings of an earlier one."""
        steps = itertools.count() if varying else itertools.repeat(0)
        per_hop = 0 if name in ("cqt", "tonnetz") else 1  # those need a hop with many factors of 2
        return lambda: library(samples, sr + (step := next(steps)), n_fft, hop + per_hop * step)

    def peer(make):
        plans = {}

        def call(samples, sr, n_fft, hop):
            settings = {"sr": sr, "n_fft": n_fft, "hop_length": hop}
            if not isinstance(make, type):
                return make(y=samples, **settings)
            return (plans.get(sr) or plans.setdefault(sr, make(**settings)))(samples)

        return call

    ours = seconds_of(rival(partial(WORK[name], pyvoice), y))
    reference = seconds_of(rival(partial(WORK[name], librosa), floats))
    peers = [
        seconds_of(rival(peer(make), floats)) for make in PEERS.get(name, ()) if form != "float64"
    ]
    assert ours or not reference, "pyvoice refuses what librosa takes"
    return ours, reference, min(filter(None, [reference, *peers]), default=None)


@pytest.mark.parametrize("name", WORK)
def test_sweep(benchmark, name):
    ratios = []

    def sweep():
        for change in CHANGES:
            ours, reference, fastest = times_for(name, **USUAL | change)
            if reference:
                ratios.append((reference / ours, fastest / ours, change))

    with warnings.catch_warnings(action="ignore"):
        benchmark.pedantic(sweep, rounds=1)
    benchmark.extra_info["lines"] = [
        f"{name} over {rival}, worst of {len(ratios)}: "
        + "; ".join(
            f"{r[place]:.2f}x at {r[2]}" for r in sorted(ratios, key=lambda r: r[place])[:3]
        )
        for place, rival in enumerate(("librosa", "the fastest peer")[: 1 + (name in PEERS)])
    ]
