"""The input of OpenAI's Whisper models."""

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT32, Array, as_signal
from pyvoice._base.checks import integer, real
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice._plans.running import run_on_signal
from pyvoice.audio import resample
from pyvoice.errors import ParameterError
from pyvoice.util import fix_length

_SR, _HOP = 16000, 160
# Enough zeros that the last frame holds nothing else.
_SILENT_TAIL = 4 * _HOP


def _plan(float64: bool, n_mels: int) -> native.Plan:
    return native.whisper_plan(float64, integer("n_mels", n_mels))


def whisper_log_mel(
    y: ArrayLike, sr: float = 16000, *, n_mels: int = 80, pad_seconds: float | None = 30.0
) -> Array:
    """Whisper's scaled log mel spectrogram: float32, shape (..., n_mels, frames), 100 per second.

    Parameters
    ----------
    sr : float
        The rate of `y`, which is resampled if that is not 16 kHz.
    n_mels : int
        80, or 128 from large-v3 on.
    pad_seconds : float or None
        Shorter audio is padded with zeros to this length. Longer audio is never cut: it gives more
        than 3000 frames, which the caller splits for the model.

    Examples
    --------
    >>> pyvoice.speech.whisper_log_mel(y, sr=sr).shape
    (80, 3000)
    """
    y = as_signal(y) if sr == _SR else as_signal(resample(y, orig_sr=sr, target_sr=_SR))
    seconds = 0 if pad_seconds is None else real("pad_seconds", pad_seconds)
    if not 0 <= seconds <= 86400:
        raise ParameterError(f"pad_seconds={pad_seconds} is out of range; use 0 to 86400, or None")
    n_samples = max(y.shape[-1], round(seconds * _SR))
    # The frames of the padding are all alike, so only the first few are computed.
    heard = fix_length(y, size=min(n_samples, y.shape[-1] + _SILENT_TAIL))
    levels = run_on_signal(plan_for(_plan, y.itemsize == 8, n_mels), heard)
    padded = np.empty((*levels.shape[:-1], n_samples // _HOP), FLOAT32)
    padded[..., : levels.shape[-1]] = levels
    padded[..., levels.shape[-1] :] = levels[..., -1:]
    return padded
