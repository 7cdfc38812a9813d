"""The STFT's arguments, as a key for the plan cache and as options for the core."""

from typing import Any

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._base.checks import integer
from pyvoice._native.options import Options
from pyvoice._plans.windows import Window, window_values
from pyvoice.errors import ParameterError

Framing = tuple[Any, ...]


def framing(
    n_fft: int,
    hop_length: int | None,
    win_length: int | None,
    window: Window,
    center: bool,
    pad_mode: str,
) -> Framing:
    if type(window) is not str:
        # By value, since an array or a function may change between calls.
        window = window_values(window, n_fft if win_length is None else win_length).tobytes()
    return n_fft, hop_length, win_length, window, center, pad_mode


def unwindowed(frame_length: int, hop_length: int | None, center: bool, pad_mode: str) -> Framing:
    if type(frame_length) is not int or frame_length < 2:
        integer("frame_length", frame_length, least=2)
    return frame_length, hop_length, None, "boxcar", center, pad_mode


def stft_options(frames: Framing) -> Options:
    n_fft, hop_length, win_length, window, center, pad_mode = frames
    if win_length is None:
        win_length = integer("n_fft", n_fft, least=2)
    values = window_values(window, win_length) if type(window) is str else np.frombuffer(window)
    return {
        "n_fft": n_fft,
        "hop_length": len(values) // 4 if hop_length is None else hop_length,
        "window": values,
        "center": center,
        "pad_mode": pad_mode,
    }


def spectrogram_shape(S: Array, n_fft: int | None) -> Framing:
    """What stands for the framing when the caller brings the spectrogram."""
    return S.shape[-2], n_fft


def spectrum_options(sr: float, frames: Framing) -> Options:
    if len(frames) > 2:
        return {"sr": sr, "stft": stft_options(frames)}
    bins, n_fft = frames
    if bins < 2:
        raise ParameterError("S has one frequency bin; it must be (..., bins, frames)")
    # The number of bins settles n_fft, except for whether it is odd.
    if n_fft is None or integer("n_fft", n_fft) // 2 + 1 != bins:
        n_fft = 2 * (bins - 1)
    return {"sr": sr, "stft": {"n_fft": n_fft}, "given_rows": bins}
