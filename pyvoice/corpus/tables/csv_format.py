"""CSV, with the schema in a JSON file beside it."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice._base.files import first_bytes, put_in_place
from pyvoice._base.text import csv_line, unmarked
from pyvoice.corpus.delimited import DelimitedFile
from pyvoice.corpus.tables.schema import IDENTITY_COLUMNS, Schema, Table
from pyvoice.corpus.tables.writer import TableWriter
from pyvoice.errors import CorpusError
from pyvoice.extraction.families import family_of

_SCHEMA_OPENING_BYTES = 64


def schema_path(table: Path) -> Path:
    return table.with_name(f"{table.name}.json")


def is_schema(path: Path) -> bool:
    opening = first_bytes(path, _SCHEMA_OPENING_BYTES)
    return b'"format_version"' in opening and b'"metadata_names"' in opening


def is_ours(path: Path) -> bool:
    """Also after a spreadsheet has saved it again, or without its JSON file."""
    columns = DelimitedFile(path).columns
    return "source_sr" in columns and any(map(family_of, columns))


class CsvWriter(TableWriter):
    def __init__(self, output: Path, schema: Schema, folder: Path) -> None:
        super().__init__(output, schema, folder)
        self._file = self.files.enter_context(self.draft.open("w", encoding="utf-8", newline=""))
        self._write_row([*schema.text_columns, "source_sr", *schema.feature_names], "")
        # Nine digits give back the same float32.
        self._numbers = ",%d" + ",%.9g" * len(schema.feature_names)

    def _write_row(self, texts: list[str], numbers: str) -> None:
        self._file.write(f"{csv_line(texts)}{numbers}\r\n")

    def write_block(self, texts: list[list[str]], rates: list[int], values: Array) -> None:
        for cells, rate, row in zip(texts, rates, values.tolist(), strict=True):
            self._write_row(cells, self._numbers % (rate, *row))

    def put_in_place(self) -> None:
        beside = schema_path(self.draft)
        beside.write_text(self.schema.to_json(), encoding="utf-8")
        super().put_in_place()
        put_in_place(beside, schema_path(self.output))


def _numbers(file: DelimitedFile, line: int, row: dict[str, str], names: list[str]) -> list[float]:
    numbers = []
    for name in names:
        number = file.number(row[name])
        if not math.isfinite(number) or (
            name == "source_sr" and not (number.is_integer() and number >= 100)
        ):
            kind = "a rate in Hz" if name == "source_sr" else "a plain number"
            raise file.error(line, f"{name} is {row[name]!r}, which is not {kind}")
        numbers.append(number)
    return numbers


def read_csv(path: Path) -> Table:
    file, beside = DelimitedFile(path), schema_path(path)
    if "source_sr" not in file.columns:
        raise CorpusError(f"{path} has no column 'source_sr', so it is not a pyvoice table")
    named = list(filter(None, file.columns))
    schema = Schema([], list(filter(family_of, named)))
    if beside.exists():
        schema = Schema.from_json(beside.read_bytes(), beside)
    numeric = ["source_sr", *schema.feature_names]
    if len(numeric) == 1:
        raise CorpusError(f"{path} has no feature columns, such as mfcc_0")
    if missing := [name for name in numeric if name not in named]:
        raise CorpusError(f"{path} has no column {missing[0]!r}, which {beside.name} lists")

    texts: dict[str, list[str]] = {
        name: [] for name in (*IDENTITY_COLUMNS, *named) if name not in numeric
    }
    rates, vectors = [], []
    for line, row in file:
        rate, *values = _numbers(file, line, row, numeric)
        rates.append(int(rate))
        vectors.append(np.array(values, FLOAT32))
        for name, cells in texts.items():
            cells.append(unmarked(row.get(name, "")))
    if not rates:
        raise CorpusError(f"{path} has no rows")
    columns = {unmarked(name): cells for name, cells in texts.items()}
    schema = replace(schema, metadata_names=list(columns)[len(IDENTITY_COLUMNS) :])
    return Table(columns, np.array(rates), np.array(vectors), schema)
