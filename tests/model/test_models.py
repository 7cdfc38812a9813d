import io
import json
import random
import zipfile

import numpy as np
import pytest
import skops.io
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import FunctionTransformer

import pyvoice
from pyvoice.model import estimators
from tests.model.fuzz import is_refused
from tests.support.learning import blobs, buzz, buzz_corpus, run
from tests.support.signals import DATA

HIGH, LOW = buzz(215, 16000), buzz(115, 16000)
SAMPLES = DATA / "models" / "version-1"


@pytest.fixture(scope="module")
def saved(table, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "svm.pvmodel"
    pyvoice.train(table, features=["mfcc"]).save(path)
    return path


def rewritten(source, target, payload=None, **changes):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        new.writestr("model.json", json.dumps(json.loads(old.read("model.json")) | changes))
        new.writestr("learnt.bin", payload or old.read("learnt.bin"))
    return target


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", pyvoice.classifiers.names())
def test_every_classifier_survives_its_file(name, tmp_path):
    X, y, speakers = blobs(n=60, n_classes=3 if name.startswith("svm") else 2)
    data = pyvoice.corpus.Dataset(X, y.astype(str), speakers, list("abcdef"))
    small = {"epochs": 1} if "cnn" in name else {}
    small |= (
        {"n_estimators": 3}
        if name in ("adaboost", "bagging", "random_forest", "gradient_boosting")
        else {}
    )
    model = pyvoice.train(data, name, cv=2, **small)
    model.save(tmp_path / "m")
    loaded = pyvoice.load_model(tmp_path / "m")
    np.testing.assert_allclose(loaded.predict_proba(X), model.predict_proba(X), atol=1e-12)
    assert loaded.scores == model.scores
    with pytest.raises(pyvoice.ParameterError, match="cannot take audio"):
        loaded.predict(HIGH, 16000)


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.pvmodel")), ids=lambda path: path.stem)
def test_files_of_format_version_1_still_answer(path):
    expected = json.loads((SAMPLES / "answers.json").read_text())[path.stem]
    found = [pyvoice.predict(y, 16000, path).p_female for y in (HIGH, LOW)]
    assert found == pytest.approx(expected, abs=1e-3)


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


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format_version": 2}, "upgrade pyvoice"),
        ({"sharpness": 0.01}, "no longer gives the answers"),
        ({"labels": ["male", "female"]}, "damaged"),
        ({"payload": skops.io.dumps(FunctionTransformer(np.exp))}, "not among the types"),
        ({"payload": skops.io.dumps(print)}, "not among the types"),
        ({"kind": "voice_net"}, "not the weights"),
    ],
)
def test_a_changed_file_is_refused(saved, tmp_path, changes, message):
    with pytest.raises(pyvoice.ModelError, match=message):
        pyvoice.load_model(rewritten(saved, tmp_path / "m", **changes))


def test_indices_that_compiled_code_would_follow_are_checked():
    X, y, _ = blobs()
    tree, svm = (pyvoice.classifiers.make(name).fit(X, y) for name in ("decision_tree", "svm_rbf"))
    tree.tree_.children_left[0] = 10**6
    svm[-1]._dual_coef_ = svm[-1]._dual_coef_[:, :1]
    for estimator in (tree, svm):
        with pytest.raises(pyvoice.ModelError, match="damaged"):
            estimators.loads(skops.io.dumps(estimator))


def test_damage_anywhere_is_an_error_or_harmless(saved, tmp_path):
    rng, whole, n_refused = random.Random(0), saved.read_bytes(), 0
    expected = pyvoice.load_model(saved).predict(HIGH, 16000)
    for _ in range(60):
        damaged, place = bytearray(whole), rng.randrange(len(whole))
        damaged[place : place + rng.choice([1, 50, 10**6])] = rng.randbytes(rng.randrange(3))
        (tmp_path / "m").write_bytes(damaged)
        try:
            assert pyvoice.load_model(tmp_path / "m").predict(HIGH, 16000) == expected
        except pyvoice.ModelError:
            n_refused += 1
    assert n_refused > 50


def test_changes_behind_the_checksums_are_refused_or_load(tmp_path):
    rng, samples = random.Random(0), [SAMPLES / f"{n}.pvmodel" for n in ("j48", "voice_net")]
    refused = [is_refused(sample, rng, tmp_path / "m") for sample in samples * 25]
    assert 25 < sum(refused) < 50


def test_an_archive_that_claims_too_much_is_not_unpacked():
    stored = io.BytesIO()
    with zipfile.ZipFile(stored, "w") as archive:
        archive.writestr("schema.json", "{}")
        archive.filelist[0].file_size = 3 << 30
    with pytest.raises(ValueError, match="over 2 GB"):
        estimators.loads(stored.getvalue())


def test_a_failed_save_leaves_the_old_file(table, tmp_path):
    (tmp_path / "m").write_text("old")
    with pytest.raises(pyvoice.ModelError, match="RidgeClassifier"):
        pyvoice.train(table, RidgeClassifier()).save(tmp_path / "m")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_commands_train_select_and_predict(manifest, table, tmp_path):
    search = ("--select", "pso", "--estimator", "lda", "--iterations", 3, "--cost-penalty", 0.1)
    run("train", table, "-o", tmp_path / "m", "--classifier", "logistic", *search, "-j1")
    model = pyvoice.load_model(tmp_path / "m")
    assert "tonnetz" not in model.extractor.settings["features"]
    lines = run("predict", manifest, "--model", tmp_path / "m", "--json").stdout.splitlines()
    assert [json.loads(line)["label"] for line in lines] == ["female", "female", "male", "male"] * 8
    assert "source itself" in run("train", table, "-o", table, status=1).stderr
    assert "not a pyvoice model" in run("predict", manifest, "--model", table, status=1).stderr
