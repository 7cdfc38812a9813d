"""Feature selection by swarms and evolution, as scikit-learn selectors."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import Any

from pyvoice._base.extras import require

require("sklearn", "train", "pyvoice.selection")

from pyvoice._base.arrays import Array
from pyvoice._base.checks import chosen_names
from pyvoice.extraction.families import family_of
from pyvoice.selection.base import Selector
from pyvoice.selection.searches import (
    GeneticSelector,
    GreyWolfSelector,
    ParticleSwarmSelector,
    WolfSearchSelector,
)

__all__ = [
    "GeneticSelector",
    "GreyWolfSelector",
    "ParticleSwarmSelector",
    "Selector",
    "WolfSearchSelector",
    "kept_per_family",
    "make",
]

# With each, the settings of Weka's search.
_SEARCHES: dict[str, tuple[type[Selector], dict[str, Any]]] = {
    "pso": (ParticleSwarmSelector, {"mutation": 0.01}),
    "genetic": (GeneticSelector, {"mutation": 0.1}),
    "grey-wolf": (GreyWolfSelector, {}),
    "wolf": (WolfSearchSelector, {"escape": 0.2}),
}


def make(search: str, preset: str | None = None, **params: Any) -> Selector:
    """The selector for "pso", "genetic", "grey-wolf" or "wolf".

    ``preset="dgr"`` gives Weka's settings, with its pooled AUC and up to five passes.
    """
    kind, published = _SEARCHES[chosen_names([search], "search", tuple(_SEARCHES))[0]]
    if preset is not None:
        chosen_names([preset], "preset", ("dgr",))
        params = published | {"scoring": "pooled_auc", "repeats": 5} | params
    return kind(**params)


def kept_per_family(feature_names: Sequence[str], support: Array) -> list[dict[str, Any]]:
    """A row for each family of features, and one for all of them."""
    families = [family_of(name) or "other" for name in feature_names]
    sizes, kept = Counter(families), Counter(compress(families, support))
    sizes["all"], kept["all"] = sizes.total(), kept.total()
    return [
        {"family": name, "kept": kept[name], "of": n, "share": kept[name] / n}
        for name, n in sizes.items()
    ]
