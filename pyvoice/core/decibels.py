"""Conversions to and from decibels."""

import math
import warnings
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT64, Array, as_array, contiguous, working_type
from pyvoice._base.checks import optional_real, real
from pyvoice._native import native
from pyvoice.errors import ParameterError

Reference = float | ArrayLike | Callable[[Array], Any]
Axes = Literal["auto"] | int | tuple[int, ...] | None

_A_POLES_HZ = (20.598997, 107.65265, 737.86223, 12194.217)


def _channel_order(values: Array, axes: Axes) -> tuple[list[int], int]:
    """An order of the axes that puts the channels first, and how many of them there are."""
    every = range(values.ndim)
    if axes is None or axes == "auto":
        pooled = list(every if axes is None else every[-2:])
    else:
        try:
            pooled = list({every[axis] for axis in np.atleast_1d(axes)})
        except (IndexError, TypeError):
            raise ParameterError(f"axes={axes!r} does not fit shape {values.shape}") from None
    # Following the order in memory saves a copy of what `stft` returns.
    pooled.sort(key=lambda axis: -values.strides[axis])
    channels = [axis for axis in every if axis not in pooled]
    return channels + pooled, len(channels)


def _references(ref: Reference, values: Array, order: list[int], n_channel_axes: int) -> Array:
    """One reference value per channel."""
    channel_shape = values.transpose(order).shape[:n_channel_axes]
    if callable(ref):
        in_place = values.transpose(order[:n_channel_axes] + sorted(order[n_channel_axes:]))
        return np.array([ref(in_place[at]) for at in np.ndindex(channel_shape)], FLOAT64).ravel()
    refs = np.abs(as_array("ref", ref), dtype=FLOAT64)
    if refs.size == 1:
        return np.full(channel_shape, refs.item()).ravel()
    kept_shape = [n if axis in order[:n_channel_axes] else 1 for axis, n in enumerate(values.shape)]
    try:
        return np.broadcast_to(refs, kept_shape).flatten()
    except ValueError:
        raise ParameterError(
            f"a ref of shape {refs.shape} is not supported; give one value per channel, "
            f"shape {tuple(kept_shape)}, or choose other axes"
        ) from None


def _to_decibels(
    S: ArrayLike,
    amplitudes: bool,
    ref: Reference,
    amin: float,
    top_db: float | None,
    axes: Axes,
    floor_db: float | None,
) -> Any:
    values = as_array("S", S)
    if values.size == 0:
        raise ParameterError(f"S is empty (shape {values.shape}); pass at least one value")
    if values.dtype.kind == "c":
        meant = "np.abs(S)" if amplitudes else "np.abs(S)**2"
        warnings.warn(f"S is complex, so its magnitudes are used; pass {meant}", stacklevel=3)
        values = np.abs(values)
    elif amplitudes:
        values = np.abs(values, dtype=working_type(values))[...]
    order, n_channel_axes = _channel_order(values, axes)
    refs = _references(ref, values, order, n_channel_axes)
    ordered = contiguous(values.transpose(order), working_type(values))
    levels = np.empty_like(ordered)
    native.to_decibels(
        ordered.reshape(len(refs), -1),
        amplitudes,
        refs,
        real("amin", amin),
        optional_real("top_db", top_db),
        optional_real("floor_db", floor_db),
        levels.reshape(len(refs), -1),
    )
    return levels.transpose([order.index(axis) for axis in range(values.ndim)])[()]


def power_to_db(
    S: ArrayLike,
    *,
    ref: Reference = 1.0,
    amin: float = 1e-10,
    top_db: float | None = 80.0,
    axes: Axes = "auto",
    floor_db: float | None = None,
) -> Any:
    """Powers in decibels: ``10 * log10(max(S, amin) / ref)``.

    Parameters
    ----------
    S : array or number
    ref : number, one number per channel, or function of a channel such as ``np.max``
        The power that maps to 0 dB.
    amin : float
        The least power considered.
    top_db : float or None
        Levels are raised to this far below the channel's highest.
    axes : "auto", None, int or tuple of int
        The axes that make up one channel: by default the last two, and with None all.
    floor_db : float, optional
        A fixed lowest level, in place of `top_db`.

    Examples
    --------
    >>> pyvoice.power_to_db([1.0, 0.01, 0.0]).round(6)
    array([  0., -20., -80.])
    """
    return _to_decibels(S, False, ref, amin, top_db, axes, floor_db)


def amplitude_to_db(
    S: ArrayLike,
    *,
    ref: Reference = 1.0,
    amin: float = 1e-5,
    top_db: float | None = 80.0,
    axes: Axes = "auto",
    floor_db: float | None = None,
) -> Any:
    """Amplitudes in decibels: ``20 * log10(max(abs(S), amin) / ref)``. See `power_to_db`.

    Examples
    --------
    >>> pyvoice.amplitude_to_db([1.0, -0.1]).round(6)
    array([  0., -20.])
    """
    return _to_decibels(S, True, ref, amin, top_db, axes, floor_db)


def db_to_power(S_db: ArrayLike, *, ref: float = 1.0) -> Any:
    """The inverse of `power_to_db`: ``ref * 10 ** (S_db / 10)``."""
    return ref * np.exp(as_array("S_db", S_db) * (math.log(10) / 10))


def db_to_amplitude(S_db: ArrayLike, *, ref: float = 1.0) -> Any:
    """The inverse of `amplitude_to_db`: ``ref * 10 ** (S_db / 20)``."""
    return ref * np.exp(as_array("S_db", S_db) * (math.log(10) / 20))


def A_weighting(frequencies: ArrayLike, *, min_db: float | None = -80.0) -> Any:
    """The ear's gain in decibels at each frequency, by the A curve of IEC 61672.

    Parameters
    ----------
    frequencies : array or number
        In Hz.
    min_db : float or None
        The lowest gain. Without it, that at 0 Hz is minus infinity.

    Examples
    --------
    >>> pyvoice.A_weighting([0, 100, 1000]).round(1)
    array([-80. , -19.1,   0. ])
    """
    squares = np.square(as_array("frequencies", frequencies), dtype=FLOAT64)
    low, lower_middle, upper_middle, high = (squares + pole**2 for pole in _A_POLES_HZ)
    gains = (_A_POLES_HZ[-1] ** 2 * squares**2 / (low * high)) ** 2 / (lower_middle * upper_middle)
    with np.errstate(divide="ignore"):
        levels = 2.0 + 10 * np.log10(gains)
    return levels if min_db is None else np.maximum(levels, real("min_db", min_db))
