"""`pyvoice train`"""

import warnings
from pathlib import Path
from typing import Any

import click

import pyvoice
from pyvoice._base.files import check_output
from pyvoice.cli import options as shared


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
@shared.table
@shared.selection
def train(
    source: Path, output: Path, classifier: str, non_speech: Path | None, **options: Any
) -> None:
    """Score a classifier with speakers kept apart, then write a model for `predict`.

    SOURCE is a feature table, or anything that `extract` takes.
    """
    check_output(output, source)
    settings = options["settings"] | ({"non_speech": non_speech} if non_speech else {})
    settings |= {"preset": options["preset"]} if options["preset"] else {}
    settings |= {"random_state": options["seed"], "cv": options["cv"], "n_jobs": options["jobs"]}
    settings |= {name: options[name] for name in ("label", "speaker", "features")}
    selector = shared.selector_from(options, n_jobs=options["jobs"])
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*may be optimistic")  # it is in the notes
        model = pyvoice.train(
            source, classifier, select=selector, exclude=options["exclude"] or None, **settings
        )
    model.save(output)
    for note in model.notes:
        click.echo(note, err=True)
    scores = model.scores
    click.echo(
        f"Wrote {output}. Balanced accuracy {scores['balanced_accuracy']:.3f} "
        f"({scores['interval'][0]:.3f} to {scores['interval'][1]:.3f}); {scores['protocol']}."
    )
