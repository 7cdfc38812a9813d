"""Feature tables on disk. The file's ending chooses the format."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from pyvoice._base.checks import integer
from pyvoice._base.extras import require
from pyvoice._base.files import check_replaceable, check_room
from pyvoice.corpus.tables import csv_format, npz_format
from pyvoice.corpus.tables.csv_format import CsvWriter, read_csv
from pyvoice.corpus.tables.npz_format import NpzWriter, read_npz
from pyvoice.corpus.tables.schema import Schema, Table
from pyvoice.corpus.tables.writer import TableWriter
from pyvoice.errors import CorpusError, ParameterError

__all__ = ["Table", "check_table_output", "count_rows", "is_table", "read_table", "writer_for"]


def _format_of(path: Path) -> str:
    ending = path.suffix.lower()
    if ending not in (".csv", ".npz", ".parquet"):
        raise ParameterError(
            f"{path} names no table format; end the name with .csv, .npz or .parquet"
        )
    if ending == ".parquet":
        require("pyarrow", "tables", "Parquet")
    return ending


def is_table(path: Path) -> bool:
    """Whether `extract_table` wrote this file, or this folder of Parquet files."""
    ending = path.suffix.lower()
    try:
        if ending == ".parquet":
            from pyvoice.corpus.tables import parquet_format

            return parquet_format.is_ours(path)
        if ending == ".npz":
            return npz_format.is_ours(path)
        return ending == ".csv" and csv_format.is_ours(path)
    except (CorpusError, OSError, ImportError):
        return False


def count_rows(path: Path) -> int:
    try:
        return len(read_table(path))
    except CorpusError:
        return 0


def check_table_output(output: Path, inputs: Callable[[], Iterable[Path]], *, force: bool) -> None:
    """Before any work is done."""
    if output.is_dir():
        from pyvoice.corpus.tables.parquet_format import PARTS

        parts = set(output.glob(PARTS))
        if others := set(output.iterdir()) - parts:
            raise ParameterError(
                f"{min(others)} is not part of a table, and would be lost; move it"
            )
        if parts and output.resolve() in {file.parent.resolve() for file in set(inputs())}:
            raise ParameterError(f"{output} holds the source itself; choose another name")
    check_replaceable(output, inputs(), ours=is_table, force=force)
    if output.suffix.lower() == ".csv":
        beside = csv_format.schema_path(output)
        check_replaceable(beside, inputs(), ours=csv_format.is_schema, force=force)
    check_room(output)


def writer_for(
    output: Path, schema: Schema, column_types: Mapping[str, type], rows_per_file: int | None
) -> Callable[[Path], TableWriter]:
    """The result takes a folder for the draft."""
    ending = _format_of(output)
    if rows_per_file is None and output.is_dir():
        raise ParameterError(
            f"{output} is a folder; choose another name, or give the rows per file"
        )
    if ending != ".parquet":
        if rows_per_file is not None:
            raise ParameterError("only a .parquet table can be split into files")
        return partial(CsvWriter if ending == ".csv" else NpzWriter, output, schema)

    from pyvoice.corpus.tables.parquet_format import ParquetWriter

    if rows_per_file is not None:
        rows_per_file = integer("rows_per_file", rows_per_file, least=1)
    return partial(
        ParquetWriter, output, schema, column_types=column_types, rows_per_file=rows_per_file
    )


def read_table(path: str | os.PathLike[str]) -> Table:
    """A table that `extract_table` or `pyvoice extract` wrote, as it was written."""
    path = Path(path)
    ending = _format_of(path)
    if ending != ".parquet":
        return read_csv(path) if ending == ".csv" else read_npz(path)

    from pyvoice.corpus.tables.parquet_format import read_parquet

    return read_parquet(path)
