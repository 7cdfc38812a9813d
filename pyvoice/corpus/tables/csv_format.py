"""CSV, with the schema in a JSON file beside it."""

import csv
import io
import math
import os
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from pyvoice._arrays import FLOAT32, Array
from pyvoice._recipe import FAMILIES
from pyvoice.corpus.delimited import DelimitedFile
from pyvoice.corpus.tables.schema import IDENTITY_COLUMNS, Schema, Table
from pyvoice.corpus.tables.writer import TableWriter, sync
from pyvoice.errors import CorpusError

# An apostrophe goes before what a spreadsheet would run as a formula, before spaces that a reader
# would trim, and before itself. In some locales a cell also begins after a semicolon or a tab.
_MARKED_PLACES = r"""^{0}(?=[\s=+\-@'])|(?<=[;\t\r\n]){0}(?= *[=+\-@'"])"""
_NEEDS_MARK, _MARK = (re.compile(_MARKED_PLACES.format(mark)) for mark in ("", "'"))
_FEATURE_NAME = re.compile(rf"(({'|'.join(FAMILIES)})_\d+(_std)?|dominant_\w+)")
_NUMBER = re.compile(r"[+-]?\d*\.?\d+")


def _marked(cell: str) -> str:
    return cell if _NUMBER.fullmatch(cell) else _NEEDS_MARK.sub("'", cell)


def _unmarked(cell: str) -> str:
    return _MARK.sub("", cell)


def _schema_path(table: Path) -> Path:
    return table.with_name(f"{table.name}.json")


class CsvWriter(TableWriter):
    def __init__(self, output: Path, schema: Schema, folder: Path) -> None:
        super().__init__(output, schema, folder)
        self._file = self.files.enter_context(self.draft.open("w", encoding="utf-8", newline=""))
        self._write_row([*schema.text_columns, "source_sr", *schema.feature_names], "")
        # Nine digits give back the same float32.
        self._numbers = ",%d" + ",%.9g" * len(schema.feature_names)

    def _write_row(self, texts: list[str], numbers: str) -> None:
        line = io.StringIO()
        csv.writer(line).writerow(map(_marked, texts))
        self._file.write(line.getvalue().removesuffix("\r\n") + f"{numbers}\r\n")

    def write_block(self, texts: list[list[str]], rates: list[int], values: Array) -> None:
        for cells, rate, row in zip(texts, rates, values.tolist(), strict=True):
            self._write_row(cells, self._numbers % (rate, *row))

    def put_in_place(self) -> None:
        beside = _schema_path(self.draft)
        beside.write_text(self.schema.to_json(), encoding="utf-8")
        sync(beside)
        super().put_in_place()
        os.replace(beside, _schema_path(self.output))


def _numbers(file: DelimitedFile, line: int, row: dict[str, str], names: list[str]) -> list[float]:
    numbers = []
    for name in names:
        cell = row[name].replace("\N{MINUS SIGN}", "-")
        try:
            number = float(cell if file.delimiter == "," else cell.replace(",", "."))
        except ValueError:
            number = math.nan
        if not math.isfinite(number) or (
            name == "source_sr" and not (number.is_integer() and number >= 100)
        ):
            kind = "a rate in Hz" if name == "source_sr" else "a plain number"
            raise file.error(line, f"{name} is {row[name]!r}, which is not {kind}")
        numbers.append(number)
    return numbers


def read_csv(path: Path) -> Table:
    file, beside = DelimitedFile(path), _schema_path(path)
    if "source_sr" not in file.columns:
        raise CorpusError(f"{path} has no column 'source_sr', so it is not a pyvoice table")
    named = list(filter(None, file.columns))
    schema = Schema([], list(filter(_FEATURE_NAME.fullmatch, named)))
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
            cells.append(_unmarked(row.get(name, "")))
    if not rates:
        raise CorpusError(f"{path} has no rows")
    columns = {_unmarked(name): cells for name, cells in texts.items()}
    schema = replace(schema, metadata_names=list(columns)[len(IDENTITY_COLUMNS) :])
    return Table(columns, np.array(rates), np.array(vectors), schema)
