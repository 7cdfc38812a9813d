"""The shape of spectra whose bins have frequencies of their own in each frame, or in no order."""

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_array
from pyvoice._base.checks import positive_real, real_within
from pyvoice.errors import ParameterError
from pyvoice.util import normalize


def are_moving(freq: ArrayLike) -> bool:
    hz = as_array("freq", freq)
    return hz.ndim > 1 or (hz.ndim == 1 and bool((hz[1:] < hz[:-1]).any()))


def _fitted(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Array:
    given = as_array(name, values)
    try:
        return np.broadcast_to(given[:, np.newaxis] if given.ndim == 1 else given, shape)
    except ValueError:
        raise ParameterError(f"{name} has shape {given.shape}; it must fit {shape}") from None


def centroid(S: Array, freq: ArrayLike) -> Array:
    weighted = _fitted("freq", freq, S.shape) * normalize(S, norm=1, axis=-2)
    means: Array = weighted.sum(axis=-2, keepdims=True)
    return means


def bandwidth(
    S: Array, freq: ArrayLike, *, centres: ArrayLike | None, norm: bool, p: float
) -> Array:
    p = positive_real("p", p)
    centres = centroid(S, freq) if centres is None else centres
    distances = np.abs(_fitted("freq", freq, S.shape) - _fitted("centroid", centres, S.shape))
    weights = normalize(S, norm=1, axis=-2) if norm else S
    spreads: Array = (weights * distances**p).sum(axis=-2, keepdims=True) ** (1 / p)
    return spreads


def rolloff(S: Array, freq: ArrayLike, *, roll_percent: float) -> Array:
    share = real_within("roll_percent", roll_percent, 1e-300, np.nextafter(1, 0))
    so_far = S.cumsum(axis=-2)
    beyond = np.where(so_far >= share * so_far[..., -1:, :], _fitted("freq", freq, S.shape), np.nan)
    edges: Array = np.fmin.reduce(beyond, axis=-2, keepdims=True)
    return edges
