"""How wide a clip's audio really is, whatever rate it is stored at."""

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice.core.spectrum import stft

_FRAME_SECONDS, _N_FRAMES = 0.032, 24
BIN_HZ = 1 / _FRAME_SECONDS
_BINS_PER_BAND = 4
_LOWEST_EDGE_HZ = 2500
# A filter's edge falls this far within a few bands, to this far below the loudest band.
_BANDS_BELOW, _BANDS_OF_SLOPE, _CLIFF_DB, _FLOOR_DB, _STILL_THERE_DB = 4, 4, 20.0, 45.0, 12.0


def mean_power(y: Array, sr: float, centres: Array) -> Array:
    """The mean spectrum of frames around these samples, with bins `BIN_HZ` apart."""
    size = 2 * round(sr * _FRAME_SECONDS / 2)
    if len(y) < size:
        y = np.pad(y, (0, size - len(y)))
    starts = np.minimum(np.maximum(centres - size // 2, 0), len(y) - size)
    frames = np.concatenate([y[start : start + size] for start in starts.tolist()])
    # Blackman's window leaks far less than a filter lets through.
    spectra = stft(frames, n_fft=size, hop_length=size, window="blackman", center=False)
    return np.asarray(np.square(np.abs(spectra)).sum(axis=1) / len(centres))


def band_edge(power: Array, sr: float) -> float:
    """The lowest cliff in a mean power spectrum, or half the rate if it has none."""
    n_bands = len(power) // _BINS_PER_BAND
    bands = power[: n_bands * _BINS_PER_BAND].reshape(n_bands, -1).sum(axis=1)
    levels = 10 * np.log10(bands + 1e-20)
    band_hz = BIN_HZ * _BINS_PER_BAND
    # For each band that might be the last before a cliff: the mean up to it, and the most beyond.
    low, high = int(_LOWEST_EDGE_HZ / band_hz), n_bands - _BANDS_OF_SLOPE - 1
    loudest_from = np.maximum.accumulate(levels[::-1])[::-1]
    floor = loudest_from[0] - _FLOOR_DB
    if high <= low or loudest_from[-2] > floor:
        return sr / 2
    sums = levels.cumsum()
    below = (sums[low:high] - sums[low - _BANDS_BELOW : high - _BANDS_BELOW]) / _BANDS_BELOW
    above = loudest_from[low + _BANDS_OF_SLOPE : high + _BANDS_OF_SLOPE]
    drops = (below - above) * (above <= floor)
    if not len(cliffs := (drops >= _CLIFF_DB).nonzero()[0]):
        return sr / 2
    first = cliffs[0]
    steepest = first + drops[first : first + 2 * _BANDS_OF_SLOPE].argmax()
    reaching = levels[: low + steepest + _BANDS_OF_SLOPE] >= below[steepest] - _STILL_THERE_DB
    return float((reaching.nonzero()[0][-1] + 1) * band_hz)


def bandwidth_hz(y: Array, sr: float) -> float:
    """Where a filter has cut one channel off, to 125 Hz; or half the rate, however dull it is.

    Audio of 8 kHz that is stored at 16 kHz gives a little under 4,000.
    """
    n_frames = min(max(int(len(y) / sr / _FRAME_SECONDS / 2), _N_FRAMES), 10 * _N_FRAMES)
    centres = np.arange(1, n_frames + 1) * len(y) // (n_frames + 1)
    return band_edge(mean_power(y, sr, centres), sr)
