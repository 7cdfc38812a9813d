import io
import shutil
import subprocess
import warnings

import numpy as np
import pytest

import pyvoice
from tests.audio.files import AUDIO, REFERENCE, encoded, likeness

NO_AUDIO = {
    "empty.wav": "is empty",
    "header-only.wav": "no audio samples",
    "web-page.mp3": "not audio",
    "video-without-sound.mp4": "no audio stream",
}
PARTIAL = ("cut-short.flac", "cut-short.wav")
WHOLE = sorted(
    {path.name for path in AUDIO.iterdir()}
    - {*NO_AUDIO, *PARTIAL, "joined.mp3", "voice-mail.amr", "README.md", "awkward"}
)


def assert_is_the_utterance(source):
    y, sr = pyvoice.load(source, sr=8000)
    assert (y.dtype, y.ndim, sr) == (np.float32, 1, 8000)
    assert 1.97 <= len(y) / sr <= 2.15
    assert likeness(y, pyvoice.load(REFERENCE, sr=8000)[0]) > 0.9


@pytest.mark.parametrize("name", WHOLE)
def test_whole_files(name):
    assert_is_the_utterance(AUDIO / name)
    assert_is_the_utterance((AUDIO / name).read_bytes())


def test_amr():
    y, sr = pyvoice.load(AUDIO / "voice-mail.amr", sr=None)
    assert (len(y), sr) == (16000, 8000)
    # This codec keeps the spectrum, not the waveform.
    mels = [pyvoice.speech.fbank(x, sr) for x in (y, pyvoice.load(REFERENCE, sr=sr)[0])]
    assert np.corrcoef(mels[0].ravel(), mels[1].ravel())[0, 1] > 0.75


def test_joined_file_gives_both_halves():
    with warnings.catch_warnings(action="ignore"):
        y, sr = pyvoice.load(AUDIO / "joined.mp3", sr=None)
    assert 4 <= len(y) / sr <= 4.3
    for half in np.array_split(y, 2):
        assert likeness(half, pyvoice.load(REFERENCE, sr=sr)[0]) > 0.9


@pytest.mark.parametrize("name", PARTIAL)
def test_cut_files_give_what_is_there(name):
    with warnings.catch_warnings(record=True, action="always") as caught:
        y, sr = pyvoice.load(AUDIO / name, sr=None)
    assert 0.9 <= len(y) / sr <= 1.2
    np.testing.assert_array_equal(y, pyvoice.load(REFERENCE, sr=None)[0][: len(y)])
    assert f"{name} is damaged" in str(caught[0].message)


@pytest.mark.parametrize(("name", "cause"), NO_AUDIO.items())
def test_files_without_audio(name, cause):
    with pytest.raises(pyvoice.AudioFileError, match=f"{name} .*{cause}"):
        pyvoice.load(AUDIO / name)


@pytest.mark.parametrize(
    ("name", "codec", "sr", "options"),
    [
        ("a.wma", "wmav2", 44100, {"bit_rate": 64000}),
        ("a.m4a", "alac", 44100, {}),
        ("a.g722", "g722", 16000, {}),
        ("g722.wav", "g722", 16000, {}),
        ("alaw.wav", "pcm_alaw", 8000, {}),
        ("adpcm.wav", "adpcm_ms", 22050, {}),
        ("double.wav", "pcm_f64le", 96000, {}),
        ("a.caf", "pcm_s24be", 48000, {}),
        ("a.au", "pcm_mulaw", 8000, {}),
        ("a.w64", "pcm_s32le", 48000, {"channels": "7.1"}),
        ("a.wv", "wavpack", 44100, {"channels": "7.1"}),
        ("a.aac", "aac", 44100, {"channels": "stereo"}),
        ("a.ac3", "ac3", 48000, {"channels": "5.1"}),
        ("a.mp2", "mp2", 44100, {}),
        ("a.mka", "flac", 16000, {}),
        ("a.ts", "aac", 48000, {}),
        ("a.mpg", "mp2", 44100, {}),
        ("a.flv", "aac", 44100, {}),
        ("a.avi", "mp3", 44100, {}),
    ],
)
def test_other_kinds_of_file(tmp_path, name, codec, sr, options):
    y, _ = pyvoice.load(encoded(tmp_path / name, codec, sr, **options), sr=8000)
    assert 1.95 <= len(y) / 8000 <= 2.15
    assert likeness(y, pyvoice.load(REFERENCE, sr=8000)[0]) > 0.75


@pytest.mark.filterwarnings("ignore:.*is damaged")
def test_files_joined_at_different_rates(tmp_path):
    parts = [
        encoded(tmp_path / "a.mp3", "mp3", 22050),
        encoded(tmp_path / "b.mp3", "mp3", 44100, channels="stereo"),
    ]
    y, sr = pyvoice.load(b"".join(part.read_bytes() for part in parts), sr=None, mono=False)
    assert (len(y), sr, round(y.shape[1] / sr)) == (2, 44100, 4)
    for half in np.array_split(y[0], 2):
        assert likeness(half, pyvoice.load(REFERENCE, sr=sr)[0]) > 0.9


@pytest.mark.filterwarnings("ignore:.*is damaged")
@pytest.mark.parametrize("name", [*WHOLE, *PARTIAL, "joined.mp3"])
def test_a_files_duration_is_that_of_its_samples(name):
    y, sr = pyvoice.load(AUDIO / name, sr=None)
    assert pyvoice.get_duration(path=AUDIO / name) == len(y) / sr


def test_a_pipe():
    command = ["cat", AUDIO / "piped.wav"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert_is_the_utterance(process.stdout)


def test_open_files_stay_open():
    with open(REFERENCE, "rb") as file:
        assert_is_the_utterance(file)
        assert not file.closed
    assert_is_the_utterance(io.BytesIO(REFERENCE.read_bytes()))


def test_a_path_is_only_ever_a_local_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(REFERENCE, "12:30.wav")
    assert_is_the_utterance("12:30.wav")
    with pytest.raises(FileNotFoundError):
        pyvoice.load(f"file:{REFERENCE}")


@pytest.mark.parametrize("name", ["list.wav", "list.m3u8", "list.ffconcat"])
@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.mp3\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nother.mp3\n#EXT-X-ENDLIST\n",
    ],
)
def test_playlists_are_not_followed(tmp_path, monkeypatch, name, playlist):
    monkeypatch.chdir(tmp_path)
    shutil.copy(AUDIO / "cbr.mp3", "other.mp3")
    (tmp_path / name).write_text(playlist)
    with pytest.raises(pyvoice.AudioFileError):
        pyvoice.load(name)
