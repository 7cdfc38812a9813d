"""Jitter, shimmer, harmonicity, cepstral peaks and intensity, against what was synthesised."""

import numpy as np
import pytest

import pyvoice
from pyvoice import feature
from tests.support.signals import noise
from tests.support.voices import SPEAKERS, harmonic_tone, held_vowel

pytestmark = pytest.mark.usefixtures("isa")


def quotient(values, width):
    means = np.convolve(values, np.ones(width) / width, "valid")
    return np.abs(values[width // 2 : -(width // 2)] - means).mean() / values.mean()


@pytest.mark.parametrize(("sr", "jitter", "shimmer"), [(16000, 0.004, 0.03), (44100, 0.015, 0.08)])
@pytest.mark.parametrize("speaker", SPEAKERS)
def test_jitter_and_shimmer_in_every_variant(speaker, sr, jitter, shimmer):
    vowel = held_vowel(speaker, sr, jitter=jitter, shimmer=shimmer)
    periods, amplitudes = np.diff(vowel.starts), vowel.amplitudes
    truth = {
        "jitter_local": np.abs(np.diff(periods)).mean() / periods.mean(),
        "jitter_absolute": np.abs(np.diff(periods)).mean(),
        "jitter_rap": quotient(periods, 3),
        "jitter_ppq5": quotient(periods, 5),
        "jitter_ddp": np.abs(np.diff(periods, 2)).mean() / periods.mean(),
        "shimmer_local": np.abs(np.diff(amplitudes)).mean() / amplitudes.mean(),
        "shimmer_db": np.abs(np.diff(20 * np.log10(amplitudes))).mean(),
        **{f"shimmer_apq{width}": quotient(amplitudes, width) for width in (3, 5, 11)},
        "shimmer_dda": np.abs(np.diff(amplitudes, 2)).mean() / amplitudes.mean(),
    }
    extractor = pyvoice.Extractor(sr, ("jitter", "shimmer"))
    found = dict(zip(extractor.names, extractor(vowel.samples, sr).tolist(), strict=True))
    assert found == pytest.approx(truth, rel=0.1)


@pytest.mark.parametrize("hz", [97, 200, 233.3])
def test_a_steady_voice_has_next_to_none(hz):
    report = pyvoice.voice_report(harmonic_tone(hz), 16000)
    assert report.jitter_local < 2e-4
    assert report.shimmer_local < 2e-3
    assert report.hnr_db > 40


def test_pulses_keep_the_cycles_time():
    vowel = held_vowel(jitter=0.02)
    seconds = feature.glottal_pulses(np.pad(vowel.samples, 8000), sr=16000) - 0.5
    cycles = np.searchsorted(vowel.starts, seconds) - 1
    assert len(vowel.starts) - 2 <= len(set(cycles)) <= len(seconds) <= len(vowel.starts) + 2
    assert np.std((seconds - vowel.starts[cycles])[2:-2]) < 3e-5
    assert feature.glottal_pulses(noise(9000), sr=16000).shape == (0,)
    with pytest.raises(pyvoice.ParameterError, match="one channel"):
        feature.glottal_pulses(noise(2, 9000))


@pytest.mark.parametrize("sr", [16000, 44100])
@pytest.mark.parametrize("speaker", ["man, hod", "woman, head"])
@pytest.mark.parametrize("db", [5, 15, 30])
def test_harmonics_to_noise(speaker, sr, db):
    y = held_vowel(speaker, sr, hnr=db).samples
    assert np.mean(feature.hnr(y, sr=sr)[3:-3]) == pytest.approx(db, abs=0.5)
    assert pyvoice.voice_report(y, sr).hnr_db == pytest.approx(db, rel=0.1)


def test_cepstral_peaks_fall_with_noise_and_ignore_gain_and_rate():
    def mean(y, sr=16000):
        return feature.cpps(y, sr=sr, hop_length=sr // 100)[5:-5].mean()

    voices = [held_vowel(jitter=0.003, hnr=db).samples for db in (35, 20, 10, 0)]
    values = [*map(mean, voices), mean(noise(16000))]
    assert (np.diff(values) < -1).all()
    assert mean(0.01 * voices[1]) == pytest.approx(values[1], abs=0.01)
    faster = pyvoice.resample(voices[1], orig_sr=16000, target_sr=44100)
    assert mean(faster, 44100) == pytest.approx(values[1], rel=0.03)


def test_intensity_is_the_level_without_offset_or_ripple():
    y = held_vowel("man, hod").samples
    np.testing.assert_allclose(feature.intensity(y + 0.3, sr=16000)[2:-2], 74, atol=0.2)


@pytest.mark.parametrize("measure", [feature.hnr, feature.cpps, feature.intensity])
def test_silence_has_no_value(measure):
    values = measure(np.pad(harmonic_tone(150), (16000, 0)), sr=16000, hop_length=160)
    assert np.isnan(values[:90]).all()
    assert np.isfinite(values[105:-3]).all()
