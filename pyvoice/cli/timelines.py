"""`pyvoice predict --segments`"""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from pyvoice._base.files import check_output, replacing
from pyvoice._base.text import aligned
from pyvoice.cli import running
from pyvoice.corpus import results
from pyvoice.corpus.clips import Clip, Corpus
from pyvoice.corpus.running import Summary
from pyvoice.errors import CorpusError, ParameterError
from pyvoice.model import annotations
from pyvoice.model.hearing import PortableModel, timeline_of
from pyvoice.model.prediction import NO_SPEECH, Segment
from pyvoice.model.speaking import Total, checked_min_turn, totals_of

Heard = tuple[Clip, annotations.Track]
Row = dict[str, Any]


def _heard(done: Iterable[running.Finished]) -> Iterator[Heard]:
    for clip, result in done:
        segments = [Segment(**fields) for fields in result["segments"]]
        yield clip, annotations.Track(clip.path, segments, clip.audio[0].channel, result["end"])


def _segment_rows(heard: Iterable[Heard], layout: results.Layout) -> Iterator[Row]:
    for clip, track in heard:
        yield from (layout.row(clip, annotations.segment_row(s)) for s in track.segments)


def _total_rows(segments: Iterable[Segment]) -> Iterator[Row]:
    for label, total in (totals_of(segments) or {NO_SPEECH: Total(0.0, 0.0)}).items():
        yield {"label": label, "speech_seconds": total.seconds, "percent": total.percent}


def _print_totals(heard: Iterable[Heard]) -> None:
    by_recording: dict[str, list[Segment]] = {}
    for _, track in heard:
        by_recording.setdefault(track.recording, []).extend(track.segments)
    rows = [
        {"path": path, **row} for path, found in by_recording.items() for row in _total_rows(found)
    ]
    click.echo(aligned(rows))


def _print_stream(heard: Iterable[Heard], layout: results.Layout, form: str) -> None:
    """A pipe has no second place for the totals, so each row says its kind."""

    def rows() -> Iterator[Row]:
        for clip, track in heard:
            yield from (row | {"kind": "segment"} for row in _segment_rows([(clip, track)], layout))
            yield from (
                layout.row(clip, row | {"kind": "total"}) for row in _total_rows(track.segments)
            )

    running.print_rows(rows(), layout.columns, form)


def _is_timeline(path: Path) -> bool:
    if path.suffix.lower() in annotations.FORMATS:
        return annotations.format_of(path).is_ours(path)
    names = results.result_columns(path)
    return names[:4] == ["path", "start", "end", "label"] and "speech_seconds" in names


def _check_output(output: Path, corpus: Corpus, options: dict[str, Any]) -> None:
    if output.suffix.lower() in results.ENDINGS:
        results.check_ending(output)
    elif not annotations.format_of(output).holds_many and len({c.path for c in corpus}) > 1:
        raise ParameterError(
            f"{output} can hold only one recording; name one, or end the output with .rttm or .csv"
        )
    inputs = corpus.inputs(), options["models"]
    check_output(output, *inputs, ours=_is_timeline, force=options["force"])


def _write(output: Path, heard: list[Heard], layout: results.Layout) -> None:
    with replacing(output) as draft:
        if output.suffix.lower() in results.ENDINGS:
            results.write_results(draft, _segment_rows(heard, layout), layout.columns)
        else:
            draft.write_bytes(annotations.format_of(output).contents([track for _, track in heard]))


def deliver_timelines(
    corpus: Corpus,
    portable: PortableModel,
    answers: results.Columns,
    summary: Summary,
    options: dict[str, Any],
) -> None:
    """Writes or prints the segments, and prints the totals apart from them."""
    output, min_turn = options["output"], checked_min_turn(options["min_turn"])
    is_stream = not output and options["form"] != "table"
    columns = {"start": float, "end": float, **answers}
    if is_stream:
        columns = {"kind": str, **columns, "percent": float}
    layout = results.Layout(corpus, columns, results_first=True)
    if output:
        _check_output(output, corpus, options)
    work = partial(timeline_of, portable, min_turn)
    settings = output and ("segments", portable.identity(), min_turn)
    with running.results(corpus, work, options, summary, output=output, settings=settings) as done:
        if is_stream:
            _print_stream(_heard(done), layout, options["form"])
            return
        heard = list(_heard(done))
        if output and heard:
            if summary.failures and output.exists() and not options["force"]:
                raise CorpusError(
                    f"{output} is kept, since not every clip could be read; replace it with "
                    f"--force{summary.reasons()}"
                )
            _write(output, heard, layout)
    if output:
        summary.check_not_empty()
    else:
        running.print_rows(_segment_rows(heard, layout), layout.columns, "table")
        click.echo()
    _print_totals(heard)
