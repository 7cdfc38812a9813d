"""The rows finished so far, kept on disk so that a run can resume."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from pyvoice._base.arrays import FLOAT32
from pyvoice.corpus.clips import Audio
from pyvoice.corpus.work import Outcome


def _state_of(file: Path) -> tuple[int, ...]:
    """The change time gives away even a copy that kept the size and the modification time."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


class Journal:
    """A row is found again only under the same settings and for unchanged audio.

    While it is open, no other process can open it.
    """

    def __init__(self, path: Path, settings: str) -> None:
        self._settings = settings
        self._database = sqlite3.connect(path, timeout=0)
        try:
            self._database.executescript(
                """
                PRAGMA locking_mode = EXCLUSIVE;
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                CREATE TABLE IF NOT EXISTS rows (key BLOB PRIMARY KEY, vector, source_sr, message);
                BEGIN EXCLUSIVE;
                COMMIT;
                """
            )
            (self._last_old,) = self._database.execute("SELECT max(rowid) FROM rows").fetchone()
        except sqlite3.Error:
            self.close()
            raise

    def key(self, parts: tuple[Audio, ...]) -> bytes:
        identity = (self._settings, [(audio, _state_of(audio.file)) for audio in parts])
        return hashlib.blake2b(ascii(identity).encode(), digest_size=16).digest()

    def find(self, key: bytes) -> Outcome | None:
        """Among the rows of earlier runs."""
        query = "SELECT vector, source_sr, message FROM rows WHERE key = ? AND rowid <= ?"
        row = self._database.execute(query, (key, self._last_old)).fetchone()
        return Outcome(np.frombuffer(row[0], FLOAT32), row[1], row[2]) if row else None

    def keep(self, finished: Iterable[tuple[bytes, Outcome]]) -> None:
        """Failures are not kept, since their cause may pass."""
        rows = [
            (k, o.values.tobytes(), o.source_sr, o.message)
            for k, o in finished
            if o.values is not None
        ]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO rows VALUES (?, ?, ?, ?)", rows)

    def close(self) -> None:
        self._database.close()
