"""Changes to a signal that give another signal."""

from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._arrays import FLOAT64, Array, as_array, as_signal
from pyvoice._core import native
from pyvoice._core.options import integer, real
from pyvoice._framing import Framing, framing, stft_options
from pyvoice._plans import plan_for
from pyvoice._windows import Window
from pyvoice.errors import ParameterError

__all__ = ["harmonic", "preemphasis"]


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
    filtered = native.preemphasis(y, coef, states, np.empty_like(y))
    return (filtered, y[..., -1:] * -coef) if return_zf else filtered


def _pair(name: str, value: Any) -> tuple[Any, Any]:
    if not isinstance(value, tuple | list):
        return value, value
    if len(value) != 2:
        raise ParameterError(f"{name}={value!r} must be one number or (harmonic, percussive)")
    return value[0], value[1]


def _harmonic_plan(
    float64: bool, frames: Framing, kernel_size: Any, power: float, margin: Any
) -> native.Plan:
    widths = [integer("kernel_size", width) for width in _pair("kernel_size", kernel_size)]
    margins = [real("margin", value) for value in _pair("margin", margin)]
    options = {
        "time_width": widths[0],
        "frequency_width": widths[1],
        "power": power,
        "harmonic_margin": margins[0],
        "percussive_margin": margins[1],
    }
    return native.harmonic_plan(float64, stft_options(frames), options)


def harmonic(
    y: ArrayLike,
    *,
    kernel_size: int | tuple[int, int] = 31,
    power: float = 2.0,
    mask: bool = False,
    margin: float | tuple[float, float] = 1.0,
    n_fft: int = 2048,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
) -> Array:
    """The part of a signal that is steady in time, such as vowels, without its clicks and bursts.

    Parameters
    ----------
    y : array, shape (..., samples)
    kernel_size : int or (int, int)
        The widths of the median filters along time, in frames, and along frequency, in bins.
        31 has the fastest kernel.
    power : float
        How sharply each bin goes to the larger median; inf gives all of it.
    margin : float or (float, float)
        At least 1: by what factor the median along time must be the larger.

    Examples
    --------
    >>> pyvoice.effects.harmonic(y).shape == y.shape
    True
    """
    if mask:
        raise ParameterError("mask=True is not supported here, since a mask is not a signal")
    y = as_signal(y)
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    plan = plan_for(_harmonic_plan, y.itemsize == 8, frames, kernel_size, power, margin)
    return plan.run(y, np.empty_like(y))
