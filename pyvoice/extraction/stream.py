"""Features of audio that arrives in chunks."""

from collections.abc import Iterable
from typing import Any

from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice._plans.framing import Framing, framing, spectrum_options
from pyvoice._plans.windows import Window
from pyvoice.errors import ParameterError
from pyvoice.extraction.recipe import FRAME_FAMILIES, family_names, value_names

__all__ = ["Stream"]


def _plan(
    families: tuple[str, ...], sr: float, frames: Framing, *settings: tuple[str, Any]
) -> native.Plan:
    given = dict(settings)
    options = {
        "families": families,
        "spectrum": spectrum_options(sr, frames),
        "tuning": given["tuning"],
        "floor": {"floor_db": given["floor_db"]},
        "mel": {name: given[name] for name in ("n_mels", "fmin", "fmax", "htk")},
        "dct": {"n_mfcc": given["n_mfcc"]},
        "chroma": {"filters": {"n_chroma": given["n_chroma"]}},
        "contrast": {"n_bands": given["n_bands"]},
        "pitch": {"fmin": given["pitch_fmin"], "fmax": given["pitch_fmax"]},
    }
    return native.feature_plan(False, options)


class Stream(native.Stream):
    """Turns chunks of any size into finished frames: float32, shape (values, new frames).

    However the signal is cut, the frames are the same to the bit. One thread uses it at a time.

    Parameters
    ----------
    sr : float
        The rate of the chunks, which are not resampled.
    features : sequence of str
        In the order wanted, any of "power", "mel", "log_mel", "mfcc", "chroma", "contrast",
        "pitch", "rms", "zcr", "centroid", "bandwidth", "rolloff", "flatness" and "entropy".
    n_fft, hop_length, win_length, window, center, pad_mode
        As in `pyvoice.stft`. "rms" and "zcr" use frames of `n_fft` samples.
    n_mels, fmin, fmax, htk, n_mfcc, n_chroma, n_bands
        As in `pyvoice.feature`.
    pitch_fmin, pitch_fmax : float
        The range of `pyvoice.feature.pitch_track`.
    floor_db, tuning : float
        Fixed, where the one-shot functions by default take them from the whole clip.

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
        n_fft: int = 2048,
        hop_length: int | None = 512,
        win_length: int | None = None,
        window: Window = "hann",
        center: bool = True,
        pad_mode: str = "constant",
        n_mels: int = 128,
        fmin: float = 0.0,
        fmax: float | None = None,
        htk: bool = False,
        n_mfcc: int = 20,
        n_chroma: int = 12,
        n_bands: int = 6,
        pitch_fmin: float = 65.0,
        pitch_fmax: float = 500.0,
        floor_db: float = -100.0,
        tuning: float = 0.0,
    ) -> None:
        self._families = family_names(features)
        for name in set(self._families) - set(FRAME_FAMILIES):
            raise ParameterError(
                f"{name!r} cannot stream, since it needs the whole clip; use pyvoice.Extractor"
            )
        self._sizes = {"n_mels": n_mels, "n_mfcc": n_mfcc, "n_chroma": n_chroma, "n_bands": n_bands}
        self._sizes["n_fft"] = n_fft
        settings = {
            **self._sizes,
            **{"fmin": fmin, "fmax": fmax, "htk": htk, "floor_db": floor_db, "tuning": tuning},
            **{"pitch_fmin": pitch_fmin, "pitch_fmax": pitch_fmax},
        }
        frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
        self._open(plan_for(_plan, self._families, sr, frames, *settings.items()), False)

    @property
    def names(self) -> list[str]:
        """The name of each row."""
        return value_names(self._families, self._sizes)
