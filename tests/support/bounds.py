"""The bounds of docs/parity.md, in one place."""

import numpy as np

# Of the largest value: for float32 input, and for float64 input.
RELATIVE = {
    "stft": (1e-5, 1e-9),
    "harmonic": (1e-5, 1e-9),
    "mel": (1e-5, 1e-6),
    "cqt": (1e-4, 1e-4),
}
# Absolute, for float32 input. For float64 these are held to 1e-6 of the largest value.
ABSOLUTE = {"mfcc": 2e-3, "chroma": 1e-4, "contrast": 0.01}


def assert_parity(kind, ours, reference, float64=False):
    assert ours.shape == reference.shape
    largest = np.abs(reference).max()
    if kind in RELATIVE:
        bound = RELATIVE[kind][float64] * largest
    else:
        bound = 1e-6 * largest if float64 else ABSOLUTE[kind]
    error = np.abs(ours - reference).max()
    assert error <= bound, f"{kind}: error {error:.3g} over the bound {bound:.3g}"


def assert_tonal_parity(ours, reference, y=None, hop_length=512):
    """For tonnetz and constant-Q chroma. With `y`, frames 60 dB below its loudest are left out."""
    assert ours.shape == reference.shape
    errors = ours - reference
    if y is not None:
        padded = np.pad(y.astype(float), 1024)
        starts = hop_length * np.arange(ours.shape[-1])
        energy = np.array([np.sum(padded[start : start + 2048] ** 2) for start in starts])
        errors = errors[..., energy > 1e-6 * energy.max()]
    assert np.abs(errors.mean(axis=-1)).max() <= 1e-3
    assert np.mean(np.abs(errors).max(axis=-2) <= 5e-3) >= 0.95


def assert_shape_parity(name, ours, reference):
    assert ours.shape == reference.shape
    if name == "rolloff":
        assert np.isclose(ours, reference, rtol=1e-6).mean() >= 0.999
    else:
        bounds = {"centroid": (0, 0.05), "bandwidth": (0, 1), "flatness": (0.01, 0)}
        np.testing.assert_allclose(ours, reference, *bounds[name])


def assert_yin_parity(ours, reference):
    assert ours.shape == reference.shape
    assert np.isclose(ours, reference, rtol=1e-4, atol=0).mean() >= 0.995


def assert_fbank_parity(ours, reference):
    """In the bins within 60 dB of their frame's peak."""
    assert ours.shape == reference.shape
    audible = reference >= reference.max(axis=-1, keepdims=True) - np.log(1e6)
    assert np.abs(ours - reference)[audible].max() <= 1e-3


def assert_kaldi_mfcc_parity(ours, reference):
    assert ours.shape == reference.shape
    assert np.abs(ours - reference).max() <= 0.05
    assert np.abs(ours - reference).mean() <= 1e-3


def recipe(library, y, sr, chroma_tuning=None, cqt_tuning=None):
    """The frames of the five families, call by call as people write them."""
    S = np.abs(library.stft(y))
    feature = library.feature
    return {
        "mfcc": feature.mfcc(y=y, sr=sr, n_mfcc=40),
        "chroma": feature.chroma_stft(S=S, sr=sr, tuning=chroma_tuning),
        "mel": feature.melspectrogram(y=y, sr=sr),
        "contrast": feature.spectral_contrast(S=S, sr=sr),
        "tonnetz": feature.tonnetz(y=library.effects.harmonic(y), sr=sr, tuning=cqt_tuning),
    }


def by_family(extractor, values):
    families = np.array([name.rpartition("_")[0] for name in extractor.names])
    return {family: values[families == family] for family in dict.fromkeys(families.tolist())}


def assert_families_match(ours, reference, y, hop_length=512):
    assert list(ours) == list(reference)
    for family, frames in reference.items():
        if family == "tonnetz":
            assert_tonal_parity(ours[family], frames, y, hop_length)
        else:
            assert_parity(family, ours[family], frames)
