"""Timelines in the formats of other programs: RTTM, Praat, Audacity, WebVTT and CSV."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from pyvoice._base.files import first_bytes
from pyvoice._base.text import column_names, csv_line
from pyvoice.errors import ParameterError
from pyvoice.model.prediction import Prediction, Segment

_LARGEST_OF_OURS = 1 << 26
_TIER = "pyvoice"


class Track(NamedTuple):
    """The segments of a recording or of a stretch of it, in the recording's times."""

    recording: str
    segments: Sequence[Segment]
    channel: int | None = None
    seconds: float = 0.0  # how far the recording was heard, if that is known


def shown_labels(labels: Iterable[str]) -> list[str]:
    """Those whose probability gets a column: of female and male, one tells the other."""
    labels = list(labels)
    return ["female"] if labels == ["female", "male"] else labels


def prediction_row(found: Prediction) -> dict[str, Any]:
    shares = {
        f"p_{label}": found.probabilities[label] for label in shown_labels(found.probabilities)
    }
    return {"label": found.label, **shares, "speech_seconds": found.speech_seconds}


def segment_row(segment: Segment) -> dict[str, Any]:
    return {"start": segment.start, "end": segment.end, **prediction_row(segment)}


def _in_order(tracks: Iterable[Track]) -> list[Segment]:
    return sorted((s for track in tracks for s in track.segments), key=lambda s: s.start)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _one_word(text: str) -> str:
    return "_".join(text.replace('"', " ").split())


def _recording_ids(tracks: Sequence[Track]) -> Mapping[str, str]:
    """Each file's name without its ending, unless that would make two recordings one."""
    paths = {track.recording for track in tracks}
    stems = {path: _one_word(PurePosixPath(path).stem) for path in paths}
    return stems if len(set(stems.values())) == len(paths) else {p: _one_word(p) for p in paths}


def _rttm(tracks: Sequence[Track]) -> Iterator[str]:
    ids = _recording_ids(tracks)
    for track in tracks:
        for segment in track.segments:
            times = f"{segment.start:.4f} {segment.end - segment.start:.4f}"
            confidence = max(segment.probabilities.values(), default=0)
            yield (
                f"SPEAKER {ids[track.recording]} {1 + (track.channel or 0)} {times} <NA> <NA> "
                f"{_one_word(segment.label)} {confidence:.4f} <NA>"
            )


def _tiers(tracks: Sequence[Track]) -> Iterator[tuple[str, list[Segment]]]:
    """One for each channel, and more where stretches overlap, which within a tier they cannot."""
    for channel in dict.fromkeys(track.channel for track in tracks):
        tiers: list[list[Segment]] = [[]]
        for segment in _in_order(track for track in tracks if track.channel == channel):
            free = (tier for tier in tiers if not tier or tier[-1].end <= segment.start)
            if (tier := next(free, None)) is None:
                tiers.append(tier := [])
            tier.append(segment)
        name = _TIER if channel is None else f"{_TIER} channel {channel}"
        yield from ((f"{name} ({n})" if n > 1 else name, tier) for n, tier in enumerate(tiers, 1))


def _intervals(segments: list[Segment], end: float) -> Iterator[tuple[float, float, str]]:
    """Praat wants the pauses as intervals too."""
    reached = 0.0
    for segment in segments:
        if segment.start > reached:
            yield reached, segment.start, ""
        yield segment.start, segment.end, _one_line(segment.label)
        reached = segment.end
    if end > reached:
        yield reached, end, ""


def _textgrid(tracks: Sequence[Track]) -> Iterator[str]:
    end = max([t.seconds for t in tracks] + [s.end for s in _in_order(tracks)]) or 1.0
    tiers = list(_tiers(tracks))
    yield from ('File type = "ooTextFile"', 'Object class = "TextGrid"', "")
    yield from ("xmin = 0", f"xmax = {end}", "tiers? <exists>", f"size = {len(tiers)}", "item []:")
    for number, (name, segments) in enumerate(tiers, 1):
        intervals = list(_intervals(segments, end))
        yield f"    item [{number}]:"
        about = 'class = "IntervalTier"', f'name = "{name}"', "xmin = 0", f"xmax = {end}"
        yield from (8 * " " + line for line in (*about, f"intervals: size = {len(intervals)}"))
        for place, (start, stop, label) in enumerate(intervals, 1):
            yield f"        intervals [{place}]:"
            text = label.replace('"', '""')
            lines = f"xmin = {start}", f"xmax = {stop}", f'text = "{text}"'
            yield from (12 * " " + line for line in lines)


def _audacity(tracks: Sequence[Track]) -> Iterator[str]:
    return (f"{s.start:.4f}\t{s.end:.4f}\t{_one_line(s.label)}" for s in _in_order(tracks))


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def _webvtt(tracks: Sequence[Track]) -> Iterator[str]:
    yield from ("WEBVTT", "", "NOTE pyvoice")
    for segment in _in_order(tracks):
        text = html.escape(_one_line(segment.label), quote=False)
        yield from ("", f"{_clock(segment.start)} --> {_clock(segment.end)}", text)


def _csv(tracks: Sequence[Track]) -> Iterator[str]:
    rows = [{"path": t.recording, **segment_row(s)} for t in tracks for s in t.segments]
    names = column_names(rows) or ["path", "start", "end", "label", "speech_seconds"]
    yield csv_line(names)
    yield from (csv_line(map(row.get, names)) for row in rows)


class Format(NamedTuple):
    lines: Callable[[Sequence[Track]], Iterable[str]]
    # Matches the whole of a file as we write it, and not as Praat or Audacity save it after edits.
    signature: str
    holds_many: bool = False

    def contents(self, tracks: Sequence[Track]) -> bytes:
        return "".join(f"{line}\n" for line in self.lines(tracks)).encode(errors="replace")

    def is_ours(self, path: Path) -> bool:
        text = first_bytes(path, _LARGEST_OF_OURS).decode(errors="replace")
        return bool(re.fullmatch(self.signature, text))


FORMATS = {
    ".rttm": Format(
        _rttm,
        r"(SPEAKER \S+ \d+ (\d+\.\d{4} ){2}<NA> <NA> \S+ \d\.\d{4} <NA>\n)*+",
        holds_many=True,
    ),
    ".textgrid": Format(_textgrid, rf'(?s)File type = "ooTextFile"\n.*name = "{_TIER}.*"\n'),
    ".txt": Format(_audacity, r"((\d+\.\d{4}\t){2}.*\n)*+"),
    ".vtt": Format(_webvtt, r"(?s)WEBVTT\n\nNOTE pyvoice\n.*"),
    ".csv": Format(_csv, r"path,start,end,label,(p_.*,)?speech_seconds(?s:.*)", holds_many=True),
}


def format_of(output: Path) -> Format:
    if (ending := output.suffix.lower()) not in FORMATS:
        raise ParameterError(
            f"{output} names no format of timeline; end it with .rttm, .TextGrid, .txt for "
            "Audacity, .vtt or .csv"
        )
    return FORMATS[ending]
