"""Synthetic sounds without speech: noise, hum, signals, music and calls."""

import numpy as np
from numpy.random import Generator
from scipy import fft

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice.model.network import RATE


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def wander(rng: Generator, n: int, n_knots: int) -> Array:
    """A random curve of n points with a deviation of about 1."""
    knots = rng.standard_normal(n_knots)
    return np.interp(np.linspace(0, n_knots - 1, n), np.arange(n_knots), knots).astype(FLOAT32)


def noise(rng: Generator, n: int) -> Array:
    """Of any colour; steady, swelling or in beats."""
    hz = fft.rfftfreq(n, 1 / RATE).astype(FLOAT32)
    colour = (hz + 20) ** rng.uniform(-1.2, 0.3) * np.exp(rng.random() * wander(rng, len(hz), 12))
    samples: Array = fft.irfft(fft.rfft(rng.standard_normal(n, FLOAT32)) * colour, n)
    if rng.random() < 0.4:
        samples *= np.exp(rng.uniform(0, 2) * wander(rng, n, int(log_uniform(rng, 3, 80))))
    return samples


def _tone(rng: Generator, hz: Array, amplitudes: Array) -> Array:
    """Harmonics of a pitch contour, read from one period."""
    amplitudes = amplitudes[: max(1, int(RATE / 2 / hz.max()))]
    phases = np.exp(2j * np.pi * rng.random() * rng.random(len(amplitudes)))
    period = fft.irfft(np.concatenate([[0], amplitudes * phases]), 8192).astype(FLOAT32)
    tone: Array = period[(np.cumsum(hz * (8192 / RATE), dtype=float)).astype(int) & 8191]
    return tone / float(period.std())


def _timbre(rng: Generator) -> Array:
    n = int(log_uniform(rng, 1, 120))
    amplitudes: Array = np.arange(1, n + 1) ** -rng.uniform(0.3, 2.5)
    amplitudes *= np.exp(rng.random() * wander(rng, n, 2 + n // 3))
    amplitudes[1::2] *= rng.choice([1, 1, 1, 0.05])
    return amplitudes


def signal(rng: Generator, n: int) -> Array:
    """Hum, buzzers, sirens, sweeps and dial tones."""
    t = np.arange(n) / RATE
    total = np.zeros(n, FLOAT32)
    for _ in range(rng.choice([1, 1, 2])):
        octaves = [
            0 * t,
            0 * t,
            rng.uniform(-1.5, 1.5) * t % rng.uniform(0.5, 4) / 2,
            log_uniform(rng, 0.005, 0.5) * np.sin(2 * np.pi * log_uniform(rng, 0.2, 8) * t),
        ][rng.integers(4)]
        base = rng.choice([50, 60, log_uniform(rng, 70, 400), log_uniform(rng, 70, 3000)])
        total += _tone(rng, base * 2**octaves, _timbre(rng))
    if rng.random() < 0.4:
        total *= (t * log_uniform(rng, 0.5, 8) + rng.random()) % 1 < rng.uniform(0.2, 0.8)
    return total


def _part(rng: Generator, n: int, beat: float) -> Array:
    """One instrument, plucked or bowed, or a drum."""
    timbre, centre = _timbre(rng), log_uniform(rng, 60, 900)
    attack, decay = log_uniform(rng, 0.002, 0.1), log_uniform(rng, 0.05, 5)
    vibrato, ring = rng.choice([0, 0, 0.005, 0.02]), rng.choice([1, 1, 2])
    drum = noise(rng, n) if rng.random() < 0.15 else None
    part, begin = np.zeros(n, FLOAT32), 0
    while begin < n:
        length = int(beat * rng.choice([0.5, 1, 1, 2]) * RATE)
        t = (
            np.arange(min(int(length * ring * rng.uniform(0.7, 1)), n - begin), dtype=FLOAT32)
            / RATE
        )
        hz = centre * 2 ** (rng.integers(-7, 8) / 12) * (1 + vibrato * np.sin(35 * t))
        if drum is None:
            bright = np.exp(-2 * t / decay)
            note = bright * _tone(rng, hz, timbre) + (1 - bright) * _tone(rng, hz, timbre[:4])
        else:
            note = drum[: len(t)] / drum.std() * np.exp(-15 * t)
        shape = np.minimum(1, np.minimum(t, t[::-1] + 0.001) / attack) * np.exp(-t / decay)
        part[begin : begin + len(t)] += rng.choice([0.1, 0.6, 1, 1]) * shape * note
        begin += length
    return part


def music(rng: Generator, n: int) -> Array:
    beat = log_uniform(rng, 0.15, 0.7)
    mix: Array = np.sum([_part(rng, n, beat) for _ in range(rng.choice([1, 1, 2, 3, 4]))], axis=0)
    return mix


def calls(rng: Generator, n: int) -> Array:
    """Barks, cries, squeals and engines: a gliding, rough tone through resonances that stay put."""
    base, seconds = log_uniform(rng, 330, 1600), log_uniform(rng, 0.1, 2)
    if rng.random() < 0.15:
        base, seconds = log_uniform(rng, 30, 330), rng.uniform(1, 3)
    timbre, rough = np.arange(1, 200) ** -rng.uniform(0, 1.5), log_uniform(rng, 0.002, 0.15)
    glide, breath, pause = (
        rng.uniform(0, 0.7),
        log_uniform(rng, 0.01, 1.5),
        log_uniform(rng, 0.03, 1),
    )
    sound, begin = np.zeros(3 * n + 4 * RATE, FLOAT32), int(rng.integers(RATE // 4))
    while begin < n:
        length = int(RATE * seconds * rng.uniform(0.7, 1.4))
        arch = np.sin(
            np.pi * np.linspace(0.001, 0.999, length, dtype=FLOAT32) ** rng.uniform(0.4, 1.2)
        )
        octaves = glide * (arch - 0.7 + 0.3 * wander(rng, length, 2 + length // 3000))
        hz = base * 2 ** (octaves + rough * wander(rng, length, 2 + length // 60))
        call = _tone(rng, hz, timbre) + breath * rng.standard_normal(length, FLOAT32)
        sound[begin : begin + length] = call * arch ** rng.uniform(0.3, 2.5)
        begin += length + int(RATE * pause * rng.uniform(0.6, 1.5))
    hz = fft.rfftfreq(n, 1 / RATE).astype(FLOAT32)
    centres = [log_uniform(rng, 400, 1500), *rng.uniform(900, 5000, rng.integers(4)).tolist()]
    gains = sum(
        rng.random() / (1 + ((hz - at) / (at * rng.uniform(0.07, 0.4))) ** 2) for at in centres
    )
    resonant: Array = fft.irfft(fft.rfft(sound[:n]) * gains, n)
    return resonant
