import json
import subprocess
import sys

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pyvoice
from pyvoice._learning.folds import k_folds
from pyvoice.classifiers import make
from tests.support.learning import blobs, only_speakers, run


@pytest.mark.parametrize("protocol", [{}, {"repeats": 2}, {"holdout": 0.3, "repeats": 3}])
def test_features_that_only_tell_the_speaker_score_chance(protocol):
    X, y, speakers = only_speakers()
    apart = pyvoice.evaluate(X, y, speakers, **protocol)
    with pytest.warns(UserWarning, match="optimistic"):
        mixed = pyvoice.evaluate(X, y, **protocol)
    assert apart.interval[0] < 0.5 < apart.interval[1]
    assert mixed.balanced_accuracy > 0.95
    assert "optimistic" in str(mixed)


class Spy(LogisticRegression):
    """The first feature is the speaker. Fails if it is asked about one that it was trained on."""

    n_asked = 0

    def fit(self, X, y):
        self.heard_ = set(X[:, 0])
        return super().fit(X, y)

    def decision_function(self, X):
        assert not self.heard_ & set(X[:, 0])
        Spy.n_asked += 1
        return super().decision_function(X)


@pytest.mark.parametrize("cv", [None, 3, GroupKFold(3)])
def test_speakers_reach_a_users_own_search(cv):
    X, y, speakers = blobs()
    search, Spy.n_asked = GridSearchCV(Spy(), {"C": [1, 2]}, cv=cv, error_score="raise"), 0
    pyvoice.evaluate(
        np.column_stack([speakers / 30, X]), y, speakers, make_pipeline(StandardScaler(), search)
    )
    assert Spy.n_asked > 30


def test_speakers_reach_every_search_of_ours(monkeypatch):
    X, y, speakers = blobs()
    calls = []
    for module in ("_learning.folds", "evaluation.protocols", "selection.base"):
        monkeypatch.setattr(
            f"pyvoice.{module}.k_folds",
            lambda y, groups, *rest: calls.append(groups) or k_folds(y, groups, *rest),
        )
    selector = pyvoice.selection.make(
        "pso", estimator=pyvoice.classifiers.make("knn", cv=2), population=2, iterations=0, cv=2
    )
    network = pyvoice.classifiers.make("cnn_dgr", epochs=1, patience=1)
    for options in ({"classifier": "knn"}, {"classifier": network}, {"select": selector}):
        calls.clear()
        pyvoice.evaluate(X, y, speakers, cv=2, **options)
        assert len(calls) >= 3
        assert all(len(groups) == 4 * len(set(groups)) for groups in calls)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_figures_are_scikit_learns(n_classes):
    X, y, speakers = blobs(n=212, n_classes=n_classes, gap=1)
    found = pyvoice.evaluate(X, y * 10, speakers, "lda")
    folds = k_folds(y, speakers, 5, np.random.RandomState(0))
    shares = cross_val_predict(
        pyvoice.classifiers.make("lda"), X, y, cv=folds, method="predict_proba"
    )
    answers = shares.argmax(axis=1)
    area = metrics.roc_auc_score(
        y, shares[:, 1] if n_classes == 2 else shares, multi_class="ovr", average="weighted"
    )
    expected = metrics.balanced_accuracy_score(y, answers), np.mean(y == answers), area
    assert (found.balanced_accuracy, found.accuracy, found.auc) == pytest.approx(expected)
    assert found.majority_baseline == np.bincount(y).max() / len(y)
    assert np.array_equal(found.confusion, metrics.confusion_matrix(y, answers))
    per_class = [list(found.per_class[10 * k].values()) for k in range(n_classes)]
    np.testing.assert_allclose(
        np.transpose(per_class), metrics.precision_recall_fscore_support(y, answers)
    )


def test_the_interval_counts_speakers_and_not_clips():
    X, y, speakers = blobs(gap=1)
    once, copied = (
        pyvoice.evaluate(*(part.repeat(n, axis=0) for part in (X, y, speakers)), "lda")
        for n in (1, 10)
    )
    assert np.ptp(copied.interval) == pytest.approx(np.ptp(once.interval), rel=0.2)


def test_a_speaker_of_the_left_out_corpus_is_not_trained_on():
    X, y, speakers = blobs()
    corpora = np.where(np.arange(120) < 58, "a", "b")
    found = pyvoice.evaluate(
        np.column_stack([speakers / 30, X]), y, speakers, Spy(), leave_out=corpora
    )
    assert set(found.by["left out"]) == {"a", "b"}


def test_jobs_do_not_change_the_result():
    one, two = (pyvoice.evaluate(*blobs(), "ridor", n_jobs=n).predictions for n in (1, 2))
    assert np.array_equal(one.scores, two.scores)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda X, y, s: (X, 0 * y, s), "only one class"),
        (lambda X, y, s: (X, y, s % 6), "too few speakers for 5 folds"),
        (lambda X, y, s: (np.where(X[3, 2] == X, np.nan, X), y, s), "NaN .* row 3, column 2"),
        (lambda X, y, s: (0 * X, y, s), "no feature varies"),
        (lambda X, y, s: (1e300 * X, y, s), "too large"),
        (lambda X, y, s: (X, y, s, make("ibk", n_neighbors=999)), "n_neighbors = 999"),
        (lambda X, y, s: (X, y[1:], s), "one value for each"),
        (lambda X, y, s: (X, [None, *y[1:]], s), "no label"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(pyvoice.ParameterError, match=message):
        pyvoice.evaluate(*change(*blobs()))


def test_the_command_gives_json_text_and_a_page(table, tmp_path):
    found = json.loads(
        run(
            "evaluate", table, "--classifier", "lda", "oner", "--by", "corpus", "--json", "-j1"
        ).stdout
    )
    assert found["features"] == pyvoice.Extractor().names
    assert [result["classifier"] for result in found["results"]] == ["lda", "oner"]
    assert set(found["results"][0]["by"]["corpus"]) == {"c0", "c1"}
    text = run(
        "evaluate", table, "--leave-out", "corpus", "--report", tmp_path / "r.html", "-j1"
    ).stdout
    assert "each corpus left out in turn, speakers kept apart" in text
    assert (tmp_path / "r.html").read_text().count("data:image/png") == 1
    assert "optimistic" in run("evaluate", table, "--ignore-speakers", "-j1").stdout
    assert (
        "Error: The 'C' parameter"
        in run("evaluate", table, "--set", "C=-1", "-j1", status=1).stderr
    )


def test_the_command_imports_what_it_needs(table):
    command = [sys.executable, "-m", "pyvoice", "evaluate", table, "--classifier", "lda", "-j1"]
    assert "speakers kept apart" in subprocess.check_output(command, text=True)
