"""Tables as people and spreadsheets save them: delimited text, and Excel's workbooks."""

import csv
import io
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator

from pyvoice._base.extras import require
from pyvoice.corpus.labels import LABEL_COLUMNS, SPEAKER_COLUMNS, column_key
from pyvoice.corpus.places import Place
from pyvoice.errors import CorpusError

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 50
_LINES_THAT_TELL_THE_ENCODING = 1000
_KNOWN_COLUMNS = {"path", "age", "source_sr", *LABEL_COLUMNS, *SPEAKER_COLUMNS}
# These may name a column, but may as well be a title or a value.
_EVERYDAY_WORDS = ("file", "audio", "wav")
NumberedCells = Iterable[tuple[int, list[str]]]


def text_lines(path: Place) -> Iterator[str]:
    """The lines of a text file, with their endings."""
    import chardet

    with path.open("rb") as file:
        telling = itertools.filterfalse(bytes.isascii, file)
        sample = [file.readline(), *itertools.islice(telling, _LINES_THAT_TELL_THE_ENCODING)]
        encoding = chardet.detect(b"".join(sample), prefer_superset=True)["encoding"] or "utf-8"
        file.seek(0)
        try:
            with io.TextIOWrapper(file, encoding, newline="") as text:
                # Files that were joined end to end have a byte-order mark at each joint.
                yield from (line.removeprefix("\ufeff") for line in text)
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 20) : error.end + 20].decode(errors="replace")
            raise CorpusError(
                f"{path} is not all {encoding}, near {near!r}; save it as UTF-8"
            ) from None


def _column_names(cells: list[str]) -> list[str]:
    return [column_key(c) if column_key(c) in _KNOWN_COLUMNS else c.strip() for c in cells]


class MissingColumnError(CorpusError):
    pass


class HeadedRows:
    """Rows under a header, which may have a title above it. Iterates over (line number, row).

    The header is the first row with one of the `keys`, in any case; `key` is that column.
    """

    delimiter = ","
    columns: list[str]
    key: str

    def __init__(self, path: Place, keys: tuple[str, ...] = ("path",)) -> None:
        self.path, self._keys = path, keys
        if not self._find_header():
            remedy = "add a header such as path,label"
            if "path" not in keys:
                remedy = "name the column of labels, or give a list of audio files a column 'path'"
            raise MissingColumnError(f"{path}: no row has a column named {keys[0]!r}; {remedy}")
        counts = Counter(filter(None, self.columns))
        if repeated := [column for column, n in counts.items() if n > 1]:
            raise CorpusError(f"{path}: two columns are named {min(repeated)!r}; rename one")

    def _find_header(self) -> bool:
        raise NotImplementedError

    def _cells(self) -> NumberedCells:
        """Of the rows below the header."""
        raise NotImplementedError

    def _take_as_header(self, cells: list[str]) -> bool:
        self.columns = _column_names(cells)
        by_key = {column_key(name): name for name in self.columns}
        self.key = next((by_key[k] for k in map(column_key, self._keys) if k in by_key), "")
        if column_key(self.key) in _EVERYDAY_WORDS:
            filled = list(filter(None, self.columns))
            return len(filled) > 1 and not any(name[0].isdigit() for name in filled)
        return bool(self.key)

    def error(self, line: int, problem: str) -> CorpusError:
        return CorpusError(f"{self.path}, line {line}: {problem}")

    def __iter__(self) -> Iterator[tuple[int, dict[str, str]]]:
        key_place = self.columns.index(self.key)
        for line, cells in self._cells():
            # A header comes again where files were joined end to end.
            has_key = _column_names(cells[key_place : key_place + 1]) == [self.key]
            repeats_header = has_key and _column_names(cells) == self.columns
            if any(map(str.strip, cells)) and not repeats_header:
                yield line, self._row(line, cells)

    def _row(self, line: int, cells: list[str]) -> dict[str, str]:
        if any(map(str.strip, cells[len(self.columns) :])):
            raise self.error(
                line,
                f"more cells than the header; put quotes around any that hold {self.delimiter!r}",
            )
        places = enumerate(
            itertools.zip_longest(self.columns, cells[: len(self.columns)], fillvalue=""), 1
        )
        return {name or f"column_{i}": cell for i, (name, cell) in places if name or cell.strip()}


class DelimitedFile(HeadedRows):
    """Finds the delimiter too."""

    quoted = True

    def _find_header(self) -> bool:
        titles = itertools.islice(text_lines(self.path), _MOST_TITLE_LINES)
        for self._header_line, line in enumerate(titles, 1):
            for self.delimiter in _DELIMITERS:
                try:
                    reader = csv.reader([line], delimiter=self.delimiter, skipinitialspace=True)
                    cells = next(reader, [])
                except csv.Error:  # with the wrong delimiter, a long header is one overlong cell
                    continue
                if self._take_as_header(cells):
                    return True
        return False

    def _cells(self) -> NumberedCells:
        reader = csv.reader(
            itertools.islice(text_lines(self.path), self._header_line, None),
            delimiter=self.delimiter,
            skipinitialspace=True,
            strict=True,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
        )
        try:
            for cells in reader:
                yield self._header_line + reader.line_num, cells
        except csv.Error as error:
            line = self._header_line + reader.line_num
            raise self.error(line, f"{error}; check the quotes before it") from None

    def number(self, cell: str) -> float:
        """NaN if it is none. Where commas do not part the cells, one is a decimal point."""
        cell = cell.replace("\N{MINUS SIGN}", "-")
        try:
            return float(cell if self.delimiter == "," else cell.replace(",", "."))
        except ValueError:
            return math.nan


class Workbook(HeadedRows):
    """The first sheet that has the header. A formula gives the value that was saved with it."""

    def _sheets(self) -> Iterator[NumberedCells]:
        require("openpyxl", "tables", "an Excel file")
        import openpyxl

        with self.path.open("rb") as file:
            try:
                book = openpyxl.load_workbook(file, read_only=True, data_only=True)
                for sheet in book.worksheets:
                    sheet.reset_dimensions()  # some programs write wrong ones
                    rows = sheet.iter_rows(values_only=True)
                    yield list(enumerate((list(map(_cell_text, row)) for row in rows), 1))
            except Exception as error:  # it raises many kinds on bytes that it does not expect
                raise CorpusError(
                    f"{self.path} is damaged, or is not an .xlsx file ({error})"
                ) from None

    def _find_header(self) -> bool:
        for sheet in self._sheets():
            rows = list(sheet)
            for line, cells in rows[:_MOST_TITLE_LINES]:
                width = max(len(cells) for _, cells in rows)
                if self._take_as_header(cells + [""] * (width - len(cells))):
                    self._below = rows[line:]
                    return True
        return False

    def _cells(self) -> NumberedCells:
        return self._below


def _cell_text(value: object) -> str:
    """As Excel shows it, to 15 digits."""
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value).removesuffix(" 00:00:00")
