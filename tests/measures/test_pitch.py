import os
from pathlib import Path

import numpy as np
import pytest

import pyvoice
from pyvoice.feature import pitch_track
from tests.support.signals import noise
from tests.support.voices import example, harmonic_tone, held_vowel, hum, telephoned

pytestmark = pytest.mark.usefixtures("isa")
SR = 16000
both_ways = pytest.mark.parametrize("lookahead", [None, 0.1])


def track(y, **options):
    return pitch_track(y, sr=SR, hop_length=160, **options)[0]


def mean_pitch(y, **options):
    f0 = track(y, **options)
    return f0[f0 > 0].mean()


@pytest.mark.parametrize("sr", [8000, 22050, 48000])
@pytest.mark.parametrize("hz", [65.5, 110, 233, 499])
def test_a_tone_without_its_fundamental_and_its_gap(sr, hz):
    y = harmonic_tone(hz, sr, harmonics=range(2, 8))
    y[sr // 3 : 2 * sr // 3] = 0
    for form in (y, 1e-2 * y, 0.5 * y + 0.5, y.astype(float)):
        f0, voiced = pitch_track(form, sr=sr, hop_length=sr // 100)
        steady = np.r_[5:28, 72:95]
        assert voiced[steady].all()
        np.testing.assert_allclose(f0[steady], hz, rtol=0.005)
        assert not f0[38:62].any()


@both_ways
@pytest.mark.parametrize("hz", [100, 120, 520, 600, 990])
def test_the_default_range_holds_shouts_and_children(hz, lookahead):
    y = harmonic_tone(hz)
    np.testing.assert_allclose(track(y, lookahead=lookahead)[3:-3], hz, rtol=0.005)
    pooled = pyvoice.Extractor(features="pitch", pitch_lookahead=lookahead)(y, SR)
    np.testing.assert_allclose(pooled, hz, rtol=0.005)


def test_the_extractor_sets_the_range():
    y = harmonic_tone(45)
    assert pyvoice.Extractor(SR, "pitch", pitch_fmin=40)(y, SR) == pytest.approx(45, rel=0.01)
    y = harmonic_tone(1500)
    assert pyvoice.Extractor(SR, "pitch", pitch_fmax=2000)(y, SR) == pytest.approx(1500, rel=0.01)


@both_ways
def test_a_leap_of_an_octave_and_a_glide_are_followed(lookahead):
    low, high = (held_vowel(pitch=hz, jitter=0.003, hnr=25).samples for hz in (120, 260))
    f0 = track(np.concatenate([low, high[:4800], low]), lookahead=lookahead)
    np.testing.assert_allclose(f0[104:126], 260, rtol=0.02)
    np.testing.assert_allclose(f0[np.r_[5:95, 135:225]], 120, rtol=0.02)
    glide = np.geomspace(80, 800, 2 * SR)
    f0 = track(harmonic_tone(glide, seconds=2), lookahead=lookahead)
    np.testing.assert_allclose(f0[3:-3], glide[::160][3:-2], rtol=0.01)


@both_ways
def test_nothing_unvoiced_gets_a_pitch(lookahead):
    for y in (np.zeros(SR), np.full(SR, 0.3, "f"), noise(5 * SR), hum(50, 1, SR), noise(5)):
        assert not track(y, lookahead=lookahead).any()


@both_ways
@pytest.mark.parametrize(("hz", "dbfs", "pause"), [(100, -70, 2), (120, -55, 2), (100, -70, 25)])
def test_hum_in_the_pauses_leaves_the_pitch_alone(hz, dbfs, pause, lookahead):
    woman = example("female")
    padded = np.pad(woman, pause * SR)
    hummed = padded + hum(hz, 10 ** (dbfs / 20), len(padded))
    assert mean_pitch(hummed, lookahead=lookahead) == pytest.approx(mean_pitch(woman), rel=0.015)


@pytest.mark.parametrize("name", ["male", "female"])
def test_a_telephone_line_noise_and_gain_leave_the_pitch_alone(name):
    y = example(name)
    noisy = y + noise(len(y)) * 10 * y.std() * 10 ** (-5 / 20)
    for changed in (telephoned(y, SR), noisy, 0.01 * y, 30000 * y):
        assert mean_pitch(changed) == pytest.approx(mean_pitch(y), rel=0.03)


def test_a_quiet_speaker_is_heard_beside_a_loud_one_and_after_a_knock():
    man, woman = example("male"), example("female")
    alone = (track(man) > 0).sum()
    knock = 9 * noise(800) * np.exp(-np.arange(800) / 150)
    for before, gain in ((woman[: len(woman) // 160 * 160], 0.1), (knock, 0.01)):
        f0 = track(np.concatenate([before, gain * man]))[len(before) // 160 :]
        assert (f0 > 0).sum() > 0.85 * alone
        assert f0[f0 > 0].mean() == pytest.approx(mean_pitch(man), rel=0.03)


@pytest.mark.parametrize("hop_length", [40, 240, 512, 4000])
def test_the_hop_only_says_where_the_track_is_read(hop_length):
    y = example("male")
    fine = pitch_track(y, sr=SR, hop_length=8)[0][:: hop_length // 8]
    f0 = pitch_track(y, sr=SR, hop_length=hop_length)[0]
    assert len(f0) == 1 + len(y) // hop_length
    assert np.isclose(f0, fine, rtol=0.02).mean() > 0.93


def test_channels_are_tracked_apart():
    y = np.stack([1e-3 * harmonic_tone(110), harmonic_tone(300)])
    np.testing.assert_array_equal(track(y), [track(y[0]), track(y[1])])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fmin": 1200}, "must be below fmax"),
        ({"fmax": 9000}, "exceeds Nyquist"),
        ({"fmin": 1}, "too low"),
        ({"frame_length": 100}, "use at least 494"),
        ({"lookahead": -1}, "lookahead=-1"),
        ({"voicing_threshold": np.inf}, "finite"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(pyvoice.ParameterError, match=message):
        track(noise(999), **options)


def test_faint_frames_and_telephone_lines_do_not_move_real_voices(speech_files):
    folder = Path(os.environ["PYVOICE_SPEECH"])
    faint = folder / "commonvoice/cv_dab60ebe7c/ja_20037899.mp3"
    if faint.exists():
        assert pyvoice.extract(faint, features="pitch", pooling="std") < 12
    clips = [pyvoice.load(file, sr=SR)[0] for file in speech_files[::5]]
    ratios = np.array([mean_pitch(telephoned(y, SR)) / mean_pitch(y) for y in clips])
    assert ratios.mean() == pytest.approx(1, abs=0.02)
