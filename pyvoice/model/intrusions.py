"""Taking beeps and clicks out of speech. A feature's mean over a clip would be mostly theirs."""

import numpy as np

from pyvoice._base.arrays import Array

_CLICK_SECONDS = 0.002
# A click's peak is this many times what 98 % of the clip's pieces stay under.
_CLICK_HEIGHT, _USUAL_SHARE = 4, 0.98
_FRAME_SECONDS = 0.032
# A beep's spectrum changes by less than this share of its energy, from each frame to the next.
_MOST_CHANGE, _FEWEST_STEADY_FRAMES = 0.01, 4
# Below this, a steady sound may be a hummed or held voice.
_LOWEST_BEEP_HZ = 330


def _pieces(y: Array, length: int) -> Array:
    return y[: len(y) // length * length].reshape(-1, length)


def _widened(marks: Array, before: int, after: int) -> Array:
    spread = np.convolve(marks, np.ones(before + 1 + after))
    return spread[before : before + len(marks)] > 0


def _without(y: Array, marks: Array, length: int) -> Array:
    """Without the marked pieces, unless they are most of the clip and so are what it holds."""
    if not 0 < marks.mean() < 0.6:
        return y
    kept: Array = _pieces(y, length)[~marks].ravel()
    return kept


def _clicks(y: Array, length: int) -> Array:
    peaks = np.abs(_pieces(y, length)).max(axis=1)
    usual = np.sort(peaks)[int(_USUAL_SHARE * len(peaks))]
    return _widened(peaks > _CLICK_HEIGHT * usual, 1, 1)


def _beeps(y: Array, sr: float, length: int) -> Array:
    # Not pyvoice.stft, which takes longer to import than a prediction takes.
    window = np.hanning(length + 1)[:-1].astype(y.dtype)
    spectra = np.abs(np.fft.rfft(_pieces(y, length) * window)).T
    energies = (spectra**2).sum(axis=0)
    changes = (np.diff(spectra) ** 2).sum(axis=0)
    steady = changes < _MOST_CHANGE * energies[1:]
    steady &= energies[1:] > energies.mean() / 10  # not the hum in a pause
    steady &= spectra[:, 1:].argmax(axis=0) * sr / length > _LOWEST_BEEP_HZ
    run = _FEWEST_STEADY_FRAMES - 1
    starts = np.zeros(len(energies), bool)
    starts[:-run] = np.convolve(steady, np.ones(run), "valid") == run
    return _widened(starts, 1, run + 1)


def without_intrusions(y: Array, sr: float) -> Array:
    """`y` itself if it has none."""
    click, frame = max(1, round(_CLICK_SECONDS * sr)), 2 ** round(np.log2(_FRAME_SECONDS * sr))
    if len(y) < 4 * _FEWEST_STEADY_FRAMES * frame:
        return y
    y = _without(y, _beeps(y, sr, frame), frame)
    return _without(y, _clicks(y, click), click)
