"""`pyvoice train`"""

import warnings
from pathlib import Path
from typing import Any

import click

import pyvoice
from pyvoice.cli import options as shared
from pyvoice.cli.recipe import recipe_options
from pyvoice.cli.running import say
from pyvoice.model.archive import is_model_file


@click.command()
@click.argument("source", type=shared.PATH)
@click.option("-o", "--output", required=True, type=shared.PATH, help="The model file.")
@click.option(
    "--classifier",
    default="svm_rbf",
    metavar="NAME",
    help="Or voice_net, the bundled model's network.",
)
@shared.classifier_settings
@click.option("--non-speech", type=shared.PATH, help="For voice_net: sounds without speech.")
@click.option(
    "--speech-only/--any-sound",
    default=None,
    help="Whether other sounds get no_speech.  [default: if the clips are speech]",
)
@shared.table
@shared.selection
@shared.force
@recipe_options(but=("features",))
def train(
    source: Path, output: Path, classifier: str, non_speech: Path | None, **options: Any
) -> None:
    """Score a classifier with speakers kept apart, then write a model for `predict`.

    SOURCE is a feature table, or anything that `extract` takes.
    """
    found = shared.checked_source(source, output, options, ours=is_model_file)
    settings = options["settings"] | ({"non_speech": non_speech} if non_speech else {})
    settings |= {"preset": options["preset"]} if options["preset"] else {}
    settings |= {"random_state": options["seed"], "cv": options["cv"]}
    settings |= {"speech_only": options["speech_only"], **shared.reading_options(options)}
    selector = shared.selector_from(options, n_jobs=options["jobs"])
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*may be optimistic")  # it is in the notes
        model = pyvoice.train(found, classifier, select=selector, **settings)
    model.save(output, force=options["force"])
    say(*model.notes)
    scores = model.scores
    click.echo(
        f"Wrote {output}. Balanced accuracy {scores['balanced_accuracy']:.3f} "
        f"({scores['interval'][0]:.3f} to {scores['interval'][1]:.3f}); {scores['protocol']}."
    )
