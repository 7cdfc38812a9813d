"""Small labelled tables and corpora."""

import wave

import numpy as np
from click.testing import CliRunner

import pyvoice
from pyvoice.cli import main
from tests.support.signals import EXAMPLES


def blobs(n=120, d=6, n_classes=2, gap=2.0, seed=0):
    """Features, labels, and speakers with four rows each."""
    rng, speakers = np.random.default_rng(seed), np.arange(n) // 4
    y = speakers % n_classes
    return rng.standard_normal((n, d)) + gap * np.eye(d)[y], y, speakers


def only_speakers(n_speakers=100, seed=0):
    """Each speaker has a place of their own, which says nothing of their label."""
    rng, speakers = np.random.default_rng(seed), np.repeat(np.arange(n_speakers), 8)
    X = rng.standard_normal((n_speakers, 20))[speakers] + 0.05 * rng.standard_normal(
        (len(speakers), 20)
    )
    return X, np.array(["female", "male"])[speakers % 2], speakers


def buzz(hz, sr, seconds=0.4, seed=0):
    t = np.arange(int(sr * seconds)) / sr
    tone = sum(np.sin(2 * np.pi * k * hz * t) / k for k in range(1, 12))
    return 0.2 * tone + 0.01 * np.random.default_rng(seed).standard_normal(len(t))


def spoken_corpus(folder, n_speakers=12, write=None):
    """A manifest of the two example voices, each speaker at a pitch and tilt of their own.

    `write(path, y, label)` stores a clip of 16 kHz, and returns the path that it used.
    """
    rng, lines = np.random.default_rng(0), ["path,label,speaker"]
    voices = {label: example(label) for label in ("female", "male")}
    for speaker in range(n_speakers):
        label = ("female", "male")[speaker % 2]
        y = pyvoice.resample(voices[label], orig_sr=16000, target_sr=rng.uniform(14500, 17500))
        y = np.convolve(y, [1, rng.uniform(-0.6, 0.6)])
        for take in range(3):
            begin, path = rng.integers(len(y) - 28000), folder / f"{speaker}-{take}.wav"
            clip = rng.uniform(0.2, 0.7) * y[begin : begin + 28000] + rng.normal(0, 3e-4, 28000)
            path = write(path, clip, label) if write else write_wav(path, clip, 16000)
            lines.append(f"{path.name},{label},s{speaker}")
    (folder / "manifest.csv").write_text("\n".join(lines))
    return folder / "manifest.csv"


def example(label):
    return pyvoice.load(EXAMPLES / f"{label}.flac", sr=16000)[0]


def calibration_error(shares, y):
    """The expected one, of the likeliest class, over ten bins."""
    confidence = shares.max(axis=1)
    gaps = confidence - (shares.argmax(axis=1) == y)
    return np.abs(np.bincount(np.minimum(10 * confidence, 9).astype(int), gaps)).sum() / len(y)


def write_wav(path, y, sr):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, sr, 0, "NONE", ""))
        file.writeframes((np.clip(y, -1, 1) * 32767).astype("<i2").tobytes())
    return path


def buzz_corpus(folder, rates=(16000,), n_speakers=16, seconds=0.4):
    """A manifest of low "male" and high "female" buzzes, two for each speaker."""
    lines = ["path,label,speaker,corpus,age"]
    for i in range(2 * n_speakers):
        speaker, sr = i // 2, rates[i // 4 % len(rates)]
        label, hz = (("female", 210), ("male", 110))[speaker % 2]
        write_wav(folder / f"{i}.wav", buzz(hz + speaker + i % 2, sr, seconds, i), sr)
        lines.append(f"{i}.wav,{label},s{speaker},c{speaker // 2 % 2},twenties")
    (folder / "manifest.csv").write_text("\n".join(lines))
    return folder / "manifest.csv"


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result
