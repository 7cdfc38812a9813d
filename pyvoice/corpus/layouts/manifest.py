"""Manifests in CSV, TSV and Excel; and the folders that have one: Common Voice and audiofolder."""

from collections.abc import Iterable, Iterator

from pyvoice.corpus.clips import Clip, shown
from pyvoice.corpus.delimited import DelimitedFile, HeadedRows, Workbook
from pyvoice.corpus.layouts import json_lines, parquet
from pyvoice.corpus.layouts.layout import Entry, Layout, Walk
from pyvoice.corpus.layouts.records import PATH_COLUMNS, column_for, listed_clips
from pyvoice.corpus.places import Inside, Place
from pyvoice.errors import CorpusError, MissingExtraError

TEXT_ENDINGS = (".csv", ".tsv", ".txt")
EXCEL_ENDINGS = (".xlsx", ".xlsm")
_OTHER_SPREADSHEETS = (".xls", ".ods", ".numbers")
_SPLITS = ("train.tsv", "dev.tsv", "test.tsv")
_METADATA = ("metadata.csv", "metadata.jsonl", "metadata.parquet")
_PACKED_MANIFESTS = ("manifest.csv", "manifest.tsv", "manifest.jsonl")


def table_at(path: Place) -> HeadedRows:
    if path.suffix.lower() in _OTHER_SPREADSHEETS:
        raise CorpusError(f"{path} is in a format that is not read; save it as .xlsx or .csv")
    if path.suffix.lower() in EXCEL_ENDINGS:
        return Workbook(path, PATH_COLUMNS)
    table = DelimitedFile(path, PATH_COLUMNS)
    # Common Voice quotes nothing, and its sentences hold lone quotation marks.
    table.quoted = not _is_common_voice(table)
    return table


def _is_common_voice(table: HeadedRows) -> bool:
    return "client_id" in table.columns and table.delimiter == "\t"


def audio_folder(table: HeadedRows) -> Place:
    """Paths are relative to the manifest, or in Common Voice to the folder of clips beside it."""
    folder = table.path.absolute().parent
    below = (folder / "clips", folder / "audios") if _is_common_voice(table) else ()
    return next((place for place in below if place.is_dir()), folder)


def _read_table(path: Place, prefix: str = "") -> Iterable[Clip]:
    table = table_at(path)
    return listed_clips(f"{path}, line", table, audio_folder(table), prefix=prefix)


def _common_voice_lists(entry: Entry) -> list[str]:
    """All validated clips of a release, or else its three splits; nothing for another folder."""
    if "audios" in entry.names:  # Spontaneous Speech
        return [n for n in entry.names if n.startswith("ss-corpus") and n.endswith(".tsv")]
    wanted = ("validated.tsv",) if "validated.tsv" in entry.names else _SPLITS
    return [name for name in wanted if name in entry.names and "clips" in entry.names]


def _read_common_voice(entry: Entry, walk: Walk) -> Iterator[Clip]:
    clips = entry.place / ("clips" if "clips" in entry.names else "audios")
    for name in _common_voice_lists(entry):
        yield from _read_table(walk.read_list(entry.place / name), f"{shown(clips)}/")


def _metadata_columns(path: Place) -> Iterable[str]:
    if path.suffix in TEXT_ENDINGS:
        return table_at(path).columns
    return json_lines.first_record(path) if path.suffix == ".jsonl" else parquet.columns(path)


def _metadata_file(entry: Entry) -> Place | None:
    """Other corpora have a metadata.csv too, but only Hugging Face's has a column `file_name`.

    A manifest within an archive cannot be named on its own, so there any list of audio counts.
    """
    is_packed = isinstance(entry.place, Inside)
    wanted = PATH_COLUMNS if is_packed else ("file_name", "audio_file_name")
    for name in _METADATA + _PACKED_MANIFESTS if is_packed else _METADATA:
        try:
            columns = _metadata_columns(entry.place / name) if name in entry.names else ()
        except (CorpusError, MissingExtraError, OSError):
            continue
        if column_for(wanted, columns):
            return entry.place / name
    return None


def _read_audiofolder(entry: Entry, walk: Walk) -> Iterable[Clip]:
    path, prefix = _metadata_file(entry), f"{shown(entry.place)}/"
    assert path is not None
    if walk.read_list(path).suffix in TEXT_ENDINGS:
        return _read_table(path, prefix)
    records = json_lines.records(path) if path.suffix == ".jsonl" else parquet.records(path)
    return listed_clips(f"{path}, row", records, entry.place.absolute(), prefix=prefix)


MANIFEST = Layout(
    lambda e: e.is_named and e.has_ending(*TEXT_ENDINGS, *EXCEL_ENDINGS, *_OTHER_SPREADSHEETS),
    lambda entry, _: _read_table(entry.place),
)
COMMON_VOICE = Layout(lambda entry: bool(_common_voice_lists(entry)), _read_common_voice)
AUDIOFOLDER = Layout(lambda entry: _metadata_file(entry) is not None, _read_audiofolder)
