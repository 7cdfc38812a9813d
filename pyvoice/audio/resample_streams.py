"""Changing the sample rate chunk by chunk."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice.audio.resampling import checked_ratio, needs_soxr, resampler_plan
from pyvoice.errors import ParameterError


class ResampleStream:
    """Changes the rate of one channel that arrives in chunks, with the response of "soxr_hq".

    However the signal is cut, the samples are the same to the bit. One thread uses it at a time.

    Parameters
    ----------
    orig_sr, target_sr : float
        The rates of what goes in and what comes out, in Hz.

    Attributes
    ----------
    latency : int
        The most input samples from an output's place in time until it is given. Between rates of
        8,000 Hz and more, that is at most 40 ms.

    Examples
    --------
    >>> stream = pyvoice.ResampleStream(48000, 16000)
    >>> len(stream.process(np.zeros(4800))), len(stream.flush()), stream.latency
    (1335, 265, 1626)
    """

    def __init__(self, orig_sr: float, target_sr: float) -> None:
        self._core = native.Stream()
        self._core._open(stream_plan(orig_sr, target_sr), by_frame=False)
        self.latency = self._core.latency

    def process(self, chunk: ArrayLike, out: Array | None = None) -> Array:
        """Take more samples, floats or integers, and return those that are ready, as float32.

        With `out`, they go into its start, and a view of them is returned. After an error no
        sample has been taken.
        """
        samples: Array = self._core.process(chunk, _as_row(out))[0]
        return samples

    def flush(self, out: Array | None = None) -> Array:
        """End the signal, and return the rest. In all, there are as many as `resample` gives."""
        samples: Array = self._core.flush(_as_row(out))[0]
        return samples

    def reset(self) -> None:
        """Start a new signal."""
        self._core.reset()

    def max_frames(self, n_samples: int) -> int:
        """The most samples that a chunk of this length can give; with 0, that `flush` can."""
        return self._core.max_frames(n_samples)


def stream_plan(orig_sr: float, target_sr: float) -> native.Plan:
    checked_ratio(orig_sr, target_sr)
    return plan_for(resampler_plan, False, orig_sr=float(orig_sr), target_sr=float(target_sr))


def _as_row(out: Array | None) -> Array | None:
    if out is None:
        return None
    if not (isinstance(out, np.ndarray) and out.ndim == 1 and out.flags.carray) or out.dtype != "f":
        raise ParameterError("out must be a writable, contiguous float32 array of shape (samples,)")
    return out[np.newaxis]


class ChunkResampler:
    """Gives what `resample` would. Call it with each float32 chunk, and whether that is the last.

    With `for_features=False` it uses the core even where `needs_soxr`.
    """

    def __init__(self, orig_sr: float, target_sr: float, *, for_features: bool = True) -> None:
        self._ratio = checked_ratio(orig_sr, target_sr)
        self._n_taken = self._n_given = 0
        self._soxr = self._core = None
        if for_features and needs_soxr(self._ratio):
            import soxr

            self._soxr = soxr.ResampleStream(orig_sr, target_sr, 1, FLOAT32, "soxr_hq")
        elif self._ratio != 1:
            self._core = ResampleStream(orig_sr, target_sr)

    def __call__(self, chunk: Array, last: bool) -> Array:
        if self._core:
            ready = self._core.process(chunk)
            return np.concatenate([ready, self._core.flush()]) if last else ready
        if not self._soxr:
            return chunk
        ready = self._soxr.resample_chunk(chunk, last)
        self._n_taken += len(chunk)
        self._n_given += len(ready)
        missing = math.ceil(self._n_taken * self._ratio) - self._n_given
        return np.pad(ready, (0, max(0, missing))) if last else ready


def resampled_blocks(blocks: Iterable[tuple[Array, float]], sr: float) -> Iterator[Array]:
    """Successive float32 pieces of one channel, each with its rate, as pieces at `sr`."""
    for rate, run in groupby(blocks, itemgetter(1)):
        resampler = ChunkResampler(rate, sr)
        for samples, _ in run:
            yield resampler(samples, last=False)
        yield resampler(np.empty(0, FLOAT32), last=True)
