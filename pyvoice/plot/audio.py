"""Pictures of one clip: a file, or an array with its rate `sr`.

Each takes the axes to draw on as `ax`, and the time of the clip's first sample as `offset`.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.ticker import AutoLocator, ScalarFormatter

from pyvoice._base.arrays import Array
from pyvoice._base.checks import chosen_names, positive_real
from pyvoice.audio.clips import Sound, whole_clip
from pyvoice.core import mel_frequencies, power_to_db, stft
from pyvoice.display import specshow, waveshow
from pyvoice.effects import preemphasis
from pyvoice.extraction.extractor import Extractor
from pyvoice.extraction.families import DEFAULT_FAMILIES
from pyvoice.model import segments
from pyvoice.plot.style import GREY, colour, labelled, plain

_MOST_COLUMNS = 2000
_HOP = 512
_FORMANT_COLOURS = (5, 4, 2, 1)  # those that show on grey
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


def _image(ax: Axes, values: Array, seconds: Array, rows: Array, unit: str) -> None:
    """Keeps the labels that the axes have."""
    reach = float(np.percentile(np.abs(values), 99))
    signed = values.min() < -0.2 * reach and values.max() > 0.2 * reach
    colours: dict[str, Any] = (
        {"cmap": "PuOr_r", "vmin": -reach, "vmax": reach} if signed else {"cmap": "magma"}
    )
    shown = _mesh(ax, values, seconds, rows, **colours)
    ax.figure.colorbar(shown, ax=ax, label=unit, pad=0.01)


def _mesh(ax: Axes, values: Array, seconds: Array, rows: Array, **colours: Any) -> QuadMesh:
    labels = {"xlabel": ax.get_xlabel(), "ylabel": ax.get_ylabel()}
    shown = specshow(
        values, x_coords=seconds, y_coords=rows, x_axis="s", y_axis="hz", ax=ax, **colours
    )
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(AutoLocator())
        axis.set_major_formatter(ScalarFormatter(useOffset=False))
    ax.set(**labels)
    return shown


def _span(y: Array, sr: float, offset: float) -> tuple[float, float]:
    return offset, offset + len(y) / sr


def _highest(fmax: float | None, default: float) -> float:
    return default if fmax is None else positive_real("fmax", fmax)


def _spectra(
    y: Array, sr: float, offset: float, top: float, **stft_options: Any
) -> tuple[Array, Array, Array]:
    """Decibels up to `top` Hz, with their times and frequencies."""
    power = np.abs(stft(y, **stft_options)) ** 2
    hz = np.fft.rfftfreq(stft_options["n_fft"], 1 / sr)
    n_bins = np.searchsorted(hz, top) + 1
    seconds = offset + np.arange(power.shape[1]) * stft_options["hop_length"] / sr
    return power_to_db(power[:n_bins], ref=np.max), seconds, hz[:n_bins]


def waveform(
    source: Sound, sr: float | None = None, *, offset: float = 0.0, ax: Axes | None = None
) -> Axes:
    y, sr = whole_clip(source, sr)
    ax = labelled(ax, "Waveform", _TIME, "Amplitude (full scale)")
    waveshow(
        y, sr=sr, max_points=2 * _MOST_COLUMNS, axis="s", offset=offset, color=colour(0), ax=ax
    )
    ax.set(xlim=_span(y, sr, offset), xlabel=_TIME)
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
    source: Sound,
    sr: float | None = None,
    *,
    n_fft: int = 1024,
    fmax: float | None = None,
    offset: float = 0.0,
    ax: Axes | None = None,
) -> Axes:
    y, sr = whole_clip(source, sr)
    top, hop_length = _highest(fmax, sr / 2), max(n_fft // 4, len(y) // _MOST_COLUMNS)
    ax = labelled(ax, "Spectrogram", _TIME, "Frequency (Hz)")
    _image(ax, *_spectra(y, sr, offset, top, n_fft=n_fft, hop_length=hop_length), "dB")
    ax.set(xlim=_span(y, sr, offset), ylim=(0, top))
    return ax


def formants(
    source: Sound,
    sr: float | None = None,
    *,
    fmax: float | None = None,
    offset: float = 0.0,
    ax: Axes | None = None,
) -> Axes:
    """F1 to F4 on a wideband spectrogram, up to `fmax` Hz or else 5,500."""
    y, sr = whole_clip(source, sr)
    top = _highest(fmax, min(sr / 2, 5500))
    ax = labelled(ax, "Formants on a wideband spectrogram", _TIME, "Frequency (Hz)")
    # A window of 6 ms shows each glottal pulse, and blurs the harmonics into formants.
    length = max(round(sr * 0.006), 2)
    hop_length = max(length // 6, len(y) // _MOST_COLUMNS, 1)
    emphasised = preemphasis(y) if len(y) > 1 else y
    spectra = _spectra(
        emphasised, sr, offset, top, n_fft=4 * length, win_length=length, hop_length=hop_length
    )
    _mesh(ax, *spectra, cmap="gray_r", vmin=-55, vmax=0)
    tracks = Extractor(16000, "formants", hop_length=160).frames(y, sr)
    for number, hz in enumerate(tracks):
        _dots(ax, hz, offset, color=colour(_FORMANT_COLOURS[number]), label=f"F{number + 1}")
    ax.legend(loc="upper right", ncols=4, fontsize="x-small", columnspacing=0.5, markerscale=3)
    ax.set(xlim=_span(y, sr, offset), ylim=(0, top))
    return ax


def family(
    name: str,
    source: Sound,
    sr: float | None = None,
    *,
    offset: float = 0.0,
    ax: Axes | None = None,
) -> Axes:
    """The frames of "mfcc", "chroma", "mel", "contrast" or "tonnetz"."""
    title, rows, unit = _FAMILIES[chosen_names([name], "family", DEFAULT_FAMILIES)[0]]
    (y, sr), extractor = whole_clip(source, sr), Extractor(features=name, hop_length=_HOP)
    ax, first = labelled(ax, title, _TIME, rows), int(name == "mfcc")
    values = extractor.frames(y, sr)
    starts = _starts(values.shape[1])
    values = values[first:, starts]
    shown = power_to_db(values, ref=np.max) if name == "mel" else values
    _image(ax, shown, offset + starts * _HOP / extractor.sr, first + np.arange(len(values)), unit)
    ax.set_xlim(_span(y, sr, offset))
    if name == "mel":
        hz = [250, 1000, 2000, 4000, 8000]
        centres = mel_frequencies(130, fmax=extractor.sr / 2)[1:-1]
        ax.set_yticks(np.searchsorted(centres, hz), map(str, hz))
    elif name in _ROW_NAMES:
        ax.set_yticks(range(len(values)), _ROW_NAMES[name])
    return ax


def _dots(ax: Axes, hz: Array, offset: float, **style: Any) -> None:
    """The frames, 10 ms apart, in which a measure exists."""
    ax.plot(
        offset + np.flatnonzero(hz) / 100, hz[hz > 0], ".", markersize=3, rasterized=True, **style
    )


def pitch(
    source: Sound, sr: float | None = None, *, offset: float = 0.0, ax: Axes | None = None
) -> Axes:
    y, sr = whole_clip(source, sr)
    hz = Extractor(16000, "pitch", hop_length=160).frames(y, sr)[0]
    ax = labelled(ax, "Pitch of the voiced frames", _TIME, "Pitch (Hz)")
    _dots(ax, hz, offset, color=colour(0))
    ax.set(xlim=_span(y, sr, offset), ylim=(0, max(500, 1.05 * hz.max())))
    return ax


def timeline(
    source: Sound,
    sr: float | None = None,
    *,
    model: Any = None,
    offset: float = 0.0,
    ax: Axes | None = None,
) -> Axes:
    """The segments of `pyvoice.segments`, with a row for each label."""
    y, sr = whole_clip(source, sr)
    found, ax = list(segments(y, sr, model)), labelled(ax, "Prediction", _TIME, "")
    labels = [*(found[0].probabilities if found else ("female", "male")), "uncertain"]
    for row, label in enumerate(labels):
        spans = [
            (offset + part.start, part.end - part.start) for part in found if part.label == label
        ]
        ax.broken_barh(
            spans, (row - 0.35, 0.7), color=GREY if label == "uncertain" else colour(row)
        )
    ax.set_yticks(range(len(labels)), map(plain, labels))
    ax.set(xlim=_span(y, sr, offset), ylim=(len(labels) - 0.5, -0.5))
    return ax
