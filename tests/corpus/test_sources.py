"""The forms that corpora are kept in today. The same three tones are read from each."""

import gzip
import io
import json
import os
import shutil
import tarfile
from collections import Counter
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import pyvoice
from pyvoice.corpus import batches, members, places, running
from pyvoice.corpus.layouts import lists_audio, parquet
from pyvoice.corpus.work import Reader
from tests.support.corpora import archived, extract, identities, run, table, wav, write
from tests.support.signals import DATA

TONES = [("female", "007", "31", 200), ("male", "s2", "45", 300), ("female", "007", "31", 400)]
ROWS = [
    {"path": f"audio/{name}.flac", "gender": label, "speaker": speaker, "age": int(age)}
    for name, (label, speaker, age, _) in zip("abc", TONES, strict=True)
]


@pytest.fixture(autouse=True)
def _written_by_other_libraries(_in_an_empty_folder):
    shutil.copytree(DATA / "corpora", ".", dirs_exist_ok=True)


def tone(recording):
    y, sr = recording.samples()
    return {"hz": round(np.abs(np.fft.rfft(y)).argmax() * sr / len(y)), "seconds": len(y) / sr}


def heard(source, n_jobs=1):
    rows = list(running.run(pyvoice.corpus.open(source), tone, n_jobs=n_jobs))
    assert [row.message for row in rows if row.message] == []
    assert {row.result["seconds"] for row in rows} == {0.25}
    return [(r.clip.label, r.clip.speaker, r.clip.metadata["age"], r.result["hz"]) for r in rows]


def renamed(column):
    return [{column if key == "path" else key: v for key, v in row.items()} for row in ROWS]


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def audio_files():
    return {row["path"]: Path(row["path"]).read_bytes() for row in ROWS}


def with_audio(cell):
    return [
        {"audio": cell(row["path"])} | {k: v for k, v in row.items() if k != "path"} for row in ROWS
    ]


def embedded(path):
    return {"bytes": Path(path).read_bytes(), "path": None}


def decoded(path):
    return dict(zip(("array", "sampling_rate"), pyvoice.load(path, sr=None), strict=True))


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize(
    "source",
    [
        "hub",
        "hub/data/train-00000-of-00001.parquet",
        "shards",
        ["shards/train-000.tar", Path("shards/train-001.tar")],
        "lhotse",
        "lhotse/whole.jsonl",
        "lhotse/supervisions.jsonl.gz",
    ],
    ids=str,
)
def test_what_datasets_webdataset_and_lhotse_wrote(source, n_jobs):
    assert heard(source, n_jobs) == TONES


def test_lhotses_recordings_and_what_it_cannot_give():
    assert identities("lhotse/recordings.jsonl.gz") == [("audio/call.flac", "", "")]
    (recording,) = map(
        json.loads, gzip.decompress(Path("lhotse/recordings.jsonl.gz").read_bytes()).splitlines()
    )
    command = recording | {"sources": [{"type": "command", "channels": [0], "source": "touch ran"}]}
    faster = recording | {"transforms": [{"name": "Speed", "kwargs": {"factor": 1.1}}]}
    write({"odd.jsonl": json_lines([recording, command, faster])})
    output = extract("odd.jsonl").output
    assert "only files are read" in output
    assert "is perturbed" in output
    assert (len(table()), Path("ran").exists()) == (1, False)


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("nemo.json", json_lines(r | {"duration": 0.1} for r in renamed("audio_filepath"))),
        ("list.jsonl", "\ufeff" + json_lines(ROWS).replace("\n", "\r\n\r\n")),
        ("list.jsonl", json_lines(ROWS).encode("utf-16")),
        ("list.json", json.dumps(ROWS, indent=2)),
        ("list.jsonl.gz", gzip.compress(json_lines(ROWS).encode())),
        ("list.csv", pd.DataFrame(renamed("File Name")).to_csv(index=False)),
        ("list.parquet", pd.DataFrame(ROWS).to_parquet()),
    ],
    ids=lambda value: str(value)[:12],
)
def test_lists_of_files(name, contents):
    write({name: contents})
    assert heard(name) == TONES


def test_nemo_reads_a_stretch_only_from_an_offset():
    rows = [{"audio_filepath": "audio/call.flac", "offset": 0.25, "duration": 0.125, "channel": 1}]
    write({"elsewhere/nemo.json": json_lines(rows)})
    (row,) = running.run(pyvoice.corpus.open("elsewhere/nemo.json"), tone)
    assert row.result == {"hz": pytest.approx(300, abs=5), "seconds": 0.125}


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
def test_audiofolder(ending):
    frame = pd.DataFrame(renamed("file_name"))
    contents = {
        "csv": frame.to_csv(index=False),
        "jsonl": json_lines(renamed("file_name")),
        "parquet": frame.to_parquet(),
    }
    files = {f"metadata.{ending}": contents[ending], **audio_files()}
    write({f"set/train/{name}": data for name, data in files.items()})
    assert heard("set") == TONES
    assert identities("set")[0][0] == "set/train/audio/a.flac"


def test_another_metadata_csv_is_no_audiofolder():
    write({"lj/metadata.csv": "LJ001|Printing, in the only sense\n", "lj/wavs/LJ001.wav": ""})
    assert identities("lj") == [("lj/wavs/LJ001.wav", "", "")]


def test_excel_with_a_title_and_a_second_sheet():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (["My corpus"], [], [None, "Path", "Gender ", "Speaker ID", "age"]):
        sheet.append(row)
    for row in ROWS:
        sheet.append(
            [
                None,
                row["path"].replace("/", "\\"),
                row["gender"][0],
                row["speaker"],
                float(row["age"]),
            ]
        )
        sheet.append([])
    book.save("list.xlsx")
    assert heard("list.xlsx") == TONES


@pytest.mark.parametrize(
    "cell",
    [
        embedded,
        decoded,
        lambda path: Path(path).read_bytes(),
        lambda path: {"bytes": None, "path": path},
    ],
)
def test_audio_within_a_dataframe_or_its_parquet_file(cell):
    frame = pd.DataFrame(with_audio(cell))
    frame.to_parquet("frame.parquet")
    assert heard(frame) == heard("frame.parquet") == TONES


def test_a_dataframe_and_a_list_of_paths():
    frame = pd.DataFrame([*ROWS, {"path": Path("audio/a.flac")}]).set_index("path")
    assert heard(frame) == [*TONES, ("", "", "", 200)]
    paths = [row["path"] for row in ROWS]
    for source in (paths, map(Path, paths), np.array(paths), pd.Series(paths)):
        assert [path for path, *_ in identities(source)] == paths
    assert pyvoice.corpus.open(pd.DataFrame(ROWS)).to_pandas()["age"].tolist() == [31, 45, 31]
    with pytest.raises(pyvoice.ParameterError, match="cannot be read from float"):
        pyvoice.corpus.open([0.5])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_a_dataset_of_hugging_face():
    datasets = pytest.importorskip("datasets")
    dataset = datasets.Dataset.from_parquet("hub/data/train-00000-of-00001.parquet", cache_dir="c")
    assert heard(dataset) == heard(dataset, n_jobs=2) == TONES
    assert heard(dataset.cast_column("audio", datasets.Audio())) == TONES
    assert heard(dataset.select([2, 0])) == [TONES[2], TONES[0]]
    assert heard(datasets.Dataset.from_list(ROWS)) == TONES
    splits = pyvoice.corpus.open(datasets.DatasetDict(train=dataset, test=dataset))
    assert [clip.metadata["split"] for clip in splits] == ["train"] * 3 + ["test"] * 3
    with pytest.raises(pyvoice.CorpusError, match="streaming"):
        pyvoice.corpus.open(dataset.to_iterable_dataset())


@pytest.mark.parametrize("name", ["c.zip", "c.tar", "c.tar.gz", "c.tar.bz2", "c.tar.xz"])
def test_layouts_within_archives_are_read_in_place(name):
    listed = {
        **audio_files(),
        "metadata.csv": pd.DataFrame(renamed("file_name")).to_csv(index=False).encode(),
    }
    archived(
        name, {f"./set/{member}": data for member, data in listed.items()} | {"__MACOSX/a.wav": b""}
    )
    before = set(Path().rglob("*"))
    assert heard(name) == TONES
    assert set(Path().rglob("*")) == before
    archived(name, {"d/men/bo/1.wav": wav(), "d/women/al/2.wav": wav()})
    assert identities(name) == [
        (f"{name}/d/men/bo/1.wav", "male", "bo"),
        (f"{name}/d/women/al/2.wav", "female", "al"),
    ]


def test_a_manifest_within_an_archive():
    archived("c.zip", {"manifest.csv": pd.DataFrame(ROWS).to_csv(index=False), **audio_files()})
    assert heard("c.zip") == TONES


def test_an_archive_that_is_unpacked_too_is_not_read_twice():
    write({"d/Corpus/a.wav": wav()})
    archived("d/download.zip", {"Corpus/a.wav": wav()})
    archived("d/more.tar", {"Corpus/b.wav": wav()})
    assert [path for path, *_ in identities("d")] == ["d/more.tar/Corpus/b.wav", "d/Corpus/a.wav"]


def test_the_members_of_a_sample():
    files = {
        "a.wav": wav(),
        "a.cls": b"3",
        "a.speaker.txt": b"al\n",
        "b.1.wav": wav(),
        "b.2.wav": wav(),
        "b.1.json": b'{"sex": "M"}',
        "c.wav": wav(),
        "c.json": b"{",
    }
    archived("s.tar", files)
    assert [who for _, *who in identities("s.tar")[:3]] == [["3", "al"], ["male", ""], ["", ""]]
    assert "c.json that is not JSON" in extract("s.tar").output
    assert len(table()) == 3


@pytest.mark.parametrize("name", ["big.zip", "big.tar", "big.tgz"])
def test_a_member_past_the_limit_is_refused(name, monkeypatch):
    monkeypatch.setattr(places, "LARGEST_MEMBER", 20000)
    archived(name, {"long.wav": wav(seconds=1), "short.wav": wav()})
    assert f"long.wav: {members.TOO_LARGE}" in extract(name).output
    assert table().columns["path"] == [f"{name}/short.wav"]


def test_a_damaged_shard_costs_only_what_is_lost():
    files = {f"{i}.wav": wav(i) for i in range(3)}
    archived("d/cut.tar", files)
    with tarfile.open("d/cut.tar") as archive:
        last = archive.getmember("2.wav").offset
    os.truncate("d/cut.tar", last)
    archived("d/flipped.zip", files)
    spoiled = bytearray(Path("d/flipped.zip").read_bytes())
    spoiled[2000] ^= 0xFF
    write({"d/flipped.zip": spoiled, "d/page.parquet": "<html>"})
    result = extract("d")
    assert (result.exit_code, result.output.count("Failed"), len(table())) == (1, 3, 4)


def test_tar_files_joined_end_to_end_lose_nothing_silently():
    write({"both.tar": b"".join(path.read_bytes() for path in Path("shards").iterdir())})
    assert "there is more after a break" in extract("both.tar").output


def shards(n_shards, n_rows):
    for shard in range(n_shards):
        files = {f"{n_rows - i:03}.wav": wav(i % 5, 0.05) for i in range(n_rows)}
        archived(f"gz/{shard}.tar.gz", files)
        rows = [{"audio": {"bytes": data, "path": name}} for name, data in files.items()]
        Path("pq").mkdir(exist_ok=True)
        pq.write_table(pa.Table.from_pylist(rows), f"pq/{shard}.parquet")


@pytest.mark.parametrize("source", ["gz", "pq"])
@pytest.mark.parametrize("largest_run", [None, 100, 5])
def test_each_shard_is_read_once_and_in_order(source, largest_run, monkeypatch):
    """By a worker if it goes whole into a task, and otherwise by the process that divides them."""
    shards(3, 40)
    corpus, passes = pyvoice.corpus.open(source), Counter()

    def counting(owner, name):
        def counted(*arguments, **options):
            passes[source] += 1
            return original(*arguments, **options)

        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, counted)

    counting(parquet._Cursor, "_rewind") if source == "pq" else counting(tarfile, "open")
    monkeypatch.setattr(gzip._GzipReader, "_rewind", lambda self: pytest.fail("went back"))
    dividing, contents = Reader(), []
    tasks = list(batches.batches(corpus, batches.Sizes(4, largest_run), dividing))
    dividing.close()
    for task in tasks:
        reader = Reader()
        contents += [reader.source(clip.audio[0]) for clip in task.clips]
        reader.close()
    assert contents == [wav(i % 5, 0.05) for i in range(40)] * 3
    assert (passes[source], len(tasks)) == (3, 30 if largest_run == 5 else 3)


def test_a_large_row_group_is_not_held_whole():
    rng = np.random.default_rng(0)
    cells = pa.table({"audio": [rng.bytes(100_000) for _ in range(400)]})
    pq.write_table(cells, "one.parquet", write_batch_size=4, use_dictionary=False)
    del cells
    reader, before, most = Reader(), pa.total_allocated_bytes(), 0
    for clip in pyvoice.corpus.open("one.parquet"):
        assert len(reader.source(clip.audio[0])) == 100_000
        most = max(most, pa.total_allocated_bytes() - before)
    reader.close()
    assert most < 10e6


@pytest.mark.parametrize("source", ["shards/train-000.tar", "hub", "z.zip"])
def test_predict_reads_an_archive_as_a_corpus(source):
    archived("z.zip", audio_files())
    rows = pd.read_csv(io.StringIO(run("predict", source, "--csv").stdout))
    assert [path[-6:] for path in rows["path"]] == ["a.flac", "b.flac", "c.flac"][: len(rows)]
    assert len(rows) > 1


def test_tables_of_features_are_told_from_manifests():
    features = pd.DataFrame(renamed("file")).assign(**{f"f{i}": 0.5 for i in range(20)})
    features.to_csv("features.csv")
    features.to_parquet("features.parquet")
    pd.DataFrame(renamed("file")).to_csv("list.csv")
    assert not any(map(lists_audio, (features, "features.csv", "features.parquet")))
    assert all(
        map(lists_audio, (pd.DataFrame(ROWS), "list.csv", "hub", *Path("hub/data").iterdir()))
    )


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("a.jsonl", '{"path": "a.wav"}\n{"path": \n', "line 2: not a JSON object"),
        ("a.jsonl", '{"text": "hello"}\n', "names no audio"),
        ("a.jsonl", '{"path": "a.wav"}\n{"text": 1}\n', "line 2: there is no path"),
        ("a.jsonl", '{"id": 1, "supervisions": [], "recording": 3}\n', "not as Lhotse writes it"),
        ("a.jsonl.gz", "plain", "is damaged"),
        ("a.xlsx", "PK", "is not an .xlsx file"),
        ("a.xls", "", "save it as .xlsx"),
        ("a.parquet", "PAR1", "is not a Parquet file"),
        ("a.parquet", pd.DataFrame({"x": [1]}).to_parquet(), "no column of audio"),
        ("a.zip", "PK", "damaged archive"),
        ("a.csv", "path\nhttps://example.org/a.wav\n", "is a URL"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_unreadable_sources_name_the_cause(name, contents, cause):
    write({name: contents})
    result = extract(name)
    assert (result.exit_code, cause in result.output) == (1, True), result.output
