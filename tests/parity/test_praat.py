"""The measures of a voice beside Praat's."""

import numpy as np
import pytest
from scipy.stats import spearmanr

import pyvoice
from tests.support.voices import example, held_vowel

praat = pytest.importorskip("tests.support.praat")


@pytest.mark.parametrize(("speaker", "db"), [("man, had", 30), ("woman, hod", 10)])
def test_cepstral_peaks_are_praats(speaker, db):
    y = held_vowel(speaker, jitter=0.005, hnr=db).samples[:8000]
    assert pyvoice.voice_report(y, 16000).cpps_db == pytest.approx(praat.cpps(y, 16000), rel=0.1)


@pytest.mark.parametrize("name", ["male", "female"])
def test_tracks_of_speech_are_praats(name):
    y = example(name)
    times = np.arange(1 + len(y) // 160) / 100
    frames = {"sr": 16000, "hop_length": 160}
    ours, theirs = pyvoice.feature.pitch_track(y, **frames)[0], praat.pitch(y, 16000, times)
    both = (ours > 0) & (theirs > 0)
    assert ((ours > 0) == (theirs > 0)).mean() > 0.9
    assert np.isclose(ours[both], theirs[both], rtol=0.05).mean() > 0.95
    levels = pyvoice.feature.intensity(y, **frames) - praat.intensity(y, 16000, times)
    assert np.nanmedian(np.abs(levels[both])) < 0.2


@pytest.mark.slow
def test_real_voices_rank_as_in_praat(speech_files):
    clips = [pyvoice.load(file, sr=16000, duration=4)[0] for file in speech_files]
    reports = [pyvoice.voice_report(y, 16000) for y in clips]
    for name, measure, every, least in [
        ("jitter_local", praat.jitter, 1, 0.85),
        ("shimmer_local", praat.shimmer, 2, 0.9),
        ("hnr_db", praat.hnr, 2, 0.9),
        ("cpps_db", praat.cpps, 10, 0.9),
    ]:
        ours = [getattr(report, name) for report in reports[::every]]
        theirs = [measure(y, 16000) for y in clips[::every]]
        assert spearmanr(ours, theirs, nan_policy="omit").statistic > least, name
