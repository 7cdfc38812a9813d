"""The rows finished so far, kept on disk so that a run can resume."""

import base64
import hashlib
import json
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from pyvoice import __version__
from pyvoice._base.arrays import FLOAT32
from pyvoice._base.files import behind_links
from pyvoice._native import native
from pyvoice.corpus.clips import Audio
from pyvoice.corpus.members import Held
from pyvoice.corpus.work import Outcome
from pyvoice.errors import CorpusError

_VECTOR = "float32 bytes"


def _state_of(file: Path) -> tuple[int, ...]:
    """The change time gives away even a copy that kept the size and the modification time."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def _identity(audio: Audio) -> tuple[Any, ...]:
    if not isinstance(audio.member, Held):
        return audio, _state_of(audio.file)
    contents = audio.member.contents
    if isinstance(contents, Path):
        return audio, contents, _state_of(contents)
    return audio, hashlib.sha256(contents).digest()


def _packed(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    return {_VECTOR: base64.b64encode(value.astype(FLOAT32).tobytes()).decode()}


def _unpacked(fields: dict[str, Any]) -> Any:
    return (
        np.frombuffer(base64.b64decode(fields[_VECTOR]), FLOAT32) if _VECTOR in fields else fields
    )


class Journal:
    """A row is found again only under the same settings and for unchanged audio.

    While it is open, no other process can open it.

    Attributes
    ----------
    folder : Path
        Holds the journal, and has room for a draft of the output.
    """

    def __init__(self, folder: Path, settings: Any) -> None:
        self.folder = folder
        self._settings = hashlib.sha256(ascii((settings, __version__, native.isa())).encode())
        self._database = sqlite3.connect(folder / "journal.sqlite", timeout=0)
        try:
            self._database.executescript(
                """
                PRAGMA locking_mode = EXCLUSIVE;
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                CREATE TABLE IF NOT EXISTS outcomes (key BLOB PRIMARY KEY, outcome);
                BEGIN EXCLUSIVE;
                COMMIT;
                """
            )
            (self._last_old,) = self._database.execute("SELECT max(rowid) FROM outcomes").fetchone()
        except sqlite3.Error:
            self.close()
            raise

    def key(self, parts: tuple[Audio, ...]) -> bytes:
        key = self._settings.copy()
        key.update(ascii(list(map(_identity, parts))).encode())
        return key.digest()[:16]

    def find(self, key: bytes) -> Outcome | None:
        """Among the rows of earlier runs."""
        query = "SELECT outcome FROM outcomes WHERE key = ? AND rowid <= ?"
        row = self._last_old and self._database.execute(query, (key, self._last_old)).fetchone()
        return Outcome(*json.loads(row[0], object_hook=_unpacked)) if row else None

    def keep(self, finished: Iterable[tuple[bytes, Outcome]]) -> None:
        """Failures are not kept, since their cause may pass."""
        rows = [(key, json.dumps(o, default=_packed)) for key, o in finished if not o.failed]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO outcomes VALUES (?, ?)", rows)

    def close(self) -> None:
        self._database.close()


@contextmanager
def resumable(output: Path, settings: Any) -> Iterator[Journal]:
    """A journal in a folder beside the output, which is removed if the block ends well.

    The repr of `settings` must tell apart all that changes a result.
    """
    target = behind_links(output)
    folder = target.with_name(f".{target.name}.unfinished")
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        with closing(Journal(folder, settings)) as journal:
            yield journal
    except (sqlite3.Error, OSError) as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_BUSY:
            raise CorpusError(f"another run is writing {output}; wait for it to end") from None
        damaged = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        remedy = f"delete {folder}" if damaged else "check the free space; the same command resumes"
        cause = getattr(error, "strerror", None) or error
        raise CorpusError(f"{output} was not written ({cause}); {remedy}") from None
    # Only now, since Windows cannot remove a file that is open.
    shutil.rmtree(folder, ignore_errors=True)
