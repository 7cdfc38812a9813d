"""The 193 features of recordings whose rate each library lowers for itself."""

import librosa
import numpy as np

import pyvoice
from tests.support.bounds import ABSOLUTE, by_family


def has_frames_of_only_rounding_noise(y):
    levels = pyvoice.feature.rms(y=y)
    return levels.min() < 1e-7 * levels.max()


def test_the_cores_resampler_keeps_the_means(speech_files):
    extractor, errors = pyvoice.Extractor(tuning=0.13), []
    for y, sr in (pyvoice.load(path, sr=None) for path in speech_files):
        by_soxr = librosa.resample(y, orig_sr=sr, target_sr=22050)
        if sr <= 22050:
            np.testing.assert_array_equal(extractor(y, sr), extractor(by_soxr, 22050))
        elif not has_frames_of_only_rounding_noise(by_soxr):
            expected = extractor(by_soxr, 22050)
            error = by_family(extractor, np.abs(extractor(y, sr) - expected))
            assert error["mel"].max() <= 1e-5 * by_family(extractor, expected)["mel"].max()
            assert error["mfcc"].max() <= ABSOLUTE["mfcc"]
            assert error["chroma"].max() <= ABSOLUTE["chroma"]
            assert error["tonnetz"].max() <= 1e-3
            errors.append(error["contrast"])
    # Valleys can be as low as the rounding noise, and then soxr differs as much from itself.
    within = np.array(errors) <= [*[ABSOLUTE["contrast"]] * 6, 0.2]
    assert len(errors) > 50
    assert within.all(axis=1).mean() >= 0.95
