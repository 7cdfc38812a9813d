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
from pyvoice.audio.clips import Sound, blocks, is_file, whole_clip
from pyvoice.errors import Error, ParameterError
from pyvoice.extraction.families import DEFAULT_FAMILIES, POOLINGS
from pyvoice.extraction.long_files import ReadBlocks, pool_blocks
from pyvoice.extraction.recipe import Recipe, Value, build_plan, pooled_values, recipe_from
from pyvoice.extraction.signatures import takes_options


@takes_options(Recipe._field_defaults)
class Extractor:
    """A reusable recipe that turns a clip into one vector, computing only the families asked for.

    With the defaults it gives the 193 values in common use. Threads may share an extractor.
    Pitch is pooled over the voiced frames, and is 0 if there are none. The "dominant" values are
    statistics already, and come once.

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
            return self.of_blocks(partial(blocks, y, None))
        signal = self._signal(y, sr)
        pooled = self._room_to_pool(signal.dtype)
        return self._vector(self._plan_for(signal).run(signal, pooled, pooled=True))

    def of_blocks(self, read: ReadBlocks) -> Array:
        """The vector of a recording of any length, in bounded memory.

        `read()` gives its pieces from the start, each as one float32 channel and its rate. It is
        called a second time if the recording is long and a value depends on all of it.
        """
        return self._vector(pool_blocks(self._plan, self.sr, read, self._room_to_pool(FLOAT32)))

    def frames(self, y: Sound, sr: float | None = None) -> Array:
        """The values in every frame, before pooling: float32, shape (values, frames)."""
        signal = self._signal(y, sr)
        frames = run_on_signal(self._plan_for(signal), signal).astype(FLOAT32, copy=False)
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
        clip are refused.
        """
        if self._recipe.pooling != ("mean",):
            raise ParameterError("deviations cannot stream; pool by the mean alone")
        stream, n_frames = native.Stream(), 0
        stream._open(self._plan, by_frame=False)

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
    def _places(self) -> tuple[Array, Array]:
        """The row and the column of each value in what the plan pools."""
        values = self._values.values()
        return np.array([v.row for v in values]), np.array(
            [POOLINGS.index(v.pooling) for v in values]
        )

    def _room_to_pool(self, dtype: np.dtype[Any]) -> Array:
        return np.empty((self._plan.rows, 1 + ("std" in self._recipe.pooling)), dtype)

    def _vector(self, pooled: Array) -> Array:
        in_order = self._recipe.pooling == ("mean",) and self._recipe.keep is None
        vector = pooled.ravel() if in_order else pooled[self._places]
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
