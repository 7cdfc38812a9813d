"""Lhotse's manifests: cuts, or supervisions with their recordings beside them, or recordings."""

from collections.abc import Iterator
from pathlib import Path

from pyvoice.corpus.clips import Audio, Clip
from pyvoice.corpus.layouts.json_lines import ENDINGS, Record, first_record, records
from pyvoice.corpus.layouts.layout import Entry, Layout, Walk
from pyvoice.corpus.layouts.records import clip_of, locate
from pyvoice.corpus.places import Place, exists
from pyvoice.errors import CorpusError

_NOT_METADATA = ("id", "start", "duration", "channel", "alignment", "custom")


def _kind(record: Record) -> str:
    if "supervisions" in record or "tracks" in record:
        return "cuts"
    if "sources" in record and "sampling_rate" in record:
        return "recordings"
    is_supervision = {"id", "recording_id", "start", "duration"} <= set(record)
    return "supervisions" if is_supervision and "audio_filepath" not in record else ""


def _source(recording: Record, channels: list[int], folder: Place) -> tuple[str, Audio]:
    """The file that holds the first of the channels."""
    sources = recording["sources"]
    source = next((one for one in sources if channels[0] in one["channels"]), None)
    if source is None:
        raise ValueError(f"{recording['id']} has no channel {channels[0]}")
    name = source["source"] if source["type"] == "file" else recording["id"]
    if source["type"] != "file":
        problem = f"has a source of the type {source['type']!r}; only files are read"
        return name, Audio(Path(name), problem=problem)
    audio = locate(name, folder, Path.cwd())
    if any(step["name"] != "Resample" for step in recording.get("transforms") or ()):
        return name, audio._replace(problem="is perturbed by Lhotse; list the original")
    if len(channels) == 1 and len(source["channels"]) > 1:
        audio = audio._replace(channel=source["channels"].index(channels[0]))
    return name, audio


def _clip(recording: Record, part: Record, about: Record, folder: Place) -> Clip:
    """`part` has the stretch of the recording, and `about` is the supervision."""
    channels = part.get("channel", recording["sources"][0]["channels"])
    name, audio = _source(recording, channels if isinstance(channels, list) else [channels], folder)
    start, duration = float(part.get("start", 0)), float(part["duration"])
    if start or duration < recording["duration"]:
        audio = audio._replace(offset=start, duration=duration)
    fields = {key: value for key, value in about.items() if key not in _NOT_METADATA}
    times = {"utterance": part["id"], "start": start, "end": round(start + duration, 6)}
    custom = {**(part.get("custom") or {}), **(about.get("custom") or {})}
    return clip_of(name, audio, custom | fields | times)


def _clips_of_cut(cut: Record, folder: Place) -> Iterator[Clip]:
    if "recording" not in cut:
        problem = f"is a {cut.get('type', 'cut')} without one recording; save its audio first"
        yield Clip(cut["id"], (Audio(Path(cut["id"]), problem=problem),))
        return
    supervisions = cut["supervisions"]
    if len(supervisions) < 2:
        yield _clip(cut["recording"], cut, supervisions[0] if supervisions else {}, folder)
        return
    # They may be of different speakers. Their times count from the cut, and may stick out of it.
    for supervision in supervisions:
        start = max(supervision["start"], 0)
        end = min(supervision["start"] + supervision["duration"], cut["duration"])
        times = {"start": round(cut["start"] + start, 6), "duration": round(end - start, 6)}
        yield _clip(cut["recording"], supervision | times, supervision, folder)


def _recordings_beside(path: Place, walk: Walk) -> dict[str, Record]:
    beside = path.parent / path.name.replace("supervisions", "recordings")
    if beside.name == path.name or not exists(beside):
        raise CorpusError(
            f"{path} needs its recordings beside it, under the same name with 'recordings' in "
            "place of 'supervisions'"
        )
    return {record["id"]: record for _, record in records(walk.read_list(beside))}


def _read_manifest(path: Place, walk: Walk) -> Iterator[Clip]:
    kind, folder = _kind(first_record(walk.read_list(path))), path.absolute().parent
    line = 1
    try:
        recordings = _recordings_beside(path, walk) if kind == "supervisions" else {}
        for line, record in records(path):  # noqa: B007
            if kind == "cuts":
                yield from _clips_of_cut(record, folder)
            elif kind == "recordings":
                yield _clip(record, record, {}, folder)
            elif recording := recordings.get(record["recording_id"]):
                yield _clip(recording, record, record, folder)
            else:
                missing = Audio(Path(record["recording_id"]), problem="is not among the recordings")
                yield Clip(record["id"], (missing,))
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise CorpusError(f"{path}, line {line}: not as Lhotse writes it ({error!r})") from None


def _manifests(entry: Entry) -> list[Place]:
    """Only in a folder that the user names: deeper down they list audio that is met anyway."""
    if not entry.is_named:
        return []
    if not entry.is_folder:
        return (
            [entry.place] if entry.has_ending(*ENDINGS) and _kind(first_record(entry.place)) else []
        )
    for kind in ("cuts", "supervisions", "recordings"):
        named = [
            entry.place / n
            for n in entry.names
            if kind in n and n.endswith((".jsonl", ".jsonl.gz"))
        ]
        if found := [path for path in named if _kind(first_record(path)) == kind]:
            return found
    return []


def _read(entry: Entry, walk: Walk) -> Iterator[Clip]:
    for path in _manifests(entry):
        yield from _read_manifest(path, walk)


LHOTSE = Layout(lambda entry: bool(_manifests(entry)), _read)
