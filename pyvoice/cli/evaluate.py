"""`pyvoice evaluate`"""

import json
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import pyvoice
from pyvoice._base.files import check_output
from pyvoice.cli import options as shared


@click.command()
@click.argument("source", type=shared.PATH)
@click.argument("more_names", nargs=-1, metavar="")
@click.option(
    "--classifier",
    "names",
    multiple=True,
    default=["svm_rbf"],
    metavar="NAME...",
    help="One or several, or 'all'.",
)
@shared.classifier_settings
@shared.table
@click.option("--repeats", type=int, default=1, help="How often the folds are drawn.")
@click.option(
    "--holdout",
    type=float,
    metavar="SHARE",
    help="Test this share of the speakers, in place of folds.",
)
@click.option(
    "--leave-out", metavar="COLUMN", help="Test each of its values, such as each corpus, in turn."
)
@click.option("--ignore-speakers", is_flag=True, help="Split clips at random, as the studies did.")
@click.option("--by", multiple=True, metavar="COLUMN", help="Also score each of its values apart.")
@shared.selection
@shared.as_json
@click.option("--report", type=shared.PATH, help="Also write an HTML page.")
def evaluate(
    source: Path, names: tuple[str, ...], more_names: tuple[str, ...], **options: Any
) -> None:
    """Score classifiers on speakers that they were not trained on.

    SOURCE is a feature table, ours or another program's, or anything that `extract` takes.
    """
    from pyvoice._base.text import aligned

    wanted = [name for text in (*names, *more_names) for name in text.replace(",", " ").split()]
    wanted = pyvoice.classifiers.names(options["preset"]) if wanted == ["all"] else wanted
    if not wanted:
        raise click.UsageError("--classifier needs a name")
    classifiers = {name: shared.classifier_from(name, options) for name in wanted}
    if options["report"]:
        check_output(options["report"], source)
    data = shared.dataset_from(source, options)
    selector = shared.selector_from(options, feature_names=data.feature_names)
    protocol = {
        "repeats": options["repeats"],
        "holdout": options["holdout"],
        "leave_out": options["leave_out"] and data.column(options["leave_out"]),
        "by": {name: data.column(name) for name in options["by"]},
        "select": selector,
        "n_jobs": options["jobs"],
    }
    rows = data.X, data.y, None if options["ignore_speakers"] else data.speakers
    results = []
    for name, classifier in classifiers.items():
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*may be optimistic")  # it is in the result
            found = pyvoice.evaluate(*rows, classifier, options["cv"], options["seed"], **protocol)
        results.append(replace(found, classifier=name))
        if not options["as_json"]:
            click.echo(f"{results[-1]}\n")

    if options["as_json"]:
        about = {"features": data.feature_names, "rows": len(data.y), "notes": data.notes}
        click.echo(json.dumps(about | {"results": [r.to_dict() for r in results]}, indent=1))
    elif len(results) > 1:
        click.echo(aligned([result.summary_row() for result in results]))
    if options["report"]:
        from pyvoice.report import evaluation_report

        shown = ("cv", "repeats", "holdout", "leave_out", "seed", "preset", "settings", "exclude")
        settings = {name: options[name] for name in shown} | {"select": selector}
        settings = {name: value for name, value in settings.items() if value not in (None, {})}
        evaluation_report(results, data, settings).save(options["report"])
