import json

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import pyvoice
from pyvoice import selection
from pyvoice._learning.folds import k_folds
from pyvoice.selection.scoring import SubsetScorer
from tests.support.learning import blobs, buzz, only_speakers, run

SEARCHES = {name: (name, {}) for name in ("pso", "genetic", "grey-wolf", "wolf")}
SEARCHES["binary pso"] = "pso", {"variant": "binary"}
REFERENCES = {
    "lda": (LinearDiscriminantAnalysis(), 1e-4),
    "knn": (make_pipeline(StandardScaler(), KNeighborsClassifier()), 1e-4),
    "forest": (RandomForestClassifier(random_state=0), 0.005),
}


def planted(seed, n=200, d=80):
    """Only the first eight columns tell the classes apart."""
    rng, y = np.random.default_rng(seed), np.arange(n) % 2
    return rng.standard_normal((n, d)) + 0.6 * y[:, None] * (np.arange(d) < 8), y


def quick(search="grey-wolf", **params):
    return selection.make(search, **{"estimator": "lda", "population": 6, "iterations": 3} | params)


@parametrize_with_checks(
    [quick(name, population=3, iterations=1, cv=2) for name in list(SEARCHES)[:4]]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", SEARCHES)
def test_each_search_beats_random_search(name):
    gains, found = [], []
    for seed in range(10):
        X, y = planted(seed)
        search = selection.make(
            SEARCHES[name][0], estimator="lda", random_state=seed, **SEARCHES[name][1]
        ).fit(X, y)
        score = search._scorer(X, y, None, np.random.RandomState(seed).randint(2**30))
        assert score(search.get_support()) == pytest.approx(search.best_score_)
        rng, n = np.random.default_rng(seed), search.n_evaluations_
        masks = rng.random((n, 80)) < rng.uniform(0.1, 0.9, (n, 1))
        gains.append(search.best_score_ - max(score(mask) for mask in masks if mask.any()))
        found.append(search.get_support()[:8].mean() - search.get_support()[8:].mean())
    assert np.mean(gains) > 0.01
    assert np.sum(np.array(gains) > 0) >= 9
    assert np.mean(found) > 0.4


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("name", REFERENCES)
def test_fast_paths_agree_with_scikit_learn(name, n_classes):
    X, y, speakers = blobs(n=900, d=14, n_classes=n_classes)
    X = np.column_stack([X * np.logspace(-5, 3, 14) + 5, X[:, 0], np.full(len(X), 0.1)])
    folds, (reference, bound) = k_folds(y, speakers, 5, 0), REFERENCES[name]
    for mask in (np.arange(16) < 9, np.ones(16, bool)):
        for scoring in ("roc_auc", "balanced_accuracy")[: 1 + (name != "forest")]:
            theirs = scoring + "_ovr_weighted" * (n_classes == 3 and scoring == "roc_auc")
            expected = cross_val_score(reference, X[:, mask], y, cv=folds, scoring=theirs).mean()
            found = SubsetScorer(name, X, y, speakers, [folds], scoring)(mask)
            assert found == pytest.approx(expected, abs=bound)


def test_a_classifier_of_your_own_scores_as_cross_validation_does():
    X, y, speakers = blobs(gap=1)
    folds = k_folds(y, speakers, 5, 0)
    for scoring in ("roc_auc", "f1"):
        expected = cross_val_score(GaussianNB(), X, y, cv=folds, scoring=scoring).mean()
        assert SubsetScorer(GaussianNB(), X, y, speakers, [folds], scoring)(
            np.ones(6, bool)
        ) == pytest.approx(expected)


def test_speakers_are_kept_apart():
    X, y, speakers = only_speakers()
    assert quick(estimator="knn").fit(X, y).best_score_ > 0.99
    assert quick(estimator="knn").fit(X, y, speakers).best_score_ < 0.75


def test_evaluation_selects_inside_each_fold():
    X, y, speakers = blobs(n=60, d=60, gap=0)
    search = quick(population=20, iterations=20)
    assert search.fit(X, y, speakers).best_score_ > 0.85
    assert pyvoice.evaluate(X, y, speakers, "lda", select=search).auc < 0.7


@pytest.mark.parametrize("estimator", ["forest", "lda", "knn", RandomForestClassifier(3)], ids=str)
def test_the_result_is_the_same_for_any_number_of_jobs(estimator):
    one, two = (
        quick("genetic", estimator=estimator, n_jobs=n).fit(*planted(0, d=12)) for n in (1, 2)
    )
    assert one.history_ == two.history_
    assert np.array_equal(one.get_support(), two.get_support())


def test_a_dask_cluster_gives_the_same_result():
    expected = quick().fit(*planted(0)).history_
    with (
        Client(processes=False, dashboard_address=None, protocol="inproc://"),
        joblib.parallel_config("dask"),
    ):
        assert quick(n_jobs=2).fit(*planted(0)).history_ == expected


@pytest.mark.parametrize(
    ("params", "reason"), [({"time_limit": 0.05}, "time_limit"), ({"patience": 2}, "patience")]
)
def test_stopping_early(params, reason):
    search = quick("pso", iterations=10**6, **params).fit(*planted(0))
    assert search.stopped_ == reason
    assert search.history_[-1]["size"] == search.get_support().sum() > 0


def test_an_interrupt_keeps_the_best_so_far_but_ends_an_evaluation():
    calls = []

    def interrupting(model, X, y):
        calls.append(model.score(X, y))
        if len(calls) % 43 == 0:
            raise KeyboardInterrupt
        return calls[-1]

    search = quick(scoring=interrupting).fit(*planted(0))
    assert (search.stopped_, search.n_evaluations_) == ("interrupt", 8)
    assert search.best_score_ == pytest.approx(np.reshape(calls[:40], (8, 5)).mean(axis=1).max())
    with pytest.raises(KeyboardInterrupt):
        pyvoice.evaluate(*blobs(d=30), select=search)


def test_the_size_penalty_shrinks_the_subset():
    plain, penalised = (
        quick(population=20, iterations=20, size_penalty=p).fit(*planted(0)) for p in (0, 1)
    )
    assert penalised.get_support().sum() < plain.get_support().sum() / 2


def test_the_cost_penalty_avoids_a_dear_family_that_adds_little():
    extractor = pyvoice.Extractor(n_mfcc=10, features=("mfcc", "chroma", "tonnetz"))
    X, y = planted(0, 2000, 28)
    X[:, -6:] += 0.2 * y[:, None]
    frame = pd.DataFrame(X, columns=extractor.names)
    free, thrifty = (
        quick(population=20, iterations=10, cost_penalty=p).fit(frame, y) for p in (0, 0.2)
    )
    assert "tonnetz" in free.to_extractor(extractor).settings["features"]
    reduced = thrifty.to_extractor(extractor)
    assert reduced.settings["features"] == ("mfcc",)
    assert reduced.names == thrifty.get_feature_names_out().tolist()
    clip = buzz(150, 22050)
    np.testing.assert_allclose(
        reduced(clip, 22050), extractor(clip, 22050)[thrifty.get_support()], atol=2e-3
    )
    assert reduced.frames(clip, 22050).mean(axis=1) == pytest.approx(reduced(clip, 22050), abs=1e-3)
    with pytest.raises(pyvoice.ParameterError, match="names"):
        quick(cost_penalty=1).fit(X, y)


def test_in_a_pipeline_and_with_wekas_settings():
    X, y, speakers = blobs(gap=4)
    pipeline = Pipeline([("select", quick("genetic", preset="dgr")), ("classify", GaussianNB())])
    assert pipeline.fit(X, y, select__groups=speakers).score(X, y) > 0.95


def test_the_command_shows_each_family(table):
    arguments = "select", table, "--search", "wolf", "--iterations", 1, "--population", 4
    found = json.loads(run(*arguments, "--json").stdout)
    assert [row["of"] for row in found["families"]] == [40, 12, 128, 7, 6, 193]
    assert found["families"][-1]["kept"] == len(found["selected"])
    assert ",".join(found["selected"]) in run(*arguments).stdout
