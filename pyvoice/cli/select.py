"""`pyvoice select`"""

import json
from pathlib import Path
from typing import Any

import click

from pyvoice.cli import options as shared
from pyvoice.cli.recipe import recipe_options


@click.command()
@click.argument("source", type=shared.PATH)
@click.option("--search", type=shared.SEARCHES, default="grey-wolf")
@shared.search_settings
@shared.table
@recipe_options(but=("features",))
@shared.as_json
def select(source: Path, **options: Any) -> None:
    """Search for the best subset of a table's features. Ctrl-C keeps the best so far.

    To score a search fairly use `evaluate --select`, and to use it `train --select`.
    """
    from pyvoice._base.text import aligned
    from pyvoice.evaluation.protocols import NO_SPEAKERS
    from pyvoice.selection import kept_per_family

    selector = shared.selector_from(options, cv=options["cv"], n_jobs=options["jobs"])
    data = shared.dataset_from(source, options, levelled=True)
    if data.speakers is None:
        click.echo(NO_SPEAKERS, err=True)
    selector.set_params(feature_names=data.feature_names).fit(data.X, data.y, data.speakers)
    kept = selector.get_feature_names_out().tolist()
    families = kept_per_family(data.feature_names, selector.get_support())
    if options["as_json"]:
        found = {"selected": kept, "families": families, "score": selector.best_score_}
        run = {"evaluations": selector.n_evaluations_, "stopped": selector.stopped_}
        click.echo(json.dumps(found | run | {"history": selector.history_}, indent=1))
        return
    early = "" if selector.stopped_ == "iterations" else f" (stopped by {selector.stopped_})"
    click.echo(
        f"{aligned(families)}\n\nKept: {','.join(kept)}\n\n"
        f"AUC {selector.best_score_:.4f}, the best of {selector.n_evaluations_} subsets{early}. "
        "The search chose by it, so it is optimistic."
    )
