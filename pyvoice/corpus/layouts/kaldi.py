"""Kaldi data directories: `wav.scp`, with `utt2spk`, `spk2gender` and `segments` if present."""

import re
from collections.abc import Iterator
from pathlib import Path

from pyvoice.corpus.clips import Audio, Clip
from pyvoice.corpus.delimited import text_lines
from pyvoice.corpus.labels import normalized_label
from pyvoice.corpus.layouts.layout import Entry, Layout, Walk
from pyvoice.corpus.layouts.records import locate, stretch_of
from pyvoice.corpus.members import ArkMember
from pyvoice.corpus.places import Place, exists
from pyvoice.errors import CorpusError

_FILES = ("wav.scp", "utt2spk", "spk2gender", "segments")
_IN_AN_ARCHIVE = re.compile(r"(.+\.ark):(\d+)")


def _pairs(path: Place) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(text_lines(path) if exists(path) else (), 1):
        fields = line.strip().split(maxsplit=1)
        if len(fields) == 1:
            raise CorpusError(f"{path}, line {number}: {fields[0]!r} has no value after it")
        if fields:
            yield fields[0], fields[1]


def _recording(entry: str, folders: tuple[Place, ...]) -> Audio:
    if entry.endswith("|"):
        problem = "is a shell command, and is never run; give the file's path"
        return Audio(Path(entry), problem=problem)
    if not (archived := _IN_AN_ARCHIVE.fullmatch(entry)):
        return locate(entry, *folders)
    archive = locate(archived[1], *folders)
    if archive.member:
        return archive._replace(problem="is an archive within an archive; unpack the outer one")
    return archive._replace(member=ArkMember(archived[2], int(archived[2])))


def _utterances(folder: Place) -> Iterator[tuple[str, str, Audio, dict[str, str]]]:
    # Kaldi's paths are relative to the recipe, which holds data/NAME/.
    folders = (folder.absolute(), folder.resolve().parent.parent, Path.cwd())
    segments = folder / "segments"
    if not exists(segments):
        for utterance, entry in _pairs(folder / "wav.scp"):
            yield utterance, entry, _recording(entry, folders), {}
        return
    entries = dict(_pairs(folder / "wav.scp"))
    for utterance, fields in _pairs(segments):
        recording, *numbers = fields.split()
        times = dict(zip(("start", "end", "channel"), numbers, strict=False))
        audio = Audio(Path(recording), problem="is in segments but not in wav.scp")
        if recording in entries:
            audio = _recording(entries[recording], folders)
        try:
            audio = stretch_of(audio, times)
        except CorpusError:
            times = {}
        if "end" not in times:
            raise CorpusError(f"{segments}: {utterance} needs a recording, a start and an end")
        yield utterance, entries.get(recording, recording), audio, times


def _read(entry: Entry, walk: Walk) -> Iterator[Clip]:
    folder = entry.place if entry.is_folder else entry.place.parent
    for name in _FILES:
        walk.read_list(folder / name)
    speakers, labels = dict(_pairs(folder / "utt2spk")), dict(_pairs(folder / "spk2gender"))
    for utterance, path, audio, times in _utterances(folder):
        speaker = speakers.get(utterance, "")
        label = normalized_label(labels.get(speaker, ""))
        yield Clip(path, (audio,), label, speaker, {"utterance": utterance, **times})


KALDI = Layout(lambda e: "wav.scp" in e.names or (e.is_named and e.place.name == "wav.scp"), _read)
