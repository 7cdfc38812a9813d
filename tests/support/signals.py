"""Seeded test signals, and strategies for the arguments that go with them."""

from pathlib import Path

import numpy as np
from hypothesis import strategies as st

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
EXAMPLES = ROOT / "examples"
SR = 22050


def noise(*shape, seed=0, dtype=np.float32):
    return (0.1 * np.random.default_rng(seed).standard_normal(shape)).astype(dtype)


def vowel(n, seed=0, dtype=np.float32, sr=SR):
    """A gliding harmonic tone over faint noise."""
    rng = np.random.default_rng(seed)
    pitch = rng.uniform(90, 280) * (1 + 0.05 * np.sin(np.linspace(0, 5, n) + seed))
    phase = 2 * np.pi * np.cumsum(pitch) / sr
    tone = sum(np.sin(k * phase + rng.uniform(0, 6)) / k for k in range(1, 13))
    return (0.2 * tone + 0.003 * rng.standard_normal(n)).astype(dtype)


def chirp(n, dtype=np.float32):
    t = np.arange(n)
    return (0.5 * np.sin(np.pi * 0.45 * t * t / n) + noise(n) * 1e-3).astype(dtype)


def clicks(n, dtype=np.float32):
    y = noise(n, dtype=dtype) * 1e-2
    y[::1777] += 0.9
    return y


SYNTHETIC = {"noise": noise, "vowel": vowel, "chirp": chirp, "clicks": clicks}

dtypes = st.sampled_from([np.float32, np.float64])
rates = st.sampled_from([16000, 22050, 44100, 48000])
norms = st.sampled_from([np.inf, 1, 2, 3.5, None])


@st.composite
def clips(draw, least=2100, most=9000):
    make = draw(st.sampled_from([noise, vowel]))
    return make(draw(st.integers(least, most)), seed=draw(st.integers(0, 999)), dtype=draw(dtypes))


@st.composite
def framings(draw, sizes=(256, 400, 441, 512, 551, 960, 1024, 2048)):
    n_fft = draw(st.sampled_from(sizes))
    return {
        "n_fft": n_fft,
        "hop_length": draw(st.integers(max(1, n_fft // 8), n_fft + 50)),
        "win_length": draw(st.none() | st.integers(n_fft // 2, n_fft)),
        "window": draw(st.sampled_from(["hann", "hamming", "blackman", ("kaiser", 5.0)])),
        "center": draw(st.booleans()),
        "pad_mode": draw(st.sampled_from(["constant", "reflect", "symmetric", "edge"])),
    }


kaldi_settings = st.fixed_dictionaries(
    {
        "sr": st.sampled_from([8000, 16000, 44100]),
        "n_mels": st.integers(20, 40),
        "frame_length_ms": st.sampled_from([25, 20, 40]),
        "frame_shift_ms": st.sampled_from([10, 12.5, 45]),
        "window_type": st.sampled_from(
            ["povey", "hamming", "hanning", "hann", "sine", "blackman", "rectangular"]
        ),
        "blackman_coeff": st.sampled_from([0.42, 0.45]),
        "preemph_coeff": st.sampled_from([0.97, 0, 0.5]),
        "low_freq": st.sampled_from([20, 0, 100]),
        "high_freq": st.sampled_from([0, -400, 3800]),
        "energy_floor": st.sampled_from([0, 1, 3e9]),
        **dict.fromkeys(("remove_dc_offset", "round_to_power_of_two", "snip_edges"), st.booleans()),
        **dict.fromkeys(
            ("use_energy", "raw_energy", "htk_compat", "scale_to_int16"), st.booleans()
        ),
    }
)
