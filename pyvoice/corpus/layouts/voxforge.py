"""VoxForge submissions: `user-YYYYMMDD-xxx`, packed or not, with `etc/README` and `wav/`."""

import re
from collections.abc import Iterator

from pyvoice.corpus.clips import Clip, as_text, shown
from pyvoice.corpus.endings import is_audio
from pyvoice.corpus.labels import normalized_label
from pyvoice.corpus.layouts.layout import Entry, Layout, Walk, failed
from pyvoice.corpus.places import Place, audio_at, entries

DATED_NAME = re.compile(r"(.+?)[-_]((?:19|20)\d{6})([-_].*)?")
_README_BYTES = 1 << 16
_AGES = ("Adult", "Youth", "Senior")
_DIALECTS = ("British", "American", "European", "Indian", "Australian")
# Many READMEs have "Pronunication".
_DIALECT_KEY = rb"pronun\w+ dialect"


def _readme(entry: Entry) -> bytes:
    names = entries(entry.place / "etc") if entry.names.get("etc") else ()
    for name in names:
        if name.lower() in ("readme", "readme.txt"):
            with (entry.place / "etc" / name).open("rb") as file:
                return file.read(_README_BYTES)
    return b""


def _field(readme: bytes, key: bytes) -> str:
    found = re.search(rb"(?im)(?:^|\r|\xbf)[ \t]*(?:%s)[ \t]*:([^\r\n]*)" % key, readme)
    value = found[1] if found else b""
    # The corpus mixes Latin-1 with UTF-8, in which a byte from 0xC2 is followed by one below 0xC0.
    encoding = "utf-8" if re.search(rb"[\xc2-\xf4][\x80-\xbf]", value) else "latin-1"
    return value.decode(encoding, "replace").strip(" \t;")


def _first_named(text: str, words: tuple[str, ...], otherwise: str) -> str:
    return next((word for word in words if re.search(rf"(?i)\b{word}\b", text)), otherwise)


def _is_submission(entry: Entry) -> bool:
    """CMU ARCTIC, Festvox and Sphinx have `etc/` beside `wav/` too, but no such name or README."""
    if not entry.names.get("wav") and not entry.names.get("flac"):
        return False
    if _field(_readme(entry), rb"gender|sex|age range|user name|" + _DIALECT_KEY):
        return True
    return not entry.above.label and bool(DATED_NAME.fullmatch(entry.place.resolve().name))


def _audio_files(entry: Entry) -> list[Place]:
    for kind in ("wav", "flac"):
        names = entries(entry.place / kind) if entry.names.get(kind) else ()
        if found := [entry.place / kind / name for name in names if is_audio(name)]:
            return found
    return []


def _read(entry: Entry, walk: Walk) -> Iterator[Clip]:
    readme, name = _readme(entry), as_text(entry.place.resolve().name)
    dated = DATED_NAME.fullmatch(name)
    user = dated[1] if dated else name.partition("-")[0]
    metadata = {
        "submission": name,
        "age": _first_named(_field(readme, b"age range"), _AGES, "Unknown"),
        "pronunciation": _first_named(_field(readme, _DIALECT_KEY), _DIALECTS, "Other"),
        "user": user,
        "date": dated[2] if dated else "20000000",
    }
    label = normalized_label(_field(readme, b"gender|sex")) or entry.above.label or "not_specified"
    # "anonymous" is many people.
    speaker = name if user.lower() in ("anonymous", "") else user
    if not (files := _audio_files(entry)):
        yield failed(entry.place, "has no audio in wav/ or flac/")
    for file in files:
        yield Clip(shown(file), (audio_at(file),), label, speaker, metadata)


VOXFORGE = Layout(_is_submission, _read)
