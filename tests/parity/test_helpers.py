"""Conversions and array helpers, against librosa's."""

import operator

import librosa
import numpy as np
import pytest

import pyvoice
from tests.support.signals import noise

HZ, FRAMES = np.array([[0, 60.5, 999], [1000, 4000, 11025]]), np.arange(-2, 700, 9)
SPECTRA = librosa.stft(np.pad(noise(2, 3000), ((0, 0), (0, 3000))), n_fft=254)
GRID = {"hop_length": 160, "n_fft": 401}

CALLS = [
    *(
        (name, (x,), {"htk": htk})
        for name in ("hz_to_mel", "mel_to_hz")
        for x in (HZ / 100, 440, [30, 2000])
        for htk in (False, True)
    ),
    ("hz_to_mel", (HZ.astype("f"),), {}),
    ("mel_frequencies", (), {}),
    ("mel_frequencies", (40,), {"fmin": 20, "fmax": 8000, "htk": True}),
    ("fft_frequencies", (), {"sr": 16000, "n_fft": 401}),
    *(
        (name, (x,), options)
        for name in ("frames_to_samples", "samples_to_frames", "frames_to_time", "time_to_frames")
        for x in (FRAMES, 7, 2.5)
        for options in ({}, GRID)
    ),
    ("time_to_samples", (FRAMES / 7,), {"sr": 16000}),
    ("samples_to_time", (FRAMES,), {}),
    ("samples_like", (HZ,), {"axis": 0, **GRID}),
    ("times_like", (HZ,), {"sr": 8000}),
    ("times_like", (5,), {}),
    *(
        (name, (x,), {"ref": 2.0})
        for name in ("db_to_power", "db_to_amplitude")
        for x in (-3.0, noise(9) * 100)
    ),
    ("amplitude_to_db", (noise(30, 20),), {}),
    ("amplitude_to_db", (np.abs(SPECTRA[0]),), {"ref": np.max, "top_db": 40}),
    ("amplitude_to_db", (-0.5,), {"ref": 0.1, "amin": 0.2}),
    ("to_mono", (noise(2, 3, 99),), {}),
    ("to_mono", (noise(99),), {}),
    ("get_duration", (), {"y": noise(2, 999), "sr": 16000}),
    ("get_duration", (), {"S": SPECTRA, "n_fft": 255}),
    ("get_duration", (), {"S": SPECTRA, "center": False, "hop_length": 99}),
    ("util.fix_length", (HZ,), {"size": 5}),
    ("util.fix_length", (HZ,), {"size": 1, "axis": 0}),
    ("util.fix_length", (FRAMES,), {"size": 99, "mode": "edge"}),
    *(
        ("filters.get_window", (w, n), {"fftbins": p})
        for w in ("hann", "hamming", "bartlett", 4.0)
        for n in (1, 400, 551)
        for p in (True, False)
    ),
    *(
        ("util.normalize", (x,), {"norm": norm, "axis": axis, "fill": fill})
        for x in (SPECTRA[0], SPECTRA.real)
        for norm, fill in (
            (np.inf, None),
            (-np.inf, False),
            (0, None),
            (1, True),
            (2.5, True),
            (None, None),
        )
        for axis in (0, -1, None)
    ),
    ("util.normalize", (np.abs(SPECTRA),), {"threshold": 0.5, "axis": 1}),
]


@pytest.mark.parametrize(("name", "positional", "options"), CALLS, ids=[call[0] for call in CALLS])
def test_equals_librosas(name, positional, options):
    ours, reference = (
        operator.attrgetter(name)(lib)(*positional, **options) for lib in (pyvoice, librosa)
    )
    single = np.asarray(reference).dtype in (np.float32, np.complex64)
    bounds = (
        {"rtol": 1e-5, "atol": 1e-5 if "to_db" in name else 0}
        if single
        else {"rtol": 1e-12, "atol": 1e-14}
    )
    np.testing.assert_allclose(ours, reference, strict=True, **bounds)


@pytest.mark.usefixtures("isa")
@pytest.mark.parametrize(
    "D", [SPECTRA, SPECTRA[0, :, 0].astype(complex), SPECTRA.real, SPECTRA * np.float32(1e-30)]
)
@pytest.mark.parametrize("power", [1, 0.5])
def test_magphase(D, power):
    for ours, reference in zip(
        pyvoice.magphase(D, power=power), librosa.magphase(D, power=power), strict=True
    ):
        np.testing.assert_allclose(ours, reference, rtol=1e-6, strict=True)
