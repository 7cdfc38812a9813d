"""scikit-learn's classifiers, but for trees and ensembles."""

from itertools import combinations
from typing import Any

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._learning.conversion.registry import converts, unsupported
from pyvoice._learning.steps import (
    Activation,
    Gaussians,
    Kernel,
    Linear,
    Lookup,
    Neighbours,
    Scale,
    Step,
)
from pyvoice._learning.steps.distances import METRICS

_SOFTMAX = Activation("softmax")
_OTHER_NAMES = {"l1": "manhattan", "cityblock": "manhattan", "l2": "euclidean"}
_OTHER_NAMES |= {"p": "minkowski", "infinity": "chebyshev", "nan_euclidean": "euclidean"}


def _logits(weights: Array, biases: Array) -> Linear:
    """One output is the second class's against the first's."""
    if weights.shape[1] == 1:
        weights, biases = np.column_stack([0 * weights, weights]), np.append(0, biases)
    return Linear(weights=weights, biases=biases)


def _with_priors(log_priors: Array) -> list[Step]:
    return [Scale(centres=-log_priors, spreads=np.ones(len(log_priors))), _SOFTMAX]


@converts("LogisticRegression", "LinearDiscriminantAnalysis")
def _linear(model: Any) -> list[Step]:
    return [_logits(model.coef_.T, model.intercept_), _SOFTMAX]


@converts("MLPClassifier")
def _perceptron(network: Any) -> list[Step]:
    steps: list[Step] = []
    for weights, biases in zip(network.coefs_[:-1], network.intercepts_[:-1], strict=True):
        steps += [Linear(weights=weights, biases=biases), Activation(network.activation)]
    return [*steps, _logits(network.coefs_[-1], network.intercepts_[-1]), _SOFTMAX]


@converts("GaussianNB")
def _gaussian(bayes: Any) -> list[Step]:
    densities = Gaussians(means=bayes.theta_, variances=bayes.var_)
    return [densities, *_with_priors(np.log(bayes.class_prior_))]


@converts("CategoricalNB")
def _categorical(bayes: Any) -> list[Step]:
    tables = [table.T for table in bayes.feature_log_prob_]
    return [Lookup.of(tables), *_with_priors(bayes.class_log_prior_)]


@converts("DummyClassifier")
def _constant(dummy: Any) -> list[Step]:
    priors, classes = dummy.class_prior_, dummy.classes_
    answers = {
        "prior": priors,
        "uniform": np.full(len(priors), 1 / len(priors)),
        "most_frequent": np.eye(len(priors))[priors.argmax()],
        "constant": (classes == dummy.constant).astype(float),
    }
    if dummy.strategy not in answers:
        raise unsupported("a classifier that answers at random")
    weights = np.zeros((dummy.n_features_in_, len(priors)))
    return [Linear(weights=weights, biases=answers[dummy.strategy])]


@converts("KNeighborsClassifier")
def _neighbours(model: Any) -> list[Step]:
    metric = _OTHER_NAMES.get(model.effective_metric_, model.effective_metric_)
    if metric not in (*METRICS, "minkowski") or callable(model.weights):
        raise unsupported(f"the metric {metric!r} with weights={model.weights!r}")
    # Of the metrics, only Minkowski's takes weights.
    weights, power = (
        model.effective_metric_params_.get("w"),
        model.effective_metric_params_.get("p"),
    )
    rows, steps = model._fit_X, list[Step]()  # scikit-learn has no public name for them
    if weights is not None:
        factors = np.diag(np.asarray(weights, float) ** (1 / power))
        rows, steps = rows @ factors, [Linear.unbiased(factors)]
    votes = Neighbours(
        rows=rows,
        classes=model._y,
        k=int(model.n_neighbors),
        metric=metric,
        power=float(power or 2),
        by_distance=model.weights == "distance",
    )
    return [*steps, votes, Activation("shares")]


def pair_margins(svm: Any) -> list[Step]:
    """For the classes (0, 1), (0, 2), ..., positive where the first of a pair is the likelier."""
    if callable(svm.kernel) or svm.kernel == "precomputed":
        raise unsupported("an SVM with a kernel of your own")
    n_classes, vectors = len(svm.classes_), svm.support_vectors_
    owners, columns = np.repeat(np.arange(n_classes), svm.n_support_), []
    for first, second in combinations(range(n_classes), 2):
        of_first, of_second = svm.dual_coef_[second - 1], svm.dual_coef_[first]
        columns.append(of_first * (owners == first) + of_second * (owners == second))
    sign = -1 if n_classes == 2 else 1  # scikit-learn turns a lone pair round
    weights, biases = sign * np.column_stack(columns), sign * svm.intercept_
    if svm.kernel == "linear":
        return [Linear(weights=vectors.T @ weights, biases=biases)]
    centring: list[Step] = []
    if svm.kernel == "rbf":  # or features far from zero would lose their digits in its squares
        centre = vectors.mean(axis=0)
        centring, vectors = [Scale(centres=centre, spreads=np.ones(len(centre)))], vectors - centre
    kernel = Kernel(
        function=svm.kernel,
        vectors=vectors,
        gamma=float(svm._gamma),  # the number that "scale" stood for has no public name
        offset=float(svm.coef0),
        degree=int(svm.degree),
    )
    return [*centring, kernel, Linear(weights=weights, biases=biases)]


def margin_sums(n_classes: int) -> Linear:
    """From the pairs' margins to each class's sum of them."""
    first, second = np.triu_indices(n_classes, 1)
    return Linear.unbiased(np.eye(n_classes)[first] - np.eye(n_classes)[second])


@converts("SVC", "NuSVC")
def _svm(svm: Any) -> list[Step]:
    return [*pair_margins(svm), margin_sums(len(svm.classes_))]
