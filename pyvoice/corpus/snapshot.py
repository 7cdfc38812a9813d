"""A list of clips that is kept compressed, and past a few megabytes in a temporary file."""

import itertools
import pickle
import tempfile
import threading
import weakref
import zlib
from collections.abc import Iterable, Iterator

from pyvoice.corpus.clips import Clip

_CLIPS_PER_BATCH, _BYTES_IN_MEMORY = 512, 8 << 20


class Snapshot:
    """So that folders are walked, and archives listed, only once."""

    def __init__(self, clips: Iterable[Clip]) -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._ends = [0]
        waiting = iter(clips)
        while batch := list(itertools.islice(waiting, _CLIPS_PER_BATCH)):
            self._file.write(zlib.compress(pickle.dumps(batch), 1))
            self._ends.append(self._file.tell())

    def __iter__(self) -> Iterator[Clip]:
        for start, end in itertools.pairwise(self._ends):
            with self._lock:
                self._file.seek(start)
                packed = self._file.read(end - start)
            yield from pickle.loads(zlib.decompress(packed))
