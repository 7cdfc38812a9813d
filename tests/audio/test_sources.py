"""The ways that audio is handed over: pipes, open files, arrays and Hugging Face's values."""

import io
import os
import subprocess
import sys
import threading
import types
import zipfile

import numpy as np
import pytest
import soundfile

import pyvoice
from pyvoice.audio import cuts
from pyvoice.audio.clips import blocks, rereadable, whole_clip
from tests.audio.files import AUDIO, AWKWARD, REFERENCE, encoded, utterance
from tests.support.signals import noise

OPPOSITE = AWKWARD / "opposite-polarity.flac"


def piped(path):
    copy = "import sys; sys.stdout.buffer.write(open(sys.argv[1], 'rb').read())"
    return subprocess.Popen([sys.executable, "-Sc", copy, path], stdout=subprocess.PIPE)


@pytest.mark.parametrize("name", ["voice-memo.m4a", "piped.wav", "piped.flac", "video.mp4"])
def test_pipes(name):
    with piped(AUDIO / name) as process:
        np.testing.assert_array_equal(
            pyvoice.load(process.stdout)[0], pyvoice.load(AUDIO / name)[0]
        )


@pytest.mark.parametrize("name", ["piped.wav", "vbr-no-length-header.mp3", "vorbis.ogg"])
@pytest.mark.filterwarnings("ignore:.*is damaged")
def test_the_start_of_a_pipe_that_never_ends(name):
    data = (AUDIO / name).read_bytes()

    class Endless:
        n_given = 0

        def read(self, n):
            self.n_given += len(data)
            assert self.n_given < 10**7
            return data[44:] if name == "piped.wav" and self.n_given > len(data) else data

    y, _ = pyvoice.load(Endless(), sr=None, duration=20)
    assert len(y) == 20 * pyvoice.get_samplerate(data)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[REFERENCE.read_bytes()]).start()
    np.testing.assert_array_equal(pyvoice.load(tmp_path / "pipe", sr=None)[0], utterance())


def test_a_pipe_can_be_read_twice():
    with piped(REFERENCE) as process, rereadable(process.stdout) as read:
        for _ in range(2):
            np.testing.assert_array_equal(np.concatenate([y for y, _ in read()]), utterance())


@pytest.mark.parametrize("name", ["reference.wav", "cbr.mp3", "vorbis.ogg"])
@pytest.mark.parametrize("place", [(0, os.SEEK_END), (1000,)])
def test_a_buffer_that_was_not_rewound(name, place):
    buffer = io.BytesIO((AUDIO / name).read_bytes())
    buffer.seek(*place)
    with pytest.raises(pyvoice.AudioFileError, match=r"rewind it with seek\(0\)"):
        pyvoice.load(buffer)


def test_a_file_inside_another_is_read_from_where_it_starts():
    buffer = io.BytesIO(b"key " + (AUDIO / "float32.wav").read_bytes())
    buffer.seek(4)
    assert pyvoice.get_duration(path=buffer) == 2
    np.testing.assert_array_equal(pyvoice.load(buffer, sr=None)[0], utterance())


def test_descriptors_and_members_of_archives(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(AUDIO / "float32.wav", "a.wav")
    with open(AUDIO / "float32.wav", "rb") as file, zipfile.ZipFile(tmp_path / "a.zip") as archive:
        for source in (file.fileno(), file.fileno(), archive.open("a.wav")):
            np.testing.assert_array_equal(pyvoice.load(source, sr=None)[0], utterance())


@pytest.mark.parametrize("container", ["WAV", "FLAC"])
@pytest.mark.parametrize("error", [OSError, KeyboardInterrupt])
def test_a_failed_read_is_not_taken_for_the_end(container, error):
    class Failing(io.BytesIO):
        def readinto(self, buffer):
            if self.tell() > 100_000:
                raise error("the disk has gone")
            return super().readinto(buffer)

    soundfile.write(buffer := Failing(), noise(400_000), 16000, format=container)
    buffer.seek(0)
    with pytest.raises(error, match="the disk has gone"):
        pyvoice.load(buffer)


def test_a_sound_file():
    with soundfile.SoundFile(AUDIO / "stereo.wav") as sound:
        assert pyvoice.get_samplerate(sound) == 16000
        assert pyvoice.get_duration(path=sound) == 2
        for arguments in ({"duration": 1}, {"offset": 0.5, "duration": 1, "mono": False}):
            expected, _ = pyvoice.load(AUDIO / "stereo.wav", **arguments)
            np.testing.assert_array_equal(pyvoice.load(sound, **arguments)[0], expected)
        assert len(pyvoice.load(sound, sr=None)[0]) == 8000


def test_no_duration_is_no_samples():
    assert pyvoice.load(REFERENCE, duration=0)[0].shape == (0,)
    assert pyvoice.load(AUDIO / "stereo.wav", duration=0, mono=False)[0].shape == (2, 0)


def test_opposite_polarity():
    with pytest.warns(UserWarning, match="opposite polarity"):
        mean, sr = pyvoice.load(OPPOSITE, sr=None)
    channels, _ = pyvoice.load(OPPOSITE, sr=None, mono=False)
    np.testing.assert_array_equal(mean, channels.mean(axis=0))
    voice = pyvoice.predict(channels[0], sr)
    assert voice.label != "no_speech"
    for clip in ((OPPOSITE,), (channels, sr), (channels * [[1], [0.7]], sr)):
        assert pyvoice.predict(*clip).label == voice.label
        assert voice.label in [turn.label for turn in pyvoice.segments(*clip)]
    for clip in ((OPPOSITE,), (channels, sr)):
        heard, expected = (
            pyvoice.extract(*clip),
            pyvoice.extract((channels[0] - channels[1]) / 2, sr),
        )
        np.testing.assert_array_equal(heard, expected)


def test_polarity_that_turns_midway(tmp_path, monkeypatch):
    monkeypatch.setattr(cuts, "VALUES_PER_BLOCK", 16000)
    y = utterance(times=3).astype(np.float32)
    signs = np.repeat([1, -1, 1], 32000)
    soundfile.write(tmp_path / "a.wav", np.stack([y, y * signs], axis=1), 16000, "FLOAT")
    heard = np.concatenate([block for block, _ in blocks(tmp_path / "a.wav", None)])
    np.testing.assert_array_equal(heard, y)


@pytest.mark.parametrize(("name", "codec"), [("a.wav", "pcm_s16le"), ("a.mp3", "mp3")])
def test_blocks_are_the_whole_file(tmp_path, monkeypatch, name, codec):
    monkeypatch.setattr(cuts, "VALUES_PER_BLOCK", 5000)
    path = encoded(tmp_path / name, codec, 16000, channels="stereo")
    channels, _ = pyvoice.load(path, sr=None, mono=False)
    for channel, expected in ((None, channels.mean(axis=0)), (1, channels[1])):
        pieces = [block for block, _ in blocks(path, None, channel)]
        assert max(map(len, pieces)) <= 5000
        np.testing.assert_array_equal(np.concatenate(pieces), expected)


@pytest.mark.parametrize("call", [pyvoice.predict, pyvoice.extract])
def test_a_batch_is_not_taken_for_channels(call):
    with pytest.raises(pyvoice.ParameterError, match=r"Extractor\.batch"):
        call(noise(32, 16000), 16000)
    call(noise(8, 16000), 16000)


class AudioDecoder:
    """As much of torchcodec's as pyvoice uses."""

    def get_all_samples(self):
        return types.SimpleNamespace(data=utterance()[np.newaxis], sample_rate=16000)


@pytest.mark.parametrize(
    "make",
    [
        lambda: {"array": utterance(), "sampling_rate": 16000, "path": "elsewhere.wav"},
        lambda: {"array": utterance().tolist(), "sampling_rate": 16000},
        lambda: {"bytes": REFERENCE.read_bytes(), "path": "elsewhere.wav"},
        lambda: {"bytes": None, "path": str(REFERENCE)},
        AudioDecoder,
    ],
)
def test_hugging_face_values(make):
    assert whole_clip(make(), None)[1] == 16000
    assert pyvoice.predict(make()) == pyvoice.predict(REFERENCE)
    np.testing.assert_array_equal(pyvoice.extract(make()), pyvoice.extract(REFERENCE))
    np.testing.assert_array_equal(
        pyvoice.Extractor().batch([make()])[0], pyvoice.extract(REFERENCE)
    )


def test_a_whole_row_is_not_an_audio_value():
    with pytest.raises(pyvoice.ParameterError, match=r"row\['audio'\]"):
        pyvoice.predict({"audio": {"path": str(REFERENCE)}, "text": "hello"})
