"""What it costs to extract a subset's families."""

from collections.abc import Iterable

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice.errors import ParameterError
from pyvoice.extraction.families import FAMILIES, family_of

# Milliseconds that each family adds to the spectrum of 5 s of speech; see docs/performance.md.
_COSTS = dict.fromkeys(FAMILIES, 0.02) | {
    "tonnetz": 1.0,
    "voice": 2.5,
    "formants": 0.9,
    "formant_bandwidths": 0.9,
    "jitter": 0.7,
    "shimmer": 0.7,
    "hnr": 0.55,
    "cpps": 0.5,
    "pitch": 0.4,
    "intensity": 0.05,
    "dominant": 0.18,
    "chroma": 0.15,
    "contrast": 0.13,
}


def family_costs(feature_names: Iterable[str] | None) -> tuple[Array, Array]:
    """Each feature's family as a number, and each family's share of the cost of them all."""
    families = [family_of(name) for name in feature_names or ()]
    if not families or None in families:
        raise ParameterError(
            "cost_penalty needs the features' names, such as mfcc_0; "
            "pass feature_names=extractor.names"
        )
    present, numbers = np.unique(np.array(families), return_inverse=True)
    costs = np.array([_COSTS[family] for family in present])
    return numbers, costs / costs.sum()
