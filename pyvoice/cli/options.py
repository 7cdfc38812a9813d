"""Options that several commands share."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import pyvoice

if TYPE_CHECKING:
    from pyvoice.corpus import Dataset

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
PATH = click.Path(path_type=Path)
SEARCHES = click.Choice(["pso", "genetic", "grey-wolf", "wolf"])


def together(*options: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _pairs(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> list[tuple[str, str]]:
    for text in texts:
        if "=" not in text:
            raise click.BadParameter(f"{text!r} has no '='")
    return [(name.strip(), value.strip()) for name, _, value in (t.partition("=") for t in texts)]


def _exclusions(context: Any, option: Any, texts: tuple[str, ...]) -> dict[str, list[str]]:
    pairs = _pairs(context, option, texts)
    return {name: [value for key, value in pairs if key == name] for name, _ in pairs}


def _value(text: str) -> Any:
    """A number, a list, true, false or null; or else the text."""
    try:
        return json.loads({"True": "true", "False": "false", "None": "null"}.get(text, text))
    except ValueError:
        return text


def _settings(context: Any, option: Any, texts: tuple[str, ...]) -> dict[str, Any]:
    return {name: _value(text) for name, text in _pairs(context, option, texts)}


def _features(_: click.Context, __: click.Parameter, text: str | None) -> list[str] | int | None:
    if text is None:
        return None
    return int(text) if text.isdecimal() else [name.strip() for name in text.split(",")]


jobs = click.option("-j", "--jobs", type=int, default=-1, help="At once; -1 for one per core.")
seed = click.option("--seed", type=click.IntRange(0, 2**31), default=0)
force = click.option("--force", is_flag=True, help="Replace an output that is another file.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
rows = together(
    click.option("--label", metavar="COLUMN", help="[default: label, gender or sex]"),
    click.option("--speaker", metavar="COLUMN", help="[default: speaker, client_id and the like]"),
    click.option(
        "--exclude",
        multiple=True,
        metavar="COLUMN=VALUE",
        callback=_exclusions,
        help="Leave these rows out; may be repeated.",
    ),
)
table = together(
    rows,
    click.option("--folder-labels", is_flag=True, help="Folders of any names are the labels."),
    click.option(
        "--features",
        callback=_features,
        help="Columns, families or wildcards with commas between, or a stack's number.",
    ),
    click.option("--cv", type=int, default=5, help="Folds."),
    seed,
    jobs,
)
classifier_settings = together(
    click.option(
        "--preset", type=click.Choice(["dgr", "stacking", "voxforge"]), help="A study's settings."
    ),
    click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="NAME=VALUE",
        callback=_settings,
        help="A setting of the classifier; may be repeated.",
    ),
)
search_settings = together(
    click.option(
        "--estimator",
        default="forest",
        help="Scores the subsets: forest, lda, knn or any classifier's name.",
    ),
    click.option("--population", type=int, default=20),
    click.option("--iterations", type=int, default=20),
    click.option(
        "--size-penalty",
        type=float,
        default=0.0,
        help="The score that keeping every feature costs.",
    ),
    click.option(
        "--cost-penalty",
        type=float,
        default=0.0,
        help="The score that all the extraction time costs.",
    ),
    click.option("--patience", type=int, help="Stop after this many iterations without a gain."),
    click.option("--time-limit", type=float, metavar="SECONDS", help="For each search."),
)
selection = together(
    click.option("--select", "search", type=SEARCHES, help="Select features, within each fold."),
    search_settings,
)


def selector_from(options: dict[str, Any], **more: Any) -> Any:
    if not options["search"]:
        return None
    names = ("population", "iterations", "size_penalty", "cost_penalty", "patience", "time_limit")
    estimator = options["estimator"]
    if estimator not in ("forest", "lda", "knn"):
        estimator = pyvoice.classifiers.make(estimator)
    settings = {name: options[name] for name in names}
    return pyvoice.selection.make(
        options["search"], estimator=estimator, random_state=options["seed"], **settings, **more
    )


def classifier_from(name: str, options: dict[str, Any]) -> Any:
    settings = {"random_state": options["seed"], **options["settings"]}
    return pyvoice.classifiers.make(name, options["preset"], **settings)


def reading_options(options: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `read_dataset`, with an extractor if any of its options were given."""
    from pyvoice.cli.recipe import extractor_from
    from pyvoice.corpus.dataset import families_in

    features = options["features"]
    chosen = {name: options[name] for name in ("label", "speaker", "features", "folder_labels")}
    chosen |= {"exclude": options["exclude"] or None, "n_jobs": options["jobs"]}
    if extractor_from(options | {"features": None}) is None:
        return chosen
    extractor = extractor_from(options | {"features": features and families_in(features)})
    return chosen | {"extractor": extractor}


def checked_source(source: Path, output: Path, options: dict[str, Any], ours: Any) -> Any:
    """What to read, once it is clear that `output` can be written and is none of its files."""
    from pyvoice._base.files import check_output
    from pyvoice.corpus.reading import opened

    found = opened(source, options["features"], options["folder_labels"])
    is_corpus = isinstance(found, pyvoice.corpus.Corpus)
    inputs = found.inputs() if is_corpus else [source.with_name(f"{source.name}.json")]
    check_output(output, source, inputs, ours=ours, force=options["force"])
    return found if is_corpus else source


def dataset_from(source: Any, options: dict[str, Any], levelled: bool = False) -> "Dataset":
    """Says on standard error what it holds."""
    import pyvoice.evaluation as evaluation
    from pyvoice.cli.running import say

    data = pyvoice.corpus.read_dataset(source, **reading_options(options))
    data = evaluation.levelled(data) if levelled else data
    say(*data.notes, data.describe())
    return data
