"""Plans for a single family, shared by the feature functions."""

from typing import Any

from pyvoice._base.arrays import Array
from pyvoice._native import native
from pyvoice._native.options import Options
from pyvoice._plans.framing import Spectra, spectrum_options


def family_plan(
    name: str, float64: bool, sr: float, frames: Spectra, **options: Any
) -> native.Plan:
    spectrum = spectrum_options(sr, frames)
    return native.feature_plan(float64, {"families": [name], "spectrum": spectrum, **options})


def projection_plan(float64: bool, matrix: Array, **options: Any) -> native.Plan:
    """Multiplies the caller's frames by `matrix`."""
    projection: Options = {"matrix": matrix.ravel(), **options}
    spectrum = {"given_rows": matrix.shape[1]}
    return native.feature_plan(
        float64, {"families": ["projection"], "spectrum": spectrum, "projection": projection}
    )
