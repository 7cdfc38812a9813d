"""Manifests, among them Common Voice's."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from pyvoice.corpus.clips import Audio, Clip
from pyvoice.corpus.delimited import DelimitedFile
from pyvoice.corpus.labels import LABEL_COLUMNS, SPEAKER_COLUMNS, normalized_label


def _locate(folder: Path, name: str) -> Audio:
    """The file, also if its name was written on Windows or with macOS's form of accents."""
    slashed = name.replace("\\", "/")
    if name == slashed and name.isascii() and ":" not in name:
        return Audio(folder / name)
    for spelling in (name, slashed, *(unicodedata.normalize(f, slashed) for f in ("NFC", "NFD"))):
        if os.path.exists(folder / spelling):
            return Audio(folder / spelling)
    if os.name != "nt" and PureWindowsPath(name).drive:
        return Audio(Path(name), problem="is on a Windows drive; make it relative to the manifest")
    return Audio(folder / slashed)


def read_manifest(path: Path, prefix: str = "") -> Iterator[Clip]:
    """Paths are relative to the manifest, and other columns are carried along as text."""
    table, folder = DelimitedFile(path), path.absolute().parent
    if "client_id" in table.columns and table.delimiter == "\t":
        # Common Voice quotes nothing, and its sentences hold lone quotation marks.
        table.quoted = False
        folder = folder / "clips" if (folder / "clips").is_dir() else folder
    label, speaker = (
        next((name for name in names if name in table.columns), "")
        for names in (LABEL_COLUMNS, SPEAKER_COLUMNS)
    )
    for line, row in table:
        cells = {column: cell.strip() for column, cell in row.items()}
        if not (name := cells.pop("path")):
            raise table.error(line, "there is no path; fill it in or remove the row")
        identity = normalized_label(cells.pop(label, "")), cells.pop(speaker, "")
        yield Clip(prefix + name.replace("\\", "/"), (_locate(folder, name),), *identity, cells)


def common_voice_lists(folder: Path, names: set[str]) -> list[Path]:
    """All validated clips of a release, or else its three splits; nothing for another folder."""
    if "clips" not in names:
        return []
    wanted = ["validated.tsv"] if "validated.tsv" in names else ["train.tsv", "dev.tsv", "test.tsv"]
    return [folder / name for name in wanted if name in names]
