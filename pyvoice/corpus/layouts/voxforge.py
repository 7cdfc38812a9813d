"""VoxForge submissions: `user-YYYYMMDD-xxx.tgz` or its folder, with `etc/README` and `wav/`."""

import re
import tarfile
import zlib
from pathlib import Path, PurePosixPath

from pyvoice.corpus.clips import Audio, Clip, shown
from pyvoice.corpus.labels import normalized_label
from pyvoice.corpus.layouts.endings import is_audio

ARCHIVE_ERRORS = (tarfile.TarError, zlib.error, EOFError, OSError)

_ARCHIVE_ENDING = re.compile(r"\.(tgz|tar\.gz)$", re.IGNORECASE)
_DATED_NAME = re.compile(r".+-\d{8}(-.*)?")
_README_BYTES = 1 << 16
_AGES = ("Adult", "Youth", "Senior")
_DIALECTS = ("British", "American", "European", "Indian", "Australian")


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE_ENDING.search(name))


def submission_name(name: str) -> str:
    return _ARCHIVE_ENDING.sub("", name)


def is_submission(folder: Path, names: set[str]) -> bool:
    has_audio_folder = bool(names & {"wav", "flac"})
    return has_audio_folder and (
        "etc" in names or bool(_DATED_NAME.fullmatch(folder.resolve().name))
    )


def _is_readme(name: PurePosixPath) -> bool:
    return name.parent.name.lower() == "etc" and name.name.lower() in ("readme", "readme.txt")


def _is_clip(name: PurePosixPath) -> bool:
    return name.parent.name in ("wav", "flac") and is_audio(name.name)


def _contents(path: Path) -> tuple[bytes, dict[PurePosixPath, Audio]]:
    """The README, and the audio by its name within the submission."""
    readme, clips = b"", {}
    if path.is_dir():
        for file in path.glob("*/*"):
            name = PurePosixPath(file.relative_to(path).as_posix())
            if _is_readme(name):
                readme = file.read_bytes()[:_README_BYTES]
            elif _is_clip(name):
                clips[name] = Audio(file.absolute())
        return readme, clips
    try:
        with tarfile.open(path) as archive:
            # Links are passed over: they could name anything.
            for member in filter(tarfile.TarInfo.isfile, archive):
                name = PurePosixPath(member.name)
                if _is_readme(name) and (text := archive.extractfile(member)):
                    readme = text.read(_README_BYTES)
                elif _is_clip(name):
                    clips[name] = Audio(path.absolute(), member.name)
    except ARCHIVE_ERRORS as error:
        problem = f"is a damaged archive ({str(error).splitlines()[0].rstrip(':')})"
        clips[PurePosixPath()] = Audio(path.absolute(), problem=problem)
    return readme, clips


def _field(readme: bytes, key: bytes) -> str:
    found = re.search(rb"(?im)(?:^|\r|\xbf)[ \t]*(?:%s)[ \t]*:([^\r\n]*)" % key, readme)
    value = found[1] if found else b""
    # The corpus mixes Latin-1 with UTF-8, in which a byte from 0xC2 is followed by one below 0xC0.
    encoding = "utf-8" if re.search(rb"[\xc2-\xf4][\x80-\xbf]", value) else "latin-1"
    return value.decode(encoding, "replace").strip(" \t;")


def _first_named(text: str, words: tuple[str, ...], otherwise: str) -> str:
    return next((word for word in words if re.search(rf"(?i)\b{word}\b", text)), otherwise)


def read_submission(path: Path) -> list[Clip]:
    readme, found = _contents(path)
    name = shown(submission_name(path.resolve().name))
    user = re.split("[-_]", name)[0]
    date = re.search(r"\d{8}", name)
    metadata = {
        "submission": name,
        "age": _first_named(_field(readme, b"age range"), _AGES, "Unknown"),
        "pronunciation": _first_named(_field(readme, b"pronunciation dialect"), _DIALECTS, "Other"),
        "user": user,
        "date": date[0] if date else "20000000",
    }
    label = normalized_label(_field(readme, b"gender|sex")) or "not_specified"
    # "anonymous" is many people.
    speaker = name if user.lower() in ("anonymous", "") else user
    has_wav = any(clip.parent.name == "wav" for clip in found)
    names = sorted(clip for clip in found if not (has_wav and clip.parent.name == "flac"))
    found = found or {
        PurePosixPath(): Audio(path.absolute(), problem="has no audio in wav/ or flac/")
    }
    return [
        Clip(shown(path / str(clip).lstrip("/")), (found[clip],), label, speaker, metadata)
        for clip in names or found
    ]
