"""Every classifier by name, with our defaults and with each study's settings."""

from typing import Any

from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from pyvoice._base.checks import chosen_names
from pyvoice._base.extras import require
from pyvoice.classifiers.bayes_net import BayesNet
from pyvoice.classifiers.cnn import ConvolutionalNetwork
from pyvoice.classifiers.j48 import J48
from pyvoice.classifiers.kstar import KStar
from pyvoice.classifiers.neighbours import TunedNeighbors
from pyvoice.classifiers.oner import OneR
from pyvoice.classifiers.ridor import Ridor
from pyvoice.classifiers.rough_set import RoughSet
from pyvoice.classifiers.scaling import QuantileScaler
from pyvoice.classifiers.sized import WekaSized
from pyvoice.errors import ParameterError

# Mel powers span ten orders of magnitude, so a beep or a click would swamp a mean and a deviation.
_QUANTILES, _UNIT_QUANTILES = QuantileScaler(), QuantileScaler(span=1)
_STANDARD, _UNIT = StandardScaler(), MinMaxScaler()
_BALANCED = {"class_weight": "balanced"}
_STUMP = DecisionTreeClassifier(max_depth=1, criterion="entropy")
_UNPRUNED = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2)
_FOREST = RandomForestClassifier(min_samples_leaf=3, class_weight="balanced_subsample")
_NEAREST = KNeighborsClassifier(1, algorithm="brute")

# Each is a scaler or None, and a classifier. J48 and KStar are scaled because they take values
# within 1e-5 for equal, and quiet mel bands are smaller than that.
_DEFAULTS: dict[str, tuple[Any, Any]] = {
    "bayes_net": (None, BayesNet()),
    "naive_bayes": (_QUANTILES, GaussianNB()),
    "mlp": (_QUANTILES, MLPClassifier((128,), alpha=1.0, max_iter=500, tol=1e-3)),
    "smo": (_UNIT_QUANTILES, SVC(kernel="linear", **_BALANCED)),
    "logistic": (_QUANTILES, LogisticRegression(C=0.1, max_iter=2000, **_BALANCED)),
    "svm_linear": (_QUANTILES, SVC(kernel="linear", C=0.1, **_BALANCED)),
    "svm_poly": (_QUANTILES, SVC(kernel="poly", coef0=1, **_BALANCED)),
    "svm_rbf": (_QUANTILES, SVC(**_BALANCED)),
    "lda": (_QUANTILES, LinearDiscriminantAnalysis()),
    "knn": (_QUANTILES, TunedNeighbors(cv=5)),
    "ibk": (_UNIT_QUANTILES, _NEAREST),
    "kstar": (_QUANTILES, KStar()),
    "adaboost": (None, AdaBoostClassifier(_STUMP, n_estimators=100)),
    "bagging": (None, BaggingClassifier(_UNPRUNED, n_estimators=30)),
    "j48": (_QUANTILES, J48()),
    "decision_tree": (None, DecisionTreeClassifier(min_samples_leaf=5, **_BALANCED)),
    "random_forest": (None, _FOREST),
    "gradient_boosting": (None, GradientBoostingClassifier(n_estimators=300, max_features="sqrt")),
    "oner": (None, OneR()),
    "ridor": (None, Ridor()),
    "rough_set": (None, RoughSet()),
    "cnn_dgr": (None, ConvolutionalNetwork("dgr")),
    "cnn_dgr_norm": (_QUANTILES, ConvolutionalNetwork("dgr")),
    "cnn_stacked": (_QUANTILES, ConvolutionalNetwork("stacked", epochs=10)),
}

# Weka's rate of 0.3 is for squared error, whose gradient is at most a quarter of cross-entropy's.
_WEKA_MLP = MLPClassifier(
    "weka", activation="logistic", solver="sgd", learning_rate_init=0.3 / 4, momentum=0.2,
    nesterovs_momentum=False, batch_size=1, alpha=0, max_iter=500, n_iter_no_change=500,
)  # fmt: skip
_DGR_NETWORK = ConvolutionalNetwork("dgr", epochs=1000, class_weight=None)
_PRESETS: dict[str, dict[str, tuple[Any, Any]]] = {
    "dgr": {
        "bayes_net": _DEFAULTS["bayes_net"],
        "naive_bayes": (_STANDARD, GaussianNB()),
        "mlp": (MinMaxScaler((-1, 1)), _WEKA_MLP),
        "smo": (_UNIT, SVC(kernel="linear")),
        "logistic": (_STANDARD, LogisticRegression(C=5e7, max_iter=10000, tol=1e-8)),
        **{f"svm_{k}": (None, SVC(kernel=k, gamma="auto")) for k in ("linear", "poly", "rbf")},
        "lda": (None, LinearDiscriminantAnalysis()),
        "cnn_dgr": (None, _DGR_NETWORK),
        "cnn_dgr_norm": (_STANDARD, _DGR_NETWORK),
        "ibk": (_UNIT, _NEAREST),
        "kstar": (None, KStar()),
        "adaboost": (None, AdaBoostClassifier(_STUMP, n_estimators=10)),
        "bagging": (None, BaggingClassifier(_UNPRUNED)),
        "j48": (None, J48()),
        "random_forest": (None, RandomForestClassifier(criterion="entropy", max_features="weka")),
        **{name: _DEFAULTS[name] for name in ("oner", "ridor", "rough_set")},
    },
    "stacking": {
        "knn": (None, TunedNeighbors(scoring="accuracy")),
        "lda": (None, LinearDiscriminantAnalysis()),
        "mlp": (None, MLPClassifier((256,), "logistic", alpha=1e-3, batch_size=128, max_iter=600)),
        "cnn_stacked": (None, ConvolutionalNetwork("stacked", epochs=100, class_weight=None)),
    },
    "voxforge": {
        "decision_tree": (_STANDARD, DecisionTreeClassifier()),
        "random_forest": (_STANDARD, RandomForestClassifier(5)),
        "gradient_boosting": (_STANDARD, GradientBoostingClassifier()),
        "svm_rbf": (_STANDARD, SVC()),
        "mlp": (_STANDARD, MLPClassifier()),
    },
}


def _entries(preset: str | None) -> dict[str, tuple[Any, Any]]:
    if preset is None:
        return _DEFAULTS
    return _PRESETS[chosen_names([preset], "preset", tuple(_PRESETS))[0]]


def names(preset: str | None = None) -> list[str]:
    """The names that `make` takes: all, or those of the study "dgr", "stacking" or "voxforge"."""
    return list(_entries(preset))


def make(name: str, preset: str | None = None, **params: Any) -> Any:
    """A new, seeded scikit-learn classifier, in a pipeline if it needs its features scaled.

    `preset` gives a study's own settings, and `params` go to the classifier.

    Examples
    --------
    >>> pyvoice.classifiers.make("svm_rbf", C=3)[-1]
    SVC(C=3, class_weight='balanced', random_state=0)
    """
    entries = _entries(preset)
    chosen_names([name], f"{preset} classifier" if preset else "classifier", tuple(entries))
    if name.startswith("cnn"):
        require("torch", "cnn", name)
    scaler, classifier = entries[name]
    known = classifier.get_params()
    if "random_state" in known:
        params.setdefault("random_state", 0)
    else:
        params.pop("random_state", None)  # there is nothing random to seed
    if unknown := set(params) - set(known):
        raise ParameterError(f"{name} has no setting {min(unknown)!r}; it has {', '.join(known)}")
    classifier = clone(classifier).set_params(**params)
    if "weka" in (known.get("hidden_layer_sizes"), known.get("max_features")):
        classifier = WekaSized(classifier)
    return Pipeline([("scale", clone(scaler)), ("classify", classifier)]) if scaler else classifier
