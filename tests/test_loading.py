import io
import shutil
import warnings

import librosa
import numpy as np
import pytest

import pyvoice
from tests.signals import ROOT, noise

AUDIO = ROOT / "tests" / "audio"
REFERENCE = AUDIO / "reference.wav"
NO_AUDIO = {
    "empty.wav": "is empty",
    "header-only.wav": "no audio samples",
    "web-page.mp3": "not audio",
    "video-without-sound.mp4": "no audio stream",
}
PARTIAL = ("cut-short.flac", "cut-short.wav")
WHOLE = sorted(
    {path.name for path in AUDIO.iterdir()} - {*NO_AUDIO, *PARTIAL, "joined.mp3", "README.md"}
)


def likeness(y, reference):
    """The highest correlation of the two at any lag."""
    n = len(y) + len(reference)
    products = np.fft.irfft(np.fft.rfft(y, n) * np.fft.rfft(reference, n).conj(), n)
    return products.max() / np.linalg.norm(y) / np.linalg.norm(reference)


def assert_is_the_utterance(source):
    y, sr = pyvoice.load(source, sr=8000)
    assert (y.dtype, y.ndim, sr) == (np.float32, 1, 8000)
    assert 1.97 <= len(y) / sr <= 2.15
    assert likeness(y, pyvoice.load(REFERENCE, sr=8000)[0]) > 0.9


@pytest.mark.parametrize("name", WHOLE)
def test_whole_files(name):
    assert_is_the_utterance(AUDIO / name)
    assert_is_the_utterance((AUDIO / name).read_bytes())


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
    assert name.endswith(".wav") or f"{name} is damaged" in str(caught[0].message)


@pytest.mark.parametrize(("name", "cause"), NO_AUDIO.items())
def test_files_without_audio(name, cause):
    with pytest.raises(pyvoice.AudioFileError, match=f"{name} .*{cause}"):
        pyvoice.load(AUDIO / name)


@pytest.mark.parametrize(
    "name",
    [
        "reference.wav",
        "float32.wav",
        "pcm-24bit-48k.wav",
        "pcm-u8.wav",
        "stereo.wav",
        "mulaw-8k.wav",
        "plain.flac",
        "surround.flac",
    ],
)
@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"sr": None, "mono": False},
        {"sr": 8000, "mono": False, "res_type": "soxr_lq"},
        {"sr": None, "offset": 0.3331, "duration": 0.7},
        {"offset": 1.5, "duration": 9, "dtype": np.float64},
    ],
)
def test_samples_equal_librosas(name, arguments):
    ours, reference = (lib.load(AUDIO / name, **arguments) for lib in (pyvoice, librosa))
    np.testing.assert_array_equal(ours[0], reference[0], strict=True)
    assert ours[1] == reference[1]
    assert ours[0].flags.writeable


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


@pytest.mark.parametrize(
    "arguments",
    [{}, {"fix": False, "scale": True}, {"res_type": "soxr_vhq"}, {"target_sr": 16000.0}],
)
@pytest.mark.parametrize(("shape", "axis"), [((1001,), -1), ((2, 3, 500), -1), ((500, 2), 0)])
def test_resample_equals_librosas(arguments, shape, axis):
    y = noise(*shape)
    arguments = {"orig_sr": 16000, "target_sr": 22050, "axis": axis, **arguments}
    ours, reference = pyvoice.resample(y, **arguments), librosa.resample(y, **arguments)
    np.testing.assert_allclose(ours, reference, rtol=2e-7, strict=True)
