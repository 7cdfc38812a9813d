import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import pyvoice
from pyvoice.cli import main
from tests.signals import EXAMPLES

MANIFEST = 'path,label,speaker,note\nclips/a.flac,female,007,\nclips/é b.flac,male,8,"x, y"\n'


@pytest.fixture(autouse=True)
def _in_a_small_corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("clips")
    shutil.copy(EXAMPLES / "female.flac", "clips/a.flac")
    shutil.copy(EXAMPLES / "male.flac", "clips/é b.flac")
    Path("manifest.csv").write_text(MANIFEST, encoding="utf-8")


def extract(*arguments, output="out.csv"):
    return CliRunner().invoke(main, ["extract", *arguments, "-o", output], catch_exceptions=False)


def rows():
    with open("out.csv", newline="", encoding="utf-8") as table:
        return list(csv.DictReader(table))


@pytest.mark.parametrize(
    "sources", [["clips"], ["clips/a.flac", "clips/é b.flac"], ["manifest.csv"]]
)
def test_rows_hold_the_exact_vectors(sources):
    assert extract(*sources).exit_code == 0
    assert [row["path"] for row in rows()] == ["clips/a.flac", "clips/é b.flac"]
    for row in rows():
        values = np.array([row[name] for name in pyvoice.Extractor().names], np.float32)
        np.testing.assert_array_equal(values, pyvoice.extract(row["path"]))
        assert row["source_sr"] == "22050"


def test_manifest_columns_and_settings_are_kept():
    extract("manifest.csv", "--features", "contrast, MFCC", "--n-mfcc", "2", "--n-bands", "1")
    first, second = rows()
    carried = ["path", "label", "speaker", "note", "source_sr"]
    assert list(first) == [*carried, "contrast_0", "contrast_1", "mfcc_0", "mfcc_1"]
    assert (first["speaker"], second["note"]) == ("007", "x, y")
    beside = json.loads(Path("out.csv.json").read_text())
    assert beside["format_version"] == 1
    assert pyvoice.Extractor(**beside["extractor"]).names == list(first)[5:]


@pytest.mark.parametrize(
    "saved",
    [
        MANIFEST.encode("utf-8-sig"),
        MANIFEST.replace(",", "\t").replace("x\t", "x,").encode("utf-16"),
        MANIFEST.replace(",", ";").replace("x;", "x,").replace("\n", "\r\n").encode(),
        MANIFEST.replace("\n", "\r").encode(),
        MANIFEST.replace("path,label", "Path, LABEL ").replace("/", "\\").encode(),
        ('My "best clips,,\n\n' + MANIFEST.replace("\n", ",,\n,,,\n")).encode(),
    ],
)
def test_manifests_as_people_save_them(saved):
    extract("manifest.csv")
    expected = rows()
    Path("manifest.csv").write_bytes(saved)
    assert extract("manifest.csv").exit_code == 0
    assert rows() == expected


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (MANIFEST.encode("cp1252"), "line 3: this is not UTF-8"),
        (b"file,label\nclips/a.flac,f\n", "no row has a column named 'path'"),
        (b"path,label\nclips/a,b.flac,f\n", "line 2 has more cells"),
        (b"path,label\n,f\n", "line 2 has no path"),
        (b'path,label\nclips/a.flac,"f\nclips/a.flac,m\n', "check the quotes"),
        (b"path,label,Label\nclips/a.flac,f,m\n", "two columns are named 'label'"),
        (b"path,mel_3\nclips/a.flac,1\n", "column 'mel_3'"),
        (b"path\n", "holds no audio"),
    ],
)
def test_unclear_manifests_name_the_cause(saved, cause):
    Path("manifest.csv").write_bytes(saved)
    result = extract("manifest.csv")
    assert (result.exit_code, cause in result.output) == (1, True), result.output


def test_text_cannot_become_a_formula():
    shutil.copy("clips/a.flac", "=1+1.flac")
    Path("manifest.csv").write_text("path,@note,gain\n=1+1.flac,-2+3,-2.5\n")
    extract("manifest.csv")
    assert list(rows()[0].items())[:3] == [
        ("path", "'=1+1.flac"),
        ("'@note", "'-2+3"),
        ("gain", "-2.5"),
    ]


def test_one_bad_file_costs_only_its_row():
    Path("clips/bad.wav").write_text("not audio")
    Path("clips/notes.md").write_text("no audio either")
    result = extract("clips")
    assert (result.exit_code, len(rows())) == (1, 2)
    assert "Failed: clips/bad.wav" in result.output
    assert "notes.md" in result.output


def test_existing_files_are_not_lost():
    Path("bad.wav").write_text("not audio")
    Path("out.csv").write_text("old")
    before = sorted(os.listdir())
    assert "no clip could be read" in extract("bad.wav").output
    assert "is the manifest itself" in extract("manifest.csv", output="./manifest.csv").output
    assert (Path("out.csv").read_text(), sorted(os.listdir())) == ("old", before)
    assert Path("manifest.csv").read_text(encoding="utf-8") == MANIFEST


@pytest.mark.parametrize(
    ("arguments", "output", "cause"),
    [
        (["missing.wav"], "out.csv", "missing.wav does not exist"),
        (["clips"], "out.xlsx", "end the name with"),
        (["clips"], "nowhere/out.csv", "folder that exists"),
        (["clips", "--features", "mfc"], "out.csv", "no feature family 'mfc'"),
        (["clips", "--jobs", "0"], "out.csv", "n_jobs=0"),
    ],
)
def test_mistakes_get_a_message(arguments, output, cause):
    result = extract(*arguments, output=output)
    assert (result.exit_code, cause in result.output) == (1, True), result.output


def run(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_processes_give_the_same_table_and_the_svm_example_reads_it():
    voices = [("clips/a.flac", "female"), ("clips/é b.flac", "male")]
    lines = [f"{path},{label},{label}{i}" for i in range(20) for path, label in voices]
    Path("many.csv").write_text("\n".join(["path,label,speaker", *lines]), encoding="utf-8")
    extract("many.csv", "--jobs", "1")
    assert run("-m", "pyvoice", "extract", "many.csv", "-j", "2", "-o", "two.csv").returncode == 0
    assert Path("two.csv").read_bytes() == Path("out.csv").read_bytes()
    scored = run(EXAMPLES / "train_svm.py", "out.csv", "speaker=male0")
    assert "balanced accuracy 1.000 on 39 clips" in scored.stdout


def test_info_shows_the_forced_instruction_set():
    lowest = pyvoice.build_info().available_isas[-1]
    assert f"instruction set: {lowest}" in run("-m", "pyvoice", "info", PYVOICE_ISA=lowest).stdout
    refused = run("-m", "pyvoice", "info", PYVOICE_ISA="mmx")
    assert refused.stderr.startswith("Error: PYVOICE_ISA=mmx is not available")
