"""Rooms, microphones and telephone lines."""

import numpy as np
from numpy.random import Generator
from scipy import fft

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice.model.network import RATE
from pyvoice.training.voice.sounds import log_uniform, wander


def _room(rng: Generator, n: int) -> Array:
    """An impulse response: the direct sound, and a tail of decaying noise."""
    t = np.arange(n, dtype=FLOAT32) / RATE
    tail: Array = rng.standard_normal(n, FLOAT32) * np.exp(-6.9 * t / rng.uniform(0.1, 0.9))
    tail *= log_uniform(rng, 0.15, 1.8) / float(np.linalg.norm(tail))
    tail[0] = 1
    return tail


def coloured(rng: Generator, samples: Array, brightness_db: float = 0) -> Array:
    """Through a random equaliser, sometimes in a room. `brightness_db` lifts all but the lows."""
    n = fft.next_fast_len(len(samples) + RATE // 2, real=True)
    pitch_scale = np.linspace(0, 1, 64)
    gain_db = rng.uniform(0, 5) * wander(rng, 64, int(rng.integers(3, 10)))
    gain_db += rng.normal(0, 5) * pitch_scale + brightness_db * np.minimum(pitch_scale / 0.4, 1)
    hz = 300 * (1 + RATE / 600) ** pitch_scale - 300
    gains = np.interp(fft.rfftfreq(n, 1 / RATE), hz, 10 ** (gain_db / 20)).astype(FLOAT32)
    spectrum = fft.rfft(samples, n) * gains
    if rng.random() < 0.3:
        spectrum *= fft.rfft(_room(rng, RATE // 2), n)
    filtered: Array = fft.irfft(spectrum, n)[: len(samples)]
    return filtered


def band_limited(samples: Array, low: float, high: float, order: float = 4) -> Array:
    n = fft.next_fast_len(len(samples), real=True)
    hz = fft.rfftfreq(n, 1 / RATE).astype(FLOAT32) + 1
    gains = np.clip((high - hz) / 300 + 0.5, 0, 1) ** 2 / (1 + (low / hz) ** order)
    filtered: Array = fft.irfft(fft.rfft(samples, n) * gains, n)[: len(samples)]
    return filtered


def transmitted(rng: Generator, samples: Array) -> Array:
    """Perhaps clipped, and perhaps cut to a narrower band, with the noise of a coarse quantiser."""
    if rng.random() < 0.1:
        limit = float(np.abs(samples).max()) * rng.uniform(0.2, 0.8)
        samples = np.clip(samples, -limit, limit)
    draw = rng.random()
    if draw < 0.22:
        samples = samples * (
            1 + log_uniform(rng, 0.005, 0.1) * rng.standard_normal(len(samples), FLOAT32)
        )
        high = rng.uniform(3300, 3950)
        return band_limited(samples, rng.uniform(200, 350), high, rng.uniform(2, 12))
    if draw < 0.42:
        high = rng.choice([3900, rng.uniform(3900, 8000), 9000])
        return band_limited(samples, log_uniform(rng, 30, 250), float(high))
    return samples
