"""Writing files so that nothing of the user's is lost, and a failure leaves the old one."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pyvoice.errors import ParameterError

Inputs = Path | Iterable[Path]
_PROBE = bytes(4096)


def sync(path: Path) -> None:
    """So that a power cut after the rename cannot leave an empty file in the old one's place."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def behind_links(path: Path) -> Path:
    return Path(os.path.realpath(path))


def first_bytes(path: Path, n_bytes: int) -> bytes:
    """Nothing for what cannot be read, or for a pipe, which reading would use up."""
    if os.path.isfile(path):
        with suppress(OSError), path.open("rb") as file:
            return file.read(n_bytes)
    return b""


def _check_not_an_input(output: Path, inputs: Iterable[Inputs]) -> None:
    status = output.stat()
    for group in inputs:
        for source in [group] if isinstance(group, Path) else group:
            try:
                is_same = os.path.samestat(status, source.stat())
            except (OSError, ValueError):
                continue
            if is_same:
                raise ParameterError(
                    f"{output} is the source itself, or a part of it; choose another name"
                )


def check_room(output: Path) -> None:
    """Tries a small write beside the output, which finds a read-only folder or a full disk."""
    folder = behind_links(output).parent
    if not folder.is_dir():
        raise ParameterError(f"{output} cannot be written; name a file in a folder that exists")
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(_PROBE)
    except OSError as error:
        raise ParameterError(f"{output} cannot be written ({error.strerror})") from None


def check_replaceable(
    output: Path, *inputs: Inputs, ours: Callable[[Path], bool] | None, force: bool
) -> None:
    if not output.exists():
        return
    _check_not_an_input(output, inputs)
    if not output.is_file() and not output.is_dir():
        raise ParameterError(f"{output} is a device or a pipe; name a plain file")
    is_empty = output.is_file() and not output.stat().st_size
    if force or is_empty:
        return
    if ours and not ours(output):
        raise ParameterError(
            f"{output} exists, and is not an earlier output of this kind; choose another name, "
            "or replace it with --force (force=True)"
        )
    if not os.access(output, os.W_OK):
        raise ParameterError(f"{output} is read-only; choose another name")


def check_output(
    output: Path, *inputs: Inputs, ours: Callable[[Path], bool] | None = None, force: bool = False
) -> None:
    """Before any long work.

    None of the `inputs` is ever replaced. Without `force`, neither is a file of which `ours` does
    not say that pyvoice wrote it, as the kind that is written now.
    """
    if output.is_dir():
        raise ParameterError(f"{output} cannot be written; name a file in a folder that exists")
    check_replaceable(output, *inputs, ours=ours, force=force)
    check_room(output)


def put_in_place(draft: Path, output: Path) -> None:
    """A file that is replaced keeps its mode, and a link to it stays a link."""
    target = behind_links(output)
    sync(draft)
    if target.exists():
        shutil.copymode(target, draft)
    os.replace(draft, target)


@contextmanager
def replacing(output: Path) -> Iterator[Path]:
    """A draft to write, which takes the output's place if nothing goes wrong."""
    check_output(output, force=True)
    beside = behind_links(output).parent
    try:
        # In a folder that only its owner can open, since the old file may be private.
        with tempfile.TemporaryDirectory(".unfinished", ".", beside) as folder:
            draft = Path(folder, f"draft{output.suffix}")
            yield draft
            put_in_place(draft, output)
    except OSError as error:
        raise OSError(error.errno, f"{output} was not written: {error.strerror or error}") from None


def write_whole(path: Path, contents: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(contents)
