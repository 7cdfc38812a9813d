"""Model files: what they hold, that old ones still answer, and that damaged ones are refused."""

import io
import json
import random
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import torch
from sklearn import ensemble, model_selection, naive_bayes, preprocessing, svm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import pyvoice
from pyvoice._learning.checks import class_scores
from pyvoice._learning.conversion import steps_of
from pyvoice._learning.steps import KINDS, applied
from pyvoice._learning.steps.distances import METRICS
from pyvoice.classifiers import cnn_torch
from pyvoice.model import stages
from pyvoice.model.archive import read_archive
from tests.model.fuzz import is_refused
from tests.model.samples import EXAMPLES, MODELS, SAMPLES
from tests.support.learning import blobs, buzz, buzz_corpus
from tests.support.signals import ROOT, noise

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
HIGH = buzz(215, 16000)
NEW_ROWS = 2 * np.random.default_rng(1).standard_normal((40, 6))
ENSEMBLES = ("adaboost", "bagging", "random_forest", "gradient_boosting")


@pytest.fixture(scope="module")
def saved(table, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "svm.pvmodel"
    pyvoice.train(table, features=["mfcc"]).save(path)
    return path


def trained(classifier, n_classes=2, **params):
    X, y, speakers = blobs(n=60, n_classes=n_classes)
    data = pyvoice.corpus.Dataset(X, y.astype(str), speakers, list("abcdef"))
    return pyvoice.train(data, classifier, cv=2, **params)


def reloaded(model, folder):
    model.save(folder / "m")
    return pyvoice.load_model(folder / "m")


def parts_of(path):
    with path.open("rb") as file:
        return read_archive(file)


def rewritten(source, target, arrays=None, **changes):
    description, payload = parts_of(source)
    if arrays:
        np.savez(contents := io.BytesIO(), **dict(np.load(io.BytesIO(payload))) | arrays)
        payload = contents.getvalue()
    with zipfile.ZipFile(target, "w") as new:
        new.writestr("model.json", json.dumps(description | changes))
        new.writestr("arrays.npz", payload)
    return target


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("name", pyvoice.classifiers.names())
def test_every_classifier_answers_from_its_file_as_it_was_fitted(name, n_classes, tmp_path):
    small = {"epochs": 1} if "cnn" in name else {"n_estimators": 4} if name in ENSEMBLES else {}
    model = trained(name, n_classes, **small | ({"max_iter": 20} if name == "mlp" else {}))
    loaded = reloaded(model, tmp_path)
    answers, expected = class_scores(model.estimator, NEW_ROWS)
    np.testing.assert_allclose(applied(loaded._stages.classifier, NEW_ROWS), expected, atol=1e-6)
    shares = loaded.predict_proba(NEW_ROWS)
    np.testing.assert_allclose(shares, model.predict_proba(NEW_ROWS), atol=1e-12)
    assert np.mean(np.array(loaded.labels)[shares.argmax(axis=1)] == answers) >= 0.9
    assert loaded.scores == model.scores
    assert b"sklearn" not in (tmp_path / "m").read_bytes()
    with pytest.raises(pyvoice.ParameterError, match="cannot take audio"):
        loaded.predict(HIGH, 16000)


@pytest.mark.parametrize("n_features", [3, 23])
@pytest.mark.parametrize("architecture", ["dgr", "stacked"])
def test_the_networks_steps_give_what_torch_does(architecture, n_features):
    X, y, _ = blobs(n=40, d=n_features, n_classes=3)
    fitted = pyvoice.classifiers.ConvolutionalNetwork(architecture, 1).fit(X, y)
    network = cnn_torch._network(fitted)
    weights = {name: torch.from_numpy(w.astype(float)) for name, w in fitted.weights_.items()}
    network.load_state_dict(weights, assign=True)
    expected = cnn_torch._logits(network, cnn_torch._sequences(X)).softmax(1)
    np.testing.assert_allclose(fitted.predict_proba(X), expected, atol=1e-9)


OWN = [
    *(KNeighborsClassifier(metric=metric, weights="distance") for metric in METRICS),
    KNeighborsClassifier(p=3, metric_params={"w": np.arange(1, 7)}),
    make_pipeline(preprocessing.MinMaxScaler(clip=True), svm.NuSVC(kernel="sigmoid")),
    make_pipeline(LinearDiscriminantAnalysis(solver="eigen"), naive_bayes.GaussianNB()),
    model_selection.GridSearchCV(svm.SVC(), {"C": [1, 9]}, cv=2),
    ensemble.ExtraTreesClassifier(3),
    ensemble.BaggingClassifier(svm.SVC(), 3, max_features=3),
    ensemble.AdaBoostClassifier(LogisticRegression(), n_estimators=3),
    ensemble.GradientBoostingClassifier(n_estimators=3, init="zero"),
]


@pytest.mark.parametrize("estimator", OWN, ids=lambda estimator: repr(estimator)[:60])
def test_estimators_of_your_own_are_converted(estimator):
    X, y, _ = blobs(n_classes=3)
    # Hamming's distances all tie, but for copies.
    rows = X[::3] if "hamming" in repr(estimator) else NEW_ROWS
    expected = class_scores(estimator.fit(X, y), rows).scores
    np.testing.assert_allclose(applied(steps_of(estimator), rows), expected, atol=1e-6)


class Contrary(LogisticRegression):
    def predict_proba(self, X):
        return 1 - super().predict_proba(X)


@pytest.mark.parametrize("estimator", [RidgeClassifier(), Contrary()], ids=repr)
def test_what_no_file_can_hold_still_answers_and_leaves_the_old_file(estimator, tmp_path):
    (tmp_path / "m").write_text("old")
    model = trained(estimator)
    assert model.predict_proba(NEW_ROWS).sum(axis=1) == pytest.approx(1)
    with pytest.raises(pyvoice.ModelError, match=type(estimator).__name__):
        model.save(tmp_path / "m")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_saving_replaces_only_a_model(tmp_path):
    model, path = trained("lda"), tmp_path / "m"
    path.write_text("mine")
    with pytest.raises(pyvoice.ParameterError, match="force=True"):
        model.save(path)
    model.save(path, force=True)
    first = path.read_bytes()
    model.save(path)
    assert path.read_bytes() == first


def test_every_stored_sample_answers_as_it_did_with_only_the_base_install():
    absent = "sklearn", "scipy", "torch", "skops", "joblib", "pandas", "pyarrow"
    code = (
        f"import runpy, sys; sys.modules.update(dict.fromkeys({absent}));"
        "runpy.run_module('tests.model.samples', run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.split() == [str(len(SAMPLES))], done.stderr


@pytest.mark.parametrize("folder", ["version-1/scikit-learn-1.8", "version-1/scikit-learn-1.9"])
def test_there_is_an_old_sample_of_every_classifier(folder):
    wanted = {f"{name}-{n}" for name in pyvoice.classifiers.names() for n in (2, 3)}
    assert wanted <= {path.stem for path in (MODELS / folder).iterdir()}


def test_every_kind_of_step_has_a_sample_and_is_documented():
    stored = " ".join(json.dumps(parts_of(path)[0]) for path in MODELS.glob("version-2/*.pvmodel"))
    manual = (ROOT / "docs" / "model-files.md").read_text()
    for kind, step in KINDS.items():
        assert f'"kind": "{kind}"' in stored
        (line,) = [line for line in manual.splitlines() if line.startswith(f"| `{kind}` ")]
        assert all(f"`{name}`" in line for name in step.__dataclass_fields__)


def test_an_old_file_is_saved_anew_without_its_real_rows(tmp_path):
    source = MODELS / "version-1" / "scikit-learn-1.8" / "svm_rbf-3.pvmodel"
    old = pyvoice.load_model(source)
    assert reloaded(old, tmp_path).predict(EXAMPLES[0]) == old.predict(EXAMPLES[0])
    before, after = parts_of(source)[0], parts_of(tmp_path / "m")[0]
    assert after["format_version"] == 2
    assert not any(row in before["probe_rows"] for row in after["probe_rows"])


def test_an_old_model_of_speech_gives_noise_no_label():
    path = MODELS / "version-1" / "scikit-learn-1.9" / "svm_rbf-2.pvmodel"
    assert pyvoice.predict(noise(32000), 16000, path).label == "no_speech"


def test_a_model_of_the_earlier_pitch_says_so(manifest, tmp_path):
    model = reloaded(pyvoice.train(manifest, "lda", features=["pitch"]), tmp_path)
    older = {key: value for key, value in model.extractor.settings.items() if "pitch" not in key}
    with pytest.warns(UserWarning, match="Pitch is now measured better"):
        old = pyvoice.load_model(rewritten(tmp_path / "m", tmp_path / "old", extractor=older))
    assert "earlier pyvoice" in old.notes[-1]
    assert old.predict(HIGH, 16000).label == "female"


def test_a_file_names_no_clip_and_its_probes_are_nobodys(tmp_path):
    manifest = buzz_corpus(tmp_path, n_speakers=6)
    (tmp_path / "0.wav").write_text("not audio")
    data = pyvoice.corpus.read_dataset(manifest, features=["mfcc"])
    model = pyvoice.train(data, "lda", cv=2)
    assert "0.wav" in " ".join(model.notes)
    assert "1 notes on single files are not kept." in reloaded(model, tmp_path).notes
    contents = (tmp_path / "m").read_bytes()
    assert tmp_path.name.encode() not in contents
    assert b".wav" not in contents
    for probe in parts_of(tmp_path / "m")[0]["probe_rows"]:
        assert np.isclose(probe, data.X, rtol=1e-6).mean(axis=1).max() < 0.2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format_version": 3}, "upgrade pyvoice"),
        ({"probe_outputs": [[0.5, 0.5]] * 8}, "no longer gives the answers"),
        ({"labels": ["a", "b", "c"]}, "a probability for each label"),
        ({"arrays": {"array_0": np.array([print])}}, "damaged"),
        ({"kind": "voice_net"}, "not the weights"),
    ],
)
def test_a_changed_file_is_refused(saved, tmp_path, changes, message):
    with pytest.raises(pyvoice.ModelError, match=message):
        pyvoice.load_model(rewritten(saved, tmp_path / "m", **changes))


@pytest.mark.parametrize(
    ("name", "field", "change"),
    [
        ("decision_tree", "left", lambda nodes: nodes + 10**6),
        ("decision_tree", "right", lambda nodes: 0 * nodes),  # a cycle
        ("decision_tree", "features", lambda features: features + 6),
        ("svm_rbf", "weights", lambda weights: weights[1:]),
        ("ibk", "classes", lambda classes: classes - 1),
        ("kstar", "rows", lambda rows: np.inf * rows),
        ("ridor", "starts", lambda starts: starts + 1),
    ],
)
def test_indices_and_sizes_are_checked(name, field, change, tmp_path):
    trained(name).save(tmp_path / "m")
    description, payload = parts_of(tmp_path / "m")
    key = next(step[field] for step in description["steps"]["classifier"] if field in step)
    with np.errstate(invalid="ignore"):
        arrays = {key: change(np.load(io.BytesIO(payload))[key])}
    with pytest.raises(pyvoice.ModelError, match=f"unsound {field}"):
        pyvoice.load_model(rewritten(tmp_path / "m", tmp_path / "changed", arrays))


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


@pytest.mark.parametrize("version", ["version-1", "version-2"])
def test_changes_behind_the_checksums_are_refused_or_load(version, tmp_path):
    rng, samples = random.Random(0), [path for path in SAMPLES if version in path.parts]
    refused = [is_refused(rng.choice(samples), rng, tmp_path / "m") for _ in range(100)]
    assert 20 < sum(refused) < 100


def test_an_archive_that_claims_too_much_is_not_unpacked():
    stored = io.BytesIO()
    with zipfile.ZipFile(stored, "w") as archive:
        archive.writestr("array_0.npy", "")
        archive.filelist[0].file_size = 3 << 30
    with pytest.raises(ValueError, match="over 2 GB"):
        stages.loads({}, stored.getvalue())
