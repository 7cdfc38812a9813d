"""The mu-law, which spends more levels on quiet samples."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT64, Array, as_array, check_size
from pyvoice._base.checks import positive_real
from pyvoice.errors import ParameterError


def _magnitudes(values: Array, remedy: str) -> Array:
    magnitudes: Array = np.abs(values, dtype=np.result_type(values, 1.0))[...]
    if not (largest := magnitudes.max(initial=0)) <= 1:
        raise ParameterError(f"x reaches {largest:g} times full scale; {remedy}")
    return magnitudes


def mu_compress(x: ArrayLike, *, mu: float = 255, quantize: bool = True) -> Any:
    """``sign(x) * log(1 + mu * abs(x)) / log(1 + mu)``, or the level that this falls in.

    Parameters
    ----------
    x : array of samples from -1 to 1
    mu : float
        The strength, and one less than the number of levels.
    quantize : bool
        Whether to give whole numbers, which run from -128 to 127 for ``mu=255``.

    Raises
    ------
    ParameterError
        If a sample is outside -1 to 1.

    Examples
    --------
    >>> pyvoice.mu_compress(np.array([-1, 0.01, 1]))
    array([-128,   29,  127])
    """
    mu, samples = positive_real("mu", mu), as_array("x", x)
    levels = _magnitudes(samples, "scale the samples to lie from -1 to 1")
    levels *= mu
    np.log1p(levels, out=levels)
    levels = np.copysign(levels, samples, out=levels).astype(FLOAT64, copy=False)
    levels /= np.log1p(mu)
    if not quantize:
        return levels[()]
    check_size(mu, "lower mu")
    edges = np.linspace(-1, 1, int(1 + mu))
    # Comparing with the nearest edge is many times quicker than searching them all.
    half = (len(edges) - 1) / 2
    codes = (levels * half + (half + 0.5)).astype(np.intp)
    return codes + (levels > edges.take(codes)) - len(edges) // 2


def mu_expand(x: ArrayLike, *, mu: float = 255.0, quantize: bool = True) -> Any:
    """The inverse of `mu_compress`, with the same arguments.

    Raises
    ------
    ParameterError
        If a value is not one that `mu_compress` gives.

    Examples
    --------
    >>> pyvoice.mu_expand(np.array([-128, 0, 29])).round(2)
    array([-1.  ,  0.  ,  0.01])
    """
    mu, levels = positive_real("mu", mu), as_array("x", x)
    if quantize:
        levels = levels * 2.0 / (1 + mu)
    samples = _magnitudes(levels, "check mu and quantize")
    samples *= float(np.log1p(mu))
    np.expm1(samples, out=samples)
    samples /= mu
    return np.copysign(samples, levels, out=samples)[()]
