"""What the writers of all formats share: blocks of rows, a draft, and putting it in place."""

from abc import ABC, abstractmethod
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._base.files import put_in_place
from pyvoice.corpus.clips import Clip
from pyvoice.corpus.tables.schema import Schema


class TableWriter(ABC):
    """Writes a draft in `folder`, which `publish` moves to `output`."""

    rows_per_block = 256

    def __init__(self, output: Path, schema: Schema, folder: Path) -> None:
        self.output, self.schema, self.folder = output, schema, folder
        self.draft = folder / f"draft{output.suffix}"
        self.files = ExitStack()
        self._block: list[tuple[list[str], int, Array]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # After `publish` nothing is open, so an error here would only hide the one that led here.
        with suppress(OSError):
            self.files.close()

    @abstractmethod
    def write_block(self, texts: list[list[str]], rates: list[int], values: Array) -> None: ...

    def add(self, clip: Clip, source_sr: int, values: Array) -> None:
        metadata = [clip.metadata.get(name, "") for name in self.schema.metadata_names]
        self._block.append(([clip.path, clip.label, clip.speaker, *metadata], source_sr, values))
        if len(self._block) == self.rows_per_block:
            self._write_pending()

    def _write_pending(self) -> None:
        if self._block:
            texts, rates, values = map(list, zip(*self._block, strict=True))
            self.write_block(texts, rates, np.array(values))
            self._block.clear()

    def publish(self) -> None:
        self._write_pending()
        self.files.close()
        self.put_in_place()

    def put_in_place(self) -> None:
        put_in_place(self.draft, self.output)
