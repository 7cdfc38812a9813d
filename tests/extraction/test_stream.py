import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyvoice
from pyvoice import feature
from pyvoice.extraction.families import FAMILIES
from tests.support.bounds import assert_parity, assert_shape_parity, by_family
from tests.support.signals import clips, framings, kaldi_settings, noise, vowel

pytestmark = pytest.mark.usefixtures("isa")

FRAME_FAMILIES = tuple(name for name, family in FAMILIES.items() if family.streams)
SPEECH = {"sr": 16000, "n_fft": 512, "win_length": 400, "hop_length": 160, "n_mels": 80}
chunk_sizes = st.lists(
    st.sampled_from([0, 1, 2, 160]) | st.integers(0, 6000), min_size=1, max_size=8
).filter(any)


def pushed(stream, y, sizes=None, axis=1):
    stream.reset()
    cuts = np.cumsum(np.resize(sizes, len(y) * len(sizes))) if sizes else np.array([], int)
    parts = []
    for chunk in np.split(y, cuts[cuts <= len(y)]):
        parts.append(stream.process(chunk))
        assert parts[-1].shape[axis] <= stream.max_frames(len(chunk))
    parts.append(stream.flush())
    assert parts[-1].shape[axis] <= stream.max_frames(0)
    return np.concatenate(parts, axis)


@given(
    clips(least=1, most=15000),
    framings(),
    st.permutations(FRAME_FAMILIES),
    st.integers(1, len(FRAME_FAMILIES)),
    chunk_sizes,
)
def test_any_cutting_gives_the_same_bits(y, framing, families, n_families, sizes):
    stream = pyvoice.Stream(16000, families[:n_families], n_mels=40, **framing)
    np.testing.assert_array_equal(pushed(stream, y, sizes), pushed(stream, y), strict=True)


@given(clips().map(np.float32), framings(), chunk_sizes)
def test_frames_match_the_one_shot_functions(y, framing, sizes):
    stream = pyvoice.Stream(16000, FRAME_FAMILIES, n_mels=40, floor_db=-50, tuning=0.2, **framing)
    ours = by_family(stream, pushed(stream, y, sizes))
    audio = {"y": y, "sr": 16000, **framing}
    mel = feature.melspectrogram(n_mels=40, **audio)
    assert_parity("stft", ours["power"], np.abs(pyvoice.stft(y, **framing)) ** 2)
    assert_parity("mel", ours["mel"], mel)
    assert_parity("mfcc", ours["log_mel"], pyvoice.power_to_db(mel, floor_db=-50))
    assert_parity("mfcc", ours["mfcc"], feature.mfcc(n_mels=40, floor_db=-50, **audio))
    assert_parity("chroma", ours["chroma"], feature.chroma_stft(tuning=0.2, **audio))
    assert_parity("contrast", ours["contrast"], feature.spectral_contrast(floor_db=-50, **audio))
    for name in ("centroid", "bandwidth", "rolloff"):
        assert_shape_parity(name, ours[name], getattr(feature, f"spectral_{name}")(**audio))
    assert_shape_parity("flatness", ours["flatness"], feature.spectral_flatness(y=y, **framing))
    np.testing.assert_allclose(ours["entropy"], feature.spectral_entropy(**audio), atol=1e-5)
    plain = {"frame_length": framing["n_fft"], **{k: framing[k] for k in ("hop_length", "center")}}
    np.testing.assert_array_equal(
        ours["rms"], feature.rms(y=y, pad_mode=framing["pad_mode"], **plain)
    )
    np.testing.assert_allclose(ours["zcr"], feature.zero_crossing_rate(y, **plain), rtol=1e-6)


@pytest.mark.parametrize(("hop_length", "lookahead"), [(160, 0.1), (9000, 0.03), (50, 0)])
def test_a_voice_is_tracked_as_in_a_clip_with_that_lookahead(voice, hop_length, lookahead):
    options = SPEECH | {"hop_length": hop_length, "pitch_lookahead": lookahead}
    families = ["pitch", "formants", "formant_bandwidths", "hnr", "cpps", "intensity"]
    stream = pyvoice.Stream(features=families, **options)
    # What it heard before a reset would make the voice seem faint.
    pushed(stream, 100 * vowel(9000))
    frames = pushed(stream, voice, [160])
    assert frames.any(axis=1).all()
    expected = pyvoice.Extractor(features=families, **options).frames(voice, 16000)
    np.testing.assert_array_equal(frames, expected)


def test_streamed_pitch_is_nearly_the_whole_clips(voice):
    streamed = pushed(pyvoice.Stream(features=["pitch"], **SPEECH), voice, [160])[0]
    f0, _ = feature.pitch_track(voice, sr=16000, hop_length=160)
    assert (streamed == f0).mean() > 0.95
    with pytest.raises(pyvoice.ParameterError, match="give a pitch_lookahead"):
        pyvoice.Stream(features="hnr", pitch_lookahead=None)


@given(clips(least=1).map(np.float32), kaldi_settings, st.sampled_from([0, 1.0]), chunk_sizes)
def test_fbank_stream_equals_fbank(y, settings, dither, sizes):
    stream = pyvoice.speech.FbankStream(dither=dither, **settings)
    expected = pyvoice.speech.fbank(y, dither=dither, **settings)
    np.testing.assert_array_equal(pushed(stream, y, sizes, axis=0), expected, strict=True)


def test_every_kind_of_chunk():
    pcm = (noise(2000) * 32768).astype(np.int16)
    y = pcm / np.float32(32768)
    stream = pyvoice.Stream(**SPEECH)
    expected = pushed(stream, y)
    for form in (
        pcm,
        pcm.astype(">i2"),
        pcm.astype(np.int32) << 16,
        y.astype(float),
        np.repeat(y, 2)[::2],
    ):
        np.testing.assert_array_equal(pushed(stream, form, [300, 0]), expected)
    stream.reset()
    assert stream.process([]).shape == (80, 0)
    np.testing.assert_array_equal(stream.process(y.tolist()), expected[:, :11])


@pytest.mark.parametrize(
    ("settings", "latency"),
    [
        ({}, 256),
        ({"center": False}, 512),
        ({"pad_mode": "reflect"}, 257),
        ({"features": "pitch"}, 1965),
    ],
)
def test_latency_is_when_the_first_frame_comes(settings, latency):
    stream = pyvoice.Stream(**SPEECH, **settings)
    assert stream.latency == latency
    assert [stream.process(noise(n)).shape[1] for n in (latency - 1, 1)] == [0, 1]


@pytest.mark.parametrize("order", "CF")
def test_out_receives_the_frames(order):
    y, stream = noise(5000), pyvoice.Stream(**SPEECH)
    expected = pushed(stream, y)
    stream.reset()
    out = np.full((80, 40), np.nan, np.float32, order=order)
    filled = stream.process(y, out=out)
    assert np.shares_memory(filled, out)
    np.testing.assert_array_equal(filled, expected[:, :30])
    assert np.isnan(out[:, 30:]).all()
    stream.flush(out=out[:, 30:])
    np.testing.assert_array_equal(out[:, :32], expected)


@pytest.mark.parametrize(
    ("chunk", "out", "message"),
    [
        (np.float32([0, 0, np.nan]), None, "sample 2 of the chunk"),
        (np.float64([1e300]), None, "sample 0 of the chunk"),
        (noise(160, 1), None, r"\(160, 1\).*one channel"),
        (bytes(320), None, "frombuffer"),
        (np.zeros(9, np.int64), None, "int64"),
        (None, None, "array of numbers"),
        (noise(800), np.zeros((80, 4), "f"), "5 frames due"),
        (noise(800), np.zeros((80, 9)), "float32"),
        (noise(800), np.zeros((9, 80), "f"), r"\(80, frames\)"),
        (noise(800), np.zeros((160, 18), "f")[::2, ::2], "contiguous"),
    ],
)
def test_an_error_takes_no_input(chunk, out, message):
    y, stream = noise(3000), pyvoice.Stream(**SPEECH)
    expected = pushed(stream, y)
    stream.reset()
    head = stream.process(y[:1000])
    with pytest.raises(pyvoice.ParameterError, match=message):
        stream.process(chunk, out=out)
    np.testing.assert_array_equal(
        np.hstack([head, stream.process(y[1000:]), stream.flush()]), expected
    )


def test_flush_ends_the_signal_until_reset():
    stream = pyvoice.Stream(**SPEECH)
    assert stream.flush().shape == stream.flush().shape == (80, 0)
    with pytest.raises(pyvoice.StreamError, match="reset"):
        stream.process(noise(10))
    stream.reset()
    assert stream.process(noise(256)).shape == (80, 1)


def test_running_means():
    y = np.concatenate([vowel(4000), noise(4000)])
    stream = pyvoice.Stream(features=["mfcc", "pitch"], **SPEECH)
    for _ in range(2):
        assert not stream.means().any()
        frames = np.hstack([stream.process(chunk) for chunk in np.split(y, 50)])
        expected = [*frames[:-1].mean(axis=1, dtype=float), frames[-1][frames[-1] > 0].mean()]
        np.testing.assert_allclose(stream.means(), expected, rtol=1e-6)
        stream.reset()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"features": ["mel", "tonnetz"]}, "'tonnetz' cannot stream"),
        ({"features": ["dominant"]}, "'dominant' cannot stream"),
        ({"features": ["chroma"], "tuning": None}, "'chroma' cannot stream"),
        ({"features": ["mfcc"], "floor_db": None}, "'mfcc' cannot stream"),
    ],
)
def test_what_needs_the_whole_clip_is_refused(settings, message):
    with pytest.raises(pyvoice.ParameterError, match=message):
        pyvoice.Stream(**settings)


def test_two_threads_at_once_get_an_error_and_lose_nothing():
    stream, chunk = pyvoice.Stream(**SPEECH), noise(320000)
    counts, errors = [], []

    def push():
        while not errors and len(counts) < 5000:
            try:
                counts.append(stream.process(chunk).shape[1])
            except pyvoice.StreamError as error:
                errors.append(str(error))

    threads = [threading.Thread(target=push) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert "another thread" in errors[0]
    assert sum(counts) == 2000 * len(counts) - 1
