"""Changing the sample rate, through soxr."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._arrays import Array, as_array, as_signal
from pyvoice._core import native
from pyvoice._core.options import positive_real
from pyvoice.errors import ParameterError
from pyvoice.util import checked_axis, fix_length

QUALITIES = ("soxr_vhq", "soxr_hq", "soxr_mq", "soxr_lq", "soxr_qq")
# Far above any real change of rate; soxr crashes or hangs at some ratios past it.
_MAX_RATIO = 4096


def check_quality(res_type: str) -> None:
    if res_type not in QUALITIES:
        raise ParameterError(f"res_type={res_type!r} is not supported; use {', '.join(QUALITIES)}")


def resample(
    y: ArrayLike,
    *,
    orig_sr: float,
    target_sr: float,
    res_type: str = "soxr_hq",
    fix: bool = True,
    scale: bool = False,
    axis: int = -1,
    **kwargs: Any,
) -> Array:
    """`y` at another sample rate.

    Parameters
    ----------
    res_type : {"soxr_vhq", "soxr_hq", "soxr_mq", "soxr_lq", "soxr_qq"}
    fix : bool
        Whether to make the length exactly ``ceil(samples * target_sr / orig_sr)``, with
        `pyvoice.util.fix_length`, which takes `kwargs`.
    scale : bool
        Whether to keep the total energy, rather than the amplitude.

    Examples
    --------
    >>> pyvoice.resample(y, orig_sr=22050, target_sr=16000).shape
    (16000,)
    """
    check_quality(res_type)
    ratio = positive_real("target_sr", target_sr) / positive_real("orig_sr", orig_sr)
    if not 1 / _MAX_RATIO <= ratio <= _MAX_RATIO:
        raise ParameterError(
            f"rates of {orig_sr} and {target_sr} Hz are over {_MAX_RATIO} times apart; "
            "check that both are in Hz"
        )
    y = as_array("y", y)
    axis = checked_axis(axis, y)
    signal = as_signal(y.swapaxes(axis, -1))
    native.check_signal(signal)
    if ratio != 1:
        import soxr

        *channels, n_samples = signal.shape
        rows = [
            soxr.resample(row, orig_sr, target_sr, res_type)
            for row in signal.reshape(-1, n_samples)
        ]
        signal = (np.stack(rows) if len(rows) > 1 else rows[0]).reshape(*channels, len(rows[0]))
        if fix:
            signal = fix_length(signal, size=math.ceil(n_samples * ratio), **kwargs)
        if scale:
            signal /= math.sqrt(ratio)
    return signal.swapaxes(axis, -1)
