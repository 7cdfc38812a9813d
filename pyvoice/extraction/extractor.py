"""Feature vectors of whole clips."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice._base.checks import positive_real
from pyvoice._base.threads import for_each_index
from pyvoice._native.native import Plan, Stream
from pyvoice._plans.cache import plan_for
from pyvoice._plans.running import run_on_signal
from pyvoice.audio import resample
from pyvoice.audio.clips import Sound, is_file, whole_clip
from pyvoice.errors import Error, ParameterError
from pyvoice.extraction.recipe import (
    DEFAULT_FAMILIES,
    POOLINGS,
    Recipe,
    build_plan,
    chosen_names,
    family_names,
    family_of,
    frame_families,
    frame_value_names,
    pooled_names,
)
from pyvoice.feature.dominant import dominant_frequency, dominant_statistics

__all__ = ["Extractor", "extract"]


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
    keep : sequence of str, optional
        The names of the only values wanted, in order. A family with none of them is not computed.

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
        keep: Iterable[str] | None = None,
    ) -> None:
        sizes = (n_mfcc, n_mels, n_chroma, n_bands, n_fft, hop_length)
        fixed = (harmonic, front_end, tuning, floor_db, chosen_names(pooling, "pooling", POOLINGS))
        self._recipe = Recipe(sr, family_names(features), *sizes, *fixed)
        positive_real("sr", sr)
        self._keep, self._places = None, None
        if keep is not None:
            self._keep = chosen_names(keep, "value", tuple(pooled_names(self._recipe)))
            needed = set(map(family_of, self._keep))
            families = tuple(name for name in self._recipe.features if name in needed)
            self._recipe = self._recipe._replace(features=families)
            self._places = np.array(list(map(pooled_names(self._recipe).index, self._keep)))
        self._plan = (
            plan_for(build_plan, False, self._recipe) if frame_families(self._recipe) else None
        )

    @property
    def sr(self) -> float:
        return self._recipe.sr

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments that make this extractor again."""
        return self._recipe._asdict() | ({"keep": self._keep} if self._keep else {})

    @property
    def names(self) -> list[str]:
        """The name of each value: "mfcc_0", "mfcc_1", ..., and "mfcc_0_std" for a deviation."""
        return list(self._keep or pooled_names(self._recipe))

    def __call__(self, y: Sound, sr: float | None = None) -> Array:
        """The clip's vector, float32.

        `y` is an array with its rate `sr`, or a file without one. Channels are averaged.
        """
        signal, recipe = self._signal(y, sr), self._recipe
        vector = np.empty(0)
        if plan := self._plan_for(signal):
            pooled = np.empty((plan.rows, 1 + ("std" in recipe.pooling)), signal.dtype)
            plan.run(signal, pooled, pooled=True)
            vector = np.concatenate([pooled[:, POOLINGS.index(name)] for name in recipe.pooling])
        if "dominant" in recipe.features:
            before = frame_value_names(recipe, recipe.features[: recipe.features.index("dominant")])
            statistics = dominant_statistics(dominant_frequency(signal, sr=self.sr))
            vector = np.concatenate([vector[: len(before)], statistics, vector[len(before) :]])
        if self._places is not None:
            vector = vector[self._places]
        return vector.astype(FLOAT32, copy=False)

    def frames(self, y: Sound, sr: float | None = None) -> Array:
        """The values in every frame, before pooling: float32, shape (values, frames)."""
        signal = self._signal(y, sr)
        plan = self._plan_for(signal)
        if plan is None or "dominant" in self._recipe.features:
            raise ParameterError(
                "'dominant' describes a whole clip and has no frames; leave it out"
            )
        frames = run_on_signal(plan, signal).astype(FLOAT32, copy=False)
        return frames if self._places is None else frames[self._places % len(frames)]

    def batch(self, clips: Iterable[Sound], sr: float | None = None, n_jobs: int = 1) -> Array:
        """One row per clip, each exactly what a single call gives: shape (clips, values).

        The clips may differ in length. `n_jobs` is the number of threads, or -1 for all cores.
        """
        if is_file(clips) or not isinstance(clips, Iterable):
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

    def only(self, names: Iterable[str]) -> "Extractor":
        """An extractor of just these values, which computes only their families."""
        return Extractor(**self._recipe._asdict(), keep=names)

    def running_means(self) -> Callable[[Array, bool], Array | None]:
        """A function that takes the next samples at `sr`, and whether they are the last.

        It returns the vector so far, or None before the first frame. Settings that need the whole
        clip are refused.
        """
        if (
            self._plan is None
            or "dominant" in self._recipe.features
            or self._recipe.pooling != ("mean",)
        ):
            raise ParameterError("deviations and the 'dominant' family cannot stream")
        stream, n_frames = Stream(), 0
        stream._open(self._plan, False)

        def take(chunk: Array, last: bool) -> Array | None:
            nonlocal n_frames
            n_frames += stream.process(chunk).shape[1] + (stream.flush().shape[1] if last else 0)
            means = stream.means() if self._places is None else stream.means()[self._places]
            return means if n_frames else None

        return take

    def _plan_for(self, signal: Array) -> Plan | None:
        if self._plan is None or signal.itemsize == 4:
            return self._plan
        return plan_for(build_plan, True, self._recipe)

    def _signal(self, clip: Any, sr: float | None) -> Array:
        signal, sr = whole_clip(clip, sr)
        return signal if sr == self.sr else resample(signal, orig_sr=sr, target_sr=self.sr)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self.settings), ()

    def __repr__(self) -> str:
        return f"Extractor({', '.join(f'{k}={v!r}' for k, v in self.settings.items())})"


def extract(y: Sound, sr: float | None = None, **settings: Any) -> Array:
    """The 193 speech features of a clip: 40 MFCC, 12 chroma, 128 mel, 7 contrast and 6 tonnetz.

    `y` is an array with its rate `sr`, or a file without one. It is brought to mono at 22,050 Hz,
    and each value is averaged over time. `settings` are those of `Extractor`.

    Examples
    --------
    >>> pyvoice.extract("examples/female.flac").shape
    (193,)
    """
    return Extractor(**settings)(y, sr)
