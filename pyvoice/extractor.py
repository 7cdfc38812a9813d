"""Feature vectors of whole clips."""

import os
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._arrays import FLOAT32, Array, as_signal, mix_down
from pyvoice._core.native import Plan
from pyvoice._core.options import positive_real
from pyvoice._inputs import run_on_signal
from pyvoice._plans import plan_for
from pyvoice._recipe import (
    DEFAULT_FAMILIES,
    POOLINGS,
    Recipe,
    build_plan,
    chosen_names,
    family_names,
    frame_families,
    frame_value_names,
    pooled_names,
)
from pyvoice._threads import for_each_index
from pyvoice.audio import load, resample
from pyvoice.audio.loading import AudioFile
from pyvoice.errors import Error, ParameterError
from pyvoice.feature.dominant import dominant_frequency, dominant_statistics

__all__ = ["Extractor", "extract"]

Clip = ArrayLike | AudioFile


def _is_file(clip: Any) -> bool:
    return isinstance(clip, str | os.PathLike | bytes) or hasattr(clip, "read")


class Extractor:
    """A reusable recipe that turns a clip into one vector, computing only the families asked for.

    With the defaults it gives the 193 values in common use. Threads may share an extractor.

    Parameters
    ----------
    sr : float
        The rate that every clip is brought to.
    features : sequence of str, or int
        In the order wanted, any of "mfcc", "chroma", "mel", "contrast", "tonnetz", "log_mel",
        "power", "pitch", "dominant", "rms", "zcr", "centroid", "bandwidth", "rolloff", "flatness"
        and "entropy". A number from 1 to 12 stands for one of Yücesoy's stacks.
    pooling : "mean", "std" or both
        How each value is summed up over time. Pitch is pooled over the voiced frames, and is 0 if
        there are none. The twelve "dominant" values are statistics already, and come once.
    n_mfcc, n_mels, n_chroma, n_bands : int
        The sizes of the families. Contrast has ``n_bands + 1`` values and tonnetz always 6.
    n_fft, hop_length : int, optional
        In samples; those of the front end by default.
    harmonic : bool
        Whether tonnetz is taken from the clip's harmonic part.
    front_end : {"librosa", "classic"}
        "librosa" is a Hann window of 2048 samples every 512. "classic" is pre-emphasis, a
        symmetric Hamming window of 25 ms every 10 ms, and HTK's mel scale; tonnetz ignores it.
    tuning : float, optional
        A fixed tuning for chroma and tonnetz, in fractions of their bins, in place of each clip's.
    floor_db : float, optional
        A fixed floor for MFCC and contrast, in place of 80 dB below each clip's loudest value.

    Examples
    --------
    >>> extractor = pyvoice.Extractor(features=("mfcc", "contrast"))
    >>> extractor(y, sr).shape, extractor.names[-1]
    ((47,), 'contrast_6')
    """

    def __init__(
        self,
        sr: float = 22050,
        features: Iterable[str] | int = DEFAULT_FAMILIES,
        *,
        pooling: Iterable[str] = "mean",
        n_mfcc: int = 40,
        n_mels: int = 128,
        n_chroma: int = 12,
        n_bands: int = 6,
        n_fft: int | None = None,
        hop_length: int | None = None,
        harmonic: bool = True,
        front_end: str = "librosa",
        tuning: float | None = None,
        floor_db: float | None = None,
    ) -> None:
        sizes = (n_mfcc, n_mels, n_chroma, n_bands, n_fft, hop_length)
        fixed = (harmonic, front_end, tuning, floor_db, chosen_names(pooling, "pooling", POOLINGS))
        self._recipe = Recipe(sr, family_names(features), *sizes, *fixed)
        positive_real("sr", sr)
        self._plan = (
            plan_for(build_plan, False, self._recipe) if frame_families(self._recipe) else None
        )

    @property
    def sr(self) -> float:
        return self._recipe.sr

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments that make this extractor again."""
        return self._recipe._asdict()

    @property
    def names(self) -> list[str]:
        """The name of each value: "mfcc_0", "mfcc_1", ..., and "mfcc_0_std" for a deviation."""
        return pooled_names(self._recipe)

    def __call__(self, y: Clip, sr: float | None = None) -> Array:
        """The clip's vector, float32.

        `y` is an array with its rate `sr`, or a file without one. Channels are averaged.
        """
        signal, recipe = self._signal(y, sr), self._recipe
        vector = np.empty(0)
        if plan := self._plan_for(signal):
            pooled = np.empty((plan.rows, 1 + ("std" in recipe.pooling)), signal.dtype)
            plan.run(signal, pooled, False, True)
            vector = np.concatenate([pooled[:, POOLINGS.index(name)] for name in recipe.pooling])
        if "dominant" in recipe.features:
            before = frame_value_names(recipe, recipe.features[: recipe.features.index("dominant")])
            statistics = dominant_statistics(dominant_frequency(signal, sr=self.sr))
            vector = np.concatenate([vector[: len(before)], statistics, vector[len(before) :]])
        return vector.astype(FLOAT32, copy=False)

    def frames(self, y: Clip, sr: float | None = None) -> Array:
        """The values in every frame, before pooling: float32, shape (values, frames)."""
        signal = self._signal(y, sr)
        plan = self._plan_for(signal)
        if plan is None or "dominant" in self._recipe.features:
            raise ParameterError(
                "'dominant' describes a whole clip and has no frames; leave it out"
            )
        return run_on_signal(plan, signal).astype(FLOAT32, copy=False)

    def batch(self, clips: Iterable[Clip], sr: float | None = None, n_jobs: int = 1) -> Array:
        """One row per clip, each exactly what a single call gives: shape (clips, values).

        The clips may differ in length. `n_jobs` is the number of threads, or -1 for all cores.
        """
        if _is_file(clips) or not isinstance(clips, Iterable):
            raise ParameterError("clips must be a list of clips; for just one, call the extractor")
        items = list(clips)
        table = np.empty((len(items), len(self.names)), FLOAT32)

        def fill_row(index: int) -> None:
            try:
                table[index] = self(items[index], sr)
            except (Error, OSError) as error:
                raise type(error)(f"clip {index}: {error}") from error

        for_each_index(fill_row, len(items), n_jobs)
        return table

    def _plan_for(self, signal: Array) -> Plan | None:
        if self._plan is None or signal.itemsize == 4:
            return self._plan
        return plan_for(build_plan, True, self._recipe)

    def _signal(self, clip: Any, sr: float | None) -> Array:
        if type(clip) is not np.ndarray and _is_file(clip):
            if sr is not None:
                raise ParameterError(
                    f"sr={sr} was given with a file, which has its own rate; leave it out, "
                    "or set the working rate with Extractor(sr=...)"
                )
            return load(clip, sr=self.sr)[0]
        signal = as_signal(clip)
        if sr is None:
            raise ParameterError("an array needs its sample rate; pass it as sr")
        if signal.ndim > 2:
            raise ParameterError(
                f"y has shape {signal.shape}; one clip is (samples,) or (channels, samples), "
                "so pass several to Extractor.batch"
            )
        signal = mix_down(signal)
        return signal if sr == self.sr else resample(signal, orig_sr=sr, target_sr=self.sr)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self.settings), ()

    def __repr__(self) -> str:
        return f"Extractor({', '.join(f'{k}={v!r}' for k, v in self.settings.items())})"


def extract(y: Clip, sr: float | None = None, **settings: Any) -> Array:
    """The 193 speech features of a clip: 40 MFCC, 12 chroma, 128 mel, 7 contrast and 6 tonnetz.

    `y` is an array with its rate `sr`, or a file without one. It is brought to mono at 22,050 Hz,
    and each value is averaged over time. `settings` are those of `Extractor`.

    Examples
    --------
    >>> pyvoice.extract("examples/female.flac").shape
    (193,)
    """
    return Extractor(**settings)(y, sr)
