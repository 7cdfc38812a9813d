"""The measures of a voice against Praat and openSMILE, each on the same 5 s clips."""

import opensmile
import pytest
from parselmouth.praat import call

import pyvoice
from benchmarks.clips import clips_of
from benchmarks.timing import best_in_turns
from pyvoice import feature
from tests.support import praat

TARGET = 20


def jitter_and_shimmer(y, sr):
    pulses = praat.pulses(y, sr)
    return praat.jitter(y, sr, pulses), praat.shimmer(y, sr, pulses)


def pairs(sr):
    """Ours and theirs, both with a frame every 10 ms."""
    frames = {"sr": sr, "hop_length": sr // 100}
    cycles, voice = pyvoice.Extractor(sr, ("jitter", "shimmer")), pyvoice.Extractor(16000, "voice")
    smile = opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02, opensmile.FeatureLevel.Functionals)
    return {
        "pitch": (
            lambda y: feature.pitch_track(y, **frames),
            lambda y: praat.sound(y, sr).to_pitch(0.01),
        ),
        "formants": (
            lambda y: feature.formants(y, **frames),
            lambda y: praat.sound(y, sr).to_formant_burg(0.01),
        ),
        "intensity": (
            lambda y: feature.intensity(y, **frames),
            lambda y: call(praat.sound(y, sr), "To Intensity", 100, 0.01, True),
        ),
        "hnr": (lambda y: feature.hnr(y, **frames), lambda y: praat.hnr(y, sr)),
        "cpps": (lambda y: feature.cpps(y, **frames), lambda y: praat.cpps(y, sr, step=0.01)),
        "jitter and shimmer": (lambda y: cycles(y, sr), lambda y: jitter_and_shimmer(y, sr)),
        "voice set": (lambda y: voice(y, sr), lambda y: smile(y, sr)),
    }


@pytest.mark.parametrize("sr", [16000, 48000])
@pytest.mark.parametrize("name", pairs(16000))
def test_measure(benchmark, name, sr):
    clips = clips_of(5, sr)[::4]
    calls = [lambda measure=measure: list(map(measure, clips)) for measure in pairs(sr)[name]]
    ours, theirs = (seconds / len(clips) for seconds in best_in_turns(benchmark, calls, 3))
    benchmark.extra_info["lines"] = [
        f"{name}, 5 s at {sr} Hz: {ours * 1e3:.2f} ms against {theirs * 1e3:.1f}, "
        f"{theirs / ours:.0f} times (target: {TARGET})"
    ]
