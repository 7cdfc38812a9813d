"""Alkhawaldeh (2019): twenty learners on the 193 features, before and after three searches."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from pyvoice import classifiers, plot, selection
from pyvoice._base.arrays import Array
from pyvoice._learning.fitting import fitted
from pyvoice._learning.folds import k_folds
from pyvoice.corpus import Dataset, read_dataset
from pyvoice.evaluation.protocols import folds_for
from pyvoice.extraction.families import DEFAULT_FAMILIES, family_of
from pyvoice.plot.tables import fitted_line
from pyvoice.report import Report
from pyvoice.studies.runner import Job, Runner
from pyvoice.studies.shared import (
    APART,
    OWN,
    Settings,
    accuracies,
    binary_rows,
    scoring_job,
    side_by_side,
)

TITLE = "DGR (Alkhawaldeh 2019)"
CORPUS = "320 artificial voices of ITU-T P.50"
QUICK = {"rows": 600, "folds": 3, "repeats": 1, "epochs": 3, "iterations": 4}

_ACCURACIES = {"cnn_dgr_norm": 0.9997, "smo": 0.997, "ibk": 0.991, "kstar": 0.97}
_R_SQUARED = {
    ("mfcc", "chroma"): 0.332, ("chroma", "contrast"): 0.35, ("mel", "tonnetz"): 0.0062,
    ("mfcc", "tonnetz"): 0.0012, ("chroma", "mel"): 0.0004, ("contrast", "tonnetz"): 3.2e-6,
}  # fmt: skip
# The features kept of each family and of all, and the best learner afterwards.
_SEARCHES = {
    "genetic": ((22, 2, 53, 3, 1, 81), {"logistic": 0.997}),
    "pso": ((19, 2, 57, 4, 3, 85), {"svm_poly": 1.0}),
    "wolf": ((19, 3, 60, 2, 3, 87), {"random_forest": 0.994}),
}
_ALL = "all features"


def read(source: Any, settings: Settings, **options: Any) -> Dataset:
    return read_dataset(source, features=12, choose=partial(binary_rows, settings), **options)


def _search(selector: Any, X: Array, y: Array, speakers: Array | None) -> dict[str, Any]:
    selector = fitted(selector, X, y, speakers)
    return {"support": selector.get_support().tolist(), "history": selector.history_}


def _search_job(name: str, settings: Settings, data: Dataset, protocol: str) -> Job:
    iterations = 20 if settings.iterations is None else settings.iterations
    selector = selection.make(
        name, "dgr", iterations=iterations, random_state=settings.seed, progress=False
    )
    seconds = 20 * (1 + iterations * (1 + (name == "wolf"))) * len(data.y) * 1e-4
    speakers = data.speakers if protocol == APART else None
    arguments = {"selector": selector, "X": data.X, "y": data.y, "speakers": speakers}
    return Job(seconds=seconds, work=_search, arguments=arguments)


def compute(data: Dataset, settings: Settings, runner: Runner) -> None:
    n_folds, repeats, seed = settings.folds or 10, settings.repeats or 10, settings.seed
    folds = {
        protocol: folds_for(data.y, groups, cv=n_folds, repeats=repeats, seed=seed)[0]
        for protocol, groups in ((OWN, None), (APART, data.speakers))
    }
    outer = k_folds(data.y, data.speakers, min(n_folds, 5), seed)
    is_mfcc = np.array([family_of(name) == "mfcc" for name in data.feature_names])

    def learners(
        subset: str, protocol: str, parts: list[Any], masks: list[Array]
    ) -> dict[str, Job]:
        of_mfcc = [mask & is_mfcc if (mask & is_mfcc).any() else mask for mask in masks]
        return {
            f"{subset}/{protocol}/{name}": scoring_job(
                "dgr",
                name,
                settings,
                data,
                protocol=protocol,
                folds=parts,
                columns=of_mfcc if name.startswith("cnn") else masks,
            )
            for name in classifiers.names("dgr")
        }

    def after(search: str, masks: list[Array]) -> dict[str, Job]:
        optimistic = learners(search, OWN, folds[OWN], masks[:1] * len(folds[OWN]))
        return optimistic | learners(search, APART, outer, masks[1:])

    jobs: dict[str, Job] = {}
    for protocol, parts in folds.items():
        jobs |= learners(_ALL, protocol, parts, [np.ones_like(is_mfcc)] * len(parts))
    for search in _SEARCHES:
        jobs[f"{search}/0"] = _search_job(search, settings, data, OWN)
        for number, (train, _) in enumerate(outer, 1):
            jobs[f"{search}/{number}"] = _search_job(search, settings, data.only(train), APART)
    runs, half = range(1 + len(outer)), np.arange(len(is_mfcc)) % 2 == 0
    runner.run(
        jobs, len(_SEARCHES) * sum(job.seconds for job in after("", [half for _ in runs]).values())
    )
    jobs = {}
    for search in _SEARCHES:
        jobs |= after(
            search, [np.array(runner.results[f"{search}/{run}"]["support"]) for run in runs]
        )
    runner.run(jobs)


def _learner_rows(
    results: dict[str, Any], subset: str, published: dict[str, float]
) -> list[dict[str, Any]]:
    rows = []
    for name in classifiers.names("dgr"):
        own, apart = (results[f"{subset}/{protocol}/{name}"] for protocol in (OWN, APART))
        sizes, precisions = zip(
            *((c["support"], c["precision"]) for c in own["per_class"].values()), strict=True
        )
        precision = {f"{OWN}: precision": float(np.average(precisions, weights=sizes))}
        rows.append(
            {
                "learner": name,
                "published accuracy": published.get(name),
                **precision,
                **side_by_side(own, apart),
            }
        )
    return rows


def _correlations(data: Dataset, report: Report) -> None:
    report.heading("Correlation between the families")
    report.text(
        "Each point is a clip, placed by the mean of each family's values. A high R² shows that "
        "two families overlap, not that either tells gender."
    )
    means = {name: data.with_features([name]).X.mean(axis=1) for name in DEFAULT_FAMILIES}
    units = {
        "mfcc": "dB",
        "chroma": "share",
        "mel": "power",
        "contrast": "dB",
        "tonnetz": "coordinate",
    }
    pairs, rows = list(combinations(DEFAULT_FAMILIES, 2)), []
    for a, b in pairs:
        slope, intercept, r_squared = fitted_line(means[a], means[b])
        rows.append(
            {
                "x": a,
                "y": b,
                "slope": slope,
                "intercept": intercept,
                "R²": r_squared,
                "published R²": _R_SQUARED.get((a, b)),
            }
        )
    panels = [
        partial(plot.correlation, means[a], means[b], f"{a} ({units[a]})", f"{b} ({units[b]})")
        for a, b in pairs
    ]
    report.figure("Scatter plots of each pair of families", panels, 4, (2.7, 2.4))
    report.table(rows, "correlations")


def write(data: Dataset, results: dict[str, Any], report: Report) -> None:
    report.heading("All features")
    report.text(
        "Repeated cross-validation, with clips split at random and with speakers kept apart. The "
        "two networks see only the MFCCs. Precision is weighted by class size, as in Weka, whose "
        "weighted recall is the accuracy. The paper gives figures for four of the learners."
    )
    rows = _learner_rows(results, _ALL, _ACCURACIES)
    report.figure(
        "Each learner's accuracy",
        [partial(plot.comparison, accuracies(rows, "learner"), "Accuracy")],
        size=(8, 5.5),
    )
    report.table(rows, "all_features")
    _correlations(data, report)

    report.heading("The searches")
    report.text(
        "The published protocol selects once on all rows, test rows included, so its scores after "
        "a search are optimistic. With speakers apart, each outer fold makes its own selection "
        "from its training speakers. The table counts the features kept."
    )
    kept = []
    for search, (counts, _) in _SEARCHES.items():
        runs = [
            found
            for key, found in results.items()
            if key.startswith(f"{search}/") and "support" in found
        ]
        once, *in_folds = (
            selection.kept_per_family(data.feature_names, run["support"]) for run in runs
        )
        for place, row in enumerate(once):
            apart = float(np.mean([fold[place]["share"] for fold in in_folds]))
            kept.append(
                {
                    "search": search,
                    "family": row["family"],
                    "of": row["of"],
                    "published share": counts[place] / (*(40, 12, 128, 7, 6), 193)[place],
                    f"{OWN}: kept": row["kept"],
                    f"{OWN}: share": row["share"],
                    f"{APART}: mean share": apart,
                }
            )
    histories = {search: results[f"{search}/0"]["history"] for search in _SEARCHES}
    report.figure(
        "The searches' progress", [partial(plot.search_progress, histories)], size=(6, 3.2)
    )
    report.table(kept, "selections")
    for search, (_, published) in _SEARCHES.items():
        report.heading(f"After the {search} search")
        report.text("The published protocol's columns are optimistic.")
        report.table(_learner_rows(results, search, published), f"after_{search}")
