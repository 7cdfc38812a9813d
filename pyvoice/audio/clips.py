"""A clip given any way: as a file, as an array with its rate, or as a Hugging Face audio value."""

import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT32, Array, as_signal
from pyvoice._base.checks import positive_real
from pyvoice._native import native
from pyvoice.audio.cuts import VALUES_PER_BLOCK, Cutter
from pyvoice.audio.mixing import Mixer, one_channel
from pyvoice.audio.sources import AudioFile, seekable
from pyvoice.errors import ParameterError

__all__ = ["Sound", "blocks", "channel_blocks", "is_file", "rereadable", "whole_clip"]

Sound = ArrayLike | AudioFile | Mapping[str, Any]
# Those of 7.1 surround sound, and of most microphone arrays. Batches of clips are often larger.
_MOST_CHANNELS = 8


def _is_audio_value(clip: Any) -> bool:
    """A row's audio in the `datasets` package: a dict, or torchcodec's decoder."""
    return isinstance(clip, Mapping) or hasattr(clip, "get_all_samples")


def is_file(clip: Any) -> bool:
    """Whether the clip brings its own rate."""
    return (
        isinstance(clip, str | os.PathLike | bytes)
        or hasattr(clip, "read")
        or _is_audio_value(clip)
    )


def _unpacked(value: Any) -> tuple[Any, float | None, str]:
    """An audio value's samples and rate, or its file and that file's name."""
    if not isinstance(value, Mapping):
        decoded = value.get_all_samples()
        return decoded.data, decoded.sample_rate, ""
    if value.get("array") is not None and value.get("sampling_rate") is not None:
        samples = value["array"]
        if isinstance(samples, list):  # as a dataset gives it after `map`
            samples = np.array(samples, FLOAT32)
        return samples, value["sampling_rate"], ""
    if value.get("bytes") is not None:
        return value["bytes"], None, str(value.get("path") or "")
    if value.get("path") is not None:
        return os.fspath(value["path"]), None, ""
    raise ParameterError(
        f"a dict with the keys {list(value)} is no audio; it needs array and sampling_rate, or "
        "bytes, or path. From a row of a dataset, pass row['audio']"
    )


def _channels(y: Any, sr: float | None) -> tuple[Array, float]:
    signal = as_signal(y)
    if sr is None:
        raise ParameterError("an array needs its sample rate; pass it as sr")
    if signal.ndim == 1:
        return signal[np.newaxis], sr
    if signal.ndim > 2 or len(signal) > _MOST_CHANNELS:
        raise ParameterError(
            f"y has shape {signal.shape}; one clip is (samples,) or (channels, samples), with at "
            f"most {_MOST_CHANNELS} channels. Pass several clips one by one, or to "
            "Extractor.batch; mix more channels down with to_mono"
        )
    return signal, sr


def _opened(clip: Any, sr: float | None) -> Cutter | tuple[Array, float]:
    """A file's cutter, or an array's (channels, samples) and rate."""
    if type(clip) is np.ndarray or not is_file(clip):
        return _channels(clip, sr)
    name = ""
    if _is_audio_value(clip):
        clip, own_sr, name = _unpacked(clip)
        if own_sr is not None and sr in (None, own_sr):
            return _channels(clip, own_sr)
    if sr is not None:
        raise ParameterError(f"sr={sr} was given with a file, which has its own rate; leave it out")
    return Cutter(clip, name)


def _warn_of_damage(cutter: Cutter) -> None:
    if cutter.warning:
        warnings.warn(cutter.warning, stacklevel=4)


def whole_clip(clip: Any, sr: float | None, channel: int | None = None) -> tuple[Array, float]:
    """One channel at the clip's own rate, and that rate. Without `channel`, all are mixed."""
    opened = _opened(clip, sr)
    if not isinstance(opened, Cutter):
        return one_channel(opened[0], channel, Mixer(), "the array"), opened[1]
    with opened:
        cut = opened.cut(channel=channel)
        _warn_of_damage(opened)
    return cut.y, cut.sr


def _array_blocks(channels: Array, sr: float) -> Iterator[tuple[Array, float]]:
    rate = positive_real("sr", sr)
    native.check_signal(channels)
    for begin in range(0, channels.shape[1], VALUES_PER_BLOCK):
        yield np.ascontiguousarray(channels[:, begin : begin + VALUES_PER_BLOCK], FLOAT32), rate


def channel_blocks(clip: Any, sr: float | None) -> Iterator[tuple[Array, float]]:
    """Checked float32 (channels, samples) and their rate, piece by piece."""
    opened = _opened(clip, sr)
    if not isinstance(opened, Cutter):
        yield from _array_blocks(*opened)
        return
    with opened:
        yield from opened.channel_blocks()
        _warn_of_damage(opened)


def blocks(
    clip: Any, sr: float | None, channel: int | None = None
) -> Iterator[tuple[Array, float]]:
    """One checked float32 channel and its rate, piece by piece, so that a file needs no memory.

    An open file is put back where it was, for another pass. For a pipe, see `rereadable`.
    """
    opened = _opened(clip, sr)
    if not isinstance(opened, Cutter):
        mixer = Mixer()
        for channels, rate in _array_blocks(*opened):
            yield one_channel(channels, channel, mixer, "the array"), rate
        return
    with opened:
        yield from opened.blocks(channel=channel)
        _warn_of_damage(opened)


@contextmanager
def rereadable(
    clip: Any, sr: float | None = None
) -> Iterator[Callable[[], Iterator[tuple[Array, float]]]]:
    """A function that gives the clip's `blocks` anew at each call, even those of a pipe."""
    with seekable(clip) as source:
        yield partial(blocks, source, sr)
