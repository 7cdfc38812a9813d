"""Small corpora, and the command that reads them."""

import io
import sys
import tarfile
from pathlib import Path

import soundfile
from click.testing import CliRunner

import pyvoice
from pyvoice.cli import main
from tests.support.signals import vowel

COMMAND = [sys.executable, "-m", "pyvoice"]


def wav(seed=0, seconds=0.3, sr=16000):
    data = io.BytesIO()
    soundfile.write(data, vowel(int(seconds * sr), seed=seed, sr=sr), sr, format="WAV")
    return data.getvalue()


def write(files):
    for name, contents in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)


def tgz(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, contents in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(contents, Path):
                member.type, member.linkname, contents = tarfile.SYMTYPE, str(contents), b""
            member.size = len(contents)
            archive.addfile(member, io.BytesIO(contents))
    return data.getvalue()


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def extract(*arguments, output="out.csv"):
    return run("extract", "--jobs", "1", *arguments, "-o", output)


def table(path="out.csv"):
    return pyvoice.corpus.read_table(path)


def identities(*sources):
    return [(clip.path, clip.label, clip.speaker) for clip in pyvoice.corpus.open(*sources)]
