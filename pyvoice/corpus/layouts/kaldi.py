"""Kaldi data directories: `wav.scp`, with `utt2spk`, `spk2gender` and `segments` if present."""

import os
from collections.abc import Iterator
from pathlib import Path

from pyvoice.corpus.clips import Audio, Clip
from pyvoice.corpus.delimited import text_lines
from pyvoice.corpus.labels import normalized_label
from pyvoice.errors import CorpusError


def _pairs(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(text_lines(path) if path.exists() else (), 1):
        fields = line.strip().split(maxsplit=1)
        if len(fields) == 1:
            raise CorpusError(f"{path}, line {number}: {fields[0]!r} has no value after it")
        if fields:
            yield fields[0], fields[1]


def _recording(folder: Path, entry: str) -> Audio:
    if entry.endswith("|"):
        return Audio(
            Path(entry), problem="is a shell command, and is never run; give the file's path"
        )
    # Kaldi's paths are relative to the recipe, which holds data/NAME/.
    places = (folder.absolute(), folder.resolve().parent.parent, Path.cwd())
    return Audio(next((p / entry for p in places if os.path.exists(p / entry)), places[0] / entry))


def _utterances(folder: Path) -> Iterator[tuple[str, str, Audio, dict[str, str]]]:
    segments = folder / "segments"
    if not segments.exists():
        for utterance, entry in _pairs(folder / "wav.scp"):
            yield utterance, entry, _recording(folder, entry), {}
        return
    entries = dict(_pairs(folder / "wav.scp"))
    for utterance, fields in _pairs(segments):
        try:
            recording, start, end = fields.split()[:3]
            offset, duration = float(start), None if float(end) == -1 else float(end) - float(start)
        except ValueError:
            raise CorpusError(
                f"{segments}: {utterance} needs a recording, a start and an end"
            ) from None
        entry = entries.get(recording, recording)
        audio = _recording(folder, entry)._replace(offset=offset, duration=duration)
        if recording not in entries:
            audio = Audio(Path(recording), problem="is in segments but not in wav.scp")
        yield utterance, entry, audio, {"start": start, "end": end}


def read_kaldi(folder: Path) -> Iterator[Clip]:
    speakers, labels = dict(_pairs(folder / "utt2spk")), dict(_pairs(folder / "spk2gender"))
    for utterance, entry, audio, times in _utterances(folder):
        speaker = speakers.get(utterance, "")
        label = normalized_label(labels.get(speaker, ""))
        yield Clip(entry, (audio,), label, speaker, {"utterance": utterance, **times})
