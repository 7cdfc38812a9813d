"""`pyvoice predict`"""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from pyvoice._base.files import check_output
from pyvoice._base.frames import column_type
from pyvoice.cli import options as shared
from pyvoice.cli import running
from pyvoice.cli.timelines import deliver_timelines
from pyvoice.corpus import results
from pyvoice.corpus.clips import Audio, Clip, Corpus, joined, shown
from pyvoice.corpus.endings import is_audio
from pyvoice.corpus.members import Held
from pyvoice.corpus.running import Summary
from pyvoice.errors import CorpusError, ParameterError
from pyvoice.model import load_model
from pyvoice.model.annotations import FORMATS, prediction_row, shown_labels
from pyvoice.model.hearing import PortableModel, prediction_of
from pyvoice.model.prediction import Model, Prediction

# Starting processes takes longer than so few clips do, in files of so few bytes.
_FEW_CLIPS, _FEW_BYTES = 32, 4 << 20


def _is_feature_table(source: Path) -> bool:
    if source.suffix.lower() not in (".csv", ".tsv", ".txt", ".npz", ".parquet"):
        return False
    from pyvoice.corpus import layouts, tables

    return source.exists() and (tables.is_table(source) or not layouts.lists_audio(source))


def _piped(source: Path) -> Corpus:
    """Standard input or a named pipe, which can be read only once."""
    is_input = str(source) == "-"
    contents = sys.stdin.buffer.read() if is_input else source.read_bytes()
    audio = Audio(Path("standard input") if is_input else source, Held("", contents))
    return Corpus(lambda: [Clip(source.as_posix(), (audio,))], [])


def _opened(source: Path, folder_labels: bool) -> Corpus:
    if str(source) == "-" or (os.path.exists(source) and source.is_fifo()):
        return _piped(source)
    if is_audio(source.name) and os.path.isfile(source):
        return Corpus(lambda: [Clip(shown(source), (Audio(source.absolute()),))], [source])
    from pyvoice.corpus import layouts  # only now, since it takes longer to load than a prediction

    return layouts.open(source, folder_labels=folder_labels)


def _corpus(sources: Iterable[Path], summary: Summary, options: dict[str, Any]) -> Corpus:
    """A source that cannot be opened fails alone."""
    opened = []
    for source in sources:
        try:
            opened.append(_opened(source, options["folder_labels"]))
        except CorpusError as error:
            summary.failures.append(str(error))
    if not opened:
        running.finish(summary, 0, None)
    corpus = opened[0] if len(opened) == 1 else joined(opened)
    if (channel := options["channel"]) is None:
        return corpus

    def with_channel(clip: Clip) -> Clip:
        return replace(clip, audio=(clip.audio[0]._replace(channel=channel),))

    return Corpus(lambda: map(with_channel, corpus), corpus.sources, corpus.notes)


def _is_small(corpus: Corpus) -> bool:
    if len(corpus) > _FEW_CLIPS:
        return False
    files = {clip.audio[0].file for clip in corpus}
    return sum(file.stat().st_size for file in files if os.path.isfile(file)) < _FEW_BYTES


def _answer_columns(model: Model) -> dict[str, type]:
    shares = dict.fromkeys((f"p_{label}" for label in shown_labels(model.labels)), float)
    return {"label": str, **shares, "speech_seconds": float}


def _is_predictions(path: Path) -> bool:
    names = results.result_columns(path)
    return names[:2] == ["path", "label"] and "speech_seconds" in names and names[2][:2] == "p_"


def _check_output(output: Path | None, inputs: Iterable[Path], options: dict[str, Any]) -> None:
    if output:
        results.check_ending(output)
        check_output(
            output, inputs, options["models"], ours=_is_predictions, force=options["force"]
        )


def _deliver(
    rows: Iterable[dict[str, Any]],
    columns: results.Columns,
    summary: Summary,
    options: dict[str, Any],
) -> None:
    if options["output"]:
        running.write_rows(rows, columns, options["output"], summary, options["force"])
    else:
        running.print_rows(rows, columns, options["form"])


def _predict_clips(
    corpus: Corpus, portable: PortableModel, summary: Summary, options: dict[str, Any]
) -> None:
    output = options["output"]
    _check_output(output, corpus.inputs(), options)
    layout = results.Layout(corpus, _answer_columns(portable.model), results_first=True)
    work, settings = partial(prediction_of, portable), output and ("predict", portable.identity())
    with running.results(corpus, work, options, summary, output=output, settings=settings) as done:
        rows = (layout.row(row.clip, prediction_row(Prediction(**row.result))) for row in done)
        _deliver(rows, layout.columns, summary, options)


def _predict_tables(
    sources: tuple[Path, ...], model: Model, summary: Summary, options: dict[str, Any]
) -> None:
    if not hasattr(model, "feature_names") or options["segments"] or options["channel"] is not None:
        raise ParameterError(
            f"{sources[0]} has no column named 'path' that lists audio. A table of features needs "
            "a --model that was trained on such features, and has no timeline or channels"
        )
    from pyvoice.model.on_tables import answer_table

    _check_output(options["output"], sources, options)
    answers = _answer_columns(model)
    columns, rows = {"path": str, **answers}, []
    for source in sources:
        carried, predictions = answer_table(model, source)  # type: ignore[arg-type]
        names = results.renamed([name for name in carried if any(carried[name])], answers)
        columns |= {new: column_type(old, carried[old]) for old, new in names.items()}
        for place, found in enumerate(predictions):
            cells = {new: carried[old][place] for old, new in names.items()}
            rows.append({"path": f"{source}:{place + 1}", **prediction_row(found), **cells})
            summary.labels[""] += 1
    _deliver(rows, columns, summary, options)


@click.command()
@click.argument(
    "sources", nargs=-1, required=True, type=click.Path(path_type=Path, allow_dash=True)
)
@click.option(
    "--model", "model_file", type=shared.PATH, help="From `train`.  [default: the bundled one]"
)
@click.option(
    "-o",
    "--output",
    type=shared.PATH,
    help="A .csv, .jsonl or .parquet file; for a timeline .rttm, .TextGrid, .txt, .vtt or .csv.",
)
@click.option("--segments", is_flag=True, help="A timeline, and the speaking time of each label.")
@click.option(
    "--min-turn",
    type=float,
    default=0.0,
    metavar="SECONDS",
    help="Join shorter turns to their neighbours.",
)
@click.option("--channel", type=click.IntRange(0), help="Hear only this one; the first is 0.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    help="json is one line a row.",
)
@click.option("--csv", "as_csv", is_flag=True, help="The same as --format csv.")
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@running.corpus_options
def predict(
    sources: tuple[Path, ...], model_file: Path | None, as_csv: bool, as_json: bool, **options: Any
) -> None:
    """Say whether each recording's voice would be labelled female or male.

    SOURCES are audio or video files, anything else that `extract` takes, or - for standard input.
    With a --model of your own they may be tables of its features. If some clips cannot be read,
    the rest are still done and the exit status is 1.
    """
    portable, summary = PortableModel(load_model(model_file) if model_file else None), Summary()
    output = options["output"]
    options["form"] = "json" if as_json else "csv" if as_csv else options["form"]
    options["models"] = [model_file] if model_file else []
    has_timeline_ending = output and output.suffix.lower() in set(FORMATS) - set(results.ENDINGS)
    options["segments"] |= bool(options["min_turn"] or has_timeline_ending)

    if all(map(_is_feature_table, sources)):
        _predict_tables(sources, portable.model, summary, options)
        running.finish(summary, summary.n_rows, output)
        return
    corpus = _corpus(sources, summary, options)
    running.say(*(note for note in corpus.notes if "--folder-labels" not in note))
    if options["jobs"] == -1 and _is_small(corpus):
        options["jobs"] = 1
    if options["segments"]:
        deliver_timelines(corpus, portable, _answer_columns(portable.model), summary, options)
    else:
        _predict_clips(corpus, portable, summary, options)
    running.finish(summary, len(corpus), output, "timelines" if options["segments"] else "rows")
