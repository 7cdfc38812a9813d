"""A clip given either way: as a file, or as an array with its rate."""

import os
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT32, Array, as_signal, mix_down
from pyvoice._base.checks import positive_real
from pyvoice._native import native
from pyvoice.audio.loading import AudioFile, check_decoded, load
from pyvoice.errors import ParameterError

Sound = ArrayLike | AudioFile
_SAMPLES_PER_BLOCK = 1 << 20


def is_file(clip: Any) -> bool:
    return isinstance(clip, str | os.PathLike | bytes) or hasattr(clip, "read")


def _is_array(clip: Any, sr: float | None) -> bool:
    if type(clip) is np.ndarray or not is_file(clip):
        return True
    if sr is not None:
        raise ParameterError(f"sr={sr} was given with a file, which has its own rate; leave it out")
    return False


def whole_clip(clip: Any, sr: float | None) -> tuple[Array, float]:
    """One channel at the clip's own rate, and that rate."""
    if not _is_array(clip, sr):
        return load(clip, sr=None)
    signal = as_signal(clip)
    if sr is None:
        raise ParameterError("an array needs its sample rate; pass it as sr")
    if signal.ndim > 2:
        raise ParameterError(
            f"y has shape {signal.shape}; one clip is (samples,) or (channels, samples), "
            "so pass several one by one, or to Extractor.batch"
        )
    return mix_down(signal), sr


def blocks(clip: Any, sr: float | None) -> Iterator[tuple[Array, float]]:
    """One checked float32 channel and its rate, piece by piece, so that a file needs no memory."""
    if _is_array(clip, sr):
        signal, rate = whole_clip(clip, sr)
        native.check_signal(signal)
        for begin in range(0, len(signal), _SAMPLES_PER_BLOCK):
            block = signal[begin : begin + _SAMPLES_PER_BLOCK]
            yield block.astype(FLOAT32, copy=False), positive_real("sr", rate)
        return

    from pyvoice.audio import decoding

    with decoding.open_audio(clip) as decoder:
        for samples, rate in decoding.stretches(decoder.frames(), FLOAT32, _SAMPLES_PER_BLOCK):
            check_decoded(samples, decoder.name)
            yield mix_down(samples), rate
        if damage := decoder.damage():
            warnings.warn(damage, stacklevel=2)
