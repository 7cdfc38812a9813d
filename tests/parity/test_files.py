"""Reading files, against librosa."""

import librosa
import numpy as np
import pytest

import pyvoice
from tests.audio.files import AUDIO
from tests.support.signals import noise


@pytest.mark.parametrize("seed", range(40))
def test_stream(seed):
    rng = np.random.default_rng(seed)
    path = AUDIO / rng.choice(["reference.wav", "stereo.wav", "pcm-24bit-48k.wav", "surround.flac"])
    frame_length = int(rng.choice([64, 400, 2048]))
    arguments = {
        "block_length": int(rng.choice([1, 7, 64, 5000])),
        "frame_length": frame_length,
        "hop_length": frame_length // int(rng.choice([1, 2, 5])),
        "mono": bool(rng.integers(2)),
        "offset": rng.choice([0, 0.37]),
        "duration": rng.choice([None, 1.0]),
        "fill_value": rng.choice([None, 0.0, 0.25]),
        "dtype": rng.choice([np.float32, np.float64]),
    }
    ours, reference = (list(lib.stream(path, **arguments)) for lib in (pyvoice, librosa))
    for block, expected in zip(ours, reference, strict=True):
        np.testing.assert_allclose(block, expected, rtol=2e-7, strict=True)


def test_stream_with_hops_longer_than_frames():
    y, _ = pyvoice.load(AUDIO / "reference.wav", sr=None)
    sizes = {"frame_length": 100, "hop_length": 700}
    blocks = pyvoice.stream(AUDIO / "reference.wav", block_length=3, **sizes)
    frames = np.hstack([librosa.util.frame(block, **sizes) for block in blocks])
    np.testing.assert_array_equal(frames, librosa.util.frame(y, **sizes))


@pytest.mark.parametrize(
    "name", ["pcm-24bit-48k.wav", "plain.flac", "cbr.mp3", "vorbis.ogg", "awkward/from-16k.opus"]
)
def test_rate_and_duration(name):
    assert pyvoice.get_samplerate(AUDIO / name) == librosa.get_samplerate(AUDIO / name)
    assert pyvoice.get_duration(path=AUDIO / name) == librosa.get_duration(path=AUDIO / name)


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
    # Lower rates come from the core's resampler, which rounds differently from soxr.
    is_lowered = reference[1] < librosa.get_samplerate(AUDIO / name)
    np.testing.assert_allclose(ours[0], reference[0], rtol=0, atol=5e-7 * is_lowered, strict=True)
    assert ours[1] == reference[1]
    assert ours[0].flags.writeable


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
