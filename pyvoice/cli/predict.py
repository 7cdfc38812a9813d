"""`pyvoice predict`"""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pyvoice.cli import options as shared
from pyvoice.errors import Error

if TYPE_CHECKING:
    from pyvoice.model import Model, Prediction


def _inputs(source: Path) -> Iterator[tuple[str, Any]]:
    """Each clip's name, and its file or its place in a corpus."""
    if not source.is_dir() and source.suffix.lower() not in (".csv", ".tsv", ".txt", ".tgz", ".gz"):
        yield click.format_filename(source), source
        return
    from pyvoice import corpus  # only now, since it takes longer to load than a prediction

    for clip in corpus.open(source):
        audio = clip.audio[0]
        yield clip.path, audio.file if audio == corpus.Audio(audio.file) else audio


def _arguments(place: Any) -> tuple[Any, int | None]:
    if isinstance(place, Path):
        return place, None
    from pyvoice.corpus.work import read_audio

    return read_audio(place)[:2]


def _row(model: "Model", found: "Prediction") -> dict[str, Any]:
    labels = ["female"] if model.labels == ["female", "male"] else model.labels
    shares = {f"p_{label}": found.probabilities.get(label) for label in labels}
    return {"label": found.label, **shares, "speech_seconds": found.speech_seconds}


def _timeline(model: "Model", clip: tuple[Any, int | None]) -> Iterator[dict[str, Any]]:
    """The segments, then the speaking time of each label."""
    from pyvoice.model import Prediction, segments

    seconds: Counter[str] = Counter()
    for segment in segments(*clip, model=model):
        seconds[segment.label] += segment.speech_seconds  # type: ignore[assignment]
        yield {
            "kind": "segment",
            "start": segment.start,
            "end": segment.end,
            **_row(model, segment),
        }
    for label, total in sorted((seconds or {"no_speech": 0.0}).items()):
        summed = Prediction(label, {}, round(total, 3))
        yield {"kind": "total", "start": None, "end": None, **_row(model, summed)}


@click.command()
@click.argument("sources", nargs=-1, required=True, type=shared.PATH)
@click.option(
    "--model", "model_file", type=shared.PATH, help="From `train`.  [default: the bundled one]"
)
@click.option("--segments", is_flag=True, help="A timeline, and the speaking time of each label.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    help="json is one line a row.",
)
@click.option("--csv", "as_csv", is_flag=True, help="The same as --format csv.")
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
def predict(
    sources: tuple[Path, ...],
    model_file: Path | None,
    segments: bool,
    form: str,
    as_csv: bool,
    as_json: bool,
) -> None:
    """Say whether each recording's voice would be labelled female or male.

    SOURCES are audio or video files, folders or manifests. If some cannot be read, the rest are
    still done and the exit status is 1.
    """
    from pyvoice._base.text import aligned, csv_line
    from pyvoice.model import load_model
    from pyvoice.model.voice import bundled_model

    model = load_model(model_file) if model_file else bundled_model()
    form, failed = "json" if as_json else "csv" if as_csv else form, False

    def complain(name: object, error: Exception) -> None:
        nonlocal failed
        failed, text = True, getattr(error, "strerror", None) or str(error)
        click.echo(f"Failed: {text if str(name) in text else f'{name}: {text}'}", err=True)

    def rows_of(source: Path) -> Iterator[dict[str, Any]]:
        try:
            for name, place in _inputs(source):
                try:
                    clip = _arguments(place)
                    for row in (
                        _timeline(model, clip) if segments else [_row(model, model.predict(*clip))]
                    ):
                        yield {"path": name, **row}
                except (Error, OSError) as error:
                    complain(name, error)
        except Error as error:
            complain(source, error)

    rows = (row for source in sources for row in rows_of(source))
    if form == "table":
        click.echo(aligned(list(rows)))
    for number, row in enumerate(rows):
        if form == "csv" and number == 0:
            click.echo(csv_line(row))
        click.echo(json.dumps(row) if form == "json" else csv_line(row.values()))
    if failed:
        raise SystemExit(1)
