"""A file that goes in parts gives the vector of the same samples as one array."""

import numpy as np
import pytest

import pyvoice
from pyvoice.extraction import long_files
from pyvoice.extraction.families import FAMILIES
from tests.support.learning import write_wav
from tests.support.signals import EXAMPLES, noise

TRACKED = ["pitch", "formants", "formant_bandwidths", "hnr", "jitter", "shimmer", "voice"]


@pytest.fixture(scope="module")
def recording():
    """Two voices with silence between, and the loudest last, so that the floor must be surveyed."""
    female, male = (pyvoice.load(EXAMPLES / f"{name}.flac")[0] for name in ("female", "male"))
    turns = [0.01 * male, np.zeros(30000), 0.2 * female, noise(50001) / 99, 0.1 * male] * 4
    return np.concatenate([*turns, 0.9 * female / np.abs(female).max()]).astype(np.float32)


@pytest.fixture(autouse=True)
def _short_parts(monkeypatch):
    monkeypatch.setattr(long_files, "MOST_HELD", 100_000)
    monkeypatch.setattr(long_files, "_PART_LENGTH", 70_000)


def in_blocks(y, sr, passes):
    def read():
        passes.append(1)
        return ((y[begin : begin + 33333], sr) for begin in range(0, len(y), 33333))

    return read


@pytest.mark.parametrize(
    ("options", "n_passes"),
    [
        (
            {
                "features": [name for name in FAMILIES if name not in TRACKED],
                "pooling": ["mean", "std"],
            },
            2,
        ),
        ({"front_end": "classic", "center": False, "chroma_from": "powers"}, 2),
        ({"hop_length": 384, "pad_mode": "reflect", "harmonic": False}, 2),
        ({"tuning": 0.1, "floor_db": -60}, 1),
        ({"features": ["dominant"]}, 1),
    ],
)
def test_parts_give_the_whole_clips_values(recording, options, n_passes):
    extractor, passes = pyvoice.Extractor(**options), []
    found = extractor.of_blocks(in_blocks(recording, 22050, passes))
    np.testing.assert_allclose(found, extractor(recording, 22050), rtol=1e-4, atol=1e-5)
    assert len(passes) == n_passes


@pytest.mark.parametrize("hop_length", [512, 30000])
def test_parts_judge_a_voice_by_what_is_near_them(hop_length):
    turns = [pyvoice.load(EXAMPLES / f"{name}.flac")[0] for name in ("female", "male")]
    y = np.concatenate(turns * 6)
    extractor, passes = pyvoice.Extractor(features=TRACKED, hop_length=hop_length), []
    found = extractor.of_blocks(in_blocks(y, 22050, passes))
    np.testing.assert_allclose(found, extractor(y, 22050), rtol=0.01, atol=0.005)
    assert len(passes) == 1


@pytest.mark.parametrize("sr", [8000, 48000])
def test_a_long_file_at_another_rate(recording, sr, tmp_path):
    write_wav(tmp_path / "long.wav", pyvoice.resample(recording, orig_sr=22050, target_sr=sr), sr)
    # At 8 kHz two tunings of this recording are within one peak of each other.
    extractor = pyvoice.Extractor(tuning=0.1)
    expected = extractor(*pyvoice.load(tmp_path / "long.wav", sr=None))
    np.testing.assert_allclose(extractor(tmp_path / "long.wav"), expected, 1e-4, 1e-5)
