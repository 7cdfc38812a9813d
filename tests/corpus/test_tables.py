import csv
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pyvoice
from pyvoice.corpus import Audio, Clip, Corpus, extract_table
from tests.support.corpora import extract, table, wav, write
from tests.support.signals import DATA, ROOT

FORMATS = ["t.csv", "t.npz", "t.parquet"]
TEXTS = [
    "007",
    "=1+1",
    "'=x",
    "'",
    "-2.5",
    "-2+3",
    "@a",
    " pad ",
    "a;=b; c;'d;\"=e\n @f",
    'q"\r\n,',
    "\t+1",
    "",
    "é日本",
    "NA",
    "path",
]


def awkward_corpus():
    write({"a.wav": wav(1), "b.wav": wav(2, sr=8000)})
    files = [Audio(Path("ab"[i % 2] + ".wav").absolute()) for i in range(len(TEXTS))]
    clips = [
        Clip(f"{t}.wav", (a,), t, t, {"=note": t, "features": "x"})
        for t, a in zip(TEXTS, files, strict=True)
    ]
    return Corpus(lambda: clips, [])


@pytest.mark.parametrize(
    ("name", "rows_per_file"), [*((name, None) for name in FORMATS), ("t.parquet", 4)]
)
def test_the_reader_gets_back_what_was_written(name, rows_per_file, monkeypatch):
    monkeypatch.setattr("pyvoice.corpus.tables.writer.TableWriter.rows_per_block", 6)
    extractor = pyvoice.Extractor(
        features=np.int64(5), pooling=["mean", "std"], n_mfcc=np.int64(13)
    )
    for _ in range(2):  # the second replaces the first
        extract_table(awkward_corpus(), name, extractor, rows_per_file=rows_per_file)
    read = table(name)
    texts = {"label": TEXTS, "speaker": TEXTS, "=note": TEXTS, "features": ["x"] * 15}
    assert read.columns == {"path": [f"{text}.wav" for text in TEXTS], **texts}
    assert read.source_sr[:3].tolist() == [16000, 8000, 16000]
    np.testing.assert_array_equal(
        read.features[:2], extractor.batch(["a.wav", "b.wav"]), strict=True
    )
    assert (
        read.schema.feature_names
        == pyvoice.Extractor(**read.schema.extractor).names
        == extractor.names
    )
    assert not rows_per_file or len(os.listdir(name)) == 4


@pytest.mark.parametrize("name", FORMATS)
def test_stored_tables_of_version_1_still_open(name):
    read = table(DATA / "tables" / "version-1" / name)
    assert read.columns == {
        "path": ["female.flac"],
        "label": ["female"],
        "speaker": ["007"],
        "note": ["=x"],
    }
    assert (read.source_sr.tolist(), read.schema.feature_names) == ([22050], ["mfcc_0", "mfcc_1"])
    vector = pyvoice.Extractor(**read.schema.extractor)(ROOT / "examples" / "female.flac")
    np.testing.assert_allclose(read.features, [vector], atol=2e-3)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_can_become_a_formula(delimiter):
    extract_table(awkward_corpus(), "t.csv", pyvoice.Extractor(features="rms"))
    with open("t.csv", newline="", encoding="utf-8") as file:
        cells = [cell.strip() for row in csv.reader(file, delimiter=delimiter) for cell in row]
    assert not [c for c in cells if c.startswith(("=", "+", "@", "-")) and not c.startswith("-2.5")]


def test_other_libraries_read_the_tables():
    write({"female/a.wav": wav()})
    for name in FORMATS:
        extract("female", output=name)
    expected = pyvoice.extract("female/a.wav")
    for frame in (pd.read_csv("t.csv"), pd.read_parquet("t.parquet")):
        assert list(frame.columns[:5]) == ["path", "label", "speaker", "source_sr", "mfcc_0"]
        np.testing.assert_array_equal(frame.iloc[0, 4:].to_numpy(np.float32), expected)
    with np.load("t.npz") as arrays:
        assert (arrays["label"].tolist(), arrays["feature_names"][-1]) == (["female"], "tonnetz_5")
        np.testing.assert_array_equal(arrays["features"], [expected])


def test_a_csv_table_saved_again_by_a_spreadsheet():
    write({"female/a.wav": wav()})
    extract("female", output="t.csv")
    frame = pd.read_csv("t.csv")
    moved = frame[[*frame.columns.drop("label"), "label"]]
    moved.to_csv("saved.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig")
    saved = table("saved.csv")
    assert (saved.columns, saved.schema.extractor) == (table("t.csv").columns, None)
    np.testing.assert_array_equal(saved.features, table("t.csv").features)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"t.csv": "path,source_sr,mel_0\nx,16000,\n"}, "line 2: mel_0 is ''"),
        ({"t.csv": "path;source_sr;mel_0\nx;16,000;1\n"}, "not a rate in Hz"),
        ({"t.csv": "path,label\nx,f\n"}, "not a pyvoice table"),
        ({"t.csv": "path,source_sr\n", "t.csv.json": '{"format_version": 2}'}, "upgrade pyvoice"),
        ({"t.npz": "PK"}, "damaged"),
        ({"t.parquet": "PAR1"}, "damaged"),
    ],
)
def test_unreadable_tables_name_the_cause(files, cause):
    write(files)
    with pytest.raises(pyvoice.CorpusError, match=cause):
        table(next(iter(files)))


def test_a_file_name_that_is_not_text():
    write({os.fsdecode(b"d/caf\xe9.wav"): wav()})
    assert extract("d", output="t.parquet").exit_code == 0
    assert table("t.parquet").columns["path"] == ["d/caf\\xe9.wav"]


def test_numeric_metadata_is_numbers_in_parquet_and_pandas():
    rows = [
        "path,speaker,age,seconds,zip,section",
        "a.wav,7,31,1.50,007,1.1",
        "a.wav,8,,2.25,12,1.10",
    ]
    write({"a.wav": wav(), "list.csv": "\n".join(rows)})
    extract("list.csv", output="t.parquet")
    for frame in (pd.read_parquet("t.parquet"), table("t.parquet").to_pandas()):
        assert (frame["age"].sum(), frame["seconds"].sum(), frame["mfcc_0"].dtype) == (
            31,
            3.75,
            "f4",
        )
        texts = frame[["speaker", "zip", "section"]].to_numpy().tolist()
        assert texts == [["7", "007", "1.1"], ["8", "12", "1.10"]]
    assert table("t.parquet").columns["age"] == ["31", ""]


def test_a_stored_table_with_numeric_metadata_still_opens():
    read = table(DATA / "tables" / "version-1" / "numbers.parquet")
    assert (read.columns["age"], read.columns["seconds"]) == (["31"], ["1.5"])


def test_tables_and_corpora_are_short_in_a_notebook():
    write({"a.wav": wav(), "list.csv": "path,label\n" + "a.wav,<b>\n" * 100})
    extract("list.csv")
    for shown in (table(), pyvoice.corpus.open("list.csv")):
        assert " of 100 " in repr(shown)
        assert len(repr(shown)) < 100
        assert len(html := shown._repr_html_()) < 3000
        assert "&lt;b&gt;" in html
        assert "<b>" not in html
