"""`pyvoice evaluate`"""

import json
import sys
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

import pyvoice
from pyvoice._base.text import aligned, printable
from pyvoice.cli import options as shared
from pyvoice.cli.recipe import recipe_options
from pyvoice.cli.running import say
from pyvoice.report import evaluation_report, is_report

if TYPE_CHECKING:
    from pyvoice.corpus import Dataset
    from pyvoice.evaluation import Evaluation

_BUNDLED = "bundled"
# The rest are about training.
_FOR_A_MODEL = {"source", "model", "label", "speaker", "exclude", "folder_labels", "by", "jobs"}
_FOR_A_MODEL |= {"as_json", "report", "force"}
_SHOWN_FOR_TRAINING = ("cv", "repeats", "holdout", "leave_out", "seed", "preset", "settings")
Options = dict[str, Any]


def _classifiers(options: Options) -> dict[str, Any]:
    texts = (*options["names"], *options["more_names"])
    wanted = [name for text in texts for name in text.replace(",", " ").split()]
    wanted = pyvoice.classifiers.names(options["preset"]) if wanted == ["all"] else wanted
    if not wanted:
        raise click.UsageError("--classifier needs a name")
    return {name: shared.classifier_from(name, options) for name in wanted}


def _trained_and_tested(
    classifiers: dict[str, Any], data: "Dataset", options: Options
) -> Iterator["Evaluation"]:
    for name, classifier in classifiers.items():
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*may be optimistic")  # it is in the result
            found = pyvoice.evaluate(
                data.X,
                data.y,
                groups=None if options["ignore_speakers"] else data.speakers,
                classifier=classifier,
                cv=options["cv"],
                random_state=options["seed"],
                repeats=options["repeats"],
                holdout=options["holdout"],
                leave_out=options["leave_out"] and data.column(options["leave_out"]),
                by={column: data.column(column) for column in options["by"]},
                select=shared.selector_from(options, feature_names=data.feature_names),
                n_jobs=options["jobs"],
            )
        yield replace(found, classifier=name)


def _scored_model(source: Any, options: Options) -> tuple["Dataset", "Evaluation"]:
    from pyvoice.corpus.dataset import RowChoice
    from pyvoice.evaluation.models import answers_for, scores_of
    from pyvoice.model import resolved_model

    context = click.get_current_context()
    for option in context.command.params:
        is_given = context.get_parameter_source(option.name or "") == ParameterSource.COMMANDLINE
        if is_given and option.name not in _FOR_A_MODEL and options[option.name or ""] != ():
            raise click.UsageError(f"{option.opts[-1]} is for training, and --model is trained")
    model = resolved_model(None if options["model"] == _BUNDLED else options["model"])
    choice = RowChoice(**{name: options[name] for name in ("label", "speaker", "exclude")})
    data, found = answers_for(source, model, choice, options["folder_labels"], options["jobs"])
    say(*data.notes, data.describe())
    return data, scores_of(model, data, found, options["by"])


def _printed(results: Iterable["Evaluation"], data: "Dataset") -> list["Evaluation"]:
    """Each as soon as it is there."""
    done = []
    for result in results:
        click.echo(f"{result}\n")
        done.append(result)
    if len(done) > 1:
        click.echo(aligned([result.summary_row() for result in done]))
    if not sys.stdout.isatty():  # a saved result must not lose what standard error said
        click.echo("\n".join(map(printable, [*data.notes, data.describe()])))
    return done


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
@click.option(
    "--model",
    is_flag=False,
    flag_value=_BUNDLED,
    metavar="[FILE]",
    help="Score a model from `train`, or the bundled one, in place of training.",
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
@shared.force
@recipe_options(but=("features",))
def evaluate(source: Path, **options: Any) -> None:
    """Score classifiers on speakers that they were not trained on.

    SOURCE is a feature table, ours or another program's, or anything that `extract` takes.
    """
    classifiers, report, found = _classifiers(options), options["report"], source
    if report:
        found = shared.checked_source(source, report, options, ours=is_report)
    results: Iterable[Evaluation]
    if options["model"]:
        data, result = _scored_model(found, options)
        results, settings = [result], {"model": options["model"]}
    else:
        data = shared.dataset_from(found, options, levelled=not options["preset"])
        results = _trained_and_tested(classifiers, data, options)
        settings = {name: options[name] for name in _SHOWN_FOR_TRAINING}
        settings["select"] = shared.selector_from(options)

    about = {"source": click.format_filename(source), "label": data.label_column}
    results = list(results) if options["as_json"] else _printed(results, data)
    if options["as_json"]:
        rows = {"features": data.feature_names, "rows": len(data.y), "notes": data.notes}
        click.echo(json.dumps(about | rows | {"results": [r.to_dict() for r in results]}, indent=1))
    if report:
        settings = about | settings | {"exclude": options["exclude"]}
        settings = {name: value for name, value in settings.items() if value not in (None, {})}
        evaluation_report(results, data, settings).save(report)
