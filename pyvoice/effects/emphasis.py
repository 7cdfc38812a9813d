"""Pre-emphasis and its inverse."""

from typing import Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT64, Array, as_array, as_signal
from pyvoice._base.checks import real
from pyvoice._native import native
from pyvoice.errors import ParameterError


def _filter_states(zi: ArrayLike, y: Array) -> Array:
    states = as_array("zi", zi)
    try:
        return np.broadcast_to(states, (*y.shape[:-1], 1)).astype(FLOAT64).ravel()
    except ValueError:
        raise ParameterError(
            f"zi has shape {states.shape}; it must be one number or {(*y.shape[:-1], 1)}"
        ) from None


@overload
def preemphasis(
    y: ArrayLike, *, coef: float = ..., zi: ArrayLike | None = ..., return_zf: Literal[False] = ...
) -> Array: ...
@overload
def preemphasis(
    y: ArrayLike, *, coef: float = ..., zi: ArrayLike | None = ..., return_zf: Literal[True]
) -> tuple[Array, Array]: ...
def preemphasis(
    y: ArrayLike, *, coef: float = 0.97, zi: ArrayLike | None = None, return_zf: bool = False
) -> Array | tuple[Array, Array]:
    """Lift the high frequencies: ``y[t] - coef * y[t - 1]``.

    Parameters
    ----------
    y : array, shape (..., samples)
    zi : number or array of shape (..., 1), optional
        What is added to the first sample; ``2 * y[0] - y[1]`` by default.
    return_zf : bool
        Whether to also return the state to pass as `zi` with the next block.

    Examples
    --------
    >>> pyvoice.effects.preemphasis(np.ones(3), coef=0.5, zi=0)
    array([1. , 0.5, 0.5])
    """
    y = as_signal(y)
    coef = real("coef", coef)
    states = None if zi is None else _filter_states(zi, y)
    filtered = native.emphasis(y, False, coef, states, np.empty_like(y))
    return (filtered, y[..., -1:] * -coef) if return_zf else filtered


@overload
def deemphasis(
    y: ArrayLike, *, coef: float = ..., zi: ArrayLike | None = ..., return_zf: Literal[False] = ...
) -> Array: ...
@overload
def deemphasis(
    y: ArrayLike, *, coef: float = ..., zi: ArrayLike | None = ..., return_zf: Literal[True]
) -> tuple[Array, Array]: ...
def deemphasis(
    y: ArrayLike, *, coef: float = 0.97, zi: ArrayLike | None = None, return_zf: bool = False
) -> Array | tuple[Array, Array]:
    """The inverse of `preemphasis`, with the same arguments.

    Examples
    --------
    >>> np.allclose(pyvoice.effects.deemphasis(pyvoice.effects.preemphasis(y)), y, atol=1e-6)
    True
    """
    y = as_signal(y)
    coef = real("coef", coef)
    states = None if zi is None else _filter_states(zi, y)
    restored = native.emphasis(y, True, coef, states, np.empty_like(y))
    return (restored, restored[..., -1:] * coef) if return_zf else restored
