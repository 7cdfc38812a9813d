"""Feature vectors of whole clips."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any

import numpy as np

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice._base.threads import for_each_index
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice._plans.running import run_on_signal
from pyvoice.audio import resample
from pyvoice.audio.clips import Sound, is_file, rereadable, whole_clip
from pyvoice.errors import Error, ParameterError
from pyvoice.extraction.families import DEFAULT_FAMILIES, FAMILIES
from pyvoice.extraction.long_files import ReadBlocks, pool_blocks
from pyvoice.extraction.pooling import RUNNING_POOLINGS, held_whole, pooled, with_deltas
from pyvoice.extraction.recipe import (
    Recipe,
    Value,
    build_plan,
    pooled_values,
    recipe_from,
    rows_of,
    streamed,
)
from pyvoice.extraction.signatures import takes_options


@takes_options(Recipe._field_defaults)
class Extractor:
    """A reusable recipe that turns a clip into one vector, computing only the families asked for.

    With the defaults it gives the 193 values in common use. Threads may share an extractor.
    A measure of the voice is pooled over the frames in which it exists, and is 0 if there are
    none. "voice", "jitter", "shimmer" and "dominant" are statistics already, and come once.

    Parameters
    ----------
    {options}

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
        **options: Any,
    ) -> None:
        self._recipe = recipe_from({"sr": sr, "features": features, **options})
        self._plan = plan_for(build_plan, False, self._recipe)
        self._needs_frames = self._recipe.deltas > 0 or any(
            pooling not in RUNNING_POOLINGS for pooling in self._recipe.pooling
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
        return list(self._values)

    def __call__(self, y: Sound, sr: float | None = None) -> Array:
        """The clip's vector, float32.

        `y` is an array with its rate `sr`, or a file without one. Channels are averaged.
        """
        if sr is None and is_file(y):
            with rereadable(y) as read:
                return self.of_blocks(read)
        signal = self._signal(y, sr)
        if self._needs_frames:
            return self._vector(self._pool_frames(signal))
        room = self._room_to_pool(signal.dtype)
        return self._vector(self._plan_for(signal).run(signal, room, pooled=True))

    def of_blocks(self, read: ReadBlocks) -> Array:
        """The vector of a recording of any length, in bounded memory.

        `read()` gives its pieces from the start, each as one float32 channel and its rate. It is
        called a second time if the recording is long and a value depends on all of it. Percentiles
        and deltas need the whole recording in memory.
        """
        if self._needs_frames:
            return self(held_whole(read, self.sr), self.sr)
        return self._vector(pool_blocks(self._plan, self.sr, read, self._room_to_pool(FLOAT32)))

    def frames(self, y: Sound, sr: float | None = None) -> Array:
        """The values in every frame, before pooling: float32, shape (values, frames)."""
        signal = self._signal(y, sr)
        frames = run_on_signal(self._plan_for(signal), signal).astype(FLOAT32, copy=False)
        if self._recipe.deltas:
            frames = with_deltas(frames, self._has_gaps[: len(frames)], self._recipe.deltas)
        return frames if self._recipe.keep is None else frames[self._places[0]]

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
        settings: dict[str, Any] = self.settings | {"keep": names}
        return Extractor(**settings)

    def running_means(self) -> Callable[[Array, bool], Array | None]:
        """A function that takes the next samples at `sr`, and whether they are the last.

        It returns the vector so far, or None before the first frame. Settings that need the whole
        clip are refused, but the pitch is tracked with a stream's look-ahead.
        """
        if self._recipe.pooling != ("mean",) or self._recipe.deltas:
            raise ParameterError(
                "deviations, percentiles and deltas cannot stream; pool by the mean alone"
            )
        stream, n_frames = native.Stream(), 0
        stream._open(plan_for(build_plan, False, streamed(self._recipe)), by_frame=False)

        def take(chunk: Array, last: bool) -> Array | None:
            nonlocal n_frames
            n_frames += stream.process(chunk).shape[1]
            if last:
                n_frames += stream.flush().shape[1]
            return self._vector(stream.means()[:, np.newaxis]) if n_frames else None

        return take

    @cached_property
    def _values(self) -> dict[str, Value]:
        values = pooled_values(self._recipe)
        return {name: values[name] for name in self._recipe.keep or values}

    @cached_property
    def _columns(self) -> tuple[str, ...]:
        """The pooling in each column of the pooled rows."""
        return tuple(dict.fromkeys((*RUNNING_POOLINGS, *self._recipe.pooling)))

    @cached_property
    def _places(self) -> tuple[Array, Array]:
        """The row and the column of each value among the pooled rows."""
        rows = [value.row for value in self._values.values()]
        columns = [self._columns.index(value.pooling) for value in self._values.values()]
        return np.array(rows), np.array(columns)

    @cached_property
    def _has_gaps(self) -> Array:
        return np.array([FAMILIES[family].has_gaps for family, _ in rows_of(self._recipe)])

    @cached_property
    def _is_statistic(self) -> Array:
        return np.array([FAMILIES[family].is_statistics for family, _ in rows_of(self._recipe)])

    def _pool_frames(self, signal: Array) -> Array:
        table = np.zeros((len(self._has_gaps), len(self._columns)))
        if plan := self._plan_of_kind(signal, statistics=True):
            room = np.empty((plan.rows, 1), signal.dtype)
            table[self._is_statistic] = plan.run(signal, room, pooled=True)
        if plan := self._plan_of_kind(signal, statistics=False):
            frames = run_on_signal(plan, signal)
            has_gaps = self._has_gaps[~self._is_statistic][: len(frames)]
            present = np.tile(
                (frames != 0) | ~has_gaps[:, np.newaxis], (1 + self._recipe.deltas, 1)
            )
            frames = with_deltas(frames, has_gaps, self._recipe.deltas)
            table[~self._is_statistic] = pooled(frames, present, self._columns)
        return table

    def _plan_of_kind(self, signal: Array, *, statistics: bool) -> native.Plan | None:
        """Of just the families that are statistics, or of the others."""
        names = tuple(f for f in self._recipe.features if FAMILIES[f].is_statistics == statistics)
        recipe = self._recipe._replace(features=names)
        return plan_for(build_plan, signal.itemsize == 8, recipe) if names else None

    def _room_to_pool(self, dtype: np.dtype[Any]) -> Array:
        return np.empty((self._plan.rows, 1 + ("std" in self._recipe.pooling)), dtype)

    def _vector(self, table: Array) -> Array:
        in_order = self._recipe.pooling == ("mean",) and self._recipe.keep is None
        vector = table[:, 0] if in_order else table[self._places]
        return vector.astype(FLOAT32, copy=False)

    def _plan_for(self, signal: Array) -> native.Plan:
        return self._plan if signal.itemsize == 4 else plan_for(build_plan, True, self._recipe)

    def _signal(self, clip: Any, sr: float | None) -> Array:
        signal, sr = whole_clip(clip, sr)
        return signal if sr == self.sr else resample(signal, orig_sr=sr, target_sr=self.sr)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self.settings), ()

    def __repr__(self) -> str:
        changed = (
            f"{name}={value!r}"
            for name, value in self.settings.items()
            if value != Recipe._field_defaults[name]
        )
        return f"Extractor({', '.join(changed)})"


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
