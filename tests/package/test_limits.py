"""Absurd input is refused quickly, and a lack of memory is an exception."""

import struct
import subprocess
import sys

import numpy as np
import pytest

import pyvoice
from pyvoice.audio import recording
from tests.support.learning import write_wav

CAPPED = """
import resource, sys, numpy as np, pyvoice, av, soxr
y = np.ones(10**7, "f")
pyvoice.extract(y[:9999], 16000), pyvoice.predict(y[:9999], 8000)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**27,) * 2)
for call in sys.argv[1:]:
    try:
        eval(call)
        print("fine")
    except (pyvoice.Error, MemoryError) as error:
        print("MemoryError" if isinstance(error, MemoryError) else error)
print(pyvoice.extract(y[:9999], 16000).shape)
"""


def wav(path, sr=16000, channels=1, claimed=None, n_bytes=32000):
    form = struct.pack(
        "<HHIIHH", 1, channels, sr, min(2 * sr * channels, 2**32 - 1), 2 * channels % 2**16, 16
    )
    size = struct.pack("<I", claimed or n_bytes)
    path.write_bytes(
        b"RIFF" + size + b"WAVEfmt \x10\0\0\0" + form + b"data" + size + b"\1\2" * (n_bytes // 2)
    )
    return str(path)


@pytest.mark.skipif(sys.platform != "linux", reason="reads its own size from /proc")
def test_under_a_memory_cap(tmp_path):
    expected = {
        f"pyvoice.extract({wav(tmp_path / 'a', claimed=2**32 - 9)!r})": "fine",
        f"pyvoice.extract({wav(tmp_path / 'b', sr=1)!r})": "rate of 1 Hz",
        f"pyvoice.extract({wav(tmp_path / 'c', sr=8, n_bytes=325_000)!r})": "rate of 8 Hz",
        f"pyvoice.predict({wav(tmp_path / 'd', sr=2**31 - 1)!r})": "header is wrong",
        f"pyvoice.predict({wav(tmp_path / 'e', channels=30000)!r})": str(tmp_path),
        "pyvoice.stft(y, n_fft=2**21)": "1048576",
        "pyvoice.stft(y, hop_length=1)": "the limit",
        "pyvoice.feature.melspectrogram(y=y, hop_length=1, n_mels=600)": "the limit",
        "pyvoice.stft(y, hop_length=64)": "MemoryError",
        "pyvoice.resample(y, orig_sr=8000, target_sr=96000)": "MemoryError",
        "pyvoice.extract(y, 22050, features='mfcc', hop_length=2)": "MemoryError",
        "pyvoice.Stream(hop_length=1).process(y)": "MemoryError",
    }
    lines = subprocess.check_output(
        [sys.executable, "-c", CAPPED, *expected], text=True, timeout=120
    )
    for wanted, line in zip([*expected.values(), "(193,)"], lines.splitlines(), strict=True):
        assert wanted in line


def test_a_file_past_the_limit_can_still_be_read_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "MOST_DECODED", 50_000)
    path = write_wav(tmp_path / "long.wav", np.zeros(100_000), 16000)
    with pytest.raises(pyvoice.AudioFileError, match="offset and duration"):
        pyvoice.load(path)
    assert len(pyvoice.load(path, sr=None, offset=5)[0]) == 20_000
    assert pyvoice.predict(path).label == "no_speech"


@pytest.mark.parametrize("rates", [(44100, 16000), (8000, 22050)])
def test_resampling_in_pieces_changes_nothing(rates, monkeypatch):
    y, rates = (
        np.random.default_rng(0).standard_normal(50_001, "f"),
        dict(zip(("orig_sr", "target_sr"), rates, strict=True)),
    )
    whole = [pyvoice.resample(y, **rates, fix=fix) for fix in (False, True)]
    monkeypatch.setattr(pyvoice.audio.resampling, "_SAMPLES_PER_CALL", 7000)
    for fix, expected in enumerate(whole):
        np.testing.assert_array_equal(pyvoice.resample(y, **rates, fix=fix), expected)
