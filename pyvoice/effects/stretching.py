"""Changes of pace and of pitch, each without the other."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_signal
from pyvoice._base.checks import integer, positive_real, real_within
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice._plans.framing import framing
from pyvoice._plans.running import run_on_signal
from pyvoice._plans.windows import Window
from pyvoice.audio.resampling import needs_soxr, resample, resampler_plan
from pyvoice.core.phases import vocoder_options
from pyvoice.core.spectrum import istft_plan, stft_plan
from pyvoice.util import fix_length

_MOST_OCTAVES = 12  # the resampler's limit


def time_stretch(
    y: ArrayLike,
    *,
    rate: float,
    n_fft: int = 2048,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
) -> Array:
    """`y` at another pace and the same pitch, by `pyvoice.phase_vocoder`.

    Parameters
    ----------
    y : array, shape (..., samples)
    rate : float
        Above 1 is faster, and below 1 slower.
    n_fft, hop_length, win_length, window, center, pad_mode
        As in `pyvoice.stft`. Speech echoes less with frames of about 32 ms.

    Returns
    -------
    array, shape (..., round(samples / rate))

    Raises
    ------
    ParameterError
        If `rate` is not positive.

    Examples
    --------
    >>> pyvoice.effects.time_stretch(y, rate=2).shape
    (11025,)
    """
    y = as_signal(y)
    float64 = y.itemsize == 8
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    analysis, synthesis = stft_plan(float64, frames), istft_plan(float64, frames)
    options = vocoder_options(rate, n_fft, hop_length)
    plan = native.stretch_plan(float64, analysis, synthesis, options)
    return plan.run(y, np.empty((*y.shape[:-1], plan.columns(y.shape[-1])), y.dtype))


def pitch_shift(
    y: ArrayLike,
    *,
    sr: float,
    n_steps: float,
    bins_per_octave: int = 12,
    res_type: str = "soxr_hq",
    scale: bool = False,
    **kwargs: Any,
) -> Array:
    """`y` at another pitch and the same pace: stretched, then resampled. Formants move too.

    Parameters
    ----------
    y : array, shape (..., samples)
    n_steps : float
        Upwards, in steps of which `bins_per_octave` make an octave.
    res_type, scale
        As in `pyvoice.resample`.
    **kwargs
        The framing of `time_stretch`.

    Returns
    -------
    array, in the shape of `y`

    Raises
    ------
    ParameterError
        If the shift exceeds 12 octaves.

    Examples
    --------
    >>> higher = pyvoice.effects.pitch_shift(pyvoice.tone(110, duration=1), sr=sr, n_steps=12)
    >>> round(np.median(pyvoice.yin(higher, fmin=65, fmax=500)))
    220
    """
    y, sr = as_signal(y), positive_real("sr", sr)
    per_octave = integer("bins_per_octave", bins_per_octave, least=1)
    most_steps = _MOST_OCTAVES * per_octave
    rate = 2.0 ** (-real_within("n_steps", n_steps, -most_steps, most_steps) / per_octave)
    stretched = time_stretch(y, rate=rate, **kwargs)
    rates: dict[str, Any] = {"orig_sr": sr / rate, "target_sr": sr, "res_type": res_type}
    if res_type == "soxr_hq" and needs_soxr(rate):
        # `resample` would keep soxr's own rounding noise, which takes longer than the stretch.
        plan = plan_for(resampler_plan, y.itemsize == 8, **rates)
        shifted = run_on_signal(plan, stretched)[..., 0, :]
        shifted *= rate**-0.5 if scale else 1
    else:
        shifted = resample(stretched, scale=scale, **rates)
    return fix_length(shifted, size=y.shape[-1])
