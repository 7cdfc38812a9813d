"""Manifests with a JSON object on each line, as NeMo's are."""

import gzip
import io
import itertools
import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pyvoice.corpus.clips import Clip
from pyvoice.corpus.delimited import text_lines
from pyvoice.corpus.layouts.layout import Entry, Layout, Walk
from pyvoice.corpus.layouts.records import PATH_COLUMNS, column_for, listed_clips
from pyvoice.corpus.places import Place
from pyvoice.errors import CorpusError

ENDINGS = (".jsonl", ".json", ".ndjson", ".jsonl.gz", ".json.gz")
Record = dict[str, Any]


def _lines(path: Place) -> Iterator[str]:
    if path.suffix.lower() != ".gz":
        yield from text_lines(path)
        return
    try:
        with path.open("rb") as file, io.TextIOWrapper(gzip.open(file), "utf-8-sig") as text:
            yield from text
    except (gzip.BadGzipFile, zlib.error, EOFError, UnicodeDecodeError) as error:
        raise CorpusError(f"{path} is damaged ({error})") from None


def records(path: Place) -> Iterator[tuple[int, Record]]:
    """Each with its line number. A file that is one JSON list gives that list's items."""
    lines = _lines(path)
    for number, line in enumerate(lines, 1):
        if not (text := line.strip()):
            continue
        try:
            found = json.loads(text + "".join(lines) if text.startswith("[") else text)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise CorpusError(f"{path}, line {number}: not a JSON object ({cause})") from None
        for place, record in enumerate(found if isinstance(found, list) else [found], number):
            if not isinstance(record, dict):
                raise CorpusError(f"{path}, line {place}: not a JSON object")
            yield place, record


def first_record(path: Place) -> Record:
    return next((record for _, record in itertools.islice(records(path), 1)), {})


def _read(entry: Entry, walk: Walk) -> Iterable[Clip]:
    path = entry.place
    if (first := first_record(path)) and not column_for(PATH_COLUMNS, first):
        raise CorpusError(f"{path} names no audio; give each line 'audio_filepath' or 'path'")
    # NeMo also takes paths from the current folder.
    return listed_clips(f"{path}, line", records(path), path.absolute().parent, Path.cwd())


JSON_LINES = Layout(lambda entry: entry.is_named and entry.has_ending(*ENDINGS), _read)
