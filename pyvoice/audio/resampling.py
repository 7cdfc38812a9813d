"""Changing the sample rate, through soxr."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_array, as_signal, check_size
from pyvoice._base.checks import positive_real
from pyvoice._native import native
from pyvoice.errors import ParameterError
from pyvoice.util import checked_axis, fix_length

QUALITIES = ("soxr_vhq", "soxr_hq", "soxr_mq", "soxr_lq", "soxr_qq")
# Far above any real change of rate; soxr crashes or hangs at some ratios past it.
_MAX_RATIO = 4096
_SAMPLES_PER_CALL = 1 << 22


def check_quality(res_type: str) -> None:
    if res_type not in QUALITIES:
        raise ParameterError(f"res_type={res_type!r} is not supported; use {', '.join(QUALITIES)}")


def _checked_ratio(orig_sr: float, target_sr: float) -> float:
    ratio = positive_real("target_sr", target_sr) / positive_real("orig_sr", orig_sr)
    if not 1 / _MAX_RATIO <= ratio <= _MAX_RATIO:
        raise ParameterError(
            f"rates of {orig_sr} and {target_sr} Hz are over {_MAX_RATIO} times apart; "
            "check that both are in Hz"
        )
    return ratio


class StreamResampler:
    """Call it with each chunk of one channel, and whether that is the last."""

    def __init__(
        self, orig_sr: float, target_sr: float, dtype: Any = np.float32, res_type: str = "soxr_hq"
    ) -> None:
        self._stream = None
        if _checked_ratio(orig_sr, target_sr) != 1:
            import soxr

            self._stream = soxr.ResampleStream(orig_sr, target_sr, 1, dtype, res_type)

    def __call__(self, chunk: Array, last: bool) -> Array:
        resampled: Array = self._stream.resample_chunk(chunk, last) if self._stream else chunk
        return resampled


def resampled_blocks(blocks: Iterable[tuple[Array, float]], sr: float) -> Iterator[Array]:
    """Successive float32 pieces of one channel, each with its rate, as pieces at `sr`."""
    for rate, run in groupby(blocks, itemgetter(1)):
        resampler = StreamResampler(rate, sr)
        n_taken = n_given = 0
        for samples, _ in run:
            piece = resampler(samples, False)
            n_taken, n_given = n_taken + len(samples), n_given + len(piece)
            yield piece
        rest = resampler(np.empty(0, np.float32), True)
        yield np.pad(rest, (0, max(0, math.ceil(n_taken * (sr / rate)) - n_given - len(rest))))


def _resampled(
    row: Array, orig_sr: float, target_sr: float, res_type: str, least_length: int
) -> Array:
    """A long row goes in pieces, between which Ctrl-C is seen. Padding it here saves a copy."""
    import soxr

    step = int(_SAMPLES_PER_CALL * min(1, orig_sr / target_sr))
    if len(row) <= step:
        return np.asarray(soxr.resample(row, orig_sr, target_sr, res_type))
    out, filled = np.zeros(math.ceil(len(row) * target_sr / orig_sr) + 1, row.dtype), 0
    resampler = StreamResampler(orig_sr, target_sr, row.dtype, res_type)
    for begin in range(0, len(row), step):
        piece = resampler(row[begin : begin + step], begin + step >= len(row))
        out[filled : filled + len(piece)] = piece
        filled += len(piece)
    return out[: max(filled, least_length)]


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
    ratio = _checked_ratio(orig_sr, target_sr)
    y = as_array("y", y)
    axis = checked_axis(axis, y)
    signal = as_signal(y.swapaxes(axis, -1))
    check_size(signal.size * ratio, "check the rates, or work in parts")
    native.check_signal(signal)
    if ratio != 1:
        *channels, n_samples = signal.shape
        least = math.ceil(n_samples * ratio) if fix and not kwargs else 0
        rows = [
            _resampled(row, orig_sr, target_sr, res_type, least)
            for row in signal.reshape(-1, n_samples)
        ]
        signal = (np.stack(rows) if len(rows) > 1 else rows[0]).reshape(*channels, len(rows[0]))
        if fix:
            signal = fix_length(signal, size=math.ceil(n_samples * ratio), **kwargs)
        if scale:
            signal /= math.sqrt(ratio)
    return signal.swapaxes(axis, -1)
