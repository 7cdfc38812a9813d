"""NumPy's .npz, with no pickled objects."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice.corpus.tables.schema import IDENTITY_COLUMNS, Schema, Table
from pyvoice.corpus.tables.writer import TableWriter
from pyvoice.errors import CorpusError


def _add_array(
    archive: zipfile.ZipFile, name: str, dtype: Any, shape: tuple[int, ...], blocks: Iterable[Any]
) -> None:
    header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
    with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
        np.lib.format.write_array_header_1_0(file, header)
        for block in blocks:
            file.write(np.asarray(block, dtype).tobytes())


class NpzWriter(TableWriter):
    """An array's header needs its size, so the blocks wait on disk until all are there."""

    def __init__(self, output: Path, schema: Schema, folder: Path) -> None:
        super().__init__(output, schema, folder)
        self._texts, self._values = folder / "texts.jsonl", folder / "values.f32"
        self._text_file = self.files.enter_context(self._texts.open("w", encoding="ascii"))
        self._value_file = self.files.enter_context(self._values.open("wb"))
        self._n_rows, self._widths = 0, np.ones(len(schema.text_columns), int)

    def write_block(self, texts: list[list[str]], rates: list[int], values: Array) -> None:
        print(json.dumps([texts, rates]), file=self._text_file)
        self._value_file.write(values.tobytes())
        self._n_rows += len(texts)
        lengths = np.array([[len(cell) for cell in row] for row in texts])
        self._widths = np.maximum(self._widths, lengths.max(axis=0))

    def _blocks(self, part: int) -> Iterator[Any]:
        with self._texts.open(encoding="ascii") as file:
            yield from (json.loads(line)[part] for line in file)

    def put_in_place(self) -> None:
        n, schema, first = self._n_rows, self.schema, len(IDENTITY_COLUMNS)
        with zipfile.ZipFile(self.draft, "w") as archive, self._values.open("rb") as values:
            for place, name in enumerate(IDENTITY_COLUMNS):
                cells = ([row[place] for row in block] for block in self._blocks(0))
                _add_array(archive, name, f"U{self._widths[place]}", (n,), cells)
            rows = ([row[first:] for row in block] for block in self._blocks(0))
            width = max(self._widths[first:], default=1)
            _add_array(archive, "metadata", f"U{width}", (n, len(schema.metadata_names)), rows)
            _add_array(archive, "source_sr", np.int64, (n,), self._blocks(1))
            pieces = (
                np.frombuffer(piece, FLOAT32) for piece in iter(lambda: values.read(1 << 20), b"")
            )
            _add_array(archive, "features", FLOAT32, (n, len(schema.feature_names)), pieces)
            small = {
                "metadata_names": schema.metadata_names,
                "feature_names": schema.feature_names,
                "schema": schema.to_json(),
            }
            for name, text in small.items():
                array = np.array(text, str)
                _add_array(archive, name, array.dtype, array.shape, [array])
        super().put_in_place()


def is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {"schema.npy", "source_sr.npy", "features.npy"} <= set(archive.namelist())
    except zipfile.BadZipFile:
        return False


def read_npz(path: Path) -> Table:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            schema = Schema.from_json(arrays["schema"].item(), path)
            cells = [
                *(arrays[name].tolist() for name in IDENTITY_COLUMNS),
                *arrays["metadata"].T.tolist(),
            ]
            columns = dict(zip(schema.text_columns, cells, strict=True))
            return Table(columns, arrays["source_sr"], arrays["features"], schema)
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise CorpusError(f"{path} is damaged, or is not a pyvoice table") from None
