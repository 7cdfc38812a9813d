"""scikit-learn's trees and ensembles."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._learning.conversion.registry import converts, steps_of, unsupported
from pyvoice._learning.steps import Activation, Clip, Columns, Duels, Linear, Step, Sum, Trees
from pyvoice._learning.steps.rules import LEAF

# scikit-learn's trees round their input so.
_FLOAT32 = Activation("float32")
_SOFTMAX = Activation("softmax")


def _tree(estimator: Any) -> Trees:
    tree = estimator.tree_
    return Trees(
        roots=np.zeros(1, int),
        features=np.where(tree.children_left == -1, LEAF, tree.feature),
        thresholds=tree.threshold,
        left=tree.children_left,
        right=tree.children_right,
        values=tree.value[:, 0],
    )


def with_votes(estimator: Any, *, margins: bool) -> list[Step]:
    """As `steps_of`, but an SVM at the end counts each class's wins, as scikit-learn does."""
    last = estimator
    while hasattr(last, "steps"):
        last = last.steps[-1][1]
    steps = steps_of(estimator)
    if hasattr(last, "dual_coef_"):
        steps[-1] = Duels(with_margins=margins)
    return steps


def _member(estimator: Any, credit: Array, columns: Array, *, hard: bool) -> list[Step] | Trees:
    """Its probabilities, or if `hard` its answer, times the matrix `credit`."""
    if hasattr(estimator, "tree_"):
        tree = _tree(estimator)
        values = Activation("winner" if hard else "shares")(tree.values) @ credit
        features = np.where(tree.features == LEAF, LEAF, columns[tree.features])
        return replace(tree, features=features, values=values)
    steps = with_votes(estimator, margins=False)
    if hard or isinstance(steps[-1], Duels):
        steps.append(Activation("winner"))
    return [Columns(columns), *steps, Linear.unbiased(credit)]


def _summed(members: Iterable[list[Step] | Trees]) -> list[Step]:
    """Trees become one step, which is far quicker to load and to run."""
    members = list(members)
    if trees := [member for member in members if isinstance(member, Trees)]:
        return [_FLOAT32, Trees.joined(trees)]
    return [Sum([member for member in members if isinstance(member, list)])]


def _averaged(trees: list[Any], model: Any) -> list[Step]:
    credit, columns = np.eye(len(model.classes_)) / len(trees), np.arange(model.n_features_in_)
    return _summed(_member(tree, credit, columns, hard=False) for tree in trees)


@converts("DecisionTreeClassifier")
def _one_tree(tree: Any) -> list[Step]:
    return _averaged([tree], tree)


@converts("RandomForestClassifier", "ExtraTreesClassifier")
def _forest(forest: Any) -> list[Step]:
    return _averaged(forest.estimators_, forest)


def classes_of(estimator: Any) -> Array:
    classes: Array = (
        classes_of(estimator.steps[-1][1]) if hasattr(estimator, "steps") else estimator.classes_
    )
    return classes


@converts("BaggingClassifier")
def _bagging(bag: Any) -> list[Step]:
    shares = np.eye(len(bag.classes_)) / len(bag.estimators_)
    members = []
    for estimator, columns in zip(bag.estimators_, bag.estimators_features_, strict=True):
        credit = shares[classes_of(estimator)]  # its draw may have missed a class
        members.append(_member(estimator, credit, columns, hard=False))
    return _summed(members)


@converts("AdaBoostClassifier")
def _adaboost(boost: Any) -> list[Step]:
    n_classes, columns = len(boost.classes_), np.arange(boost.n_features_in_)
    # SAMME's logits (Zhu et al. 2009) are the shares of the votes times this, but for a constant.
    credit = np.eye(n_classes) * n_classes / (n_classes - 1) ** 2 / boost.estimator_weights_.sum()
    # There are fewer estimators than weights if one was perfect.
    weighted = zip(boost.estimators_, boost.estimator_weights_, strict=False)
    members = (_member(member, weight * credit, columns, hard=True) for member, weight in weighted)
    return [*_summed(members), _SOFTMAX]


@converts("GradientBoostingClassifier")
def _gradient_boosting(boost: Any) -> list[Step]:
    if boost.loss != "log_loss":
        raise unsupported(f"gradient boosting with loss={boost.loss!r}")
    # A round has a tree for each class, or for the second of two.
    credits = boost.learning_rate * np.eye(len(boost.classes_))[-len(boost.estimators_[0]) :]
    trees = []
    for stage in boost.estimators_:
        for tree, credit in zip(map(_tree, stage), credits, strict=True):
            trees.append(replace(tree, values=tree.values * credit))
    members: list[list[Step]] = [[Trees.joined(trees)]]
    if boost.init_ != "zero":
        least = float(np.finfo(float).eps)
        members.append([*steps_of(boost.init_), Clip(low=least, high=1 - least), Activation("log")])
    return [_FLOAT32, Sum(members), _SOFTMAX]
