"""No output destroys a file of the user's."""

import errno
import os
import shutil
import sqlite3
import tempfile
from pathlib import Path

import pandas as pd
import pytest

import pyvoice
from pyvoice._base.files import write_whole
from pyvoice.corpus import journal
from tests.support.corpora import extract, run, table, wav, write

# Each command that works through a corpus, its output, and a file that it writes.
COMMANDS = [
    ("extract", "out.csv", "out.csv"),
    ("extract", "out.npz", "out.npz"),
    ("extract", "out.parquet", "out.parquet"),
    ("predict", "out.csv", "out.csv"),
    ("predict", "out.jsonl", "out.jsonl"),
    ("predict", "out.parquet", "out.parquet"),
    ("predict", "out.rttm", "out.rttm"),
    ("audit", "out", "out/clips.csv"),
]
each_command = pytest.mark.parametrize(("command", "output", "file"), COMMANDS)


@pytest.fixture(autouse=True)
def _corpus(_in_an_empty_folder):
    write({f"c/{i}.wav": wav(i) for i in range(4)})
    write({"c/manifest.csv": "path,label\n" + "".join(f"{i}.wav,f\n" for i in range(4))})


def attempt(command, output, *more, source="c/manifest.csv"):
    return run(command, source, "-o", output, "-j1", *more)


@each_command
def test_only_our_own_file_is_replaced_without_force(command, output, file):
    write({file: "path,label\nmine.wav,f\n"})
    refused = attempt(command, output)
    assert (refused.exit_code, "--force" in refused.stderr) == (1, True)
    assert Path(file).read_text() == "path,label\nmine.wav,f\n"
    assert attempt(command, output, "--force").exit_code == 0
    assert attempt(command, output).exit_code == 0
    assert not [*Path().glob(".*"), *Path().glob("out/.*")]


def test_our_file_of_another_kind_is_not_replaced():
    assert attempt("extract", "table.csv").exit_code == attempt("predict", "p.csv").exit_code == 0
    assert attempt("predict", "table.csv").exit_code == attempt("extract", "p.csv").exit_code == 1
    assert attempt("predict", "p.csv", "--segments").exit_code == 1


def test_a_file_where_the_schema_would_go():
    write({"out.csv.json": '{"mine": 1}'})
    assert "out.csv.json exists" in extract("c").output


@pytest.mark.parametrize("command", ["extract", "predict"])
def test_an_input_is_never_replaced(command):
    write(
        {
            "h/metadata.csv": "file_name\n../c/0.wav\n",
            "list.csv": "path\nclip.csv\n",
            "clip.csv": wav(),
        }
    )
    os.link("c/manifest.csv", "linked.csv")
    for source, output in [
        ("c/manifest.csv", "linked.csv"),
        ("h", "h/metadata.csv"),
        ("list.csv", "clip.csv"),
    ]:
        assert "is the source itself" in attempt(command, output, "--force", source=source).stderr
    assert attempt(command, "c/manifest.csv", source="c").exit_code == 1


def test_another_programs_folder_of_parquet_files():
    Path("spark.parquet").mkdir()
    pd.DataFrame({"x": [1]}).to_parquet("spark.parquet/part-00000.parquet")
    assert attempt("extract", "spark.parquet", "--rows-per-file", "2").exit_code == 1
    assert pd.read_parquet("spark.parquet")["x"].tolist() == [1]


@each_command
def test_a_rerun_with_missing_clips_keeps_the_old_output(command, output, file):
    attempt(command, output)
    old = Path(file).read_bytes()
    for i in range(1, 4):
        Path(f"c/{i}.wav").unlink()
    result = attempt(command, output)
    assert (result.exit_code, "is kept" in result.stderr, "1.wav" in result.stderr) == (
        1,
        True,
        True,
    )
    assert Path(file).read_bytes() == old
    assert "Wrote 1 of 4" in attempt(command, output, "--force").stderr


@each_command
def test_the_mode_and_a_link_are_kept(command, output, file):
    attempt(command, output)
    Path("store").mkdir()
    real = Path(file).rename(Path("store", Path(file).name)).absolute()
    real.chmod(0o600)
    Path(file).symlink_to(real)
    before = real.stat().st_ino
    assert attempt(command, output).exit_code == 0
    assert (Path(file).is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)
    assert real.stat().st_ino != before


@each_command
@pytest.mark.parametrize("code", [errno.EACCES, errno.ENOSPC])
def test_a_read_only_folder_or_a_full_disk_is_found_first(command, output, file, code, monkeypatch):
    def refuse(**_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)  # chmod would not stop root
    monkeypatch.setattr(journal, "Journal", lambda *_: pytest.fail("the work began"))
    assert f"{file} cannot be written ({os.strerror(code)})" in attempt(command, output).stderr


def test_a_write_that_fails_names_the_output_and_keeps_the_old_file(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write({"m.pvmodel": "old"})
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"m\.pvmodel was not written: No space"):
        write_whole(Path("m.pvmodel"), b"new")
    assert (Path("m.pvmodel").read_text(), list(Path().glob(".*"))) == ("old", [])


def test_the_journal_is_closed_before_its_folder_is_removed(monkeypatch):
    """Windows cannot remove a file that is open."""

    def connect(*arguments, **options):
        opened.append(real_connect(*arguments, **options))
        return opened[-1]

    def remove(folder, **options):
        with pytest.raises(sqlite3.ProgrammingError, match="closed"):
            opened.pop().execute("SELECT 1")
        real_remove(folder, **options)

    opened, real_connect, real_remove = [], sqlite3.connect, shutil.rmtree
    monkeypatch.setattr(sqlite3, "connect", connect)
    monkeypatch.setattr(shutil, "rmtree", remove)
    pyvoice.corpus.extract_table(pyvoice.corpus.open("c"), "out.csv")
    assert (len(table()), opened) == (4, [])


@pytest.mark.parametrize("command", [["predict"], ["extract", "-o", "t.csv"], ["audit"], ["info"]])
def test_escape_codes_in_a_name_are_shown_as_text(command):
    write({"e/\x1b[31mgood.wav": wav(), "e/\x1b]0;bad\x07.wav": "no audio", "e/\x1b[2J.md": ""})
    for source in ("e", "e/\x1b[31mmissing.wav"):
        output = run(command[0], source, *command[1:], color=True).output
        assert ("\x1b" in output, "\x07" in output, "\\x1b" in output) == (False, False, True)


def test_a_piped_csv_keeps_escape_codes():
    write({"e/\x1b[31mgood.wav": wav()})
    assert "e/\x1b[31mgood.wav," in run("predict", "e", "--csv").stdout
