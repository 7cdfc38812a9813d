"""A fitted estimator to bytes and back, through skops and a fixed list of types."""

import io
import json
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np
import skops.io
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.exceptions import InconsistentVersionWarning
from sklearn.svm import SVC
from sklearn.tree import BaseDecisionTree

from pyvoice.errors import ModelError
from pyvoice.model.archive import checked_size

# Model files name these, so moving or renaming one needs a new format version.
_TYPES = [
    f"{module}.{name}"
    for module, names in {
        "builtins": "bool dict float int list str tuple",
        "numpy": "bool dtype float32 float64 int32 int64 ndarray str_",
        "numpy.random.mtrand": "RandomState",
        "pyvoice.classifiers.bayes_net": "BayesNet MdlDiscretizer",
        "pyvoice.classifiers.cnn": "ConvolutionalNetwork",
        "pyvoice.classifiers.j48": "J48",
        "pyvoice.classifiers.kstar": "KStar",
        "pyvoice.classifiers.neighbours": "TunedNeighbors",
        "pyvoice.classifiers.oner": "OneR",
        "pyvoice.classifiers.ridor": "Ridor",
        "pyvoice.classifiers.rough_set": "RoughSet",
        "pyvoice.classifiers.sized": "WekaSized",
        "sklearn._loss._loss": "CyHalfBinomialLoss CyHalfMultinomialLoss",
        "_loss": "CyHalfBinomialLoss CyHalfMultinomialLoss",
        "sklearn._loss.link": "Interval LogitLink MultinomialLogit",
        "sklearn._loss.loss": "HalfBinomialLoss HalfMultinomialLoss",
        "sklearn.discriminant_analysis": "LinearDiscriminantAnalysis",
        "sklearn.dummy": "DummyClassifier",
        "sklearn.ensemble._bagging": "BaggingClassifier",
        "sklearn.ensemble._forest": "RandomForestClassifier",
        "sklearn.ensemble._gb": "GradientBoostingClassifier",
        "sklearn.ensemble._weight_boosting": "AdaBoostClassifier",
        "sklearn.linear_model._logistic": "LogisticRegression",
        "sklearn.naive_bayes": "CategoricalNB GaussianNB",
        "sklearn.neighbors._classification": "KNeighborsClassifier",
        "sklearn.neural_network._multilayer_perceptron": "MLPClassifier",
        "sklearn.neural_network._stochastic_optimizers": "AdamOptimizer SGDOptimizer",
        "sklearn.pipeline": "Pipeline",
        "sklearn.preprocessing._data": "MinMaxScaler StandardScaler",
        "sklearn.preprocessing._label": "LabelBinarizer",
        "sklearn.svm._classes": "SVC",
        "sklearn.tree._classes": "DecisionTreeClassifier DecisionTreeRegressor",
        "sklearn.tree._tree": "Tree",
    }.items()
    for name in names.split()
]


def _within(value: Any) -> Iterator[Any]:
    """The value and all that it holds, each once."""
    pending, seen = [value], set()
    while pending:
        if id(value := pending.pop()) in seen:
            continue
        seen.add(id(value))
        yield value
        if isinstance(value, np.ndarray):
            pending += list(value.flat) if value.dtype == object else []
        elif isinstance(value, list | tuple):
            pending += value
        else:
            pending += (
                value if isinstance(value, dict) else getattr(value, "__dict__", {})
            ).values()


def _check_types(stored: bytes) -> None:
    """skops by itself would also build any other class of scikit-learn, and many functions."""
    with checked_size(zipfile.ZipFile(io.BytesIO(stored))) as archive:
        schema = json.loads(archive.read("schema.json"))
    for node in _within(schema):
        if isinstance(node, dict) and "__loader__" in node:
            name = f"{node['__module__']}.{node['__class__']}"
            if name not in _TYPES or node["__loader__"] in ("FunctionNode", "MethodNode"):
                raise ModelError(f"{name} is not among the types that a model file may hold")


def _is_sound(part: Any) -> bool:
    """Compiled code follows these indices and sizes without checking them."""
    if isinstance(part, BaseDecisionTree) and hasattr(part, "tree_"):
        tree = part.tree_
        if not 0 < tree.node_count <= tree.capacity:
            return False
        inner = np.flatnonzero(tree.children_left != -1)
        children = np.array([tree.children_left[inner], tree.children_right[inner]])
        features = tree.feature[inner]
        known = (features >= 0) & (features < part.n_features_in_)
        return bool(((children > inner) & (children < tree.node_count) & known).all())
    if isinstance(part, GradientBoostingClassifier) and hasattr(part, "estimators_"):
        widths = {tree.n_features_in_ for tree in part.estimators_.flat}
        n_outputs = part._raw_predict_init(np.zeros((1, part.n_features_in_))).shape[1]
        return widths == {part.n_features_in_} and part.estimators_.shape[1] == n_outputs
    if isinstance(part, SVC) and hasattr(part, "support_"):
        n, k = len(part.support_), len(part._n_support)
        shapes = part.support_vectors_.shape, part._dual_coef_.shape, part._intercept_.shape
        expected = (n, part.n_features_in_), (k - 1, n), (k * (k - 1) // 2,)
        counted = part._n_support.min() >= 0 and part._n_support.sum() == n
        plain = part.kernel != "precomputed" and not len(part._probA) and not part._sparse
        return bool(shapes == expected and counted and plain)
    return True


def loads(stored: bytes) -> Any:
    _check_types(stored)
    # The probe rows tell whether another version of scikit-learn matters.
    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
        estimator = skops.io.loads(stored, trusted=_TYPES)
    if not all(map(_is_sound, _within(estimator))):
        raise ModelError("its estimator is damaged, or has settings that a model file cannot hold")
    return estimator


def dumps(estimator: Any) -> bytes:
    """Only what `loads` will take."""
    stored: bytes = skops.io.dumps(estimator, compression=zipfile.ZIP_DEFLATED)
    loads(stored)
    return stored
