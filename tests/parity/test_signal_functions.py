import tracemalloc

import librosa
import numpy as np
import pytest
import scipy.signal
from hypothesis import given, settings
from hypothesis import strategies as st

import pyvoice
from tests.support.signals import EXAMPLES, clips, dtypes, noise

seeds = st.integers(0, 999)


def assert_same(call, float32=1e-5, float64=1e-12):
    """`call(library)` gives one type and shape, and values this close for their largest."""
    ours, reference = np.asarray(call(pyvoice)), np.asarray(call(librosa))
    assert (ours.shape, ours.dtype) == (reference.shape, reference.dtype)
    if ours.dtype.kind not in "fc":
        np.testing.assert_array_equal(ours, reference)
        return
    bound = float32 if ours.real.dtype == np.float32 else float64
    np.testing.assert_allclose(ours, reference, 0, bound * np.abs(reference).max(initial=0))


@given(
    n=st.integers(1, 3000),
    dtype=dtypes | st.sampled_from([np.complex64, np.complex128]),
    max_size=st.none() | st.integers(1, 4000),
    axis=st.sampled_from([0, 1, -1]),
)
def test_autocorrelate(isa, n, dtype, max_size, axis):
    y = noise(2, n, 3, dtype=dtype)
    if y.dtype.kind == "c":
        y += 1j * noise(2, n, 3, seed=1)
    assert_same(lambda lib: lib.autocorrelate(y, max_size=max_size, axis=axis))


@pytest.mark.parametrize("n", [1_500_000, 4_200_000])
def test_autocorrelate_up_to_and_past_the_cores_longest_transform(n):
    y = noise(n)
    assert_same(lambda lib: lib.autocorrelate(y, max_size=1000))


@settings(max_examples=20)
@given(y=clips(least=40, most=3000), order=st.integers(1, 24), channels=st.booleans())
def test_lpc(isa, y, order, channels):
    y = np.stack([y, y[::-1] ** 3], axis=1) if channels else y
    ours = pyvoice.lpc(y, order=order, axis=0)
    # In float32, librosa's running sums lose two or three more digits than ours.
    reference = librosa.lpc(y.astype(float), order=order, axis=0)
    assert (ours.shape, ours.dtype) == (reference.shape, y.dtype)
    np.testing.assert_allclose(ours, reference, 0, 1e-4 if y.dtype == np.float32 else 1e-8)


def test_lpc_of_silence_and_of_fewer_samples_than_the_order():
    np.testing.assert_array_equal(pyvoice.lpc(np.zeros(50), order=2), [1, 0, 0])
    np.testing.assert_allclose(pyvoice.lpc([2.0, 1.0], order=3), [1, -0.8, 0, 0])


@given(
    seed=seeds,
    dtype=dtypes,
    options=st.fixed_dictionaries(
        {
            "threshold": st.sampled_from([1e-10, 0, 0.05]),
            "ref_magnitude": st.sampled_from([None, 0.5, np.max]),
            "pad": st.booleans(),
            "zero_pos": st.booleans(),
            "axis": st.sampled_from([0, -1]),
        }
    ),
)
def test_zero_crossings(seed, dtype, options):
    y = noise(9, 50, seed=seed, dtype=dtype).round(2) * 1.01
    assert_same(lambda lib: lib.zero_crossings(y, **options))


@given(seed=seeds, resolution=st.sampled_from([0.01, 0.1, 0.003]), bins=st.sampled_from([12, 36]))
def test_pitch_tuning(seed, resolution, bins):
    hz = 200 + 1000 * noise(300, seed=seed, dtype=float)
    assert_same(lambda lib: lib.pitch_tuning(hz, resolution=resolution, bins_per_octave=bins))


@given(
    dtype=dtypes,
    scale=st.sampled_from([1e-7, 1, 2**31]),
    axis=st.sampled_from([0, -1]),
    options=st.fixed_dictionaries(
        {
            "gain": st.floats(0, 1),
            "bias": st.sampled_from([2, 0, 10]),
            "power": st.sampled_from([0.5, 0, 0.25, 2]),
            "time_constant": st.floats(0.01, 1),
            "eps": st.sampled_from([1e-6, 1e-20]),
            "b": st.sampled_from([None, 0.1, 1]),
            "max_size": st.integers(1, 6),
        }
    ),
)
def test_pcen(isa, dtype, scale, axis, options):
    S = np.abs(noise(13, 21, dtype=dtype)) * scale
    ours, zf = pyvoice.pcen(S, axis=axis, return_zf=True, **options)
    reference, expected_zf = librosa.pcen(S, axis=axis, return_zf=True, **options)
    np.testing.assert_allclose(ours, reference, 1e-5 if dtype == np.float32 else 1e-10, strict=True)
    np.testing.assert_allclose(zf, expected_zf, 1e-10, strict=True)


def test_pcen_in_parts_and_with_channels():
    S = np.abs(noise(2, 13, 40))
    first, zf = pyvoice.pcen(S[..., :15], return_zf=True)
    joined = np.concatenate([first, pyvoice.pcen(S[..., 15:], zi=zf)], axis=-1)
    np.testing.assert_array_equal(joined, pyvoice.pcen(S))
    assert_same(lambda lib: lib.pcen(S, max_size=3, max_axis=1))
    assert_same(lambda lib: lib.pcen(S, ref=S.max(axis=1, keepdims=True)))
    with pytest.warns(UserWarning, match="complex"):
        np.testing.assert_array_equal(pyvoice.pcen(S * 1j), pyvoice.pcen(S))


@given(seed=seeds, dtype=dtypes, mu=st.sampled_from([255, 15, 16, 1023]), quantize=st.booleans())
def test_mu_law(seed, dtype, mu, quantize):
    x = np.append(noise(500, seed=seed), [-1, 0, 1]).astype(dtype)
    options = {"mu": mu, "quantize": quantize}
    assert_same(lambda lib: lib.mu_compress(x, **options))
    assert_same(lambda lib: lib.mu_compress(x[0], **options))
    levels = np.clip(librosa.mu_compress(x, **options), -(mu // 2), mu // 2) * 0.999
    assert_same(lambda lib: lib.mu_expand(levels, **options))


@given(
    low=st.floats(20, 900),
    high=st.floats(20, 4000),
    linear=st.booleans(),
    options=st.fixed_dictionaries(
        {
            "sr": st.sampled_from([8192, 16384]),
            "length": st.none() | st.integers(1, 900),
            "duration": st.floats(0.01, 0.2),
            "phi": st.none() | st.floats(-3, 3),
        }
    ),
)
def test_tones(low, high, linear, options):
    assert_same(lambda lib: lib.tone(low, **options) + 2, float64=1e-10)
    glide = {"fmin": round(low), "fmax": round(high), "linear": linear, **options}
    assert_same(lambda lib: lib.chirp(**glide) + 2, float64=1e-8)


@given(
    shape=st.sampled_from([(9,), (3, 9), (2, 3, 1)]),
    n_steps=st.integers(1, 4),
    delay=st.sampled_from([1, 2, 11, -1, -3]),
    padding=st.sampled_from([{}, {"mode": "edge"}, {"constant_values": 7}]),
)
def test_stack_memory(shape, n_steps, delay, padding):
    data = noise(*shape)
    assert_same(lambda lib: lib.feature.stack_memory(data, n_steps=n_steps, delay=delay, **padding))


@given(
    st.fixed_dictionaries(
        {
            "window": st.sampled_from(["hann", "triang", ("tukey", 0.3)]),
            "n_frames": st.integers(1, 20),
            "hop_length": st.integers(1, 150),
            "win_length": st.none() | st.integers(20, 99),
            "n_fft": st.sampled_from([99, 128]),
            "dtype": dtypes,
            "norm": st.sampled_from([None, 1, np.inf]),
        }
    )
)
def test_window_sumsquare(options):
    assert_same(lambda lib: lib.filters.window_sumsquare(**options))


@pytest.mark.parametrize("window", ["triang", "bohman", ("tukey", 0.2), ("dpss", 3), "han"])
def test_any_window_of_scipys(window):
    y = noise(3000)
    assert_same(lambda lib: lib.stft(y, n_fft=256, window=window))
    expected = scipy.signal.get_window(window, 31, fftbins=False)
    np.testing.assert_array_equal(pyvoice.filters.get_window(window, 31, fftbins=False), expected)


@pytest.mark.parametrize("shape", [(33, 7), (2, 33, 7), (33,)])
def test_frequencies_that_move_or_have_no_order(shape):
    S, freq = np.abs(noise(2, 33, 7)), 1e4 * np.abs(noise(*shape, seed=1, dtype=float))
    S[..., 3] = 0
    assert_same(lambda lib: lib.feature.spectral_centroid(S=S, freq=freq), float64=1e-6)
    assert_same(lambda lib: lib.feature.spectral_bandwidth(S=S, freq=freq, p=3), float64=1e-6)
    assert_same(lambda lib: lib.feature.spectral_rolloff(S=S, freq=freq, roll_percent=0.6))


KEYS = [
    *(
        f"{letter}{sign}:{mode}"
        for letter in "ABCDEFG"
        for sign in ("", "#", "b")
        for mode in ("maj", "min")
    ),
    *("D:dorian", "E:phr", "F#:locrian", "Bb:lyd", "g:mix", "C:minor"),
]


def test_notes():
    midi = np.arange(20, 45) + 3 * noise(25, dtype=float)
    for key in KEYS:
        assert_same(lambda lib, key=key: lib.midi_to_note(midi, key=key, cents=True))
        assert_same(
            lambda lib, key=key: lib.midi_to_note(midi, key=key, octave=False, unicode=False)
        )
    names = ["C", "c#3", "D♭-1", "F𝄪4", "A4+49", "B!2-60", "E♮5"]
    assert_same(lambda lib: lib.note_to_midi(names))
    assert_same(lambda lib: lib.note_to_midi(names, round_midi=False))
    assert_same(lambda lib: lib.note_to_hz(names))
    assert type(pyvoice.note_to_midi("C4")) is int
    assert type(pyvoice.hz_to_note(np.float32(440))) is str


@pytest.mark.parametrize("values", [440, [55.0, 61.3], np.array([[30, 99]], "f")], ids=str)
def test_conversions(values):
    for name in ("hz_to_midi", "midi_to_hz", "hz_to_note", "A4_to_tuning", "tuning_to_A4"):
        assert_same(lambda lib, name=name: getattr(lib, name)(values))
    assert_same(lambda lib: lib.hz_to_octs(values, tuning=0.2))
    assert_same(lambda lib: lib.octs_to_hz(np.log(values), tuning=0.2))
    assert_same(lambda lib: lib.A_weighting(values), float64=1e-6 if np.ndim(values) == 2 else 1e-9)
    assert_same(lambda lib: lib.cqt_frequencies(30, fmin=50, bins_per_octave=24, tuning=0.3))


@given(size=st.integers(5, 12), axis=st.sampled_from([0, -1]), edge=st.booleans())
def test_small_helpers(size, axis, edge):
    data, padding = noise(4, 5), {"mode": "edge"} if edge else {}
    assert_same(lambda lib: lib.util.pad_center(data, size=size, axis=axis, **padding))
    for x in (data, 1, 1.0, 1j, np.float16(1)):
        assert_same(lambda lib, x=x: lib.util.tiny(x))
    assert pyvoice.util.valid_audio(data) is True


@pytest.mark.parametrize(
    "options",
    [{}, {"ext": "wav"}, {"recurse": False}, {"case_sensitive": True}, {"offset": -3, "limit": 2}],
)
def test_find_files(tmp_path, options):
    (tmp_path / "inner").mkdir()
    for name in ("a.wav", "b.WAV", ".c.wav", "d.txt", "wav", "inner/e.mp3", "inner/f.wav"):
        (tmp_path / name).touch()
    expected = librosa.util.find_files(tmp_path, **options)
    assert pyvoice.util.find_files(tmp_path, **options) == expected


def test_older_name_for_the_path():
    path = EXAMPLES / "male.flac"
    assert pyvoice.get_duration(filename=path) == librosa.get_duration(path=path)


def test_warnings_that_programs_filter_by_their_first_words():
    for call in (pyvoice.stft, lambda y: pyvoice.feature.mfcc(y=y)):
        with pytest.warns(UserWarning, match="^n_fft=2048 is too large for input signal") as caught:
            call(noise(500))
        assert caught[0].filename == __file__
    for call in (pyvoice.pitch_tuning, lambda y: pyvoice.estimate_tuning(y=y)):
        with pytest.warns(UserWarning, match="^Trying to estimate tuning from empty"):
            assert call(np.zeros(5000)) == 0


def allocated_by(call):
    call()
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("channels", [(), (2,)])
@pytest.mark.parametrize("n_fft", [512, 441])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_out_is_filled_without_a_copy(order, channels, n_fft, dtype):
    y = noise(*channels, 40000, dtype=dtype)
    D = pyvoice.stft(y, n_fft=n_fft)
    out = np.zeros((*D.shape[:-1], D.shape[-1] + 3), D.dtype, order)
    assert allocated_by(lambda: pyvoice.stft(y, n_fft=n_fft, out=out)) < y.nbytes / 10
    np.testing.assert_array_equal(out[..., :-3], D)
    assert not out[..., -3:].any()

    back, sizes = np.empty_like(y), {"n_fft": n_fft, "length": 40000}
    assert allocated_by(lambda: pyvoice.istft(out[..., :-3], out=back, **sizes)) < y.nbytes / 10
    np.testing.assert_array_equal(back, pyvoice.istft(D, **sizes))


def test_out_of_another_precision_or_with_gaps():
    y = noise(2, 4000, dtype=float)
    D = pyvoice.stft(y)
    narrow = pyvoice.stft(y, out=np.empty(D.shape, np.complex64)[:, ::-1])
    np.testing.assert_array_equal(narrow, D.astype(np.complex64))
    back = np.empty((4000, 2), np.float32).T
    assert pyvoice.istft(D, length=4000, out=back) is back
    np.testing.assert_allclose(back, y, atol=1e-7)
