"""The three studies, each by its published protocol and with speakers kept apart."""

import os
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pyvoice._base.extras import require

require("sklearn", "train", "pyvoice.studies")

from pyvoice import classifiers
from pyvoice._base.checks import chosen_names, integer
from pyvoice._base.files import check_replaceable, check_room
from pyvoice._base.threads import thread_count
from pyvoice.corpus.clips import shown
from pyvoice.corpus.dataset import Exclusions
from pyvoice.corpus.reading import Source
from pyvoice.errors import ParameterError
from pyvoice.report import Report
from pyvoice.studies import dgr, stacking, voxforge
from pyvoice.studies.runner import Runner
from pyvoice.studies.shared import Settings, learner

__all__ = ["run"]

_STUDIES = {"dgr": dgr, "stacking": stacking, "voxforge": voxforge}
_REDUCTIONS = {
    "rows": "at most {} clips",
    "folds": "{} folds",
    "repeats": "repeats set to {}",
    "epochs": "{} epochs for the networks",
    "iterations": "{} iterations of each search",
}


def _check_folder(folder: Path, *, is_ours: bool, force: bool) -> None:
    """Before any long work."""
    if not folder.is_dir():
        check_room(next(place for place in (folder, *folder.parents) if place.parent.exists()))
        return
    check_room(folder / "report.html")
    outputs = [*folder.glob("*.csv"), *folder.glob("results.json"), *folder.glob("report.html")]
    if outputs and not (is_ours or force):
        raise ParameterError(
            f"{folder} holds tables that are not a study's, such as {outputs[0].name}; choose "
            "another folder, or write among them with --force (force=True)"
        )


def run(
    name: str,
    source: Source,
    output: str | os.PathLike[str],
    *,
    quick: bool = False,
    label: str | None = None,
    speaker: str | None = None,
    exclude: Exclusions | None = None,
    random_state: int = 0,
    n_jobs: int | None = 1,
    force: bool = False,
    say: Callable[[str], object] = lambda _: None,
    **reductions: int | None,
) -> Path:
    """Run "dgr", "stacking" or "voxforge", and return the path of its report.

    The folder `output` also gets the tables as CSV and JSON. If the run is cut short, the same call
    takes it up again. `reductions` are `rows`, `folds`, `repeats`, `epochs` and `iterations`, which
    `quick` sets low. `say` is given the notes and the estimated time. A folder that holds other
    tables is refused without `force`.
    """
    study, folder = _STUDIES[chosen_names([name], "study", tuple(_STUDIES))[0]], Path(output)
    given = {
        key: integer(key, value, least=1) for key, value in reductions.items() if value is not None
    }
    if unknown := set(given) - {"rows", *study.QUICK}:
        raise ParameterError(f"the {name} study has no {min(unknown)} to set")
    reduced = (study.QUICK if quick else {}) | given
    settings = Settings(integer("random_state", random_state, least=0), **reduced)
    for learner_name in classifiers.names(name):
        learner(name, learner_name, settings)  # a missing extra is named before any work
    progress = folder / ".progress"
    _check_folder(folder, is_ours=progress.exists(), force=force)

    roles = {"label": label, "speaker": speaker, "exclude": exclude}
    data = study.read(source, settings, **roles, n_jobs=n_jobs)
    changes = [_REDUCTIONS[key].format(value) for key, value in reduced.items()]
    if name == "dgr" and settings.epochs:
        changes.append(f"at most {10_000 * settings.epochs:,} iterations for the unscaled SVMs")
    scope = f"Changed from the study: {', '.join(changes)}." if changes else "Nothing was reduced."
    for line in (*data.notes, data.describe(), scope):
        say(line)

    progress.mkdir(parents=True, exist_ok=True)
    runner = Runner(progress, thread_count(n_jobs), say)
    study.compute(data, settings, runner)
    about: dict[str, Any] = {
        "study": name,
        "source": shown(Path(source)) if isinstance(source, str | os.PathLike) else None,
    }
    report = Report(
        study.TITLE,
        {
            key: value
            for key, value in (
                about | roles | {"label": data.label_column} | asdict(settings)
            ).items()
            if value not in (None, {})
        },
    )
    report.text(
        f"The published figures come from {study.CORPUS}. Unless that is the source here, the "
        "corpus differs, and they are shown only for scale. What counts is the gap between the "
        "two protocols: the published one lets a speaker be in both training and test.",
        " ".join([data.describe(), *data.notes]),
        scope,
    )
    study.write(data, runner.results, report)
    sources = [Path(source)] if isinstance(source, str | os.PathLike) else []
    for table in report.tables:
        check_replaceable(folder / f"{table}.csv", sources, ours=None, force=force)
    report.save_tables(folder, runner.results)
    report.save(folder / "report.html")
    return folder / "report.html"
