"""The options of feature extraction, each declared once, and what they mean for the core.

`Extractor`, `Stream`, `FeatureTransformer` and the commands all take theirs from `Recipe`.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple, get_args

import numpy as np

from pyvoice._base.checks import chosen_names, integer, positive_real
from pyvoice._native import native
from pyvoice._native.options import Options
from pyvoice._plans.windows import Window, window_values
from pyvoice.errors import ParameterError
from pyvoice.extraction.families import (
    DEFAULT_FAMILIES,
    FAMILIES,
    family_names,
)
from pyvoice.extraction.pooling import DELTA_SUFFIXES, pooling_names


class About(NamedTuple):
    """What an option is for. `core` is its place in FeatureOptions, if it goes there as it is."""

    help: str
    core: str = ""
    streams: bool = True


STREAM_LOOKAHEAD = 0.1
FrontEnd = Literal["librosa", "classic"]
Spectrum = Literal["magnitudes", "powers"]


class Recipe(NamedTuple):
    """The defaults are the extractor's. `recipe_from` makes one from a user's arguments."""

    sr: Annotated[float, About("The sample rate that the features are computed at.")] = 22050
    features: Annotated[
        tuple[str, ...],
        About(f"In the order wanted, any of {', '.join(FAMILIES)}; or a stack's number, 1 to 12."),
    ] = DEFAULT_FAMILIES
    pooling: Annotated[
        tuple[str, ...],
        About(
            "How values are summed up over time: any of mean, std, median, and percentiles from "
            "p0 to p100.",
            streams=False,
        ),
    ] = ("mean",)
    deltas: Annotated[
        int,
        About("1 adds each value's change by the frame, and 2 that change's too.", streams=False),
    ] = 0
    front_end: Annotated[
        FrontEnd,
        About(
            "librosa is a Hann window of 2048 samples every 512. classic is pre-emphasis, a "
            "symmetric Hamming window of 25 ms every 10 ms, and HTK's mel scale."
        ),
    ] = "librosa"
    n_fft: Annotated[int | None, About("The samples in a frame; else the front end's.")] = None
    hop_length: Annotated[
        int | None, About("The samples from one frame to the next; else the front end's.")
    ] = None
    win_length: Annotated[
        int | None, About("The samples under the window; else the front end's, or n_fft.")
    ] = None
    window: Annotated[Window | None, About("A window, as for stft; else the front end's.")] = None
    center: Annotated[
        bool, About("Whether frame t is centred on sample t * hop_length.", "spectrum.stft.center")
    ] = True
    pad_mode: Annotated[
        str,
        About("Past the ends: constant, reflect, symmetric or edge.", "spectrum.stft.pad_mode"),
    ] = "constant"
    n_mfcc: Annotated[int, About("The number of MFCCs, at most n_mels.", "dct.n_mfcc")] = 40
    n_mels: Annotated[int, About("The number of mel bands.", "mel.n_mels")] = 128
    fmin: Annotated[float, About("Where the mel bands start, in Hz.", "mel.fmin")] = 0.0
    fmax: Annotated[
        float | None, About("Where the mel bands end, in Hz; else at half the rate.", "mel.fmax")
    ] = None
    htk: Annotated[
        bool | None, About("Whether the mel scale is HTK's; else it is the front end's.")
    ] = None
    n_chroma: Annotated[int, About("The number of pitch classes.", "chroma.filters.n_chroma")] = 12
    chroma_from: Annotated[
        Spectrum,
        About("magnitudes is chroma_stft(S=abs(stft(y))), and powers is chroma_stft(y=y)."),
    ] = "magnitudes"
    n_bands: Annotated[
        int, About("The octave bands of contrast, which has one value more.", "contrast.n_bands")
    ] = 6
    harmonic: Annotated[
        bool,
        About(
            "Whether tonnetz is taken from the harmonic part.", "tonnetz.harmonic", streams=False
        ),
    ] = True
    pitch_fmin: Annotated[float, About("The lowest pitch sought, in Hz.", "pitch.fmin")] = 65.0
    pitch_fmax: Annotated[float, About("The highest pitch sought, in Hz.", "pitch.fmax")] = 1000.0
    pitch_lookahead: Annotated[
        float | None,
        About(
            "The seconds heard before a frame's pitch is settled; else the whole clip.",
            "pitch.lookahead",
        ),
    ] = None
    tuning: Annotated[
        float | None,
        About(
            "For chroma and tonnetz, in fractions of their bins; else each clip's own.", "tuning"
        ),
    ] = None
    floor_db: Annotated[
        float | None,
        About("The lowest level, in dB; else 80 below each clip's loudest.", "floor.floor_db"),
    ] = None
    keep: Annotated[
        tuple[str, ...] | None,
        About("The names of the only values wanted, in order.", streams=False),
    ] = None


class Option(NamedTuple):
    type: Any
    about: About


OPTIONS = {name: Option(*get_args(hint)) for name, hint in Recipe.__annotations__.items()}
_CORE_PLACES = {name: about.core.split(".") for name, (_, about) in OPTIONS.items() if about.core}


def refuse_unknown(options: Mapping[str, Any]) -> None:
    if unknown := options.keys() - OPTIONS.keys():
        raise TypeError(f"there is no option {min(unknown)!r}; choose from {', '.join(OPTIONS)}")


def recipe_from(options: Mapping[str, Any]) -> Recipe:
    """Hashable and fit for JSON, with only the families that some kept value belongs to."""
    refuse_unknown(options)
    plain = dict(options)
    if "features" in plain:
        plain["features"] = family_names(plain["features"])
    if "pooling" in plain:
        plain["pooling"] = pooling_names(plain["pooling"])
    recipe = Recipe(**plain)
    positive_real("sr", recipe.sr)
    if integer("deltas", recipe.deltas, least=0) >= len(DELTA_SUFFIXES):
        raise ParameterError(f"deltas={recipe.deltas} is out of range; use 0, 1 or 2")
    if recipe.window is not None:
        recipe = recipe._replace(window=_plain_window(recipe))
    return recipe if recipe.keep is None else _narrowed(recipe)


def _plain_window(recipe: Recipe) -> Window:
    """An array or a function is replaced by its values."""
    window = tuple(recipe.window) if isinstance(recipe.window, list) else recipe.window
    if isinstance(window, str | int | float | tuple):
        return window
    return tuple(stft_options(recipe)["window"].tolist())


def _narrowed(recipe: Recipe) -> Recipe:
    values = pooled_values(recipe)
    keep = chosen_names(recipe.keep, "value", tuple(values))
    needed = {values[name].family for name in keep}
    return recipe._replace(keep=keep, features=tuple(f for f in recipe.features if f in needed))


def _choice(recipe: Recipe, name: str) -> Any:
    value, choices = getattr(recipe, name), get_args(OPTIONS[name].type)
    if value not in choices:
        raise ParameterError(f"{name}={value!r} is unknown; use one of {choices}")
    return value


def _first_given(*values: Any) -> Any:
    return next(value for value in values if value is not None)


def stft_options(recipe: Recipe) -> Options:
    """The front end's framing, with whatever the recipe sets in its place."""
    if _choice(recipe, "front_end") == "classic":
        length = integer("win_length", _first_given(recipe.win_length, int(recipe.sr * 25 / 1000)))
        n_fft = _first_given(recipe.n_fft, 1 << (length - 1).bit_length())
        own_window = window_values("hamming", length, periodic=False)
        options = {"hop_length": int(recipe.sr / 100), "preemphasis": 0.97, "window": own_window}
    else:
        n_fft = integer("n_fft", _first_given(recipe.n_fft, 2048), least=2)
        length = _first_given(recipe.win_length, n_fft)
        # Without a window, the core takes a Hann window of n_fft samples.
        options = {"window": np.empty(0) if length == n_fft else window_values("hann", length)}
    if recipe.window is not None:
        options["window"] = window_values(recipe.window, length)
    if recipe.hop_length is not None:
        options["hop_length"] = recipe.hop_length
    return options | {"n_fft": n_fft}


def core_options(recipe: Recipe) -> Options:
    options: Options = {
        "families": recipe.features,
        "spectrum": {"sr": recipe.sr, "stft": stft_options(recipe)},
        "mel": {"htk": _first_given(recipe.htk, recipe.front_end == "classic")},
        "chroma": {"of_magnitudes": _choice(recipe, "chroma_from") == "magnitudes"},
        "tonnetz": {} if recipe.hop_length is None else {"hop_length": recipe.hop_length},
    }
    for name, (*groups, field) in _CORE_PLACES.items():
        place = options
        for group in groups:
            place = place.setdefault(group, {})
        place[field] = getattr(recipe, name)
    return options


def build_plan(float64: bool, recipe: Recipe) -> native.Plan:
    return native.feature_plan(float64, core_options(recipe))


def streamed(recipe: Recipe) -> Recipe:
    """With a stream's look-ahead, unless it has one."""
    return recipe._replace(pitch_lookahead=_first_given(recipe.pitch_lookahead, STREAM_LOOKAHEAD))


class Value(NamedTuple):
    """Where one of an extractor's values comes from."""

    family: str
    row: int  # among those of `rows_of`
    pooling: str


def rows_of(recipe: Recipe) -> list[tuple[str, str]]:
    """The family and the name of each of the plan's rows, and then of their deltas."""
    counts = native.count_rows(core_options(recipe))
    rows = [
        (family, name)
        for family, n_rows in zip(recipe.features, counts, strict=True)
        for name in FAMILIES[family].value_names(n_rows)
    ]
    by_frame = [(family, name) for family, name in rows if not FAMILIES[family].is_statistics]
    for suffix in DELTA_SUFFIXES[1 : recipe.deltas + 1]:
        rows += [(family, name + suffix) for family, name in by_frame]
    return rows


def row_names(recipe: Recipe) -> list[str]:
    return [name for _, name in rows_of(recipe)]


def pooled_values(recipe: Recipe) -> dict[str, Value]:
    """By name, before `keep`. Statistics are not pooled, so they stand only in the first part."""
    values, rows = {}, rows_of(recipe)
    for pooling in recipe.pooling:
        suffix = "" if pooling == "mean" else f"_{pooling}"
        for row, (family, name) in enumerate(rows):
            if FAMILIES[family].is_statistics:
                values[name] = Value(family, row, "mean")
            else:
                values[name + suffix] = Value(family, row, pooling)
    return values
