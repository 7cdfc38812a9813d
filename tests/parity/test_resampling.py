"""Each res_type against the library that librosa calls for it."""

import librosa
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import pyvoice
from pyvoice.audio.resampling import QUALITIES
from tests.support.bounds import assert_parity
from tests.support.signals import dtypes, noise, vowel

pytestmark = pytest.mark.usefixtures("isa")

usual = st.sampled_from([8000, 11025, 16000, 22050, 24000, 32000, 44100, 48000, 96000])


@pytest.mark.parametrize("res_type", QUALITIES)
@given(usual, usual | st.integers(7000, 9000), st.integers(99, 3000), dtypes, st.booleans())
def test_each_type_has_its_own_response(res_type, orig_sr, target_sr, n, dtype, fix):
    y = noise(2, n, dtype=dtype)
    options = {"orig_sr": orig_sr, "target_sr": target_sr, "res_type": res_type, "fix": fix}
    ours, theirs = pyvoice.resample(y, **options), librosa.resample(y, **options)
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize("res_type", ["soxr_hq", "kaiser_fast", "kaiser_best"])
@given(ratio=st.floats(0.3, 3))
@example(ratio=1.3)
def test_any_ratio(res_type, ratio):
    options = {"orig_sr": 22050 * ratio, "target_sr": 22050, "res_type": res_type}
    y = vowel(3000)
    np.testing.assert_allclose(
        pyvoice.resample(y, **options), librosa.resample(y, **options), atol=1e-5
    )


@pytest.mark.parametrize("res_type", ["kaiser_fast", "kaiser_best", "polyphase", "fft", "soxr_vhq"])
@pytest.mark.parametrize(
    "options",
    [{}, {"n_bins": 36, "tuning": None}, {"n_bins": 48, "hop_length": 96, "scale": False}],
)
def test_the_constant_q_transform_takes_each_type(res_type, options):
    y = np.stack([vowel(20001), noise(20001)])
    ours = pyvoice.cqt(y, res_type=res_type, **options)
    assert_parity("cqt", ours, librosa.cqt(y, res_type=res_type, **options))
