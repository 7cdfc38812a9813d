"""Streams against the one-shot call. tests/parity/test_resampling.py has the responses."""

import itertools

import numpy as np
import pytest
import soxr
from hypothesis import given
from hypothesis import strategies as st

import pyvoice
from pyvoice.audio.resample_streams import resampled_blocks
from tests.support.learning import write_wav
from tests.support.signals import noise

pytestmark = pytest.mark.usefixtures("isa")

USUAL = [8000, 11025, 16000, 22050, 24000, 32000, 44100, 48000, 96000]
rates = st.sampled_from(USUAL) | st.integers(8000, 50000) | st.floats(8000, 50000)


def streamed(stream, chunks):
    return np.concatenate([*map(stream.process, chunks), stream.flush()])


@given(rates, rates, st.integers(1, 30000), st.lists(st.integers(0, 3000), max_size=12))
def test_any_chunking_gives_the_same_bits(orig_sr, target_sr, n, lengths):
    y, stream = noise(n), pyvoice.ResampleStream(orig_sr, target_sr)
    whole = streamed(stream, [y])
    stream.reset()
    assert streamed(stream, np.split(y, np.cumsum(lengths, dtype=int))).tobytes() == whole.tobytes()
    one_shot = pyvoice.resample(y, orig_sr=orig_sr, target_sr=target_sr)
    assert whole.shape == one_shot.shape
    if target_sr <= orig_sr:
        np.testing.assert_array_equal(whole, one_shot)


@pytest.mark.parametrize(("orig_sr", "target_sr"), [*itertools.permutations(USUAL, 2)])
def test_the_response_and_the_stated_latency(orig_sr, target_sr):
    y, stream = noise(5000), pyvoice.ResampleStream(orig_sr, target_sr)
    assert stream.latency <= 0.04 * orig_sr + 1
    out, pieces = np.empty(stream.max_frames(7), np.float32), []
    for taken in range(7, len(y) + 7, 7):
        pieces.append(stream.process(y[taken - 7 : taken], out).copy())
    given = np.cumsum([len(piece) for piece in pieces])
    waited = np.minimum(7 * np.arange(1, len(given) + 1), len(y)) - given * orig_sr / target_sr
    assert 0.8 * stream.latency - 7 < waited.max() <= stream.latency
    pieces.append(stream.flush(np.empty(stream.max_frames(0), np.float32)))
    expected = soxr.resample(y, orig_sr, target_sr)
    # Over four times up, soxr adds a step that the core does not follow.
    bound = 5e-3 if target_sr > 4 * orig_sr else 1e-5
    np.testing.assert_allclose(np.concatenate(pieces)[: len(expected)], expected, atol=bound)


@pytest.mark.parametrize(("orig_sr", "target_sr"), [(4096, 1), (1, 4096), (3, 3), (48000, 11.9)])
def test_far_ratios_keep_a_constant(orig_sr, target_sr):
    n = max(1000, 1000 * orig_sr // target_sr)
    found = streamed(pyvoice.ResampleStream(orig_sr, target_sr), [np.ones(int(n), np.float32)])
    assert found[len(found) // 2] == pytest.approx(1, abs=1e-5)


def test_a_failed_call_takes_nothing():
    y, stream = (noise(4000) * 32768).astype(np.int16), pyvoice.ResampleStream(48000, 16000)
    first = stream.process(y[:2000])
    with pytest.raises(pyvoice.ParameterError, match="sample 1 of the chunk"):
        stream.process([0, np.nan])
    with pytest.raises(pyvoice.ParameterError, match="too small"):
        stream.process(y[2000:], np.empty(3, np.float32))
    with pytest.raises(pyvoice.ParameterError, match="contiguous float32"):
        stream.process(y[2000:], np.empty(9999, np.float32)[::2])
    found = np.concatenate([first, streamed(stream, [y[2000:]])])
    np.testing.assert_array_equal(found, pyvoice.resample(y, orig_sr=48000, target_sr=16000))
    assert not len(stream.flush())
    with pytest.raises(pyvoice.StreamError, match="flushed"):
        stream.process(y)


@pytest.mark.parametrize("sr", [8000, 16000, 44100])
def test_blocks_are_resampled_as_the_whole_is(sr):
    y = noise(20001)
    found = np.concatenate([*resampled_blocks([(part, sr) for part in np.split(y, 3)], 16000)])
    np.testing.assert_array_equal(found, pyvoice.resample(y, orig_sr=sr, target_sr=16000))


@given(rates, st.integers(1, 30000), st.lists(st.integers(0, 5000), max_size=8), st.booleans())
def test_a_feature_stream_resamples_its_input(input_sr, n, lengths, by_column):
    options = {"features": ["log_mel", "rms"], "n_fft": 512, "hop_length": 160, "n_mels": 40}
    y, plain = noise(n), pyvoice.Stream(16000, **options)
    lowered = streamed(pyvoice.ResampleStream(input_sr, 16000), [y])
    expected = np.hstack([plain.process(lowered), plain.flush()])

    stream = pyvoice.Stream(16000, input_sr=input_sr, **options)

    def room(n_samples):
        return np.empty((41, stream.max_frames(n_samples)), np.float32, "F" if by_column else "C")

    for _ in range(2):
        chunks = np.split(y, np.cumsum(lengths, dtype=int))
        frames = [stream.process(chunk, room(len(chunk) or 1)) for chunk in chunks]
        n_given = sum(part.shape[1] for part in frames)
        assert n - n_given * 160 * input_sr / 16000 <= stream.latency
        np.testing.assert_array_equal(np.hstack([*frames, stream.flush(room(0))]), expected)
        np.testing.assert_allclose(stream.means(), plain.means(), rtol=1e-6)
        with pytest.raises(pyvoice.StreamError, match="flushed"):
            stream.process(y[:0])
        stream.reset()


@pytest.mark.parametrize(("sr", "offset"), [(48000, 0), (44100, 0.3), (22050, -7)])
def test_a_long_wav_file_is_resampled_as_it_is_read(sr, offset, tmp_path):
    path = write_wav(tmp_path / "long.wav", noise(400001), sr)
    whole, _ = pyvoice.load(path, sr=None, offset=offset)
    found, rate = pyvoice.load(path, sr=16000, offset=offset)
    assert rate == 16000
    np.testing.assert_array_equal(found, pyvoice.resample(whole, orig_sr=sr, target_sr=16000))
