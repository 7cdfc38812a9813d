"""The classifiers of pyvoice.classifiers, which answer through these steps themselves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._learning.conversion.registry import converts, steps_of
from pyvoice._learning.networks import SHORTEST, layers_of
from pyvoice._learning.steps import (
    Activation,
    Bins,
    Columns,
    Convolution,
    Exceptions,
    KStarVotes,
    Linear,
    Lookup,
    MaxPool,
    Rules,
    Step,
    Trees,
)
from pyvoice._learning.steps.base import run_starts

# Weka takes numbers this close for equal.
TIE = 1e-6
_SHARES = Activation("shares")


def _just_below(cuts: Array) -> Array:
    """Steps send a value that is on a cut down. With these, it goes up."""
    lowered: Array = np.nextafter(cuts, -np.inf)
    return lowered


def _certain_of(codes: Sequence[int], model: Any) -> Lookup:
    return Lookup.of([np.eye(len(model.classes_))[codes]])


@converts("WekaSized")
def _sized(model: Any) -> list[Step]:
    return steps_of(model.estimator_)


@converts("BayesNet")
def _bayes_net(model: Any) -> list[Step]:
    return steps_of(model.discretizer_) + steps_of(model.tables_)


@converts("KStar")
def _kstar(model: Any) -> list[Step]:
    return [KStarVotes(rows=model.rows_, classes=model.codes_, blend=float(model.blend)), _SHARES]


@converts("OneR")
def _oner(model: Any) -> list[Step]:
    buckets = Bins.at([_just_below(model.borders_)])
    return [Columns(np.array([model.feature_])), buckets, _certain_of(model.codes_, model)]


@converts("J48")
def _j48(model: Any) -> list[Step]:
    tree = Trees(
        roots=np.zeros(1, int),
        features=model.features_,
        thresholds=np.maximum(_just_below(model.thresholds_ + TIE), model.thresholds_),
        left=model.children_[:, 0],
        right=model.children_[:, 1],
        values=model.counts_,
    )
    return [tree, _SHARES]


@converts("Ridor")
def _ridor(model: Any) -> list[Step]:
    features, thresholds, above = np.concatenate([np.empty((0, 3)), *model.rules_]).T
    rules = Rules(
        features=features.astype(int),
        lows=np.where(above, thresholds, -np.inf),
        highs=np.where(above, np.inf, thresholds),
        starts=run_starts(model.rules_),
    )
    return [rules, Exceptions(np.array(model.parents_, int)), _certain_of(model.codes_, model)]


def rough_set_rules(model: Any) -> Rules:
    """Its rules name bins, which are numbered in one series over the features that have cuts."""
    features, lows, highs = list[int](), list[float](), list[float]()
    for feature, cuts in enumerate(map(_just_below, model.cuts_)):
        if len(cuts):
            features += [feature] * (len(cuts) + 1)
            lows += [-np.inf, *cuts]
            highs += [*cuts, np.inf]
    return Rules(
        features=np.array(features, int)[model.rule_bins_],
        lows=np.array(lows)[model.rule_bins_],
        highs=np.array(highs)[model.rule_bins_],
        starts=model.rule_starts_,
    )


@converts("RoughSet")
def _rough_set(model: Any) -> list[Step]:
    # Far less than one vote, so the larger class decides only a tie or a row without a rule.
    votes = Linear(weights=model.rule_votes_, biases=1e-6 * model.class_shares_)
    return [rough_set_rules(model), votes, _SHARES]


@converts("ConvolutionalNetwork")
def _network(model: Any) -> list[Step]:
    steps: list[Step] = []
    if model.n_features_in_ < SHORTEST:
        steps.append(Linear.unbiased(np.eye(model.n_features_in_, SHORTEST)))
    channels = 1
    for place, layer in enumerate(layers_of(model.architecture, len(model.classes_))):
        weights, biases = model.weights_.get(f"{place}.weight"), model.weights_.get(f"{place}.bias")
        if layer.kind == "convolution":
            steps.append(Convolution(weights=weights, biases=biases, padding=layer.padding))
            channels = layer.size
        elif layer.kind == "linear":
            steps.append(Linear(weights=weights.T, biases=biases))
        elif layer.kind == "max_pool":
            steps.append(MaxPool(channels=channels, size=layer.size))
        elif layer.kind in ("relu", "leaky_relu"):
            steps.append(Activation(layer.kind))
    return [*steps, Activation("softmax")]
