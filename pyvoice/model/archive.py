"""The model file: a zip archive of a description in JSON and of what was learnt."""

import io
import json
import os
import zipfile
from pathlib import Path
from typing import Any

from pyvoice import __version__
from pyvoice._base.files import write_whole
from pyvoice.errors import ModelError

FORMAT_VERSION = 1
_DESCRIPTION, _PAYLOAD = "model.json", "learnt.bin"
_MOST_BYTES = 2 << 30


def write_archive(
    path: str | os.PathLike[str], description: dict[str, Any], payload: bytes
) -> None:
    versions = {"format_version": FORMAT_VERSION, "pyvoice_version": __version__}
    text = json.dumps(description | versions, indent=1, default=lambda number: number.item())
    if len(payload) + len(text) > _MOST_BYTES:
        raise ModelError("the model is over 2 GB, the limit of a model file; use a smaller one")
    contents = io.BytesIO()
    with zipfile.ZipFile(contents, "w") as archive:
        # Without a date, so that the same model gives the same bytes.
        archive.writestr(zipfile.ZipInfo(_DESCRIPTION), text)
        archive.writestr(zipfile.ZipInfo(_PAYLOAD), payload)
    write_whole(Path(path), contents.getvalue())


def checked_size(archive: zipfile.ZipFile) -> zipfile.ZipFile:
    if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
        raise ValueError("it claims to hold over 2 GB")
    return archive


def read_archive(file: io.BufferedReader) -> tuple[dict[str, Any], bytes]:
    with checked_size(zipfile.ZipFile(file)) as archive:
        description = json.loads(archive.read(_DESCRIPTION))
        if (version := description["format_version"]) > FORMAT_VERSION:
            raise ModelError(f"it has format version {version}; upgrade pyvoice to read it")
        return description, archive.read(_PAYLOAD)
