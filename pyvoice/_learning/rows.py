"""Rows of features. Saved models use this, so it needs only NumPy."""

from typing import Any

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice.errors import ParameterError

_N_PROBES = 8


def checked_features(X: Any) -> Array:
    try:
        table = np.asarray(X, np.float64)
    except (TypeError, ValueError) as error:
        raise ParameterError(f"X must hold only numbers, in rows of one length ({error})") from None
    if table.ndim != 2 or not table.size:
        raise ParameterError(f"X has shape {table.shape}; it must be (rows, features)")
    if len(bad := np.argwhere(~np.isfinite(table))):
        row, place = bad[0]
        raise ParameterError(
            f"X has {len(bad)} NaN or infinite cells, the first in row {row}, column "
            f"{X.columns[place] if hasattr(X, 'columns') else place}; fill them in or drop their "
            "rows"
        )
    if (largest := np.abs(table).max()) > np.finfo(np.float32).max:
        raise ParameterError(f"X holds {largest:g}, which is too large to learn from; rescale it")
    return table


def synthetic_rows(X: Array) -> Array:
    """A few rows like those of `X` but nobody's: each value is a random quantile of its column."""
    shares = np.random.default_rng(0).uniform(0.02, 0.98, (X.shape[1], _N_PROBES))
    return np.array(list(map(np.quantile, X.T, shares))).T
