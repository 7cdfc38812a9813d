"""Parquet, as one file or as a folder of them, with the schema in each file's metadata."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pyvoice._base.arrays import Array
from pyvoice._base.files import behind_links, sync
from pyvoice._base.frames import typed
from pyvoice.corpus.tables.schema import Schema, Table
from pyvoice.corpus.tables.writer import TableWriter
from pyvoice.errors import CorpusError

PARTS = "part-*.parquet"
_KEY = b"pyvoice"
ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64()}


class ParquetWriter(TableWriter):
    rows_per_block = 8192

    def __init__(
        self,
        output: Path,
        schema: Schema,
        folder: Path,
        column_types: Mapping[str, type],
        rows_per_file: int | None,
    ) -> None:
        super().__init__(output, schema, folder)
        self._types = {name: column_types.get(name, str) for name in schema.text_columns}
        fields = [(name, ARROW_TYPES[kind]) for name, kind in self._types.items()]
        fields += [
            ("source_sr", pa.int64()),
            *((name, pa.float32()) for name in schema.feature_names),
        ]
        self._arrow_schema = pa.schema(fields, {_KEY: schema.to_json()})
        self._rows_per_file, self._n_rows = rows_per_file, 0
        if rows_per_file:
            self.draft = folder / "parts"
            shutil.rmtree(self.draft, ignore_errors=True)
            self.draft.mkdir()

    def _start_file(self) -> None:
        self.files.close()
        path = self.draft
        if self._rows_per_file:
            path /= PARTS.replace("*", f"{self._n_rows // self._rows_per_file:08}")
        file = self.files.enter_context(path.open("wb"))
        # Dictionaries and statistics of features only cost time.
        text = self.schema.text_columns
        writer = pq.ParquetWriter(
            file, self._arrow_schema, use_dictionary=text, write_statistics=text
        )
        self._writer = self.files.enter_context(writer)

    def write_block(self, texts: list[list[str]], rates: list[int], values: Array) -> None:
        by_column = zip(self._types.values(), zip(*texts, strict=True), strict=True)
        described = [[typed(cell, kind) for cell in cells] for kind, cells in by_column]
        columns = [*described, rates, *np.ascontiguousarray(values.T)]
        block = pa.table(columns, schema=self._arrow_schema)
        limit = self._rows_per_file or np.iinfo(np.int64).max
        while len(block):
            if self._n_rows % limit == 0:
                self._start_file()
            fitting = min(len(block), limit - self._n_rows % limit)
            self._writer.write_table(block[:fitting])
            block = block[fitting:]
            self._n_rows += fitting

    def put_in_place(self) -> None:
        if not self._rows_per_file:
            return super().put_in_place()
        for part in self.draft.iterdir():
            sync(part)
        target = behind_links(self.output)
        if target.is_dir():
            shutil.copymode(target, self.draft)
        if target.exists():  # a folder cannot be replaced in one step
            shutil.rmtree(self.folder / "old", ignore_errors=True)
            os.rename(target, self.folder / "old")
        os.rename(self.draft, target)


def _parts(path: Path) -> list[Path]:
    return sorted(path.glob(PARTS)) if path.is_dir() else [path]


def is_ours(path: Path) -> bool:
    """Other programs name their parts as we do. An empty folder is nobody's."""
    try:
        for part in _parts(path):
            with part.open("rb") as file:
                if _KEY not in (pq.read_schema(file).metadata or {}):
                    return False
    except pa.ArrowException:
        return False
    return True


def _as_text(cells: list[object]) -> list[str]:
    return ["" if cell is None else str(cell) for cell in cells]


def read_parquet(path: Path) -> Table:
    try:
        tables = []
        for part in _parts(path):
            with part.open("rb") as file:
                tables.append(pq.ParquetFile(file).read())
        (stored,) = {table.schema.metadata[_KEY] for table in tables}
        schema, whole = Schema.from_json(stored, path), pa.concat_tables(tables)
        columns = {name: _as_text(whole[name].to_pylist()) for name in schema.text_columns}
        features = np.column_stack([whole[name].to_numpy() for name in schema.feature_names])
        return Table(columns, whole["source_sr"].to_numpy(), features, schema)
    except (ValueError, KeyError, TypeError):
        raise CorpusError(f"{path} is damaged, or is not one pyvoice table") from None
