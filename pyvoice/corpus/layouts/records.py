"""From a record, as a manifest's row or a line of JSON, to a clip. All listing layouts use it."""

import json
import math
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any, Literal

from pyvoice.corpus.clips import Audio, Clip
from pyvoice.corpus.labels import (
    LABEL_COLUMNS,
    SPEAKER_COLUMNS,
    column_key,
    composed,
    normalized_label,
)
from pyvoice.corpus.places import Place, audio_at, exists
from pyvoice.errors import CorpusError

# The first of these that a record has names its audio.
PATH_COLUMNS = (
    *("path", "file_name", "audio_filepath", "audio_file", "audio_path", "audio_file_name"),
    *("file_path", "filepath", "filename", "wav_filename", "wav_path", "file", "audio", "wav"),
)
_STARTS, _ENDS = ("start", "start_time", "begin_time", "offset"), ("end", "end_time")
_TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d*[.,]?\d+(?:e[+-]?\d+)?|\d+\.) ?s?", re.IGNORECASE)
_CHANNELS = {"a": 0, "b": 1, "l": 0, "r": 1, "left": 0, "right": 1}
# The last also turns a space that does not break into a plain one.
_UNICODE_FORMS: tuple[Literal["NFC", "NFD", "NFKC"], ...] = ("NFC", "NFD", "NFKC")
_URL = re.compile(r"[a-z][a-z0-9]+://", re.IGNORECASE)


def text_of(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def column_for(usual: Iterable[str], names: Iterable[str]) -> str:
    """The first of the usual names that is there, as it is spelled there; or an empty string."""
    by_key = {column_key(name): name for name in names}
    return next((by_key[key] for key in usual if key in by_key), "")


def locate(name: str, folder: Place, *elsewhere: Place) -> Audio:
    """The file, also if its name was written on Windows or with macOS's form of accents."""
    slashed = name.replace("\\", "/")
    if name == slashed and name.isascii() and ":" not in name and not elsewhere:
        return audio_at(folder / name)
    spellings = (name, slashed, *(unicodedata.normalize(f, slashed) for f in _UNICODE_FORMS))
    for place in (base / spelling for base in (folder, *elsewhere) for spelling in spellings):
        if exists(place):
            return audio_at(place)
    if _URL.match(name):
        return Audio(Path(name), problem="is a URL, and is never fetched; download it")
    if os.name != "nt" and PureWindowsPath(name).drive:
        return Audio(Path(name), problem="is on a Windows drive; make it relative to the manifest")
    return audio_at(folder / slashed)


def _seconds(cells: Mapping[str, str], column: str) -> float | None:
    """From "1.5", "1,5" or "1:02.5". An empty cell has none, nor has Kaldi's -1."""
    if (cell := cells.get(column, "")) in ("", "-1", "-1.0"):
        return None
    if not (time := _TIME.fullmatch(unicodedata.normalize("NFKC", cell))):
        raise CorpusError(
            f"{column} is {cell!r}, which is not a time in seconds; correct it, or rename the "
            "column if it does not say which stretch of the audio to read"
        )
    hours, minutes, seconds = time.groups("0")
    return 3600 * int(hours) + 60 * int(minutes) + float(seconds.replace(",", "."))


def channel_in(cell: str) -> int | None:
    """None for anything else, such as "telephone", which is only metadata."""
    number = cell.removesuffix(".0")
    return int(number) if number.isdecimal() else _CHANNELS.get(cell.lower())


def stretch_of(audio: Audio, cells: Mapping[str, str]) -> Audio:
    """The part that the cells name. A duration without a start only describes the whole."""
    start_column, end_column = column_for(_STARTS, cells), column_for(_ENDS, cells)
    channel = channel_in(cells.get(column_for(("channel",), cells), ""))
    if not start_column and not end_column and channel is None:
        return audio
    start, end = _seconds(cells, start_column), _seconds(cells, end_column)
    duration, problem = None, audio.problem
    if end is not None:
        duration = round(end - (start or 0), 9)
    elif start is not None:
        duration = _seconds(cells, column_for(("duration",), cells))
    if duration is not None and duration <= 0:
        problem = problem or f"has a stretch from {start or 0:g} s that ends before it begins"
    return audio._replace(offset=start or 0.0, duration=duration, channel=channel, problem=problem)


def clip_of(path: str, audio: Audio, record: Mapping[str, Any]) -> Clip:
    """The record's other fields are carried along as text."""
    cells = {str(name): text_of(value) for name, value in record.items()}
    label = cells.pop(column_for(LABEL_COLUMNS, cells), "")
    speaker = cells.pop(column_for(SPEAKER_COLUMNS, cells), "")
    if "path" in cells:
        cells["source_path"] = cells.pop("path")
    return Clip(path, (audio,), normalized_label(label), composed(speaker), cells)


def listed_clip(record: Mapping[str, Any], *folders: Place, prefix: str = "") -> Clip:
    """For a record that names its audio, which is looked for in each of the folders."""
    cells = {str(name): text_of(value) for name, value in record.items()}
    if not (name := cells.pop(column_for(PATH_COLUMNS, cells), "")):
        raise CorpusError("there is no path; fill it in or remove the row")
    audio = stretch_of(locate(name, *folders), cells)
    return clip_of(prefix + name.replace("\\", "/"), audio, cells)


def listed_clips(
    where: str, records: Iterable[tuple[int, Mapping[str, Any]]], *folders: Place, prefix: str = ""
) -> Iterable[Clip]:
    """The records are numbered, and `where` goes before the number in an error."""
    for number, record in records:
        try:
            yield listed_clip(record, *folders, prefix=prefix)
        except CorpusError as error:
            raise CorpusError(f"{where} {number}: {error}") from None
