"""Writing files so that a failure leaves the old one."""

import os
from pathlib import Path

from pyvoice.errors import ParameterError


def sync(path: Path) -> None:
    """So that a power cut after the rename cannot leave an empty file in the old one's place."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def check_output(output: Path, *sources: Path) -> None:
    """Before any long work."""
    if output.is_dir() or not output.parent.is_dir():
        raise ParameterError(f"{output} cannot be written; name a file in a folder that exists")
    if output.exists() and any(source.exists() and output.samefile(source) for source in sources):
        raise ParameterError(f"{output} is the source itself; choose another name")


def write_whole(path: Path, contents: bytes) -> None:
    check_output(path)
    draft = path.with_name(f".{path.name}.{os.getpid()}.unfinished")
    try:
        draft.write_bytes(contents)
        sync(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
