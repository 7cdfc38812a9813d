"""One self-contained HTML page of text, tables and pictures."""

import base64
import json
import platform
from collections.abc import Mapping, Sequence
from functools import partial
from html import escape
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyvoice import __version__
from pyvoice._base.files import first_bytes, write_whole
from pyvoice._base.text import Rows, column_names, csv_line, html_table

# Only pictures drawn by matplotlib need the [train] extra.
if TYPE_CHECKING:
    from pyvoice.corpus import Dataset
    from pyvoice.evaluation import Evaluation
    from pyvoice.plot.figures import Panel

_OPENING = (
    '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
    '<meta name="generator" content="pyvoice">'
)
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff;
       max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
p { max-width: 48rem; overflow-wrap: anywhere; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc; }
.lead { font-size: 1.35rem; }
h1 { overflow-wrap: anywhere; }
img, svg { max-width: 100%; height: auto; display: block; margin: 1rem 0; }
.scroll { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .55rem; text-align: right; }
th { vertical-align: bottom; border-bottom: 2px solid #444; width: min-content; }
td { white-space: nowrap; }
.group { text-align: center; font-weight: bold; background: #e3e9ef; border: solid #fff; }
.text { text-align: left; }
tbody tr:nth-child(even) { background: #f3f5f7; }
"""


def is_report(path: Path) -> bool:
    return first_bytes(path, len(_OPENING)) == _OPENING.encode()


def _versions() -> dict[str, str]:
    found = {"pyvoice": __version__, "python": platform.python_version()}
    for package in ("numpy", "scikit-learn", "torch"):
        try:
            found[package] = version(package)
        except PackageNotFoundError:
            continue
    return found


class Report:
    """All text is escaped. Named tables are also kept for CSV and JSON."""

    def __init__(self, title: str, settings: Mapping[str, Any]) -> None:
        self._title, self._settings = title, dict(settings)
        self._parts: list[str] = []
        self.tables: dict[str, Rows] = {}

    def heading(self, text: str) -> None:
        self._parts.append(f"<h2>{escape(text)}</h2>")

    def text(self, *paragraphs: str) -> None:
        self._parts += [f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs]

    def lead(self, text: str) -> None:
        unbroken = escape(text).replace(" %", "&nbsp;%")
        self._parts.append(f'<p class="lead">{unbroken}</p>')

    def drawing(self, svg: str) -> None:
        """Whose maker has escaped its text."""
        self._parts.append(svg)

    def table(self, rows: Rows, name: str | None = None) -> None:
        if name:
            self.tables[name] = rows
        self._parts.append(html_table(rows))

    def figure(
        self,
        description: str,
        panels: Sequence["Panel"],
        columns: int = 3,
        size: tuple[float, float] = (3.3, 2.7),
    ) -> None:
        from pyvoice.plot.figures import grid, rendered

        picture = base64.b64encode(rendered(grid(panels, columns, size))).decode()
        self._parts.append(
            f'<img alt="{escape(description)}" src="data:image/png;base64,{picture}">'
        )

    def html(self) -> bytes:
        about = [
            {"name": name, "value": str(value)}
            for name, value in (self._settings | _versions()).items()
        ]
        page = [
            _OPENING,
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(self._title)}</title><style>{_STYLE}</style></head><body>",
            f"<h1>{escape(self._title)}</h1>",
            *self._parts,
            f"<h2>Settings and versions</h2>{html_table(about)}</body></html>\n",
        ]
        return "\n".join(page).encode(errors="replace")

    def save(self, path: Path) -> None:
        write_whole(path, self.html())

    def save_tables(self, folder: Path, details: Mapping[str, Any]) -> None:
        """Each as a CSV file, and all with the settings and `details` in results.json."""
        for name, rows in self.tables.items():
            names = column_names(rows)
            lines = [csv_line(names), *(csv_line(map(row.get, names)) for row in rows)]
            write_whole(folder / f"{name}.csv", "".join(f"{line}\r\n" for line in lines).encode())
        whole = {
            "settings": self._settings,
            "versions": _versions(),
            "tables": self.tables,
            "details": details,
        }
        write_whole(folder / "results.json", json.dumps(whole, indent=1, default=str).encode())


def evaluation_report(
    results: Sequence["Evaluation"], data: "Dataset", settings: Mapping[str, Any]
) -> Report:
    from pyvoice import plot

    report = Report("Evaluation", settings)
    report.text(
        data.describe(), *data.notes, f"Protocol: {results[0].protocol}.", *results[0].notes
    )
    report.table([result.summary_row() for result in results])
    for result in results:
        report.heading(result.classifier)
        report.figure(
            "Confusion matrix and ROC",
            [partial(plot.confusion, result), partial(plot.roc, result)],
            size=(4, 3.2),
        )
        for table in result.tables():
            report.table(table)
    return report
