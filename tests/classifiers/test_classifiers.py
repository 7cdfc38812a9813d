import itertools
import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import QuantileTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

import pyvoice
from pyvoice import classifiers
from pyvoice._learning.folds import k_folds
from pyvoice.classifiers import rough_set
from tests.support import weka
from tests.support.learning import blobs

ANSWERS = json.loads(weka.ANSWERS.read_text())
OURS = [
    classifiers.BayesNet(),
    classifiers.MdlDiscretizer(),
    classifiers.QuantileScaler(),
    classifiers.KStar(),
    classifiers.J48(),
    classifiers.OneR(),
    classifiers.Ridor(),
    classifiers.RoughSet(),
    classifiers.TunedNeighbors(cv=2),
    classifiers.ConvolutionalNetwork("dgr", epochs=4),
    classifiers.make("random_forest", "dgr", n_estimators=5),
]


@parametrize_with_checks(OURS)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", weka.SETS)
@pytest.mark.parametrize("learner", ["bayes_net", "kstar", "j48", "oner"])
def test_labels_are_wekas(learner, name):
    X, y, test, _ = weka.generated(name)
    found = classifiers.make(learner, "dgr").fit(X, y).predict(test)
    assert "".join(map(str, found)) == ANSWERS[name][learner]


def test_ridor_is_as_accurate_as_wekas():
    gaps = []
    for name in weka.SETS:
        X, y, test, truth = weka.generated(name)
        ours = [
            classifiers.Ridor(random_state=seed).fit(X, y).score(test, truth) for seed in range(5)
        ]
        gaps.append(np.mean(ours) - np.mean(np.array(list(ANSWERS[name]["ridor"]), int) == truth))
    assert abs(np.mean(gaps)) < 0.02


def test_all_reducts_are_the_minimal_sets_that_meet_every_row():
    rng = np.random.default_rng(0)
    for _ in range(30):
        rows = rng.random((rng.integers(1, 9), 6)) < 0.4
        rows = rows[rows.any(axis=1)]
        subsets = [s for n in range(7) for s in itertools.combinations(range(6), n)]
        meeting = [set(s) for s in subsets if rows[:, list(s)].any(axis=1).all()]
        minimal = {tuple(sorted(s)) for s in meeting if not any(other < s for other in meeting)}
        assert set(map(tuple, rough_set._all_reducts(rows))) == minimal


@pytest.mark.parametrize("reducts", ["all", "greedy"])
def test_rough_set_rules_fit_their_training_rows(reducts):
    X, y, _ = blobs(gap=0.5, n_classes=3)
    assert classifiers.RoughSet(reducts).fit(X, y).score(X, y) == 1


def test_all_reducts_of_many_features_are_refused():
    X, y, _ = blobs(n=800, d=150, gap=0)
    assert classifiers.RoughSet().fit(X, y).reducts_ == "greedy"
    with pytest.raises(pyvoice.ParameterError, match="greedy"):
        classifiers.RoughSet("all").fit(X, y)


def test_tuned_neighbours_choose_as_a_grid_search_does():
    X, y, speakers = blobs(n=200, gap=1)
    grid = {"metric": ["euclidean", "manhattan"], "n_neighbors": [1, 5, 15]}
    ours = classifiers.TunedNeighbors(**grid, cv=5, scoring="accuracy").fit(X, y, speakers)
    search = GridSearchCV(KNeighborsClassifier(), grid, cv=k_folds(y, speakers, 5, 0))
    assert ours.best_params_ == search.fit(X, y).best_params_


EVERY = [(n, p) for p in (None, "dgr", "stacking", "voxforge") for n in classifiers.names(p)]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("name", "preset"), EVERY)
def test_every_classifier_learns(name, preset):
    X, y, _ = blobs(n=200, gap=4)
    few = (
        {"epochs": 5}
        if "cnn" in name
        else {"max_iter": 20}
        if name == "mlp" and preset == "dgr"
        else {}
    )
    labels = np.array(["female", "male"])[y]
    model = classifiers.make(name, preset, **few).fit(X[:160], labels[:160])
    assert model.score(X[160:], labels[160:]) >= 0.85


@pytest.mark.parametrize(("architecture", "n_weights"), [("dgr", 299_850), ("stacked", 339_872)])
def test_networks_have_the_published_size_and_are_seeded(architecture, n_weights):
    X, y, _ = blobs(n=40, d=40)
    before = torch.get_rng_state()
    first, again, other = (
        classifiers.ConvolutionalNetwork(architecture, 1, random_state=seed).fit(X, y)
        for seed in (0, 0, 1)
    )
    assert sum(w.size for w in first.weights_.values()) == n_weights
    assert np.array_equal(first.predict_proba(X), again.predict_proba(X))
    assert not np.array_equal(first.predict_proba(X), other.predict_proba(X))
    assert torch.equal(before, torch.get_rng_state())


def test_early_stopping_ends_training_on_noise():
    X, y, speakers = blobs(gap=0)
    assert (
        classifiers.ConvolutionalNetwork("dgr", 200, patience=2).fit(X, y, speakers).n_epochs_ < 50
    )


def test_the_stacked_network_learns_from_features_as_large_as_mfccs():
    y = np.arange(128) % 2
    X = np.random.default_rng(0).normal(0, 10, (128, 20)) + np.r_[-350, 120, np.zeros(18)]
    X += 30 * y[:, None] * (-1) ** np.arange(20)
    # With this seed, plain ReLUs after the dense layer all die.
    network = classifiers.make("cnn_stacked", "stacking", epochs=6, random_state=4)
    assert network.fit(X, y).score(X, y) > 0.95


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_wekas_perceptron_learns_beside_many_skewed_features():
    X, y, _ = blobs(n=300, gap=3)
    X = np.column_stack([X, np.random.default_rng(0).lognormal(0, 3, (300, 187))])
    assert classifiers.make("mlp", "dgr", max_iter=10).fit(X, y).score(X, y) > 0.9


def test_torch_loads_only_when_a_network_is_fitted():
    code = (
        "import sys, pyvoice; pyvoice.classifiers.make('cnn_dgr'); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "svm"}, "svm_rbf"),
        ({"name": "j48", "depth": 3}, "confidence"),
        ({"name": "j48", "preset": "stacking"}, "knn"),
    ],
)
def test_mistakes_name_the_choices(arguments, message):
    with pytest.raises(pyvoice.ParameterError, match=message):
        classifiers.make(**arguments)


def test_quantiles_are_scikit_learns_for_one_row_or_many():
    rng = np.random.default_rng(0)
    X, new = (np.column_stack([rng.lognormal(0, 3, n), rng.poisson(1, n)]) for n in (99, 400))
    scaler = classifiers.QuantileScaler(span=1).fit(X)
    expected = QuantileTransformer(n_quantiles=33).fit(X).transform(new)
    np.testing.assert_allclose(scaler.transform(new)[:, 0] + 0.5, expected[:, 0], atol=1e-6)
    singly = np.concatenate([scaler.transform(row[None]) for row in new])
    np.testing.assert_allclose(singly, scaler.transform(new), atol=1e-12)
