"""Descriptions of the shape of each frame's spectrum."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import FLOAT64, Array, as_array, as_magnitudes
from pyvoice._native import native
from pyvoice._plans.cache import plan_for
from pyvoice._plans.framing import Framing, GivenSpectra, Spectra, framing, spectrum_options
from pyvoice._plans.running import run_on_matrix, run_on_signal, signal_or_spectrogram
from pyvoice._plans.single import family_plan
from pyvoice._plans.windows import Window
from pyvoice.core.spectrum import run_stft
from pyvoice.errors import ParameterError
from pyvoice.feature import moving_bins


def _frozen_frequencies(freq: ArrayLike | None) -> bytes:
    if freq is None:
        return b""
    values = as_array("freq", freq)
    if values.ndim != 1 or values.size == 0:
        raise ParameterError(f"freq has shape {values.shape}; give one frequency per bin")
    return values.astype(FLOAT64).tobytes()


def _contrast_plan(
    float64: bool,
    sr: float,
    spectra: Spectra,
    freq: bytes,
    *,
    top_db: float | None,
    floor_db: float | None,
    **contrast: Any,
) -> native.Plan:
    floor = {"top_db": top_db, "floor_db": floor_db}
    return family_plan(
        "contrast", float64, sr, spectra, contrast=contrast, floor=floor, freq=np.frombuffer(freq)
    )


def _shape_plan(
    name: str, float64: bool, sr: float, spectra: Spectra, freq: bytes, **shape: Any
) -> native.Plan:
    spectrum = spectrum_options(sr, spectra)
    if shape.get("given_centroid"):
        spectrum["given_rows"] += 1
    return native.feature_plan(
        float64,
        {"families": [name], "spectrum": spectrum, "shape": shape, "freq": np.frombuffer(freq)},
    )


def _magnitudes(y: ArrayLike | None, S: ArrayLike | None, frames: Framing) -> Array:
    if S is None:
        S = np.abs(run_stft(signal_or_spectrogram(y, None, frames)[0], frames))
    return as_magnitudes("S", S)


def _measure(
    name: str,
    y: ArrayLike | None,
    S: ArrayLike | None,
    frames: Framing,
    sr: float = 1,
    freq: ArrayLike | None = None,
    **options: Any,
) -> Array:
    x, spectra = signal_or_spectrogram(y, None if S is None else as_magnitudes("S", S), frames)
    bins = _frozen_frequencies(freq)
    plan = plan_for(_shape_plan, name, x.itemsize == 8, sr, spectra, bins, **options)
    return run_on_signal(plan, x) if S is None else run_on_matrix(plan, x)


def spectral_contrast(
    *,
    y: ArrayLike | None = None,
    sr: float = 22050,
    S: ArrayLike | None = None,
    n_fft: int = 2048,
    hop_length: int | None = 512,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    freq: ArrayLike | None = None,
    fmin: float = 200.0,
    n_bands: int = 6,
    quantile: float = 0.02,
    linear: bool = False,
    top_db: float | None = 80.0,
    floor_db: float | None = None,
) -> Array:
    """Peak against valley in each octave band: float64, shape (..., n_bands + 1, frames).

    Parameters
    ----------
    y : array, shape (..., samples)
    S : array, shape (..., bins, frames), optional
        Magnitudes to use in place of `y`.
    freq : array, optional
        The frequency of each bin, ascending, if they are not those of the FFT.
    fmin : float
        The top of the lowest band, in Hz. `n_bands` octaves follow it, and the last must start
        below Nyquist: 8 kHz audio needs ``n_bands=5`` or fewer.
    quantile : float
        The share of a band's bins that are averaged into its peak, and into its valley.
    linear : bool
        Whether to subtract magnitudes rather than their levels.
    top_db, floor_db
        As in `pyvoice.power_to_db`, for the peaks and for the valleys.

    Examples
    --------
    >>> pyvoice.feature.spectral_contrast(y=y, sr=sr).shape
    (7, 44)
    """
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    x, spectra = signal_or_spectrogram(y, S, frames)
    bins = _frozen_frequencies(freq)
    plan = plan_for(
        _contrast_plan,
        x.itemsize == 8,
        sr,
        spectra,
        bins,
        fmin=fmin,
        n_bands=n_bands,
        quantile=quantile,
        linear=linear,
        top_db=top_db,
        floor_db=floor_db,
    )
    contrast = run_on_signal(plan, x) if S is None else run_on_matrix(plan, x)
    return contrast.astype(FLOAT64, copy=False)


def spectral_centroid(
    *,
    y: ArrayLike | None = None,
    sr: float = 22050,
    S: ArrayLike | None = None,
    n_fft: int = 2048,
    hop_length: int | None = 512,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    freq: ArrayLike | None = None,
) -> Array:
    """The mean frequency, weighted by magnitude: float64 Hz, shape (..., 1, frames).

    `S` and `freq` are as in `spectral_contrast`, but here and in `spectral_bandwidth` and
    `spectral_rolloff`, `freq` may also have the shape of `S`. A silent frame gives 0.

    Examples
    --------
    >>> pyvoice.feature.spectral_centroid(y=y, sr=sr).shape
    (1, 44)
    """
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    if freq is not None and moving_bins.are_moving(freq):
        return moving_bins.centroid(_magnitudes(y, S, frames), freq)
    return _measure("centroid", y, S, frames, sr, freq).astype(FLOAT64, copy=False)


def spectral_bandwidth(
    *,
    y: ArrayLike | None = None,
    sr: float = 22050,
    S: ArrayLike | None = None,
    n_fft: int = 2048,
    hop_length: int | None = 512,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    freq: ArrayLike | None = None,
    centroid: ArrayLike | None = None,
    norm: bool = True,
    p: float = 2,
) -> Array:
    """The spread of frequencies around the centroid: float64 Hz, shape (..., 1, frames).

    Parameters
    ----------
    centroid : array, shape (..., 1, frames), optional
        Frequencies to measure from, in place of each frame's own centroid.
    norm : bool
        Whether each frame's magnitudes are scaled to sum to 1.
    p : float
        The order: ``sum(S * abs(freq - centroid) ** p) ** (1 / p)``.

    Examples
    --------
    >>> pyvoice.feature.spectral_bandwidth(y=y, sr=sr).shape
    (1, 44)
    """
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    if freq is not None and moving_bins.are_moving(freq):
        S = _magnitudes(y, S, frames)
        return moving_bins.bandwidth(S, freq, centres=centroid, norm=norm, p=p)
    if centroid is None:
        spread = _measure("bandwidth", y, S, frames, sr, freq, norm=norm, p=p)
        return spread.astype(FLOAT64, copy=False)

    S = _magnitudes(y, S, frames)
    spectra = GivenSpectra(bins=S.shape[-2], n_fft=n_fft)
    centres, expected = as_array("centroid", centroid), (*S.shape[:-2], 1, S.shape[-1])
    if centres.shape != expected:
        raise ParameterError(f"centroid has shape {centres.shape}; it must be {expected}")
    bins = _frozen_frequencies(freq)
    plan = plan_for(
        _shape_plan,
        "bandwidth",
        S.itemsize == 8,
        sr,
        spectra,
        bins,
        norm=norm,
        p=p,
        given_centroid=True,
    )
    stacked = np.concatenate([S, centres], axis=-2, dtype=S.dtype)
    return run_on_matrix(plan, stacked).astype(FLOAT64, copy=False)


def spectral_rolloff(
    *,
    y: ArrayLike | None = None,
    sr: float = 22050,
    S: ArrayLike | None = None,
    n_fft: int = 2048,
    hop_length: int | None = 512,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    freq: ArrayLike | None = None,
    roll_percent: float = 0.85,
) -> Array:
    """The frequency up to which `roll_percent` of the magnitude lies: float64, (..., 1, frames).

    Examples
    --------
    >>> pyvoice.feature.spectral_rolloff(y=y, sr=sr, roll_percent=0.99).shape
    (1, 44)
    """
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    if freq is not None and moving_bins.are_moving(freq):
        return moving_bins.rolloff(_magnitudes(y, S, frames), freq, roll_percent=roll_percent)
    edges = _measure("rolloff", y, S, frames, sr, freq, roll_percent=roll_percent)
    return edges.astype(FLOAT64, copy=False)


def spectral_flatness(
    *,
    y: ArrayLike | None = None,
    S: ArrayLike | None = None,
    n_fft: int = 2048,
    hop_length: int | None = 512,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    amin: float = 1e-10,
    power: float = 2.0,
) -> Array:
    """The geometric over the arithmetic mean of ``max(amin, magnitudes ** power)``.

    Near 0 for a tone and 1 for a flat spectrum or silence. The shape is (..., 1, frames).

    Examples
    --------
    >>> pyvoice.feature.spectral_flatness(y=y).shape
    (1, 44)
    """
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    return _measure("flatness", y, S, frames, amin=amin, power=power)


def spectral_entropy(
    *,
    y: ArrayLike | None = None,
    sr: float = 22050,
    S: ArrayLike | None = None,
    n_fft: int = 2048,
    hop_length: int | None = 512,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
) -> Array:
    """Shannon's entropy of the power spectrum, divided by that of a flat one.

    From 0, for a single bin or silence, to 1. The shape is (..., 1, frames). `S` holds magnitudes.
    The result does not depend on `sr`.

    Examples
    --------
    >>> pyvoice.feature.spectral_entropy(S=np.ones((257, 1))).round(6)
    array([[1.]])
    """
    frames = framing(n_fft, hop_length, win_length, window, center, pad_mode)
    return _measure("entropy", y, S, frames, sr)
