"""The STFT's arguments, as a key for the plan cache and as options for the core."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from pyvoice._base.checks import integer
from pyvoice._native.options import Options
from pyvoice._plans.windows import Window, window_values
from pyvoice.errors import ParameterError


class Framing(NamedTuple):
    """How a signal is cut into frames. `framing` makes one from a function's arguments."""

    n_fft: int
    hop_length: int | None
    win_length: int | None
    window: Window | bytes  # a name, or else the float64 values
    center: bool
    pad_mode: str


class GivenSpectra(NamedTuple):
    """What stands for the framing when the caller brings the spectrogram."""

    bins: int
    n_fft: int | None


Spectra = Framing | GivenSpectra
# A named tuple's own constructor takes twice as long, and every call of a feature makes one.
_new = tuple.__new__


def framing(
    n_fft: int,
    hop_length: int | None,
    win_length: int | None,
    window: Window,
    center: bool,
    pad_mode: str,
) -> Framing:
    if type(window) is not str:
        # By value, since an array or a function may change between calls. A bad window is refused
        # by `stft_options`, so not when the caller brings the spectrogram.
        with suppress(ParameterError):
            window = window_values(window, n_fft if win_length is None else win_length).tobytes()
    return _new(Framing, (n_fft, hop_length, win_length, window, center, pad_mode))


def unwindowed(frame_length: int, hop_length: int | None, center: bool, pad_mode: str) -> Framing:
    if type(frame_length) is not int or frame_length < 2:
        integer("frame_length", frame_length, least=2)
    return framing(frame_length, hop_length, None, "boxcar", center, pad_mode)


def stft_options(frames: Framing) -> Options:
    if isinstance(frames.window, bytes):
        window = np.frombuffer(frames.window)
    elif frames.win_length is None:
        window = window_values(frames.window, integer("n_fft", frames.n_fft, least=2))
    else:
        window = window_values(frames.window, frames.win_length)
    return {
        "n_fft": frames.n_fft,
        "hop_length": len(window) // 4 if frames.hop_length is None else frames.hop_length,
        "window": window,
        "center": frames.center,
        "pad_mode": frames.pad_mode,
    }


def spectrum_options(sr: float, spectra: Spectra) -> Options:
    if isinstance(spectra, Framing):
        return {"sr": sr, "stft": stft_options(spectra)}
    bins, n_fft = spectra
    if bins < 2:
        raise ParameterError("S has one frequency bin; it must be (..., bins, frames)")
    # The number of bins settles n_fft, except for whether it is odd.
    if n_fft is None or integer("n_fft", n_fft) // 2 + 1 != bins:
        n_fft = 2 * (bins - 1)
    return {"sr": sr, "stft": {"n_fft": n_fft}, "given_rows": bins}
