import json

import numpy as np
import pytest

import pyvoice
from tests.support.learning import buzz, buzz_corpus, run

HIGH, LOW = buzz(215, 16000), buzz(115, 16000)


@pytest.fixture(scope="module")
def saved(table, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "svm.pvmodel"
    pyvoice.train(table, features=["mfcc"]).save(path)
    return path


def test_a_model_extracts_what_it_was_trained_on(saved):
    model = pyvoice.load_model(saved)
    assert model.extractor.settings["features"] == ("mfcc",)
    assert model.scores["balanced_accuracy"] == 1
    assert model.predict(HIGH, 16000).p_female > 0.8
    assert model.predict(LOW, 16000).label == "male"
    assert model.predict(0 * LOW, 16000) == pyvoice.Prediction("no_speech", {}, 0)


def test_wider_audio_is_narrowed_and_narrower_is_refused(tmp_path):
    model = pyvoice.train(buzz_corpus(tmp_path, (44100, 16000)), "logistic", features=["contrast"])
    wide = buzz(160, 48000)
    narrowed = pyvoice.resample(wide, orig_sr=48000, target_sr=16000)
    assert model.predict(wide, 48000).probabilities == model.predict(narrowed, 16000).probabilities
    with pytest.raises(pyvoice.ParameterError, match="8000 Hz, is below the 16000 Hz"):
        model.predict(buzz(160, 8000), 8000)


def test_only_a_model_with_fixed_settings_streams(saved, manifest):
    with pytest.raises(pyvoice.ParameterError, match="cannot stream"):
        pyvoice.PredictionStream(16000, saved)
    model = pyvoice.train(manifest, extractor=pyvoice.Extractor(16000, "mfcc", floor_db=-100))
    stream = pyvoice.PredictionStream(16000, model)
    assert stream.process([]).label == "no_speech"
    for chunk in np.array_split(HIGH, 7):
        stream.process(chunk)
    assert stream.flush().p_female == pytest.approx(model.predict(HIGH, 16000).p_female, abs=1e-3)


def test_the_commands_train_select_and_predict(manifest, table, tmp_path):
    search = ("--select", "pso", "--estimator", "lda", "--iterations", 3, "--cost-penalty", 0.1)
    run("train", table, "-o", tmp_path / "m", "--classifier", "logistic", *search, "-j1")
    model = pyvoice.load_model(tmp_path / "m")
    assert "tonnetz" not in model.extractor.settings["features"]
    lines = run("predict", manifest, "--model", tmp_path / "m", "--json").stdout.splitlines()
    assert [json.loads(line)["label"] for line in lines] == ["female", "female", "male", "male"] * 8
    assert "source itself" in run("train", table, "-o", table, status=1).stderr
    assert "not a pyvoice model" in run("predict", manifest, "--model", table, status=1).stderr
