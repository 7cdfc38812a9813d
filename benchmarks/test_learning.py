"""The classifiers beside Weka, subset scoring beside scikit-learn, and the bundled model."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import librosa
import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

import pyvoice
from benchmarks.clips import CLIPS_PER_LENGTH, clips_of
from benchmarks.timing import best_in_turns
from pyvoice._learning.folds import k_folds
from pyvoice.selection.scoring import SubsetScorer
from tests.selection.test_selection import REFERENCES
from tests.support import weka
from tests.support.learning import write_wav

WEKA_LIMIT = 30


@cache
def adults():
    if not os.environ.get("PYVOICE_SPEECH"):
        pytest.skip("PYVOICE_SPEECH is not set")
    manifest = Path(os.environ["PYVOICE_SPEECH"], "manifest.csv")
    exclude = {"corpus": "speechocean762_children"}
    return pyvoice.corpus.read_dataset(manifest, exclude=exclude, n_jobs=-1)


def weka_seconds(learner, path):
    times = []
    with suppress(subprocess.TimeoutExpired):
        for _ in range(2):
            start = time.perf_counter()
            command = weka.command(learner, path, path)
            subprocess.run(command, check=True, capture_output=True, timeout=WEKA_LIMIT)
            times.append(time.perf_counter() - start)
    return min(times, default=WEKA_LIMIT)


@pytest.mark.parametrize("name", [*weka.LEARNERS, "rough_set"])
def test_against_weka(benchmark, name, tmp_path):
    X, y = adults().X[:4000], (adults().y[:4000] == "male").astype(int)
    (ours,) = best_in_turns(
        benchmark, [lambda: pyvoice.classifiers.make(name, "dgr").fit(X, y).predict(X)], 2
    )
    line = f"{name} fits and predicts 4,000 x 193 in {ours:.2f} s (target: 60)"
    if name in weka.LEARNERS and weka.JAR.exists():
        weka.write_arff(tmp_path / "rows.arff", X, y)
        floor, whole = (
            weka_seconds(n, tmp_path / "rows.arff") for n in ("rules.ZeroR", weka.LEARNERS[name])
        )
        over = "over " * (whole >= WEKA_LIMIT)
        theirs = whole - floor
        line += (
            f"; Weka {over}{theirs:.2f} s beyond starting and reading, {over}{theirs / ours:.1f}x"
        )
    benchmark.extra_info["lines"] = [line]


@pytest.mark.parametrize(("name", "target"), [("forest", 30), ("lda", 50), ("knn", 2)])
def test_scoring_a_subset(benchmark, name, target):
    data, masks = (
        adults(),
        np.random.default_rng(0).random((2 if name == "forest" else 10, 193)) < 0.5,
    )
    X, folds = data.X.astype(float), k_folds(data.y, data.speakers, 5, 0)
    scorer, found = SubsetScorer(name, X, data.y, None, [folds]), {}

    def ours():
        found["ours"] = np.array(list(map(scorer, masks)))

    def theirs():
        run = partial(cross_val_score, REFERENCES[name][0], y=data.y, cv=folds, scoring="roc_auc")
        found["theirs"] = np.array([run(X[:, mask]).mean() for mask in masks])

    quick, slow = np.array(best_in_turns(benchmark, [ours, theirs], 2)) / len(masks)
    benchmark.extra_info["lines"] = [
        f"One subset with {name}: {quick * 1e3:.2f} ms, {slow / quick:.1f}x cross_val_score "
        f"(target: {target}x); the AUCs differ by at most "
        f"{np.abs(found['ours'] - found['theirs']).max():.1e}"
    ]


@pytest.mark.parametrize("name", ["pso", "genetic", "grey-wolf", "wolf"])
def test_a_whole_search(benchmark, name):
    data, search = adults(), pyvoice.selection.make(name, n_jobs=2)
    (seconds,) = best_in_turns(benchmark, [partial(search.fit, data.X, data.y, data.speakers)], 1)
    benchmark.extra_info["lines"] = [
        f"The {name} search on two cores: {search.n_evaluations_} subsets in {seconds:.0f} s "
        "(target: 120)"
    ]


@pytest.mark.parametrize("seconds", CLIPS_PER_LENGTH)
def test_predict(benchmark, seconds):
    clips = clips_of(seconds, 16000)
    calls = [
        lambda: [pyvoice.predict(y, 16000) for y in clips],
        lambda: [librosa.feature.mfcc(y=y, sr=16000) for y in clips],
    ]
    ours, theirs = np.array(best_in_turns(benchmark, calls, 20)) / len(clips)
    benchmark.extra_info["lines"] = [
        f"predict on {seconds} s: {ours * 1e3:.3f} ms, {theirs / ours:.1f}x librosa's mfcc "
        "(target: 1x)"
    ]


@pytest.mark.parametrize("name", ["svm_rbf", "gradient_boosting", "random_forest"])
def test_the_predict_command_with_a_model(benchmark, name, tmp_path):
    pyvoice.train(adults(), name, cv=2).save(tmp_path / "mine.pvmodel")
    path = write_wav(tmp_path / "one.wav", clips_of(5)[0], 22050)
    bundled = [Path(sys.executable).with_name("pyvoice"), "predict", path]
    commands = [*bundled, "--model", tmp_path / "mine.pvmodel"], bundled
    calls = [partial(subprocess.run, c, check=True, capture_output=True) for c in commands]
    ours, floor = best_in_turns(benchmark, calls, 30)
    benchmark.extra_info["lines"] = [
        f"pyvoice predict with {name}: {ours * 1e3:.0f} ms, {ours / floor:.2f}x the bundled model "
        "(target: 1.3x)"
    ]


def test_the_predict_command(benchmark, tmp_path):
    path = write_wav(tmp_path / "one.wav", clips_of(5)[0], 22050)
    commands = (
        [Path(sys.executable).with_name("pyvoice"), "predict", path],
        [sys.executable, "-c", "import numpy, av"],
    )
    calls = [partial(subprocess.run, c, check=True, capture_output=True) for c in commands]
    ours, floor = best_in_turns(benchmark, calls, 30)
    benchmark.extra_info["lines"] = [
        f"pyvoice predict: {ours * 1e3:.0f} ms, {ours / floor:.2f}x importing NumPy and av "
        "(target: 2x)"
    ]
