"""Who speaks when: a recording's segments, with the speaking time of each label."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from pyvoice._base.checks import real
from pyvoice._base.files import check_output, write_whole
from pyvoice._base.frames import data_frame
from pyvoice._base.text import counted, html_summary
from pyvoice.errors import ParameterError
from pyvoice.model import annotations
from pyvoice.model.prediction import Segment

_LONGEST_PAUSE_SECONDS = 1.0


class Total(NamedTuple):
    seconds: float
    percent: float  # of all the speech


def totals_of(segments: Iterable[Segment]) -> dict[str, Total]:
    seconds: defaultdict[str, float] = defaultdict(float)
    for segment in segments:
        seconds[segment.label] += segment.speech_seconds
    whole = sum(seconds.values()) or 1
    return {
        label: Total(round(seconds[label], 3), round(100 * seconds[label] / whole, 2))
        for label in sorted(seconds)
    }


def checked_min_turn(seconds: float) -> float:
    if not 0 <= real("min_turn_seconds", seconds) < math.inf:
        raise ParameterError(f"the least turn length, {seconds}, must be 0 or more seconds")
    return seconds


def _joined(first: Segment, second: Segment) -> Segment:
    longer = max(first, second, key=lambda segment: segment.speech_seconds)
    speech_seconds = first.speech_seconds + second.speech_seconds
    return replace(longer, start=first.start, end=second.end, speech_seconds=speech_seconds)


def without_short_turns(segments: Iterable[Segment], least_seconds: float) -> Iterator[Segment]:
    """A short turn joins the one next to it, and is left out if a pause parts it from both."""
    if not least_seconds:
        yield from segments
        return

    def is_short(segment: Segment) -> bool:
        return segment.end - segment.start < least_seconds

    held = None
    for segment in segments:
        if (
            held
            and segment.start - held.end <= _LONGEST_PAUSE_SECONDS
            and (is_short(held) or is_short(segment) or held.label == segment.label)
        ):
            held = _joined(held, segment)
            continue
        if held and not is_short(held):
            yield held
        held = segment
    if held and not is_short(held):
        yield held


class Timeline:
    """The `Segment`s of one recording, in order. Iterating gives each as soon as it is heard.

    Examples
    --------
    >>> timeline = pyvoice.segments("examples/male.flac")
    >>> timeline.totals["male"].percent
    100.0
    >>> list(timeline.to_pandas().columns)
    ['start', 'end', 'label', 'p_female', 'speech_seconds']
    """

    def __init__(
        self, segments: Iterable[Segment], source: Any = None, min_turn_seconds: float = 0.0
    ) -> None:
        self._coming = without_short_turns(segments, checked_min_turn(min_turn_seconds))
        self._heard: list[Segment] = []
        self._file = Path(source) if isinstance(source, str | os.PathLike) else None
        self._n_taken = 0
        self._error: BaseException | None = None

    def _has(self, index: int) -> bool:
        while index >= len(self._heard):
            if self._error:  # or else the rest would pass for silence
                raise self._error
            try:
                self._heard.append(next(self._coming))
            except StopIteration:
                return False
            except BaseException as error:
                self._error = error
                raise
        return True

    def _from(self, index: int) -> Iterator[Segment]:
        while self._has(index):
            yield self._heard[index]
            index += 1

    def __iter__(self) -> Iterator[Segment]:
        return self._from(self._n_taken)

    def __next__(self) -> Segment:
        segment = next(iter(self))
        self._n_taken += 1
        return segment

    @property
    def totals(self) -> dict[str, Total]:
        """For each label its `seconds` of speech, and their `percent` of all the speech."""
        return totals_of(self._from(0))

    def _rows(self) -> list[dict[str, Any]]:
        return list(map(annotations.segment_row, self._from(0)))

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each segment."""
        rows = self._rows()
        names = list(rows[0]) if rows else ["start", "end", "label", "speech_seconds"]
        return data_frame({name: [row.get(name) for row in rows] for name in names})

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the segments, in the format of the path's ending.

        Parameters
        ----------
        path : path
            Ends with .rttm, .TextGrid, .txt for Audacity's labels, .vtt or .csv.
        force : bool
            Whether to replace a file that pyvoice did not write.

        Raises
        ------
        ParameterError
            For another ending, or if a file would be lost.
        """
        output = Path(path)
        form = annotations.format_of(output)
        check_output(output, [self._file] if self._file else [], ours=form.is_ours, force=force)
        name = self._file.as_posix() if self._file else "recording"
        write_whole(output, form.contents([annotations.Track(name, list(self._from(0)))]))

    def __repr__(self) -> str:
        shares = (
            f"{label} {t.seconds:.1f} s ({t.percent:.0f} %)" for label, t in self.totals.items()
        )
        summary = ", ".join(shares) or "no speech"
        return f"<Timeline of {counted(len(self._heard), 'segment')}: {summary}>"

    def _repr_html_(self) -> str:
        return html_summary(repr(self)[1:-1], self._rows())
