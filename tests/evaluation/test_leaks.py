"""Speakers stay apart whatever they are called, and in every search inside an estimator."""

import numpy as np
import pytest
import sklearn
from sklearn import ensemble, model_selection
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import FeatureUnion, make_pipeline
from sklearn.svm import SVC

import pyvoice
from pyvoice._base.threads import thread_count
from tests.support.learning import blobs, only_speakers


def test_a_row_under_two_speakers_is_one_group():
    X, y, speakers = only_speakers()
    found = pyvoice.evaluate(np.tile(X, (2, 1)), np.tile(y, 2), np.r_[speakers, speakers + 100])
    assert found.interval[0] < 0.5
    assert found.n_speakers == 100
    assert "200 speakers share the same row" in str(found)


def test_copies_stay_together_without_speakers_too():
    X, y, _ = (part[::8] for part in only_speakers())
    with pytest.warns(UserWarning, match="optimistic"):
        found = pyvoice.evaluate(np.tile(X, (3, 1)), np.tile(y, 3), classifier="ibk")
    assert found.balanced_accuracy < 0.65
    assert "not kept apart" in found.protocol


def test_names_that_differ_in_case_are_one_speaker():
    X, y, speakers = only_speakers()
    spellings = ("Zoë{}", "zoë{}", "ZOE\u0308{} ", "zoË{}")
    names = [spellings[row % 4].format(speaker) for row, speaker in enumerate(speakers)]
    found = pyvoice.evaluate(X, y, names)
    assert (found.n_speakers, found.interval[0] < 0.5) == (100, True)
    assert "only in case" in str(found)


def test_rows_that_are_equal_by_chance_or_are_silence_join_nobody():
    X, y, speakers = blobs(n=400)
    silent = np.where(np.arange(400)[:, None] % 4, X, 0)
    for rows in (X[:, :2].round(), silent):
        assert pyvoice.evaluate(rows, y, speakers, "lda").n_speakers == 100


class Spy(LogisticRegression):
    """The largest feature is the speaker. Counts the answers about those it has heard."""

    n_asked = n_leaks = 0

    def fit(self, X, y):
        self.heard_ = set(X.max(axis=1))
        return super().fit(X / 100, y)

    def decision_function(self, X):
        Spy.n_asked += 1
        Spy.n_leaks += bool(self.heard_ & set(X.max(axis=1)))
        return super().decision_function(X / 100)


def search(cv=2):
    return model_selection.GridSearchCV(Spy(), {"C": [1]}, cv=cv, error_score="raise")


def evaluated(estimator):
    X, y, speakers = blobs(n=80)
    Spy.n_asked = Spy.n_leaks = 0
    return pyvoice.evaluate(np.column_stack([speakers + 20, X]), y, speakers, estimator, cv=2)


SELECTOR = pyvoice.selection.make("pso", estimator="lda", iterations=0)
INNER_SEARCHES = {
    "repeated": search(model_selection.RepeatedStratifiedKFold(n_splits=2, n_repeats=2)),
    "leave one out": search(model_selection.LeaveOneOut()),
    "shuffle": search(model_selection.StratifiedShuffleSplit(2, test_size=0.3)),
    "voting": ensemble.VotingClassifier([("a", search()), ("b", "drop")], voting="soft"),
    "bagging": ensemble.BaggingClassifier(make_pipeline(search()), 2),
    "stacking": ensemble.StackingClassifier([("a", search())], cv=2),
    "calibration": CalibratedClassifierCV(search(), cv=2),
    "selector": ensemble.VotingClassifier([("a", make_pipeline(SELECTOR, SVC())), ("b", search())]),
}


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("name", INNER_SEARCHES)
def test_inner_folds_share_no_speaker(name, routing):
    with sklearn.config_context(enable_metadata_routing=routing):
        evaluated(INNER_SEARCHES[name])
    assert Spy.n_asked > 4
    assert not Spy.n_leaks


@pytest.mark.parametrize(
    "estimator",
    [
        search([(np.arange(0, 40, 2), np.arange(1, 40, 2))]),
        model_selection.GridSearchCV(search(), {"estimator__C": [1]}, cv=2),
        model_selection.GridSearchCV(pyvoice.classifiers.TunedNeighbors(), {"cv": [2]}, cv=2),
        ensemble.BaggingClassifier(search(), 2, max_features=3),
        make_pipeline(FeatureUnion([("a", pyvoice.selection.make("pso"))]), SVC()),
    ],
    ids=["own folds", "nested", "nested in ours", "some columns", "union"],
)
def test_folds_that_cannot_keep_speakers_apart_are_refused(estimator):
    with pytest.raises(pyvoice.ParameterError, match="cannot keep the speakers apart"):
        evaluated(estimator)


def test_metadata_routing_changes_nothing():
    grid = model_selection.GridSearchCV(pyvoice.classifiers.make("knn"), {"classify__cv": [2]})
    selector = pyvoice.selection.make("pso", estimator="lda", iterations=1)

    def scores():
        return pyvoice.evaluate(*blobs(), grid, cv=2, select=selector).predictions.scores

    with sklearn.config_context(enable_metadata_routing=True):
        routed = scores()
    assert np.array_equal(routed, scores())


def test_jobs_are_counted_as_in_scikit_learn():
    assert (thread_count(None), thread_count(-2)) == (1, max(1, thread_count(-1) - 1))
    for n_jobs in (None, -999):
        assert pyvoice.evaluate(*blobs(gap=9), "lda", n_jobs=n_jobs).accuracy == 1
        pyvoice.selection.make("pso", estimator="lda", iterations=0, n_jobs=n_jobs).fit(*blobs())


@pytest.mark.parametrize(
    "labels", [np.linspace(1, 5, 30), np.arange(18, 48), np.arange(30) % 5 / 2]
)
@pytest.mark.parametrize("kind", [float, str])
def test_measurements_are_no_labels(labels, kind):
    X, _, speakers = blobs()
    with pytest.raises(pyvoice.ParameterError, match="regression is not offered"):
        pyvoice.evaluate(X, labels[speakers].astype(kind), speakers)


def test_many_numbered_classes_are_labels():
    assert len(pyvoice.evaluate(*blobs(n=240, d=12, n_classes=12), "lda").labels) == 12
