"""Files that are damaged, unusual or no recording at all are never misread without a word."""

import io
import random
import struct
import tarfile
import warnings
import zipfile

import av
import numpy as np
import pytest
import soundfile

import pyvoice
from tests.audio.files import AUDIO, AWKWARD, REFERENCE, encoded, likeness, utterance
from tests.support.signals import noise

WAV = REFERENCE.read_bytes()


def written(y, sr, container, subtype=None, **options):
    soundfile.write(buffer := io.BytesIO(), y, sr, subtype, format=container, **options)
    return buffer.getvalue()


def zeroed(data, begin, end):
    begin, end = int(begin * len(data)), int(end * len(data))
    return data[:begin] + bytes(end - begin) + data[end:]


def test_a_hole_in_flac():
    with pytest.warns(UserWarning, match=r"hole\.flac is damaged"):
        y, _ = pyvoice.load(AWKWARD / "hole.flac", sr=None)
    assert len(y) == 32000
    assert ((y == utterance()) | (y == 0)).all()
    assert 0.5 < np.mean(y == utterance()) < 1


@pytest.mark.parametrize("kind", [("FLAC", None), ("OGG", "VORBIS"), ("OGG", "OPUS")])
@pytest.mark.parametrize("hole", [(0.1, 0.13), (0.2, 0.21), (0.45, 0.55), (0.7, 0.75), (0.8, 0.85)])
def test_holes_move_nothing_else(kind, hole):
    if (kind[1], hole[0]) == ("VORBIS", 0.8) and av.library_versions["libavformat"][0] < 63:
        pytest.skip("FFmpeg 7 hides the last packet's length, so the last page is a few ms off")
    data = written(noise(8 * 16000) / 4, 16000, *kind)
    whole, _ = pyvoice.load(data, sr=None)
    with pytest.warns(UserWarning, match="is damaged"):
        y, _ = pyvoice.load(zeroed(data, *hole), sr=None)
    assert len(y) == pytest.approx(len(whole), abs=16)
    is_right = np.abs(y[: len(whole)] - whole[: len(y)]) < 0.02
    assert np.mean(is_right | (y[: len(whole)] == 0)) > 0.95
    assert np.mean(is_right) > 0.5


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mp3", "mp3"),
        ("a.opus", "libopus"),
        ("a.mka", "flac"),
        ("a.aiff", "pcm_s16be"),
        ("a.w64", "pcm_s16le"),
        ("a.wav", "adpcm_ms"),
        ("a.wav", "pcm_s24le"),
        ("a.flac", "flac"),
        ("a.m4a", "aac"),
    ],
)
def test_a_file_that_ends_early_warns(tmp_path, name, codec):
    muxing = {"movflags": "faststart"} if name == "a.m4a" else None
    data = encoded(tmp_path / name, codec, 16000, utterance(times=3), muxing=muxing).read_bytes()
    data = data[: len(data) * 2 // 3]
    with pytest.warns(UserWarning, match="is damaged"):
        y, sr = pyvoice.load(data, sr=None)
    with pytest.warns(UserWarning, match="is damaged"):
        assert pyvoice.get_duration(path=data) == len(y) / sr
    assert 2.9 < len(y) / sr < 4.2


def test_flac_that_lacks_its_last_byte():
    data = (AUDIO / "plain.flac").read_bytes()[:-9]
    with warnings.catch_warnings(action="ignore"):
        assert pyvoice.get_duration(path=data) == len(pyvoice.load(data, sr=None)[0]) / 16000


def test_big_endian_wav():
    np.testing.assert_array_equal(pyvoice.load(AWKWARD / "big-endian.wav", sr=None)[0], utterance())


@pytest.mark.parametrize(
    "subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "ALAW"]
)
@pytest.mark.parametrize(
    ("container", "endian"),
    [("WAV", "LITTLE"), ("WAV", "BIG"), ("WAVEX", "FILE"), ("RF64", "FILE")],
)
def test_every_kind_of_wav(subtype, container, endian):
    for channels, dtype in ((1, "float32"), (2, "float32"), (5, "float32"), (2, "float64")):
        samples = np.random.default_rng(channels).uniform(-1, 1, (9001, channels))
        data = written(samples, 8000, container, subtype, endian=endian)
        expected = soundfile.read(io.BytesIO(data), dtype=dtype, always_2d=True)[0].T
        apart, _ = pyvoice.load(data, sr=None, mono=False, dtype=dtype)
        np.testing.assert_array_equal(np.atleast_2d(apart), expected, strict=True)
        mean, _ = pyvoice.load(data, sr=None, dtype=dtype)
        np.testing.assert_array_equal(mean, expected.mean(axis=0), strict=True)


def test_a_stale_header():
    np.testing.assert_array_equal(
        pyvoice.load(AWKWARD / "stale-header.wav", sr=None)[0], utterance()
    )
    assert pyvoice.get_duration(path=AWKWARD / "stale-header.wav") == 2


@pytest.mark.parametrize(
    "kind",
    [
        ("WAV", "PCM_24"),
        ("WAV", "ULAW"),
        ("WAV", "IMA_ADPCM"),
        ("WAV", "GSM610"),
        ("RF64", "FLOAT"),
        ("W64", "PCM_16"),
        ("AIFF", "PCM_16"),
        ("AU", "PCM_16"),
        ("CAF", "PCM_16"),
        ("NIST", "PCM_16"),
    ],
)
def test_other_stale_headers(kind):
    early, whole = (written(utterance()[:n], 8000, *kind) for n in (8000, 32000))
    header = len(early) - 400
    y, _ = pyvoice.load(early[:header] + whole[header:], sr=None)
    np.testing.assert_array_equal(y, pyvoice.load(whole, sr=None)[0])


@pytest.mark.parametrize(
    "tail",
    [
        b"LIST\x1a\0\0\0INFOISFT\x0e\0\0\0a long title\0\0",
        b"cue \x04\0\0\0\0\0\0\0" + b"JUNK\x00\x10\0\0" + b"\x7f" * 4096,
        b"ID3\x03\0\0\0\0\x01\0" + b"x" * 128,
        b"TAG" + b"x" * 125,
        b"LIST\xff\0\0\0INFO cut short",
        bytes(468),
    ],
)
@pytest.mark.parametrize("is_counted", [False, True])
def test_what_follows_the_samples_is_not_audio(tail, is_counted):
    size = struct.pack("<I", len(WAV) - 8 + is_counted * len(tail))
    y, _ = pyvoice.load(b"RIFF" + size + WAV[8:] + tail, sr=None)
    np.testing.assert_array_equal(y, utterance())


@pytest.mark.parametrize(
    ("container", "header"),
    [
        ("AIFF", b"ANNO" + struct.pack(">I", 4000)),
        ("CAF", b"free" + struct.pack(">Q", 4000)),
        ("W64", b"junk" + bytes(12) + struct.pack("<Q", 4024)),
    ],
)
def test_chunks_after_the_samples_of_other_containers(container, header):
    y, _ = pyvoice.load(written(utterance(), 16000, container) + header + b"x" * 4000, sr=None)
    assert len(y) == 32000


@pytest.mark.parametrize("name", ["latin1-tag.wav", "video-first.flv", "second-track-default.mkv"])
def test_awkward_files(name):
    y, sr = pyvoice.load(AWKWARD / name, sr=16000)
    assert 1.99 <= len(y) / sr <= 2.15
    assert likeness(y, utterance()) > 0.9


def test_tracks():
    path = AWKWARD / "second-track-default.mkv"
    first, second, default = (pyvoice.load(path, track=track)[0] for track in (0, 1, None))
    np.testing.assert_array_equal(second, default)
    assert not np.array_equal(first, second)
    for source, track in ((path, 2), (REFERENCE, 1), (AWKWARD / "headerless.ul", 1)):
        with pytest.raises(pyvoice.AudioFileError, match=f"has no track {track}"):
            pyvoice.load(source, track=track)
    with pytest.raises(pyvoice.ParameterError, match="track=-1"):
        pyvoice.load(path, track=-1)


@pytest.mark.parametrize("sr", [8000, 12000, 16000, 24000, 48000, None])
def test_opus_has_the_rate_of_its_header(sr):
    data = (
        written(utterance(sr), sr, "OGG", "OPUS")
        if sr
        else (AWKWARD / "from-16k.opus").read_bytes()
    )
    expected, expected_sr = soundfile.read(io.BytesIO(data), dtype="float32")
    y, found_sr = pyvoice.load(data, sr=None)
    assert found_sr == expected_sr
    np.testing.assert_allclose(y, expected, rtol=0, atol=1e-4)


def test_headerless_files(tmp_path):
    (tmp_path / "a.AL").write_bytes(written(utterance(8000), 8000, "RAW", "ALAW"))
    for path in (AWKWARD / "headerless.ul", tmp_path / "a.AL"):
        y, sr = pyvoice.load(path, sr=None)
        assert (len(y), sr) == (16000, 8000)
        assert likeness(y, utterance(8000)) > 0.99
    for name in ("a.raw", "a.pcm", "a.sw", "a.ub", "a.s16le", "a.f32"):
        (tmp_path / name).write_bytes(WAV[44:])
        with pytest.raises(pyvoice.AudioFileError, match=f"{name} is headerless PCM"):
            pyvoice.load(tmp_path / name)
    (tmp_path / "misnamed.pcm").write_bytes(WAV)
    assert pyvoice.get_duration(path=tmp_path / "misnamed.pcm") == 2


def test_archives_are_refused(tmp_path):
    with (
        tarfile.open(tmp_path / "tar", "w") as tar,
        zipfile.ZipFile(tmp_path / "zip", "w") as zipped,
    ):
        tar.add(AUDIO / "cbr.mp3", "a.mp3")
        zipped.write(AUDIO / "cbr.mp3", "a.mp3")
    (tmp_path / "Parquet").write_bytes(b"PAR1" + (AUDIO / "cbr.mp3").read_bytes() + b"PAR1")
    for kind in ("tar", "zip", "Parquet"):
        for call in (pyvoice.load, pyvoice.predict, pyvoice.get_samplerate):
            with pytest.raises(pyvoice.AudioFileError, match=rf"is an archive \({kind}\)"):
                call(tmp_path / kind)


@pytest.mark.parametrize(
    "kinds",
    [
        [(16000, "OGG", "VORBIS"), (44100, "OGG", "VORBIS")],
        [(48000, "OGG", "OPUS"), (16000, "OGG", "OPUS"), (22050, "OGG", "VORBIS")],
        [(16000, "OGG", "VORBIS")] * 2,
        [(16000, "WAV"), (8000, "WAV", "ULAW")],
        [(16000, "FLAC")] * 2,
        [(16000, "FLAC"), (8000, "FLAC")],
    ],
)
def test_joined_files(kinds):
    data = b"".join(written(utterance(kind[0]), *kind) for kind in kinds)
    y, sr = pyvoice.load(data, sr=None)
    assert sr == max(kind[0] for kind in kinds)
    assert len(y) == pytest.approx(2 * len(kinds) * sr, abs=1)
    assert pyvoice.get_duration(path=data) == 2 * len(kinds)
    for part in np.array_split(y, len(kinds)):
        assert likeness(part, utterance(sr)) > 0.9
    end, end_sr = pyvoice.load(data, sr=None, offset=2 * len(kinds) - 0.75)
    assert len(end) / end_sr == pytest.approx(0.75, abs=1e-4)


def test_large_ogg_files_that_are_joined():
    data = written(noise(20 * 48000, 2), 48000, "OGG", "VORBIS", compression_level=0)
    assert pyvoice.get_duration(path=data) == 20
    assert pyvoice.get_duration(path=3 * data) == 60


@pytest.mark.parametrize("n", [32000, 4096 * 3, 4096 * 3 + 1, 100])
def test_alac_in_caf(tmp_path, n):
    y = utterance()[-n:]
    ours = encoded(tmp_path / "a.caf", "alac", 16000, y)
    for source in (ours, written(y, 16000, "CAF", "ALAC_16")):
        np.testing.assert_allclose(pyvoice.load(source, sr=None)[0], y, rtol=0, atol=4e-5)


@pytest.mark.parametrize("container", ["WAV", "AIFF", "FLAC", "AU"])
def test_absurd_rates(container):
    with pytest.raises(pyvoice.AudioFileError, match="rate of 8 Hz"):
        pyvoice.extract(written(utterance(), 8, container))


def test_samples_that_are_no_numbers():
    with pytest.raises(pyvoice.AudioFileError, match="is damaged"):
        pyvoice.load(written(np.array([0, np.nan, 0]), 8000, "WAV", "FLOAT"))


@pytest.mark.filterwarnings("ignore:.*(is damaged|opposite polarity)")
def test_random_damage_gives_samples_or_our_error():
    chance = random.Random(0)
    for path in sorted(path for path in AUDIO.rglob("*.*") if path.stat().st_size > 200):
        for _ in range(6):
            data = bytearray(path.read_bytes())
            for _ in range(chance.randint(1, 6)):
                data[chance.randrange(chance.choice([100, len(data)]))] = chance.randrange(256)
            try:
                y, _ = pyvoice.load(data, sr=None, offset=chance.choice([0, 1.2, -0.3]), duration=3)
            except (pyvoice.AudioFileError, pyvoice.ParameterError):
                continue
            assert np.isfinite(y).all()
