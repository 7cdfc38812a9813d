"""LibriSpeech and LibriTTS: a list of speakers above `subset/reader/chapter/` and its clips."""

import re
from collections.abc import Iterable
from pathlib import Path

from pyvoice.corpus.clips import as_text
from pyvoice.corpus.delimited import text_lines
from pyvoice.corpus.labels import normalized_label
from pyvoice.corpus.places import Place

_LISTS = ("SPEAKERS.TXT", "SPEAKERS.txt")
_CLIP_NAME = re.compile(r"(\d+)(?:-(\d+)-\d+|_(\d+)_\d+_\d+)\.\w+")


def list_in(folder: Place, names: Iterable[str] = _LISTS) -> Place | None:
    lists = (folder / name for name in _LISTS if name in names)
    return next((path for path in lists if path.is_file()), None)


def list_above(folder: Path) -> Place | None:
    """For a subset, a reader or a chapter that is opened on its own."""
    return next(filter(None, map(list_in, folder.resolve().parents[:3])), None)


def labels_in(path: Place) -> dict[str, str]:
    """Each reader's label. Only the first two fields are read, since a name may hold a bar."""
    rows = [line.split("|") for line in text_lines(path) if "|" in line and line[0] != ";"]
    return {row[0].strip(): normalized_label(row[1]) for row in rows}


def identify(file: Place, labels: dict[str, str]) -> tuple[str, str, dict[str, str]] | None:
    """The label, speaker and metadata, if the file is named as these corpora's are."""
    if not (name := _CLIP_NAME.fullmatch(file.name)):
        return None
    subset = as_text(file.absolute().parent.parent.parent.name)
    return labels.get(name[1], ""), name[1], {"subset": subset, "chapter": name[2] or name[3]}
