"""Feature vectors of whole clips."""

import os
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._arrays import FLOAT32, Array, as_signal
from pyvoice._core.native import Plan
from pyvoice._inputs import run_on_signal
from pyvoice._plans import plan_for
from pyvoice._recipe import DEFAULT_FAMILIES, Recipe, build_plan, family_names, value_names
from pyvoice._threads import for_each_index
from pyvoice.audio import load, resample
from pyvoice.audio.loading import AudioFile
from pyvoice.errors import Error, ParameterError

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
    features : sequence of str
        Any of "mfcc", "chroma", "mel", "contrast" and "tonnetz", in the order wanted.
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
        features: Iterable[str] = DEFAULT_FAMILIES,
        *,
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
        self._recipe = Recipe(
            sr, family_names(features), *sizes, harmonic, front_end, tuning, floor_db
        )
        self._plan = plan_for(build_plan, False, self._recipe)

    @property
    def sr(self) -> float:
        return self._recipe.sr

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments that make this extractor again."""
        return self._recipe._asdict()

    @property
    def names(self) -> list[str]:
        """The name of each value: "mfcc_0", "mfcc_1", ..."""
        return value_names(self._recipe)

    def __call__(self, y: Clip, sr: float | None = None) -> Array:
        """Each value's mean over the clip, float32.

        `y` is an array with its rate `sr`, or a file without one. Channels are averaged.
        """
        plan, signal = self._prepare(y, sr)
        means = plan.run(signal, np.empty(plan.rows, signal.dtype), False, True)
        return means.astype(FLOAT32, copy=False)

    def frames(self, y: Clip, sr: float | None = None) -> Array:
        """The values in every frame: float32, shape (values, frames)."""
        return run_on_signal(*self._prepare(y, sr)).astype(FLOAT32, copy=False)

    def batch(self, clips: Iterable[Clip], sr: float | None = None, n_jobs: int = 1) -> Array:
        """One row per clip, each exactly what a single call gives: shape (clips, values).

        The clips may differ in length. `n_jobs` is the number of threads, or -1 for all cores.
        """
        if _is_file(clips) or not isinstance(clips, Iterable):
            raise ParameterError("clips must be a list of clips; for just one, call the extractor")
        items = list(clips)
        table = np.empty((len(items), self._plan.rows), FLOAT32)

        def fill_row(index: int) -> None:
            try:
                table[index] = self(items[index], sr)
            except (Error, OSError) as error:
                raise type(error)(f"clip {index}: {error}") from error

        for_each_index(fill_row, len(items), n_jobs)
        return table

    def _prepare(self, clip: Any, sr: float | None) -> tuple[Plan, Array]:
        if type(clip) is not np.ndarray and _is_file(clip):
            if sr is not None:
                raise ParameterError(
                    f"sr={sr} was given with a file, which has its own rate; leave it out, "
                    "or set the working rate with Extractor(sr=...)"
                )
            return self._plan, load(clip, sr=self.sr)[0]
        signal = as_signal(clip)
        if sr is None:
            raise ParameterError("an array needs its sample rate; pass it as sr")
        if signal.ndim > 2:
            raise ParameterError(
                f"y has shape {signal.shape}; one clip is (samples,) or (channels, samples), "
                "so pass several to Extractor.batch"
            )
        if signal.ndim == 2:
            with np.errstate(all="ignore"):  # the core names any sample that is not finite
                signal = signal.mean(axis=0)
        if sr != self.sr:
            signal = resample(signal, orig_sr=sr, target_sr=self.sr)
        plan = self._plan if signal.itemsize == 4 else plan_for(build_plan, True, self._recipe)
        return plan, signal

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
