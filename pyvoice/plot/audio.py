"""Pictures of one clip: a file, or an array with its rate `sr`."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from pyvoice._base.arrays import Array
from pyvoice.audio.clips import Sound, whole_clip
from pyvoice.core import mel_frequencies, power_to_db, stft
from pyvoice.extraction.extractor import Extractor
from pyvoice.extraction.recipe import DEFAULT_FAMILIES, chosen_names
from pyvoice.model import segments
from pyvoice.plot.style import GREY, colour, labelled, plain

_MOST_COLUMNS = 2000
_TIME = "Time (s)"
# The title, what the rows are, and the unit.
_FAMILIES = {
    "mfcc": ("MFCC, without the level", "Coefficient", "dB"),
    "chroma": ("Chroma", "Pitch class", "Share of the frame's peak"),
    "mel": ("Mel spectrogram", "Frequency (Hz)", "dB"),
    "contrast": ("Spectral contrast", "Band from (Hz)", "dB"),
    "tonnetz": ("Tonnetz", "Circle and axis", "Coordinate"),
}
_ROW_NAMES = {
    "chroma": ["C", "", "D", "", "E", "F", "", "G", "", "A", "", "B"],
    "contrast": ["0", "200", "400", "800", "1600", "3200", "6400"],
    "tonnetz": [f"{circle} {axis}" for circle in ("fifth", "minor", "major") for axis in "xy"],
}


def _starts(n: int) -> Array:
    """Of runs that bring n values down to what a picture can show."""
    return np.arange(0, n, 1 + n // _MOST_COLUMNS)


def _image(ax: Axes, values: Array, box: tuple[float, float, float, float], unit: str) -> None:
    reach = float(np.percentile(np.abs(values), 99))
    signed = values.min() < -0.2 * reach and values.max() > 0.2 * reach
    colours: dict[str, Any] = (
        {"cmap": "PuOr_r", "vmin": -reach, "vmax": reach} if signed else {"cmap": "magma"}
    )
    shown = ax.imshow(
        values,
        origin="lower",
        aspect="auto",
        extent=box,
        interpolation="nearest" if len(values) < 50 else None,
        **colours,
    )
    ax.figure.colorbar(shown, ax=ax, label=unit, pad=0.01)


def waveform(source: Sound, sr: float | None = None, *, ax: Axes | None = None) -> Axes:
    y, sr = whole_clip(source, sr)
    ax, starts = labelled(ax, "Waveform", _TIME, "Amplitude (full scale)"), _starts(len(y))
    ax.fill_between(
        starts / sr,
        np.minimum.reduceat(y, starts),
        np.maximum.reduceat(y, starts),
        color=colour(0),
        lw=0.5,
    )
    ax.set_xlim(0, len(y) / sr)
    return ax


def spectrum(
    source: Sound, sr: float | None = None, *, fmax: float | None = None, ax: Axes | None = None
) -> Axes:
    """The whole clip's magnitudes over its length, up to `fmax` Hz."""
    y, sr = whole_clip(source, sr)
    hz = np.fft.rfftfreq(len(y), 1 / sr)
    magnitudes = np.abs(np.fft.rfft(y))[hz <= (fmax or sr)] / len(y)
    ax, starts = (
        labelled(ax, "Spectrum", "Frequency (Hz)", "Level (dB full scale)"),
        _starts(len(magnitudes)),
    )
    levels = 20 * np.log10(np.maximum(np.maximum.reduceat(magnitudes, starts), 1e-10))
    ax.plot(hz[starts], levels, color=colour(0), lw=0.7)
    ax.set_xlim(0, fmax or sr / 2)
    return ax


def spectrogram(
    source: Sound, sr: float | None = None, *, n_fft: int = 1024, ax: Axes | None = None
) -> Axes:
    y, sr = whole_clip(source, sr)
    power = np.abs(stft(y, n_fft=n_fft, hop_length=max(n_fft // 4, len(y) // _MOST_COLUMNS))) ** 2
    ax = labelled(ax, "Spectrogram", _TIME, "Frequency (Hz)")
    _image(ax, power_to_db(power, ref=np.max), (0, len(y) / sr, 0, sr / 2), "dB")
    return ax


def family(name: str, source: Sound, sr: float | None = None, *, ax: Axes | None = None) -> Axes:
    """The frames of "mfcc", "chroma", "mel", "contrast" or "tonnetz"."""
    title, rows, unit = _FAMILIES[chosen_names([name], "family", DEFAULT_FAMILIES)[0]]
    (y, sr), extractor = whole_clip(source, sr), Extractor(features=name)
    values, ax, first = (
        extractor.frames(y, sr),
        labelled(ax, title, _TIME, rows),
        int(name == "mfcc"),
    )
    values = np.array(values[first:, _starts(values.shape[1])])
    shown = power_to_db(values, ref=np.max) if name == "mel" else values
    _image(ax, shown, (0, len(y) / sr, first - 0.5, first + len(values) - 0.5), unit)
    if name == "mel":
        hz, centres = (
            [250, 1000, 2000, 4000, 8000],
            mel_frequencies(130, fmax=extractor.sr / 2)[1:-1],
        )
        ax.set_yticks(np.searchsorted(centres, hz), map(str, hz))
    elif name in _ROW_NAMES:
        ax.set_yticks(range(len(values)), _ROW_NAMES[name])
    return ax


def pitch(source: Sound, sr: float | None = None, *, ax: Axes | None = None) -> Axes:
    y, sr = whole_clip(source, sr)
    hz = Extractor(16000, "pitch", hop_length=160).frames(y, sr)[0]
    ax = labelled(ax, "Pitch of the voiced frames", _TIME, "Pitch (Hz)")
    ax.plot(
        np.flatnonzero(hz) / 100, hz[hz > 0], ".", color=colour(0), markersize=3, rasterized=True
    )
    ax.set(xlim=(0, len(y) / sr), ylim=(0, 500))
    return ax


def timeline(
    source: Sound, sr: float | None = None, *, model: Any = None, ax: Axes | None = None
) -> Axes:
    """The segments of `pyvoice.segments`, with a row for each label."""
    y, sr = whole_clip(source, sr)
    found, ax = list(segments(y, sr, model)), labelled(ax, "Prediction", _TIME, "")
    labels = [*(found[0].probabilities if found else ("female", "male")), "uncertain"]
    for row, label in enumerate(labels):
        spans = [(part.start, part.end - part.start) for part in found if part.label == label]
        ax.broken_barh(
            spans, (row - 0.35, 0.7), color=GREY if label == "uncertain" else colour(row)
        )
    ax.set_yticks(range(len(labels)), map(plain, labels))
    ax.set(xlim=(0, len(y) / sr), ylim=(len(labels) - 0.5, -0.5))
    return ax
