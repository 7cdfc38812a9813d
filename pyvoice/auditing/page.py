"""An audit as one HTML page: the answer and its pictures first, then the details."""

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pyvoice._base.text import counted
from pyvoice.auditing import charts, wording
from pyvoice.auditing.problems import KINDS
from pyvoice.report import Report

if TYPE_CHECKING:
    from pyvoice.auditing.result import Audit

_MOST_ROWS, _MOST_EXAMPLES, _MOST_COURSES, _N_BINS = 20, 5, 8, 20
_LIMITS = (
    "The bundled model estimates how a voice would be labelled in corpora that know only female "
    "and male. It does not tell anyone's gender or sex, is unreliable for children, and should not "
    "decide anything about a person."
)
_EXAMPLE_COLUMNS = ("path", "peak_dbfs", "clipped_share", "bandwidth_hz", "duplicate_of")


def _first_rows(report: Report, rows: Sequence[dict[str, Any]], file: str) -> None:
    report.table(rows[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS:
        report.text(f"These are {_MOST_ROWS} of {len(rows):,}. See {file} for the rest.")


def _sureness(report: Report, audit: "Audit") -> None:
    labels = audit.summary["model_labels"]
    if len(labels) != 2 or audit.summary["n_clips"] == 1:
        return
    column, counts = f"p_{labels[0]}", dict[str, list[int]]()
    for row in audit.clip_rows():
        if row[column] is not None:
            given = row["label"] if row["label"] in labels else "none of the model's"
            bins = counts.setdefault(given, [0] * _N_BINS)
            bins[min(int(row[column] * _N_BINS), _N_BINS - 1)] += 1
    if counts:
        report.text("How sure the model is of each clip, by the label that the source gives it:")
        report.drawing(
            charts.histogram("Clips by probability", column, dict(sorted(counts.items())), labels)
        )


def _courses(report: Report, audit: "Audit") -> None:
    first = itertools.islice(audit.courses(), _MOST_COURSES)
    if strips := [(path.rpartition("/")[2], course) for path, course in first]:
        report.text("Who speaks when, in the first recordings that are long or have mixed voices:")
        report.drawing(charts.courses("Turns", strips, audit.summary["model_labels"]))


def _groups(report: Report, column: str, groups: dict[str, Any]) -> None:
    report.heading(f"By {column}")
    bars = {v: f["shares"]["speaking_time"] for v, f in wording.largest_groups(groups).items()}
    report.text("Shares of the speaking time:")
    report.drawing(charts.share_bars(f"Speaking time by {column}", bars))
    report.table(wording.group_rows(column, groups))


def _labels(report: Report, audit: "Audit") -> None:
    report.heading("Against the source's labels")
    report.text(*wording.score(audit.summary))
    if not (score := audit.summary["score"]):
        return
    confusion = score["clips"]["confusion"]
    answers = dict.fromkeys([*confusion, *(answer for row in confusion.values() for answer in row)])
    report.table(
        [
            {"label": given} | {f"clips heard as: {name}": row.get(name, 0) for name in answers}
            for given, row in confusion.items()
        ]
    )
    if speakers := audit.disagreeing_speakers():
        report.text("Speakers for whom it disagrees, surest first. Either side may be wrong.")
        _first_rows(report, speakers, "speakers.csv")
    if audit.disagreements:
        report.text("Clips for which it disagrees, surest first:")
        _first_rows(report, audit.disagreements, "disagreements.csv")


def _problems(report: Report, audit: "Audit") -> None:
    report.heading("The audio")
    examples: dict[str, list[dict[str, Any]]] = {kind: [] for kind in KINDS}
    for row in audit.clip_rows():
        for kind in row["problems"].split():
            if len(examples[kind]) < _MOST_EXAMPLES:
                examples[kind].append({"problem": kind} | {n: row[n] for n in _EXAMPLE_COLUMNS})
    if rows := [row for found in examples.values() for row in found]:
        report.text(
            "The first clips with each problem. The column problems of clips.csv marks all."
        )
        report.table(rows)
    report.table(
        [
            {"property": fact, "value": value, "clips": n}
            for fact, counts in audit.summary["formats"].items()
            for value, n in counts.items()
        ]
    )
    for name, title in (("failures", "could not be read"), ("notes", "note")):
        if lines := audit.summary[name]:
            _first_rows(report, [{title: line} for line in lines], "summary.json")


def audit_report(audit: "Audit") -> Report:
    summary = audit.summary
    settings = {"sources": ", ".join(summary["sources"]), "model": summary["model"]}
    report = Report(
        f"Audit of {settings['sources'] or counted(summary['n_clips'], 'clip')}", settings
    )
    answer, *context = wording.answer(summary)
    report.lead(answer)
    report.text(" ".join(context))
    report.drawing(charts.share_bars("Shares of each label", wording.present_shares(summary)))
    report.table(wording.share_rows(summary))
    report.text("Shares are of what has speech, with 95 % intervals from resampling the speakers.")
    report.text(*wording.problems(summary))
    _sureness(report, audit)
    _courses(report, audit)
    for column, groups in summary["by"].items():
        _groups(report, column, groups)
    if summary["labels"]:
        _labels(report, audit)
    _problems(report, audit)
    if summary["model"] == "bundled":
        report.heading("Limits")
        report.text(_LIMITS)
    return report
