"""Feature models of format version 1, which held scikit-learn's estimators in skops's format.

That is a zip archive of arrays and of a tree of objects in JSON. Each object is read into a
stand-in that has its type's name and its attributes, and nothing of its class.
"""

import io
import json
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from pyvoice._learning.conversion import steps_of
from pyvoice._learning.conversion.ensembles import classes_of, with_votes
from pyvoice._learning.steps import Activation, Scale, Step
from pyvoice.model.archive import opened_zip
from pyvoice.model.stages import Stages, read_array


def _tree(state: dict[str, Any]) -> SimpleNamespace:
    nodes = state["nodes"]
    return SimpleNamespace(
        children_left=nodes["left_child"],
        children_right=nodes["right_child"],
        feature=nodes["feature"],
        threshold=nodes["threshold"],
        value=state["values"],
    )


def _stand_in(type_name: str, state: dict[str, Any], description: dict[str, Any]) -> Any:
    # Converting makes arrays of these sizes.
    if state.get("n_features_in_", 0) > len(description["feature_names"]):
        raise ValueError("a part takes more features than the model has")
    if len(state.get("classes_", ())) > len(description["labels"]):
        raise ValueError("a part has more classes than the model")
    if "_n_support" in state:
        state["n_support_"] = counts = state["_n_support"]
        if counts.sum() != len(state["support_vectors_"]):
            raise ValueError("an SVM's counts are not those of its vectors")
    return type(type_name, (SimpleNamespace,), {})(**state)


def _estimator(description: dict[str, Any], payload: bytes) -> Any:
    archive = opened_zip(io.BytesIO(payload))

    @cache
    def array(member: str) -> Any:
        return read_array(archive, member)[()]  # NumPy's scalars were stored as arrays

    def value(node: dict[str, Any]) -> Any:
        content = node.get("content", [])
        match node["__loader__"]:
            case "JsonNode":
                return json.loads(content)
            case "NdArrayNode" if node["type"] == "numpy":
                return array(node["file"])
            case "NdArrayNode" | "ListNode" | "TupleNode":
                return list(map(value, content))
            case "DictNode":
                return {key: value(item) for key, item in content.items()}
            case "TreeNode":
                return _tree(value(content))
            case "ObjectNode":
                state = value(content) if content else None
                return _stand_in(node["__class__"], state or {}, description)
        return None  # such as a loss or a random state, which only fitting needs

    return value(json.loads(archive.read("schema.json")))


def migrated(description: dict[str, Any], payload: bytes) -> Stages:
    estimator, labels = _estimator(description, payload), description["labels"]
    if np.asarray(classes_of(estimator)).tolist() != labels:
        raise ValueError("the labels are not the estimator's")
    calibration: list[Step] = []
    if (sharpness := description["sharpness"]) is not None:
        scale = Scale(centres=np.zeros(len(labels)), spreads=np.full(len(labels), 1 / sharpness))
        calibration = [scale, Activation("softmax")]
    classifier = with_votes(estimator, margins=True) if len(labels) > 2 else steps_of(estimator)
    return Stages(preparation=[], classifier=classifier, calibration=calibration, strangeness=[])
