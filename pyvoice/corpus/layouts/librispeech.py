"""LibriSpeech: `SPEAKERS.TXT` above `subset/reader/chapter/reader-chapter-number.flac`."""

from pathlib import Path

from pyvoice.corpus.clips import shown
from pyvoice.corpus.labels import normalized_label

LIST = "SPEAKERS.TXT"


def labels_in(folder: Path) -> dict[str, str]:
    """Each reader's label. Only the first two fields are read, since a name may hold a bar."""
    lines = (folder / LIST).read_text(encoding="utf-8-sig", errors="replace").splitlines()
    rows = [line.split("|") for line in lines if "|" in line and not line.startswith(";")]
    return {row[0].strip(): normalized_label(row[1]) for row in rows}


def labels_above(folder: Path) -> dict[str, str] | None:
    """For a subset, a reader or a chapter that is opened on its own."""
    roots = [root for root in folder.resolve().parents[:3] if (root / LIST).is_file()]
    return labels_in(roots[0]) if roots else None


def identify(file: Path, labels: dict[str, str]) -> tuple[str, str, dict[str, str]] | None:
    """The label, speaker and metadata, if the file is named as LibriSpeech's are."""
    parts = file.stem.split("-")
    if len(parts) != 3 or not all(map(str.isdecimal, parts)):
        return None
    subset = file.absolute().parent.parent.parent.name
    return (
        labels.get(parts[0], ""),
        parts[0],
        {"subset": subset and shown(subset), "chapter": parts[1]},
    )
