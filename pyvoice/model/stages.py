"""A feature model's steps, to JSON and plain arrays and back."""

import io
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._learning.steps import KINDS, Step, applied, width_after
from pyvoice.model.archive import opened_zip


class Stages(NamedTuple):
    """`preparation` leads to `classifier` and on to `calibration`, and also to `strangeness`."""

    preparation: list[Step]
    classifier: list[Step]
    calibration: list[Step]
    strangeness: list[Step]  # one value, which is over 1 for a row unlike the training rows

    def probabilities(self, X: Array) -> Array:
        return applied([*self.preparation, *self.classifier, *self.calibration], X)

    def are_strange(self, X: Array) -> Array:
        if not self.strangeness:
            return np.zeros(len(X), bool)
        return applied([*self.preparation, *self.strangeness], X)[:, 0] > 1

    def check(self, n_features: int, n_labels: int) -> None:
        prepared = width_after(self.preparation, n_features)
        if width_after([*self.classifier, *self.calibration], prepared) != n_labels:
            raise ValueError("its steps do not give a probability for each label")
        if self.strangeness and width_after(self.strangeness, prepared) != 1:
            raise ValueError("its steps do not give one strangeness")


def dumps(stages: Stages) -> tuple[dict[str, Any], bytes]:
    """The steps as JSON, and the arrays that it names as an .npz file."""
    arrays: dict[str, Array] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, Step):
            return {name: plain(field) for name, field in value.stored().items()}
        if isinstance(value, np.ndarray):
            name = f"array_{len(arrays)}"
            arrays[name] = np.ascontiguousarray(value)
            return name
        return list(map(plain, value)) if isinstance(value, list) else value

    described, contents = (
        {name: plain(steps) for name, steps in stages._asdict().items()},
        io.BytesIO(),
    )
    np.savez(contents, **arrays)  # type: ignore[arg-type]
    return described, contents.getvalue()


def read_array(archive: Any, member: str) -> Array:
    with archive.open(member) as file:
        return np.lib.format.read_array(file, allow_pickle=False)


def loads(described: dict[str, Any], contents: bytes) -> Stages:
    archive = opened_zip(io.BytesIO(contents))
    # Each is read once, so that a small file cannot fill the memory by naming one again and again.
    unread = set(archive.namelist())

    def field_of(kind: Any, value: Any) -> Any:
        if kind == Array:
            unread.remove(f"{value}.npy")
            return read_array(archive, f"{value}.npy")
        if kind == list[list[Step]]:
            return [list(map(step_of, member)) for member in value]
        if type(value) is not kind and (type(value), kind) != (int, float):
            raise ValueError(f"{value!r} stands where a value of the type {kind.__name__} belongs")
        return value

    def step_of(entry: dict[str, Any]) -> Step:
        step: Any = KINDS[entry["kind"]]
        built: Step = step(**{f.name: field_of(f.type, entry[f.name]) for f in fields(step)})
        return built

    return Stages(**{name: list(map(step_of, described[name])) for name in Stages._fields})
