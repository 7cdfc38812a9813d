import csv
import json
import math

import numpy as np
import pytest

import pyvoice
from pyvoice.extraction.families import family_of
from tests.support.learning import run, write_wav
from tests.support.signals import EXAMPLES, noise
from tests.support.voices import SPEAKERS, example, harmonic_tone, held_vowel


def test_the_report_of_two_vowels_and_their_pauses():
    low, high = (held_vowel(pitch=hz).samples for hz in (110, 165))
    pause = np.zeros(8000, "f")
    report = pyvoice.voice_report(np.concatenate([pause, low, low, pause, high]), 16000)
    f1, f2, f3, f4 = SPEAKERS["man, had"][0]
    expected = {
        **{"pitch_median_hz": 110, "pitch_low_hz": 110, "pitch_high_hz": 165},
        **{"pitch_median_st": 24, "pitch_range_st": 7.02, "pitch_sd_st": 7.02 * 2**0.5 / 3},
        **{"f1_hz": f1, "f2_hz": f2, "f3_hz": f3, "f4_hz": f4, "formant_spacing_hz": 990},
        **{"loudness_db": 74, "voiced_share": 0.75, "voiced_stretches_per_s": 0.5},
    }
    assert {name: getattr(report, name) for name in expected} == pytest.approx(expected, rel=0.03)
    assert "Pitch, median                110.0 Hz" in str(report)


@pytest.mark.parametrize(("y", "also"), [(np.zeros(9000), []), (noise(9000), ["cpps_db"])])
def test_what_does_not_exist_is_not_given(y, also):
    report = pyvoice.voice_report(y, 16000)
    given = [name for name, value in report._asdict().items() if not math.isnan(value)]
    assert given == [*also, "voiced_share", "voiced_stretches_per_s"]
    assert report.voiced_share == 0
    assert "Jitter, local                 none" in str(report)


def test_a_file_gives_what_its_samples_give():
    file = EXAMPLES / "male.flac"
    assert pyvoice.voice_report(file) == pyvoice.voice_report(*pyvoice.load(file, sr=None))
    with pytest.raises(pyvoice.ParameterError, match="sample rate"):
        pyvoice.voice_report(noise(999))


@pytest.mark.parametrize("sr", [4000, 96000])
def test_any_rate_is_measured(sr):
    assert pyvoice.voice_report(harmonic_tone(150, sr), sr).pitch_median_hz == pytest.approx(
        150, 0.01
    )


def test_the_voice_set_is_small_readable_and_tells_voices_apart():
    extractor = pyvoice.Extractor(sr=16000, features="voice")
    assert len(set(extractor.names)) == len(extractor.names) <= 100
    assert set(map(family_of, extractor.names)) == {"voice"}
    woman, man, softer = (
        dict(zip(extractor.names, extractor(y, 16000), strict=True))
        for y in (example("female"), example("male"), example("male") / 2)
    )
    assert all(woman.values())
    for name in ("voice_pitch_median_st", "voice_formant_spacing_hz"):
        assert woman[name] > 1.05 * man[name]
    assert man["voice_loudness_db"] - softer["voice_loudness_db"] == pytest.approx(6.02, abs=0.01)
    for name in ("voice_hnr_db", "voice_alpha_ratio_voiced_db", "voice_mfcc2_voiced"):
        assert softer[name] == pytest.approx(man[name], abs=0.01)
    assert not extractor(np.zeros(999), 16000).any()


def test_the_voice_sets_spectral_values_are_those_of_a_known_spectrum():
    extractor = pyvoice.Extractor(sr=16000, features="voice")
    y = harmonic_tone(150, harmonics=range(1, 50))
    found = dict(zip(extractor.names, extractor(y, 16000), strict=True))
    powers = 1 / np.arange(1, 34) ** 2
    alpha_ratio = 10 * np.log10(powers[6:].sum() / powers[:6].sum())
    assert found["voice_h1_h2_db"] == pytest.approx(6.02, abs=0.3)
    assert found["voice_alpha_ratio_voiced_db"] == pytest.approx(alpha_ratio, abs=0.3)
    assert found["voice_slope_500_1500_voiced_db_per_octave"] == pytest.approx(-6, abs=0.7)


def test_the_voice_set_in_a_pipeline():
    files = [EXAMPLES / "female.flac", EXAMPLES / "male.flac"]
    rows = pyvoice.FeatureTransformer(features="voice").fit_transform(files)
    np.testing.assert_array_equal(rows[1], pyvoice.extract(files[1], features="voice"))


def test_measure_prints_a_report_of_one_clip():
    file = EXAMPLES / "female.flac"
    assert str(pyvoice.voice_report(file)) in run("measure", file, "-j1").output
    row = json.loads(run("measure", file, "-j1", "--format", "json").stdout)
    assert row["hnr_db"] == pytest.approx(pyvoice.voice_report(file).hnr_db)
    assert "must be below" in run("measure", file, "--pitch-fmin", 2000, status=1).output


def test_measure_writes_a_corpus_and_keeps_other_files(tmp_path):
    corpus, output = tmp_path / "corpus", tmp_path / "measures.csv"
    corpus.mkdir()
    write_wav(corpus / "a.wav", harmonic_tone(130), 16000)
    write_wav(corpus / "b.wav", noise(16000), 16000)
    (corpus / "c.wav").write_bytes(b"no audio")
    for _ in range(2):
        assert "c.wav" in run("measure", corpus, "-o", output, "-j1", status=1).output
    voiced, whispered = csv.DictReader(output.read_text().splitlines())
    assert float(voiced["pitch_median_hz"]) == pytest.approx(130, rel=0.005)
    assert (whispered["pitch_median_hz"], float(whispered["voiced_share"])) == ("", 0)
    output.write_text("mine\n")
    assert "--force" in run("measure", corpus, "-o", output, status=1).output
    assert output.read_text() == "mine\n"
