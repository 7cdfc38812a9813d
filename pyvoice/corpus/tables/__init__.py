"""Feature tables on disk. The file's ending chooses the format."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pyvoice._base.checks import integer
from pyvoice._base.extras import require
from pyvoice.corpus.tables.csv_format import CsvWriter, read_csv
from pyvoice.corpus.tables.npz_format import NpzWriter, read_npz
from pyvoice.corpus.tables.schema import Schema, Table
from pyvoice.corpus.tables.writer import TableWriter
from pyvoice.errors import ParameterError

__all__ = ["Table", "read_table", "writer_for"]


def _format_of(path: Path) -> str:
    ending = path.suffix.lower()
    if ending not in (".csv", ".npz", ".parquet"):
        raise ParameterError(
            f"{path} names no table format; end the name with .csv, .npz or .parquet"
        )
    if ending == ".parquet":
        require("pyarrow", "train", "Parquet")
    return ending


def writer_for(
    output: Path, schema: Schema, rows_per_file: int | None
) -> Callable[[Path], TableWriter]:
    """Checks the output before any work is done. The result takes a folder for the draft."""
    ending = _format_of(output)
    if not output.parent.is_dir():
        raise ParameterError(f"{output} cannot be written; name a file in a folder that exists")
    if rows_per_file is None and output.is_dir():
        raise ParameterError(
            f"{output} is a folder; choose another name, or give the rows per file"
        )
    if ending != ".parquet":
        if rows_per_file is not None:
            raise ParameterError("only a .parquet table can be split into files")
        return partial(CsvWriter if ending == ".csv" else NpzWriter, output, schema)

    from pyvoice.corpus.tables.parquet_format import PARTS, ParquetWriter

    if rows_per_file is not None:
        rows_per_file = integer("rows_per_file", rows_per_file, least=1)
    if output.is_dir() and (others := set(output.iterdir()) - set(output.glob(PARTS))):
        raise ParameterError(f"{min(others)} is not part of a table, and would be lost; move it")
    return partial(ParquetWriter, output, schema, rows_per_file=rows_per_file)


def read_table(path: str | os.PathLike[str]) -> Table:
    """A table that `extract_table` or `pyvoice extract` wrote, exactly as it was written."""
    path = Path(path)
    ending = _format_of(path)
    if ending != ".parquet":
        return read_csv(path) if ending == ".csv" else read_npz(path)

    from pyvoice.corpus.tables.parquet_format import read_parquet

    return read_parquet(path)
