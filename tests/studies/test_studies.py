import csv
import json
import os
from functools import partial
from pathlib import Path

import matplotlib.image
import numpy as np
import pytest
from matplotlib.figure import Figure

import pyvoice
from pyvoice.plot.tables import importance_panels
from pyvoice.selection import Selector
from pyvoice.studies import shared
from tests.support.learning import blobs, buzz_corpus, run
from tests.support.signals import EXAMPLES

HOSTILE = "<script>alert(1)</script>$\\x$"


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_dgr_selects_apart_from_its_test_rows_and_resumes(table, tmp_path, monkeypatch):
    monkeypatch.setattr(pyvoice.classifiers, "names", lambda _: ["smo", "oner", "cnn_dgr_norm"])
    settings = {"quick": True, "folds": 2, "iterations": 1, "epochs": 1}
    n_jobs_run, evaluate_folds = [], shared.evaluate_folds

    def failing_once(*arguments, **options):
        n_jobs_run.append(1)
        if len(n_jobs_run) == 10:
            raise KeyboardInterrupt
        return evaluate_folds(*arguments, **options)

    monkeypatch.setattr(shared, "evaluate_folds", failing_once)
    said, n_rows_searched, fit = [], [], Selector.fit
    monkeypatch.setattr(
        Selector,
        "fit",
        lambda self, X, y, groups=None: n_rows_searched.append(len(y)) or fit(self, X, y, groups),
    )
    with pytest.raises(KeyboardInterrupt):
        pyvoice.studies.run("dgr", table, tmp_path, say=said.append, **settings)
    assert any("Estimated running time" in line for line in said)
    page = pyvoice.studies.run("dgr", table, tmp_path, **settings).read_text()
    assert len(n_jobs_run) <= 3 * 2 * 4 + 1
    assert all(text in page for text in ("optimistic", "2 folds", "corpus differs", "scikit-learn"))
    assert sorted(n_rows_searched) == [16] * 6 + [32] * 3
    assert json.loads((tmp_path / "results.json").read_text())["settings"]["seed"] == 0
    assert rows_of(tmp_path / "all_features.csv")[0]["published accuracy"] == "0.997"
    assert len(rows_of(tmp_path / "correlations.csv")) == 10


def test_stacking_scores_every_input_with_every_classifier(table, tmp_path):
    said = run(
        "study", "stacking", table, "-o", tmp_path, "--epochs", 1, "--rows", 24, "-j1"
    ).stderr
    assert "12 clips of each label" in said
    assert [len(rows_of(tmp_path / f"{n}.csv")) for n in pyvoice.classifiers.names("stacking")] == [
        17
    ] * 4
    assert [row["published pick"][6:] for row in rows_of(tmp_path / "best_stacks.csv")] == list(
        "5935"
    )


def test_voxforge_runs_on_audio_and_escapes_the_corpus(tmp_path):
    manifest = buzz_corpus(tmp_path, seconds=1)
    manifest.write_text(
        manifest.read_text().replace("twenties", HOSTILE) + f"\n0.wav,{HOSTILE},s,c,"
    )
    page = pyvoice.studies.run(
        "voxforge", manifest, tmp_path / "out", exclude={"label": HOSTILE}
    ).read_text()
    assert "<script" not in page
    assert "&lt;script" in page
    assert "http" not in page.replace("base64,", "\0").split("\0")[0]
    assert float(rows_of(tmp_path / "out" / "classifiers.csv")[0]["speakers apart: balanced"]) > 0.9
    with pytest.raises(pyvoice.ParameterError, match="not a study's"):
        pyvoice.studies.run("voxforge", manifest, tmp_path)


def test_the_published_table_gives_the_notebooks_accuracies(tmp_path):
    published = Path(os.environ.get("PYVOICE_SPEECH", "."), "..", "tables", "myData_filtered.csv")
    if not published.exists():
        pytest.skip("the published table is not beside PYVOICE_SPEECH")
    pyvoice.studies.run("voxforge", published, tmp_path)
    found = [
        float(row["published protocol: accuracy"]) for row in rows_of(tmp_path / "classifiers.csv")
    ]
    assert found == pytest.approx([0.899, 0.933, 0.937, 0.921, 0.933], abs=0.01)


def test_plots_draw_on_the_axes_given_with_units():
    def axes():
        return Figure().add_subplot()

    tone, ax = np.sin(2 * np.pi * 200 * np.arange(16000) / 16000), axes()
    assert pyvoice.plot.spectrum(tone, 16000, fmax=300, ax=ax) is ax
    hz, levels = ax.lines[0].get_data()
    assert (hz[levels.argmax()], levels.max()) == pytest.approx((200, -6.02), abs=0.01)
    assert "Hz" in ax.get_xlabel()
    assert np.median(
        pyvoice.plot.pitch(tone, 16000, ax=axes()).lines[0].get_ydata()
    ) == pytest.approx(200, abs=1)
    X, y, speakers = blobs(n_classes=3)
    result = pyvoice.evaluate(X, np.array([HOSTILE, "_b", "語"])[y], speakers, "lda")
    assert len(pyvoice.plot.roc(result, ax=axes()).get_legend().get_texts()) == 3


@pytest.mark.parametrize("of_audio", [True, False])
def test_the_plot_command(of_audio, table, tmp_path):
    source = EXAMPLES / "male.flac" if of_audio else table
    run("plot", source, "-o", tmp_path / "p.png")
    assert matplotlib.image.imread(tmp_path / "p.png").shape[1] > 1000
    run(
        "plot",
        source,
        "-o",
        tmp_path / "p.svg",
        "--kind",
        "search",
        "--iterations",
        1,
        status=2 * of_audio,
    )
    assert "picture format" in run("plot", source, "-o", tmp_path / "p.txt", status=1).stderr


def test_a_study_writes_over_nobodys_files(table, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    assert "--force" in run("study", "dgr", table, "-o", tmp_path, status=1).stderr
    assert (tmp_path / "report.html").read_text() == "mine"


def test_importances_are_told_apart_and_shown_by_family_and_frequency(table):
    def drawn(panel):
        return panel(ax=Figure().add_subplot())

    close = drawn(partial(pyvoice.plot.importances, [0.0312, 0.0309, 0.02], "abc"))
    assert [text.get_text() for text in close.texts] == ["0.0312", "0.0309", "0.0200"]
    _, families, bands = map(drawn, importance_panels(pyvoice.corpus.read_dataset(table), seed=0))
    assert "mel (128)" in [label.get_text() for label in families.get_yticklabels()]
    assert sum(bar.get_width() for bar in families.patches) == pytest.approx(1)
    centres = [line[0, 0] for line in bands.collections[0].get_segments()]
    assert centres == pytest.approx(pyvoice.mel_frequencies(130, fmax=11025)[1:-1])
