"""Small corpora, and the command that reads them."""

import io
import sys
import tarfile
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from click.testing import CliRunner

import pyvoice
from pyvoice.cli import main
from tests.support.signals import EXAMPLES, vowel

COMMAND = [sys.executable, "-m", "pyvoice"]
SR = 16000


def wav(seed=0, seconds=0.3, sr=16000):
    data = io.BytesIO()
    soundfile.write(data, vowel(int(seconds * sr), seed=seed, sr=sr), sr, format="WAV")
    return data.getvalue()


def stereo_wav():
    """`wav(1)` on the left and `wav(2)` on the right."""
    channels = [soundfile.read(io.BytesIO(wav(seed)), dtype="int16")[0] for seed in (1, 2)]
    data = io.BytesIO()
    soundfile.write(data, np.column_stack(channels), SR, format="WAV")
    return data.getvalue()


@cache
def voices():
    """A woman and a man."""
    return [pyvoice.load(EXAMPLES / f"{name}.flac", sr=SR)[0] for name in ("female", "male")]


def write(files):
    for name, contents in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)


def tgz(files, compression="gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:
        for name, contents in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(contents, Path):
                member.type, member.linkname, contents = tarfile.SYMTYPE, str(contents), b""
            member.size = len(contents)
            archive.addfile(member, io.BytesIO(contents))
    return data.getvalue()


def archived(name, files):
    """A zip or tar file, by the name's ending."""
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, contents in files.items():
                archive.writestr(member, contents)
        return
    compression = {"tar": "", "tgz": "gz"}.get(ending := name.rpartition(".")[2], ending)
    Path(name).write_bytes(tgz(files, compression))


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def extract(*arguments, output="out.csv"):
    return run("extract", "--jobs", "1", *arguments, "-o", output)


def table(path="out.csv"):
    return pyvoice.corpus.read_table(path)


def identities(*sources):
    return [(clip.path, clip.label, clip.speaker) for clip in pyvoice.corpus.open(*sources)]
