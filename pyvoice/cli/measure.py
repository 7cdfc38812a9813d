"""`pyvoice measure`"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pyvoice._base.files import check_output
from pyvoice._base.text import printable
from pyvoice.cli import options as shared
from pyvoice.cli import running

if TYPE_CHECKING:
    from pyvoice.corpus.work import Recording


def _measured(recording: "Recording", **search: float) -> dict[str, Any]:
    from pyvoice.measures.report import voice_report

    return voice_report(*recording.samples(), **search)._asdict()


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=shared.PATH)
@click.option("-o", "--output", type=shared.PATH, help="A .csv, .jsonl or .parquet file.")
@click.option(
    "--format",
    "form",
    type=click.Choice(("report", "csv", "json")),
    help="What to print.  [default: report for one clip, and csv for more]",
)
@click.option("--pitch-fmin", default=65.0, help="The lowest pitch sought, in Hz.")
@click.option("--pitch-fmax", default=1000.0, help="The highest pitch sought, in Hz.")
@running.corpus_options
def measure(
    sources: tuple[Path, ...], output: Path | None, form: str | None, **options: Any
) -> None:
    """Measure the pitch, formants and voice quality of a clip or a corpus.

    A measure that does not exist, such as the pitch of a whisper, is left empty.
    """
    from pyvoice import corpus as corpora
    from pyvoice.corpus import results
    from pyvoice.measures.report import VoiceReport, voice_report

    search = {name: options[name] for name in ("pitch_fmin", "pitch_fmax")}
    voice_report([0.0], 48000, **search)  # refuses a bad range once, and not for every clip
    corpus = corpora.open(*sources, folder_labels=options["folder_labels"])
    running.say(*corpus.notes)
    layout = results.Layout(corpus, dict.fromkeys(VoiceReport._fields, float))
    if output:
        results.check_ending(output)
        check_output(
            output,
            corpus.inputs(),
            ours=lambda path: set(VoiceReport._fields) <= set(results.result_columns(path)),
            force=options["force"],
        )
    form = form or ("report" if len(corpus) == 1 else "csv")
    summary, work = corpora.Summary(), partial(_measured, **search)
    settings = ("measure", search)
    with running.results(corpus, work, options, summary, output=output, settings=settings) as done:
        rows = (layout.row(row.clip, row.result) for row in done)
        if output:
            running.write_rows(rows, layout.columns, output, summary, options["force"])
        elif form == "report":
            for row in done:
                click.echo(f"{printable(row.clip.path)}\n{VoiceReport(**row.result)}\n")
        else:
            running.print_rows(rows, layout.columns, form)
    running.finish(summary, len(corpus), output)
