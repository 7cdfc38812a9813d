"""`pyvoice predict` on corpora and tables, its timelines, and `pyvoice info`."""

import io
import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from praatio import textgrid

import pyvoice
from pyvoice.model.speaking import Timeline
from tests.support.corpora import COMMAND, SR, extract, run, voices, write


@pytest.fixture(autouse=True)
def _recordings(_in_an_empty_folder):
    woman, man = voices()
    n = min(len(woman), len(man))
    soundfile.write("my talk.wav", np.r_[np.zeros(2 * SR), woman, man], SR)
    soundfile.write("call.wav", np.c_[woman[:n], man[:n]], SR)
    soundfile.write("w.wav", woman, SR)
    soundfile.write("m.wav", man, SR)


def printed(*arguments):
    return [json.loads(line) for line in run("predict", *arguments, "--json").stdout.splitlines()]


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(
    ("output", "read"),
    [
        ("p.csv", pd.read_csv),
        ("p.parquet", pd.read_parquet),
        ("p.jsonl", lambda path: pd.read_json(path, lines=True)),
    ],
)
def test_a_manifests_columns_are_kept(output, read):
    write({"list.csv": "path,gender,speaker,age,p_female\nw.wav,m,al,31,x\nm.wav,m,bo,45,y\n"})
    assert run("predict", "list.csv", "-o", output, "--jobs", "2").exit_code == 0
    rows = read(output)
    assert list(rows.columns[:4]) == ["path", "label", "p_female", "speech_seconds"]
    assert rows["p_female"][0] == pytest.approx(pyvoice.predict("w.wav").p_female)
    assert rows.drop(columns=["p_female", "speech_seconds"]).to_dict("list") == {
        "path": ["w.wav", "m.wav"],
        "label": ["female", "male"],
        "source_label": ["male", "male"],
        "speaker": ["al", "bo"],
        "age": [31, 45],
        "source_p_female": ["x", "y"],
    }


def test_standard_input():
    done = subprocess.run(
        [*COMMAND, "predict", "-", "--csv"],
        input=Path("m.wav").read_bytes(),
        capture_output=True,
        check=True,
    )
    assert done.stdout.splitlines()[1].split(b",")[1] == b"male"
    assert "standard input" in run("predict", "-", input=b"words").stderr


def test_a_channel():
    assert [printed("call.wav", "--channel", c)[0]["label"] for c in "01"] == ["female", "male"]
    assert "channel" in run("predict", "call.wav", "--channel", "2").stderr


def test_kaldis_segments_are_in_the_recordings_times():
    write({"k/wav.scp": "talk ../my talk.wav\n", "k/segments": "late talk 7.5 9.5\n"})
    segment, _ = printed("k", "--segments")
    assert (segment["utterance"], segment["label"]) == ("late", "male")
    assert 7.5 <= segment["start"] < segment["end"] <= 9.55


def saved(output, *more):
    result = run("predict", "my talk.wav", "--segments", "-o", output, *more)
    assert result.exit_code == 0, result.output
    return result


def expected():
    found = [(s.start, s.end, s.label) for s in pyvoice.segments("my talk.wav")]
    assert [label for *_, label in found] == ["female", "male"]
    return [
        (pytest.approx(a, abs=6e-4), pytest.approx(b, abs=6e-4), label) for a, b, label in found
    ]


def test_praatio_reads_the_textgrid():
    saved("t.TextGrid")
    grid = textgrid.openTextgrid("t.TextGrid", includeEmptyIntervals=False, reportingMode="error")
    assert [tuple(entry) for entry in grid.tiers[0].entries] == expected()
    assert grid.maxTimestamp == pytest.approx(soundfile.info("my talk.wav").duration)


def test_channels_and_overlaps_get_tiers_of_their_own():
    write({"list.csv": "path,start,channel\ncall.wav,0,0\ncall.wav,1,0\ncall.wav,0,1\n"})
    assert run("predict", "list.csv", "-o", "t.TextGrid").exit_code == 0
    grid = textgrid.openTextgrid("t.TextGrid", includeEmptyIntervals=False, reportingMode="error")
    assert [tier.entries[0].label for tier in grid.tiers] == ["female", "female", "male"]


def test_pyannote_reads_the_rttm():
    from pyannote.database.util import load_rttm

    saved("t.rttm", "m.wav")
    annotations = load_rttm("t.rttm")
    tracks = annotations["my_talk"].itertracks(yield_label=True)
    assert [(span.start, span.end, label) for span, _, label in tracks] == expected()
    assert annotations["m"].labels() == ["male"]


def test_audacitys_labels_webvtt_and_csv():
    saved("t.txt"), saved("t.vtt")
    labels = pd.read_csv("t.txt", sep="\t", header=None)
    assert list(labels.itertuples(index=False, name=None)) == expected()
    header, _, *cues = Path("t.vtt").read_text().strip().split("\n\n")
    parsed = [cue.replace(" --> ", "\n").split("\n") for cue in cues]
    seconds = [(*pd.to_timedelta(times).total_seconds(), label) for *times, label in parsed]
    assert (header, seconds) == ("WEBVTT", expected())
    totals = pd.read_fwf(io.StringIO(saved("t.csv").stdout.replace("my talk", "my_talk")))
    rows = pd.read_csv("t.csv")
    assert list(rows[["start", "end", "label"]].itertuples(index=False, name=None)) == expected()
    assert totals["speech_seconds"].tolist() == pytest.approx(rows["speech_seconds"].tolist())
    assert totals["percent"].sum() == pytest.approx(100, abs=0.02)


@pytest.mark.parametrize("name", ["t.rttm", "t.TextGrid", "t.txt", "t.vtt", "t.csv"])
def test_a_timeline_replaces_only_a_timeline_of_ours(name):
    saved(name), saved(name)
    timeline = pyvoice.segments("my talk.wav")
    timeline.save(name)
    saved(name)
    write({name: "SPEAKER talk 1 0.000 1.000 <NA> <NA> anna <NA> <NA>\n"})
    with pytest.raises(pyvoice.ParameterError, match="force"):
        timeline.save(name)


def test_one_textgrid_cannot_hold_two_recordings():
    assert "only one recording" in run("predict", "w.wav", "m.wav", "-o", "t.TextGrid").stderr


def test_a_least_turn_length():
    spans = [(0, 3, "a"), (3, 3.4, "b"), (3.5, 6, "a"), (6, 9, "b"), (20, 20.5, "a")]
    turns = [pyvoice.Segment(label, {}, end - start, start, end) for start, end, label in spans]
    timeline = Timeline(turns, min_turn_seconds=1)
    assert [(s.start, s.end, s.label) for s in timeline] == [(0, 6, "a"), (6, 9, "b")]
    assert timeline.totals["a"] == (5.9, pytest.approx(100 * 5.9 / 8.9, abs=0.01))
    assert [row["kind"] for row in printed("my talk.wav", "--min-turn", "6")] == [
        "segment",
        "total",
    ]


def test_a_timeline_in_a_notebook_and_as_an_iterator():
    timeline = pyvoice.segments("my talk.wav")
    assert next(timeline).label == "female"
    assert [segment.label for segment in timeline] == ["male"]
    assert timeline.to_pandas()["label"].tolist() == ["female", "male"]
    assert repr(timeline).startswith("<Timeline of 2 segments: female ")
    assert "<table>" in timeline._repr_html_()


@pytest.fixture(scope="module")
def own_model(table, tmp_path_factory):
    path = tmp_path_factory.mktemp("own") / "own.pvmodel"
    pyvoice.train(table, "lda", features="mfcc", cv=2).save(path)
    return path


def test_tables_as_input(own_model, table, manifest):
    from_audio, from_table = (printed(source, "--model", own_model) for source in (manifest, table))
    for name in ("path", "label", "source_label", "speaker"):
        assert [row[name] for row in from_table] == [row[name] for row in from_audio]
    pyvoice.corpus.read_table(table).to_pandas().filter(like="mfcc").iloc[:, ::-1].to_csv(
        "other.csv"
    )
    foreign = printed("other.csv", "--model", own_model)
    assert [row["label"] for row in foreign] == [row["label"] for row in from_table]


def test_tables_that_do_not_fit_the_model(own_model, table, manifest):
    assert "needs a --model" in run("predict", table).stderr
    extract(manifest, "--features", "mfcc", "--n-mels", "64", output="mels.csv")
    extract(manifest, "--features", "rms", output="rms.csv")
    extract(manifest, "--features", "mfcc", "--max-source-sr", "4000", output="low.csv")
    for name, cause in [("mels", "n_mels=64"), ("rms", "lacks 40 of"), ("low", "4000 Hz audio")]:
        assert cause in run("predict", f"{name}.csv", "--model", own_model).stderr


def test_info(own_model, table, manifest):
    lines = run("info", "call.wav", own_model, table, manifest, "--json").stdout.splitlines()
    audio, model, features, corpus = map(json.loads, lines)
    assert (audio["sample_rate"], audio["channels"], audio["codec"]) == (SR, 2, "pcm_s16le")
    assert audio["seconds"] == soundfile.info("call.wav").duration
    assert (model["classifier"], len(model["features"])) == ("lda", 40)
    assert (len(features["features"]), features["rows"]) == (193, corpus["clips"])
    assert "features: 193, from mfcc_0 to tonnetz_5" in run("info", table).stdout
    assert "instruction set" in run("info").stdout
