"""Changing the sample rate of a whole signal."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_array, as_signal, check_size
from pyvoice._base.checks import positive_real
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice.errors import MissingExtraError, ParameterError
from pyvoice.util import checked_axis, fix_length

IN_THE_CORE = ("soxr_hq", "kaiser_best", "kaiser_fast", "polyphase")
_BY_SOXR = ("soxr_vhq", "soxr_hq", "soxr_mq", "soxr_lq", "soxr_qq")
_BY_FFT = ("fft", "scipy")
_BY_SAMPLERATE = ("sinc_best", "sinc_medium", "sinc_fastest", "linear", "zero_order_hold")
QUALITIES = tuple(dict.fromkeys(IN_THE_CORE + _BY_SOXR + _BY_FFT + _BY_SAMPLERATE))
# Far above any real change of rate; soxr crashes or hangs at some ratios past it.
_MAX_RATIO = 4096
_SAMPLES_PER_CALL = 1 << 22


def check_quality(res_type: str) -> None:
    if res_type not in QUALITIES:
        raise ParameterError(f"res_type={res_type!r} is unknown; use {', '.join(QUALITIES)}")


def checked_ratio(orig_sr: float, target_sr: float) -> float:
    ratio = positive_real("target_sr", target_sr) / positive_real("orig_sr", orig_sr)
    if not 1 / _MAX_RATIO <= ratio <= _MAX_RATIO:
        raise ParameterError(
            f"rates of {orig_sr} and {target_sr} Hz are over {_MAX_RATIO} times apart; "
            "check that both are in Hz"
        )
    return ratio


def needs_soxr(ratio: float) -> bool:
    """Whether features of the result would tell the core's soxr_hq from soxr's own.

    After a rise in rate, the new top band holds nothing but the resampler's rounding noise.
    Spectral contrast measures that noise, and stored models have learnt soxr's.
    """
    return ratio > 1


def resampler_plan(float64: bool, *, padded: bool = True, **options: Any) -> native.Plan:
    return native.resampler_plan(float64, options, padded=padded)


def _by_soxr(row: Array, orig_sr: float, target_sr: float, res_type: str, padded: bool) -> Array:
    """A long row goes in pieces, between which Ctrl-C is seen. Padding it here saves a copy."""
    import soxr

    step = int(_SAMPLES_PER_CALL * min(1, orig_sr / target_sr))
    if len(row) <= step:
        return np.asarray(soxr.resample(row, orig_sr, target_sr, res_type))
    length = math.ceil(len(row) * (target_sr / orig_sr))
    out, filled = np.zeros(length + 1, row.dtype), 0
    stream = soxr.ResampleStream(orig_sr, target_sr, 1, row.dtype, res_type)
    for begin in range(0, len(row), step):
        piece = stream.resample_chunk(row[begin : begin + step], last=begin + step >= len(row))
        out[filled : filled + len(piece)] = piece
        filled += len(piece)
    return out[: length if padded else filled]


def _by_fft(signal: Array, length: int) -> Array:
    """Cuts or pads the spectrum of the whole signal, which is taken to repeat."""
    n_samples = signal.shape[-1]
    shorter = min(n_samples, length)
    spectrum = np.fft.rfft(signal)[..., : shorter // 2 + 1]
    if shorter % 2 == 0 and length != n_samples:
        # The shorter signal's Nyquist bin stands for two bins of the longer one.
        spectrum[..., -1] *= 2 if length < n_samples else 0.5
    return np.asarray(np.fft.irfft(spectrum, length) * (length / n_samples), signal.dtype)


def _by_samplerate(row: Array, ratio: float, res_type: str) -> Array:
    try:
        import samplerate
    except ImportError:
        raise MissingExtraError(
            f"res_type={res_type!r} needs another package; run `pip install samplerate`"
        ) from None
    try:
        return np.asarray(samplerate.resample(row, ratio, res_type), row.dtype)
    except samplerate.ResamplingError as error:
        raise ParameterError(f"res_type={res_type!r} cannot be used here: {error}") from None


def _resampled(
    signal: Array, orig_sr: float, target_sr: float, res_type: str, padded: bool
) -> Array:
    """With `padded`, the result may already have the length that `fix` asks for."""
    ratio, (*channels, n_samples) = target_sr / orig_sr, signal.shape
    if res_type in IN_THE_CORE and not (res_type == "soxr_hq" and needs_soxr(ratio)):
        plan = plan_for(
            resampler_plan,
            signal.itemsize == 8,
            orig_sr=orig_sr,
            target_sr=target_sr,
            res_type=res_type,
            padded=padded,
        )
        return plan.run(signal, np.empty((*channels, plan.columns(n_samples)), signal.dtype))
    native.check_signal(signal)
    if res_type in _BY_FFT:
        return _by_fft(signal, math.ceil(n_samples * ratio))
    rows = [
        _by_soxr(row, orig_sr, target_sr, res_type, padded)
        if res_type in _BY_SOXR
        else _by_samplerate(row, ratio, res_type)
        for row in signal.reshape(-1, n_samples)
    ]
    return (np.stack(rows) if len(rows) > 1 else rows[0]).reshape(*channels, len(rows[0]))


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
    y : array
        Audio, with time along `axis`.
    orig_sr, target_sr : float
        In Hz, at most 4096 times apart.
    res_type : str
        The filter, by librosa's names. The default, "soxr_hq", is both exact and fast.
        "kaiser_best", "kaiser_fast", "polyphase", "fft" (or "scipy"), "soxr_vhq", "soxr_mq",
        "soxr_lq" and "soxr_qq" each give their own response. "sinc_best", "sinc_medium",
        "sinc_fastest", "linear" and "zero_order_hold" need the `samplerate` package.
    fix : bool
        Whether to make the length exactly ``ceil(samples * target_sr / orig_sr)``, with
        `pyvoice.util.fix_length`, which takes `kwargs`.
    scale : bool
        Whether to keep the total energy, rather than the amplitude.

    Returns
    -------
    array
        float64 for float64 input, and otherwise float32.

    See Also
    --------
    ResampleStream : The same for audio that arrives in chunks.

    Examples
    --------
    >>> pyvoice.resample(y, orig_sr=22050, target_sr=16000).shape
    (16000,)
    """
    check_quality(res_type)
    ratio = checked_ratio(orig_sr, target_sr)
    y = as_array("y", y)
    axis = checked_axis(axis, y)
    signal = as_signal(y.swapaxes(axis, -1))
    if ratio == 1:
        native.check_signal(signal)
        return signal.swapaxes(axis, -1)
    check_size(signal.size * ratio, "check the rates, or work in parts")
    length = math.ceil(signal.shape[-1] * ratio)
    signal = _resampled(signal, float(orig_sr), float(target_sr), res_type, fix and not kwargs)
    if fix and signal.shape[-1] != length:
        signal = fix_length(signal, size=length, **kwargs)
    if scale:
        signal /= math.sqrt(ratio)
    return signal.swapaxes(axis, -1)
