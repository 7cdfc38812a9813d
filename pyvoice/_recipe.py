"""An extractor's settings, and what they mean for the core."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from pyvoice._core import native
from pyvoice._core.options import Options, positive_real
from pyvoice._windows import window_values
from pyvoice.errors import ParameterError

DEFAULT_FAMILIES = ("mfcc", "chroma", "mel", "contrast", "tonnetz")
FRONT_ENDS = ("librosa", "classic")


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


def family_names(features: Any) -> tuple[str, ...]:
    names = tuple(features) if isinstance(features, Iterable) else (features,)
    if isinstance(features, str):
        names = (features,)
    for name in names:
        if name not in DEFAULT_FAMILIES:
            raise ParameterError(
                f"there is no feature family {name!r}; choose from {', '.join(DEFAULT_FAMILIES)}"
            )
    return names


def value_names(recipe: Recipe) -> list[str]:
    sizes = {
        "mfcc": recipe.n_mfcc,
        "chroma": recipe.n_chroma,
        "mel": recipe.n_mels,
        "contrast": recipe.n_bands + 1,
        "tonnetz": 6,
    }
    return [f"{family}_{i}" for family in recipe.features for i in range(int(sizes[family]))]


def _stft_options(recipe: Recipe) -> Options:
    if recipe.front_end not in FRONT_ENDS:
        raise ParameterError(f"front_end={recipe.front_end!r} is unknown; use one of {FRONT_ENDS}")
    options: Options = {}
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
        "families": recipe.features,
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
