"""An extractor's settings, and what they mean for the core."""

import re
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, NamedTuple

from pyvoice._base.checks import positive_real
from pyvoice._native import native
from pyvoice._native.options import Options
from pyvoice._plans.windows import window_values
from pyvoice.errors import ParameterError
from pyvoice.feature.dominant import DOMINANT_STATISTICS

DEFAULT_FAMILIES = ("mfcc", "chroma", "mel", "contrast", "tonnetz")
_ONE_VALUE = ("pitch", "rms", "zcr", "centroid", "bandwidth", "rolloff", "flatness", "entropy")
# Those whose frames need nothing but the samples around them.
FRAME_FAMILIES = ("power", "mel", "log_mel", "mfcc", "chroma", "contrast", *_ONE_VALUE)
FAMILIES = (*FRAME_FAMILIES, "tonnetz", "dominant")
POOLINGS = ("mean", "std")
# Yücesoy (2024), table 4.
STACKS = {
    1: ("mfcc", "chroma"),
    2: ("mfcc", "mel"),
    3: ("mfcc", "contrast"),
    4: ("mfcc", "tonnetz"),
    5: ("mfcc", "mel", "contrast"),
    6: ("mfcc", "chroma", "mel"),
    7: ("mfcc", "mel", "tonnetz"),
    8: ("chroma", "mel", "contrast"),
    9: ("mfcc", "chroma", "mel", "contrast"),
    10: ("mfcc", "chroma", "mel", "tonnetz"),
    11: ("chroma", "mel", "contrast", "tonnetz"),
    12: DEFAULT_FAMILIES,
}
FRONT_ENDS = ("librosa", "classic")
_VALUE_NAME = re.compile(rf"({'|'.join(FAMILIES)})_\d+(?:_std)?|(dominant)_\w+")


class Recipe(NamedTuple):
    sr: float
    features: tuple[str, ...]
    n_mfcc: int
    n_mels: int
    n_chroma: int
    n_bands: int
    n_fft: int | None
    hop_length: int | None
    harmonic: bool
    front_end: str
    tuning: float | None
    floor_db: float | None
    pooling: tuple[str, ...]


def chosen_names(given: Any, kind: str, choices: tuple[str, ...]) -> tuple[str, ...]:
    """One name or several, each of the choices at most once."""
    names = (given,) if isinstance(given, str) or not isinstance(given, Iterable) else tuple(given)
    for name in names or (None,):
        if name not in choices:
            found = f"there is no {kind} {name!r}" if names else f"at least one {kind} is needed"
            raise ParameterError(f"{found}; choose from {', '.join(choices)}")
        if names.count(name) > 1:
            raise ParameterError(f"the {kind} {name!r} is named twice; name it once")
    return names


def family_names(features: Any) -> tuple[str, ...]:
    if not isinstance(features, Integral) or isinstance(features, bool):
        return chosen_names(features, "feature family", FAMILIES)
    if features not in STACKS:
        raise ParameterError(f"there is no stack {features}; use 1 to {len(STACKS)}")
    return STACKS[int(features)]


def family_of(name: str) -> str | None:
    """None unless an extractor could have given the name."""
    match = _VALUE_NAME.fullmatch(name)
    return match and (match[1] or match[2])


def value_names(families: Iterable[str], settings: Mapping[str, Any]) -> list[str]:
    labels: dict[str, Iterable[object]] = {
        "power": range(int(settings["n_fft"]) // 2 + 1),
        "mel": range(int(settings["n_mels"])),
        "log_mel": range(int(settings["n_mels"])),
        "mfcc": range(int(settings["n_mfcc"])),
        "chroma": range(int(settings["n_chroma"])),
        "contrast": range(int(settings["n_bands"]) + 1),
        "tonnetz": range(6),
        "dominant": DOMINANT_STATISTICS,
    }
    return [f"{family}_{label}" for family in families for label in labels.get(family, [0])]


def frame_families(recipe: Recipe) -> tuple[str, ...]:
    return tuple(family for family in recipe.features if family != "dominant")


def frame_value_names(recipe: Recipe, families: Iterable[str]) -> list[str]:
    return value_names(families, recipe._asdict() | {"n_fft": _stft_options(recipe)["n_fft"]})


def pooled_names(recipe: Recipe) -> list[str]:
    """The dominant frequency's statistics are not pooled, so they stand only in the first part."""
    names = []
    for part, pooling in enumerate(recipe.pooling):
        for name in frame_value_names(recipe, frame_families(recipe) if part else recipe.features):
            plain = pooling == "mean" or name.startswith("dominant")
            names.append(name if plain else f"{name}_{pooling}")
    return names


def _stft_options(recipe: Recipe) -> Options:
    if recipe.front_end not in FRONT_ENDS:
        raise ParameterError(f"front_end={recipe.front_end!r} is unknown; use one of {FRONT_ENDS}")
    options: Options = {"n_fft": 2048}
    if recipe.front_end == "classic":
        sr = positive_real("sr", recipe.sr)
        win_length = int(sr * 25 / 1000)
        options = {
            "n_fft": 1 << (win_length - 1).bit_length(),
            "hop_length": int(sr / 100),
            "window": window_values("hamming", win_length, periodic=False),
            "preemphasis": 0.97,
        }
    given = {"n_fft": recipe.n_fft, "hop_length": recipe.hop_length}
    return options | {name: value for name, value in given.items() if value is not None}


def build_plan(float64: bool, recipe: Recipe) -> native.Plan:
    tonnetz: Options = {"harmonic": recipe.harmonic}
    if recipe.hop_length is not None:
        tonnetz["hop_length"] = recipe.hop_length
    options = {
        "families": frame_families(recipe),
        "spectrum": {"sr": recipe.sr, "stft": _stft_options(recipe)},
        "tuning": recipe.tuning,
        "floor": {"floor_db": recipe.floor_db},
        "mel": {"n_mels": recipe.n_mels, "htk": recipe.front_end == "classic"},
        "dct": {"n_mfcc": recipe.n_mfcc},
        "chroma": {"filters": {"n_chroma": recipe.n_chroma}, "of_magnitudes": True},
        "contrast": {"n_bands": recipe.n_bands},
        "tonnetz": tonnetz,
    }
    return native.feature_plan(float64, options)
