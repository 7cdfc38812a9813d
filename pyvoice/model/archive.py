"""The model file: a zip archive of a description in JSON and of what was learnt."""

import io
import json
import os
import zipfile
from pathlib import Path
from typing import Any, BinaryIO

from pyvoice import __version__
from pyvoice._base.files import write_whole
from pyvoice.errors import ModelError

FORMAT_VERSION = 2
_DESCRIPTION = "model.json"
ARRAYS = "arrays.npz"
WEIGHTS = "learnt.bin"  # of a voice network; in format version 1, also an estimator
_MOST_BYTES = 2 << 30


def write_archive(
    path: str | os.PathLike[str], description: dict[str, Any], payload: bytes, payload_name: str
) -> None:
    versions = {"format_version": FORMAT_VERSION, "pyvoice_version": __version__}
    text = json.dumps(description | versions, indent=1, default=lambda number: number.item())
    if len(payload) + len(text) > _MOST_BYTES:
        raise ModelError("the model is over 2 GB, the limit of a model file; use a smaller one")
    contents = io.BytesIO()
    with zipfile.ZipFile(contents, "w") as archive:
        # Without a date, so that the same model gives the same bytes.
        archive.writestr(zipfile.ZipInfo(_DESCRIPTION), text)
        archive.writestr(zipfile.ZipInfo(payload_name), payload)
    write_whole(Path(path), contents.getvalue())


def opened_zip(file: BinaryIO) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(file)
    if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
        raise ValueError("it claims to hold over 2 GB")
    return archive


def read_archive(file: BinaryIO) -> tuple[dict[str, Any], bytes]:
    with opened_zip(file) as archive:
        description = json.loads(archive.read(_DESCRIPTION))
        if (version := description["format_version"]) > FORMAT_VERSION:
            raise ModelError(f"it has format version {version}; upgrade pyvoice to read it")
        return description, archive.read(ARRAYS if ARRAYS in archive.namelist() else WEIGHTS)


def is_model_file(path: Path) -> bool:
    """Whether it has a model file's members. It may still be damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            return set(archive.namelist()) in ({_DESCRIPTION, ARRAYS}, {_DESCRIPTION, WEIGHTS})
    except (OSError, zipfile.BadZipFile):
        return False
