"""Features of audio that arrives in chunks."""

from collections.abc import Iterable
from typing import Any

from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice.audio.resample_streams import stream_plan
from pyvoice.errors import ParameterError
from pyvoice.extraction.recipe import (
    OPTIONS,
    STREAM_LOOKAHEAD,
    Recipe,
    build_plan,
    recipe_from,
    row_names,
)
from pyvoice.extraction.signatures import takes_options

# A stream follows the one-shot functions, and fixes what those take from the whole clip.
_DEFAULTS = {
    **{name: Recipe._field_defaults[name] for name in OPTIONS if OPTIONS[name].about.streams},
    "features": ("log_mel",),
    "n_mfcc": 20,
    "chroma_from": "powers",
    "tuning": 0.0,
    "floor_db": -100.0,
    "pitch_lookahead": STREAM_LOOKAHEAD,
}


def _stream_recipe(options: dict[str, Any]) -> Recipe:
    for name in options.keys() & OPTIONS.keys() - _DEFAULTS.keys():
        raise ParameterError(f"{name}= applies to whole clips; use pyvoice.Extractor")
    recipe = recipe_from(_DEFAULTS | options)
    if options.get("hop_length", 0) is None and recipe.front_end == "librosa":
        # As in stft, a hop_length of None is a quarter of the window.
        return recipe._replace(hop_length=(recipe.win_length or recipe.n_fft or 2048) // 4)
    return recipe


@takes_options(_DEFAULTS)
class Stream(native.Stream):
    """Turns chunks of any size into finished frames: float32, shape (values, new frames).

    However the signal is cut, the frames are the same to the bit. One thread uses it at a time.
    The families "tonnetz", "dominant", "jitter", "shimmer" and "voice" need the whole clip, and so
    does a `tuning`, `floor_db` or `pitch_lookahead` of None; those are refused.

    Parameters
    ----------
    input_sr : float, optional
        The rate of the chunks, if it is not `sr`. They are resampled as by `ResampleStream`, and
        `latency` and `max_frames` then count their samples.
    {options}

    Attributes
    ----------
    latency : int
        How many samples from a frame's place, ``t * hop_length``, it takes to finish it.

    Examples
    --------
    >>> stream = pyvoice.Stream(16000, ["log_mel"], n_fft=512, hop_length=160, n_mels=80)
    >>> stream.latency, stream.process(np.zeros(480)).shape, stream.flush().shape
    (256, (80, 2), (80, 2))
    """

    def __init__(
        self,
        sr: float = 22050,
        features: Iterable[str] = ("log_mel",),
        *,
        input_sr: float | None = None,
        **options: Any,
    ) -> None:
        self._recipe = _stream_recipe({"sr": sr, "features": features, **options})
        self._open(plan_for(build_plan, False, self._recipe), by_frame=False)
        if input_sr is not None and input_sr != sr:
            self._resample_first(stream_plan(input_sr, sr), sr / input_sr)

    @property
    def names(self) -> list[str]:
        """The name of each row."""
        return row_names(self._recipe)
