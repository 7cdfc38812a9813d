"""A signal's harmonic and percussive parts."""

from typing import Any

from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_signal
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice._plans.framing import Framing, framing, stft_options
from pyvoice._plans.running import run_on_signal
from pyvoice._plans.windows import Window
from pyvoice.decompose import separation_options
from pyvoice.errors import ParameterError


def _plan(float64: bool, parts: tuple[str, ...], frames: Framing, **filters: Any) -> native.Plan:
    wanted = {part: part in parts for part in ("harmonic", "percussive")}
    return native.separation_plan(
        float64, stft_options(frames), separation_options(**filters) | wanted
    )


def _separate(
    y: ArrayLike,
    parts: tuple[str, ...],
    frames: Framing,
    *,
    mask: bool,
    **filters: Any,
) -> Array:
    if mask:
        raise ParameterError("mask=True is not supported for signals; use pyvoice.decompose.hpss")
    y = as_signal(y)
    return run_on_signal(plan_for(_plan, y.itemsize == 8, parts, frames, **filters), y)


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
        At least 1: by what factor a part's median must be the larger, for each part.

    Examples
    --------
    >>> pyvoice.effects.harmonic(y).shape == y.shape
    True
    """
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    parts = _separate(
        y, ("harmonic",), frames, kernel_size=kernel_size, power=power, mask=mask, margin=margin
    )
    return parts[..., 0, :]


def percussive(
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
    """The part of a signal that is broad in frequency, such as clicks. See `harmonic`."""
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    parts = _separate(
        y, ("percussive",), frames, kernel_size=kernel_size, power=power, mask=mask, margin=margin
    )
    return parts[..., 0, :]


def hpss(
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
) -> tuple[Array, Array]:
    """The harmonic and the percussive part, in one pass. See `harmonic`.

    Examples
    --------
    >>> np.allclose(sum(pyvoice.effects.hpss(y)), y, atol=1e-6)
    True
    """
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    both = _separate(
        y,
        ("harmonic", "percussive"),
        frames,
        kernel_size=kernel_size,
        power=power,
        mask=mask,
        margin=margin,
    )
    return both[..., 0, :], both[..., 1, :]
