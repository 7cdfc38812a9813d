"""Kaldi's filterbank energies and MFCC, as kaldi-native-fbank computes them."""

from typing import Any, TypedDict, Unpack

from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_chunk, as_signal
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice._plans.running import run_by_frame
from pyvoice.errors import ParameterError

# 30 dB over full scale, which no gain or mix reaches by accident.
_LOUDEST_SAMPLE = 32
_SECONDS_CHECKED = 3


class _SharedOptions(TypedDict, total=False):
    frame_length_ms: float
    frame_shift_ms: float
    dither: float
    preemph_coeff: float
    remove_dc_offset: bool
    window_type: str
    blackman_coeff: float
    round_to_power_of_two: bool
    snip_edges: bool
    low_freq: float
    high_freq: float
    use_energy: bool
    raw_energy: bool
    energy_floor: float
    htk_compat: bool
    scale_to_int16: bool


class FbankOptions(_SharedOptions, total=False):
    use_log_fbank: bool
    use_power: bool


class MfccOptions(_SharedOptions, total=False):
    cepstral_lifter: float


def _checked(options: tuple[tuple[str, Any], ...], known: frozenset[str]) -> dict[str, Any]:
    for name, _ in options:
        if name not in known:
            raise ParameterError(f"{name}= is not supported here; use {', '.join(sorted(known))}")
    return dict(options)


def _check_scale(y: Array, scale_to_int16: Any) -> None:
    """Kaldi's recipes multiply by 32768 first. Doing so twice would add 20.8 to every value."""
    if scale_to_int16 and _LOUDEST_SAMPLE < (peak := y.max(initial=0)) <= 2**31:
        raise ParameterError(
            f"the audio reaches {peak:g}, far outside -1 to 1, and would be scaled by 32768 again; "
            "pass it unscaled, or pass scale_to_int16=False"
        )


def _fbank_plan(float64: bool, sr: float, n_mels: int, *options: tuple[str, Any]) -> native.Plan:
    given = _checked(options, FbankOptions.__optional_keys__)
    return native.kaldi_plan(float64, {"sr": sr, "n_mels": n_mels, **given})


def _mfcc_plan(
    float64: bool, sr: float, n_mels: int, n_mfcc: int, *options: tuple[str, Any]
) -> native.Plan:
    given = {"use_energy": True, **_checked(options, MfccOptions.__optional_keys__)}
    sizes = {"n_mels": n_mels, "n_mfcc": n_mfcc}
    return native.kaldi_plan(float64, {"sr": sr, "cepstral": True, **sizes, **given})


def fbank(
    y: ArrayLike, sr: float = 16000, *, n_mels: int = 23, **options: Unpack[FbankOptions]
) -> Array:
    """Kaldi's log mel filterbank energies, shape (..., frames, n_mels).

    Audio shorter than a frame gives no frames, as in Kaldi.

    Parameters
    ----------
    y : array, shape (..., samples)
        Floats from -1 to 1, or integer samples.
    n_mels : int
        Kaldi's `num_bins`. Most neural models take 80.
    scale_to_int16 : bool, default True
        Whether to multiply by 32768, the range that Kaldi reads files in. Turn it off for floats
        that are already in that range, or for a model that was trained on ±1. With it, floats
        above 32 are refused.
    dither : float, default 0
        The deviation of added noise, after that scaling. The noise is the same on every call.
    frame_length_ms, frame_shift_ms : float, default 25 and 10
    window_type : str, default "povey"
        Or "hamming", "hanning", "hann" (periodic), "sine", "rectangular", or "blackman" with
        `blackman_coeff`.
    preemph_coeff : float, default 0.97
    remove_dc_offset, round_to_power_of_two, snip_edges : bool, default True
    low_freq, high_freq : float, default 20 and 0
        In Hz. A `high_freq` of 0 or less is counted down from Nyquist.
    use_energy : bool, default False
        Whether to add the log energy as the first column, or with `htk_compat` the last. It is at
        least `energy_floor`, and with `raw_energy` (the default) taken before pre-emphasis.
    use_log_fbank, use_power : bool, default True

    Examples
    --------
    >>> pyvoice.speech.fbank(y, sr=sr, n_mels=80).shape
    (98, 80)
    """
    y = as_signal(y)
    _check_scale(y, options.get("scale_to_int16", True))
    return run_by_frame(plan_for(_fbank_plan, y.itemsize == 8, sr, n_mels, *options.items()), y)


def mfcc(
    y: ArrayLike,
    sr: float = 16000,
    *,
    n_mfcc: int = 13,
    n_mels: int = 23,
    **options: Unpack[MfccOptions],
) -> Array:
    """Kaldi's MFCC, shape (..., frames, n_mfcc).

    The options are those of `fbank`, and `cepstral_lifter` (22). `use_energy` is on by default,
    and puts the log energy in place of the first coefficient.

    Examples
    --------
    >>> pyvoice.speech.mfcc(y, sr=sr).shape
    (98, 13)
    """
    y = as_signal(y)
    _check_scale(y, options.get("scale_to_int16", True))
    plan = plan_for(_mfcc_plan, y.itemsize == 8, sr, n_mels, n_mfcc, *options.items())
    return run_by_frame(plan, y)


class FbankStream(native.Stream):
    """`fbank` for audio that arrives in chunks. Frames come as (new frames, n_mels).

    The methods are those of `pyvoice.Stream`.

    Examples
    --------
    >>> stream = pyvoice.speech.FbankStream(sr=16000, n_mels=80)
    >>> [len(stream.process(np.zeros(160, np.int16))) for _ in range(4)]
    [0, 0, 1, 1]
    """

    def __init__(
        self, sr: float = 16000, *, n_mels: int = 23, **options: Unpack[FbankOptions]
    ) -> None:
        self._open(plan_for(_fbank_plan, False, sr, n_mels, *options.items()), True)
        self._n_to_check = _SECONDS_CHECKED * sr if options.get("scale_to_int16", True) else 0

    def process(self, chunk: ArrayLike, out: Array | None = None) -> Array:
        """As `pyvoice.Stream.process`."""
        # The scale shows in the first sound, and later chunks are spared the time of a look.
        if self._n_to_check > 0 and (samples := as_chunk(chunk)).any():
            _check_scale(samples, scale_to_int16=True)
            self._n_to_check -= len(samples)
        return native.Stream.process(self, chunk, out)
