"""A sample's time is the one that a player shows, however it is reached."""

import numpy as np
import pytest
import soundfile

import pyvoice
from pyvoice.audio import recording
from pyvoice.audio.cuts import Cutter
from tests.audio.files import AWKWARD, copied, encoded, lag, likeness, utterance, video


def assert_heard_at(seconds, y, sr, part, within=0.03):
    assert lag(y, part) / sr == pytest.approx(seconds, abs=within)


def test_a_muted_call():
    y, sr = pyvoice.load(AWKWARD / "muted-5s.webm", sr=16000)
    assert len(y) / sr == pytest.approx(7, abs=0.03)
    assert not y[int(1.2 * sr) : int(5.9 * sr)].any()
    assert_heard_at(6.2, y, sr, utterance()[int(1.2 * sr) :])
    late, _ = pyvoice.load(AWKWARD / "muted-5s.webm", sr=16000, offset=6.2)
    assert likeness(late, y[int(6.2 * sr) :]) > 0.99


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mp4", "aac"),
        ("a.mkv", "aac"),
        ("a.mkv", "flac"),
        ("a.webm", "libopus"),
        ("a.ts", "aac"),
        ("a.ts", "mp2"),
        ("a.ogg", "libopus"),
        ("a.flv", "aac"),
    ],
)
@pytest.mark.parametrize("gap", [0.3, 25])
def test_gaps_are_silence(tmp_path, name, codec, gap):
    path = encoded(tmp_path / name, codec, 48000, gap=(1, gap))
    y, sr = pyvoice.load(path, sr=None)
    assert len(y) / sr == pytest.approx(2 + gap, abs=0.06)
    assert pyvoice.get_duration(path=path) == len(y) / sr
    assert_heard_at(0, y, sr, utterance(sr)[:sr])
    assert_heard_at(1.2 + gap, y, sr, utterance(sr)[int(1.2 * sr) :])
    late, _ = pyvoice.load(path, sr=None, offset=1.5 + gap)
    assert len(late) == len(y) - int((1.5 + gap) * sr)


def test_one_damaged_stamp_is_no_gap(tmp_path):
    data = bytearray(encoded(tmp_path / "a.flv", "aac", 16000).read_bytes())
    whole, _ = pyvoice.load(data)
    tag = 13
    for _ in range(12):
        tag += 15 + int.from_bytes(data[tag + 1 : tag + 4], "big")
    data[tag + 4] = 0x20  # 35 minutes
    with pytest.warns(UserWarning, match="a time stamp is wrong"):
        np.testing.assert_array_equal(pyvoice.load(data)[0], whole)


def test_gaps_count_against_the_limit(tmp_path, monkeypatch):
    days = encoded(tmp_path / "a.mkv", "aac", 48000, gap=(1, 10**6))
    for call in (pyvoice.load, pyvoice.predict):
        with pytest.raises(pyvoice.AudioFileError, match="limit"):
            call(days)
    monkeypatch.setattr(recording, "MOST_DECODED", 60_000)
    with pytest.raises(pyvoice.AudioFileError, match="limit"):
        pyvoice.load(AWKWARD / "muted-5s.webm")


def test_sound_that_starts_late():
    y, sr = pyvoice.load(AWKWARD / "sound-starts-at-3s.mp4", sr=16000)
    assert_heard_at(3, y, sr, utterance(), within=0.002)


@pytest.mark.parametrize(
    ("name", "codec", "start"),
    [("a.mkv", "aac", 3), ("a.ts", "aac", 3), ("a.m2ts", "mp2", 0), ("a.flv", "aac", 100)],
)
def test_sound_that_starts_after_the_pictures(tmp_path, name, codec, start):
    y, sr = pyvoice.load(video(tmp_path / name, codec, 16000, start, start + 2), sr=None)
    assert_heard_at(start, y, sr, utterance(), within=0.07)


@pytest.mark.parametrize(("name", "codec"), [("a.webm", "libopus"), ("a.ts", "aac")])
def test_a_piece_of_a_broadcast_starts_at_its_first_sound(tmp_path, name, codec):
    path = encoded(tmp_path / name, codec, 48000, gap=(-1, 5000))
    assert pyvoice.get_duration(path=path) == pytest.approx(2, abs=0.06)


# The largest difference from the samples that decoding from the start gives.
LONG_FILES = {
    "a.wav": ("pcm_s16le", 22050, 0),
    "adpcm.wav": ("adpcm_ima_wav", 22050, 0),
    "a.aiff": ("pcm_s24be", 22050, 0),
    "a.w64": ("pcm_f32le", 22050, 0),
    "a.au": ("pcm_mulaw", 8000, 0),
    "a.caf": ("pcm_s16be", 22050, 0),
    "a.flac": ("flac", 22050, 0),
    "a.oga": ("flac", 22050, 0),
    "a.wv": ("wavpack", 22050, 0),
    "alac.m4a": ("alac", 22050, 0),
    "a.mp3": ("mp3", 22050, 0),
    "a.mp2": ("mp2", 32000, 1e-4),
    "a.ac3": ("ac3", 32000, 0.01),
    "a.m4a": ("aac", 16000, 1e-4),
    "a.aac": ("aac", 16000, 1e-4),
    "a.ts": ("aac", 44100, 1e-4),
    "a.mka": ("aac", 44100, 1e-4),
    "a.opus": ("libopus", 48000, 0.002),
    "16k.opus": ("libopus", 16000, 0.002),
    "a.webm": ("libopus", 48000, 0.002),
    "a.wma": ("wmav2", 22050, 0),
    "a.ogg": ("VORBIS", 22050, 1e-6),
    "a.nist": ("PCM_16", 16000, 0),
    "vbr.mp3": ("MPEG_LAYER_III", 16000, 0),
    "copy.mp4": ("a.mka", 44100, 1e-4),
}


@pytest.fixture(scope="module")
def long_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")

    def make(name):
        codec, sr, _ = LONG_FILES[name]
        if (folder / name).exists():
            return folder / name
        if codec in LONG_FILES:
            return copied(make(codec), folder / name)
        if codec.isupper():
            soundfile.write(folder / name, utterance(sr, 6), sr, codec)
            return folder / name
        options = {"bit_rate": 48000} if codec in ("wmav2", "mp2") else {}
        if codec == "aac":
            options["options"] = {"aac_pns": "0"}  # or the decoder adds random noise
        return encoded(folder / name, codec, sr, utterance(sr, 6), **options)

    return make


@pytest.mark.parametrize("name", LONG_FILES)
def test_offsets_are_exact(long_file, name):
    path, error = long_file(name), LONG_FILES[name][2]
    whole, sr = pyvoice.load(path, sr=None)
    assert pyvoice.get_duration(path=path) == len(whole) / sr
    assert pyvoice.get_samplerate(path) == sr == LONG_FILES[name][1]
    for offset in (0.5, 2.0001, 4.63, 7.37, 10.5, 11.9, -1.25, -100):
        y, _ = pyvoice.load(path, sr=None, offset=offset, duration=1.5)
        expected = whole[int(offset * sr) :][: int(1.5 * sr)]
        np.testing.assert_allclose(y, expected, rtol=0, atol=error, err_msg=str(offset))
    for offset in (12.5, 1e6, 1e300):
        with pytest.raises(pyvoice.ParameterError, match="past the end"):
            pyvoice.load(path, offset=offset)


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "16k.opus", "a.wma", "a.ogg"])
def test_many_cuts_in_any_order(long_file, name):
    whole, sr = pyvoice.load(long_file(name), sr=None)
    spans = [(0, 1), (0.5, 2), (0.6, 0.1), (2.5, 1), (9, 1), (11, 5), (11.5, None), (4, 1), (0, 1)]
    with Cutter(long_file(name)) as cutter:
        for offset, duration in spans:
            expected = whole[int(offset * sr) :][: duration and int(duration * sr)]
            y = cutter.cut(offset, duration).y
            np.testing.assert_allclose(y, expected, rtol=0, atol=LONG_FILES[name][2])
            y[:] = 0
            with pytest.raises(pyvoice.ParameterError, match="channels are 0 to 0"):
                cutter.cut(offset, duration, channel=1)


def test_overlapping_cuts_cost_one_pass(long_file, monkeypatch):
    with Cutter(long_file("a.wma")) as cutter:
        monkeypatch.setattr(recording, "open_part", None)
        assert {len(cutter.cut(start / 2, 2).y) for start in range(19)} == {44100}
