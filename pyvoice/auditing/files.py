"""The files of an audit, in their folder."""

import json
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from pyvoice._base.files import check_output, first_bytes, replacing
from pyvoice.auditing.page import audit_report
from pyvoice.corpus.clips import Corpus
from pyvoice.corpus.results import count_results, result_columns, write_results
from pyvoice.errors import ParameterError
from pyvoice.report import is_report

if TYPE_CHECKING:
    from pyvoice.auditing.result import Audit

CLIPS, SUMMARY, REPORT = "clips.csv", "summary.json", "report.html"


def _ends_with(*names: str) -> Callable[[Path], bool]:
    """A column that someone has added makes the table theirs."""
    return lambda path: tuple(result_columns(path)[-len(names) :]) == names


_IS_OURS: dict[str, Callable[[Path], bool]] = {
    CLIPS: _ends_with("clipped_share", "problems", "duplicate_of"),
    "speakers.csv": _ends_with("agreement", "speech_seconds", "audio_seconds"),
    "disagreements.csv": _ends_with("confidence", "speaker_predicted"),
    SUMMARY: lambda path: b'"pyvoice_audit"' in first_bytes(path, 32),
    REPORT: is_report,
}


def prepare(folder: Path, corpus: Corpus, *, force: bool) -> None:
    """Makes the folder, and checks that nothing in it would be lost."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ParameterError(f"the folder {folder} cannot be made ({error.strerror})") from None
    # Audio has other names, so only the corpus's lists could be among these.
    for name, is_ours in _IS_OURS.items():
        check_output(folder / name, corpus.sources, ours=is_ours, force=force)


def save(audit: "Audit", folder: Path, *, force: bool) -> None:
    """No file is replaced before all are written."""
    prepare(folder, audit.corpus, force=force)
    if not force:
        audit.run.check_nothing_is_lost(folder / CLIPS, count_results)
    tables = {
        "clips": audit.clip_rows(),
        "speakers": audit.speakers,
        "disagreements": audit.disagreements,
    }
    with ExitStack() as stack:

        def draft(name: str) -> Path:
            return stack.enter_context(replacing(folder / name))

        for name, rows in tables.items():
            write_results(draft(f"{name}.csv"), rows, dict.fromkeys(audit.columns[name], str))
        draft(SUMMARY).write_text(json.dumps(audit.summary, indent=1) + "\n", encoding="ascii")
        draft(REPORT).write_bytes(audit_report(audit).html())
