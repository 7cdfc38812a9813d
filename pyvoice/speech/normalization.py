"""Cepstral mean and variance normalisation."""

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT64, Array, as_array, working_type
from pyvoice._base.checks import flag
from pyvoice.errors import ParameterError
from pyvoice.util import checked_axis


def cmvn(features: ArrayLike, *, variance: bool = True, axis: int = -2) -> Array:
    """Give each feature a mean of 0 and, with `variance`, a standard deviation of 1 over time.

    `axis` is time: -2 for `fbank` and `mfcc`, -1 for `pyvoice.feature`. A constant becomes 0.

    Examples
    --------
    >>> pyvoice.speech.cmvn([[1.0, 5.0], [3.0, 5.0]])
    array([[-1.,  0.],
           [ 1.,  0.]])
    """
    values = as_array("features", features)
    axis, dtype = checked_axis(axis, values), working_type(values)
    if values.size == 0:
        return values.astype(dtype)
    # Counted from the first frame, a constant is exactly zero, with no rounding noise to scale up.
    with np.errstate(invalid="ignore"):
        centred: Array = np.subtract(values, values.take([0], axis), dtype=dtype)
    by_time, n_frames = centred.swapaxes(axis, -1), values.shape[axis]
    means = np.einsum("...t->...", by_time, dtype=FLOAT64) if dtype.kind == "f" else np.nan
    if not np.isfinite(means).all():
        raise ParameterError("features must be real and finite; replace NaN and inf first")
    by_time -= np.asarray(means / n_frames, dtype)[..., np.newaxis]
    if flag("variance", variance):
        spread = np.sqrt(np.einsum("...t,...t->...", by_time, by_time, dtype=FLOAT64) / n_frames)
        by_time /= np.where(spread > 0, spread, 1).astype(dtype)[..., np.newaxis]
    return centred
