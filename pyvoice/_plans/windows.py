"""Window specifications, as librosa takes them, to arrays."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT64, Array, as_array
from pyvoice._base.checks import integer, real
from pyvoice._native import native
from pyvoice.errors import ParameterError

Window: TypeAlias = str | tuple[Any, ...] | float | Callable[[int], ArrayLike] | ArrayLike

COSINE_TERMS = {
    "hann": (0.5, 0.5),
    "hamming": (0.54, 0.46),
    "blackman": (0.42, 0.5, 0.08),
    "blackmanharris": (0.35875, 0.48829, 0.14128, 0.01168),
    "nuttall": (0.3635819, 0.4891775, 0.1365995, 0.0106411),
    "flattop": (0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368),
    **dict.fromkeys(("boxcar", "ones", "rect", "rectangular"), (1.0,)),
}

# Each takes the length of the symmetric window, then the window's own parameters.
_OTHER_SHAPES: dict[tuple[str, int], Callable[..., Array]] = {
    ("bartlett", 0): np.bartlett,
    ("cosine", 0): lambda n: np.sin(np.pi * (np.arange(n) + 0.5) / n),
    ("kaiser", 1): np.kaiser,
    ("gaussian", 1): lambda n, std: np.exp(-0.5 * ((np.arange(n) - (n - 1) / 2) / std) ** 2),
}

_MAX_LENGTH = 1 << 20


def window_values(window: Window, length: Any, periodic: bool = True) -> Array:
    length = integer("win_length", length, least=1)
    if length > _MAX_LENGTH:
        raise ParameterError(f"a window of {length} samples is too long; use 1 to {_MAX_LENGTH}")
    if isinstance(window, int | float | np.number):
        window = ("kaiser", window)
    if isinstance(window, str):
        window = (window,)
    if isinstance(window, tuple) and window and isinstance(window[0], str):
        return _named(window[0], window[1:], length, periodic)

    values = as_array("window", window(length) if callable(window) else window)
    if values.shape != (length,) or values.dtype.kind == "c":
        raise ParameterError(
            f"window is {values.dtype} of shape {values.shape}; it must be {length} real values, "
            "or win_length must say how many it has"
        )
    return values.astype(FLOAT64)


def _named(name: str, parameters: tuple[Any, ...], length: int, periodic: bool) -> Array:
    if name in COSINE_TERMS and not parameters:
        return native.cosine_window(COSINE_TERMS[name], length, periodic)
    shape = _OTHER_SHAPES.get((name, len(parameters)))
    if shape is None:
        return _from_scipy((name, *parameters) if parameters else name, length, periodic)
    if length == 1:
        return np.ones(1)
    return shape(length + periodic, *(real("window", value) for value in parameters))[:length]


def _from_scipy(window: str | tuple[Any, ...], length: int, periodic: bool) -> Array:
    try:
        from scipy.signal import get_window
    except ImportError:
        raise ParameterError(
            f"window={window!r} is not supported without SciPy; install that, or use "
            f"{', '.join(COSINE_TERMS)}, bartlett, cosine, ('kaiser', beta), ('gaussian', std), "
            "an array or a function"
        ) from None
    try:
        return np.asarray(get_window(window, length, fftbins=periodic), FLOAT64)
    except (TypeError, ValueError) as error:
        raise ParameterError(f"window={window!r} is none of SciPy's windows: {error}") from None
