import numpy as np
import pytest

import pyvoice
from pyvoice.feature import formants
from tests.support.signals import noise
from tests.support.voices import BANDWIDTHS, SPEAKERS, example, held_vowel

pytestmark = pytest.mark.usefixtures("isa")


def medians(y, sr):
    return np.median(formants(y, sr=sr, hop_length=sr // 100)[:, 5:-5], axis=1)


@pytest.mark.parametrize("sr", [16000, 44100])
@pytest.mark.parametrize("speaker", SPEAKERS)
def test_men_women_and_children_need_no_hint(speaker, sr):
    y = held_vowel(speaker, sr, jitter=0.005, hnr=50).samples
    truth, pitch = SPEAKERS[speaker]
    # Harmonics sample the spectrum, and pull a formant by up to a quarter of their spacing.
    np.testing.assert_allclose(medians(y, sr), truth, rtol=0.03, atol=pitch / 4)


def test_a_change_of_speaker_is_followed():
    turns = ["man, hod", "child, head", "man, heed"]
    hz = formants(np.concatenate([held_vowel(s).samples for s in turns]), sr=16000, hop_length=160)
    for turn, speaker in enumerate(turns):
        found = hz[:3, 100 * turn + 10 : 100 * turn + 90].T
        np.testing.assert_allclose(found, [SPEAKERS[speaker][0][:3]] * 80, rtol=0.04, atol=60)


@pytest.mark.parametrize("stored_at", [8000, 16000])
def test_no_formant_is_invented_above_a_telephones_band(stored_at):
    y = pyvoice.resample(held_vowel("woman, head").samples, orig_sr=16000, target_sr=8000)
    found = medians(pyvoice.resample(y, orig_sr=8000, target_sr=stored_at), stored_at)
    np.testing.assert_allclose(found[:3], SPEAKERS["woman, head"][0][:3], rtol=0.05, atol=50)
    assert np.isnan(found[3])


def test_bandwidths():
    y = held_vowel("man, had", jitter=0.005).samples
    hz, widths = formants(y, sr=16000, bandwidths=True)
    np.testing.assert_array_equal(hz, formants(y, sr=16000))
    np.testing.assert_allclose(np.median(widths[:3], axis=1), BANDWIDTHS[:3], rtol=0.5)


def test_only_voiced_frames_have_formants_and_those_ascend():
    y = np.concatenate([example("female"), noise(8000), np.zeros(8000, "f")])
    for form in (y, y.astype(float)):
        hz = formants(form, sr=16000, hop_length=160)
        _, voiced = pyvoice.feature.pitch_track(form, sr=16000, hop_length=160)
        assert hz.shape == (4, len(voiced))
        assert hz.dtype == form.dtype
        assert np.isnan(hz[:, ~voiced]).all()
        assert np.isfinite(hz[:3, voiced]).mean() > 0.99
        assert not (np.diff(hz, axis=0) <= 0).any()


def test_too_low_a_rate_is_refused():
    with pytest.raises(pyvoice.ParameterError, match="6000 Hz or more"):
        formants(noise(999), sr=4000)
