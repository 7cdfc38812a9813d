import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import librosa
import numpy as np
import pytest

import pyvoice
from tests.support.bounds import assert_families_match, assert_parity, by_family, recipe
from tests.support.signals import EXAMPLES, SR, SYNTHETIC, noise, vowel

pytestmark = pytest.mark.usefixtures("isa")

FAMILIES = ("mfcc", "chroma", "mel", "contrast", "tonnetz")


@cache
def synthetic_reference(kind):
    y = SYNTHETIC[kind](30000)
    return y, recipe(librosa, y, SR)


def frames_by_family(y, **settings):
    extractor = pyvoice.Extractor(**settings)
    return by_family(extractor, extractor.frames(y, extractor.sr))


@pytest.mark.parametrize("kind", SYNTHETIC)
def test_the_recipe_through_both_doors(kind):
    y, reference = synthetic_reference(kind)
    assert_families_match(frames_by_family(y), reference, y)
    assert_families_match(recipe(pyvoice, y, SR), reference, y)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_vector_is_the_mean_of_the_frames(voice, dtype):
    y = voice.astype(dtype)
    vector = pyvoice.extract(y, SR)
    assert (vector.shape, vector.dtype) == ((193,), np.float32)
    frames = pyvoice.Extractor().frames(y, SR)
    np.testing.assert_allclose(vector, frames.mean(axis=1, dtype=float), rtol=1e-6, atol=1e-6)


def test_names():
    names = pyvoice.Extractor().names
    starts = [names[i] for i in (0, 40, 52, 180, 187)]
    assert (len(names), starts) == (193, [f"{family}_0" for family in FAMILIES])
    assert pyvoice.Extractor(features="tonnetz").names == [f"tonnetz_{i}" for i in range(6)]


def test_every_subset_in_the_order_asked(voice):
    whole = frames_by_family(voice)
    for size in range(1, 5):
        for subset in itertools.combinations(reversed(FAMILIES), size):
            expected = {family: whole[family] for family in subset}
            assert_families_match(frames_by_family(voice, features=subset), expected, voice)


def test_sizes_and_no_harmonic_step(voice):
    sr, framing = 16000, {"n_fft": 1024, "hop_length": 256}
    S = np.abs(librosa.stft(voice, **framing))
    reference = {
        "mfcc": librosa.feature.mfcc(y=voice, sr=sr, n_mfcc=13, n_mels=41, **framing),
        "chroma": librosa.feature.chroma_stft(S=S, sr=sr, n_chroma=24),
        "mel": librosa.feature.melspectrogram(y=voice, sr=sr, n_mels=41, **framing),
        "contrast": librosa.feature.spectral_contrast(S=S, sr=sr, n_bands=4),
        "tonnetz": librosa.feature.tonnetz(y=voice, sr=sr, hop_length=256),
    }
    sizes = {"n_mfcc": 13, "n_mels": 41, "n_chroma": 24, "n_bands": 4}
    ours = frames_by_family(voice, sr=sr, harmonic=False, **sizes, **framing)
    assert_families_match(ours, reference, voice, hop_length=256)


def test_classic_front_end(voice):
    y = pyvoice.resample(voice, orig_sr=16000, target_sr=SR)  # leaves the top band empty
    framing = {"n_fft": 1024, "win_length": 551, "hop_length": 220, "window": np.hamming(551)}
    S = np.abs(librosa.stft(librosa.effects.preemphasis(y), **framing))
    mel = librosa.feature.melspectrogram(S=S**2, htk=True)
    ours = frames_by_family(y, front_end="classic")
    assert_parity("mel", ours["mel"], mel)
    assert_parity("mfcc", ours["mfcc"], librosa.feature.mfcc(S=librosa.power_to_db(mel), n_mfcc=40))
    assert_parity("chroma", ours["chroma"], librosa.feature.chroma_stft(S=S))
    assert_parity("contrast", ours["contrast"], librosa.feature.spectral_contrast(S=S))

    tonnetz = frames_by_family(y)["tonnetz"]
    nearest = np.floor(np.arange(S.shape[1]) * 220 / 512 + 0.5).astype(int)
    np.testing.assert_array_equal(ours["tonnetz"], tonnetz.take(nearest, axis=1, mode="clip"))
    classic = pyvoice.extract(y, SR, front_end="classic")
    np.testing.assert_array_equal(classic[-6:], pyvoice.extract(y, SR)[-6:])


def test_a_frame_does_not_depend_on_its_place(voice):
    extractor = pyvoice.Extractor(features=FAMILIES[:4], tuning=0.0, floor_db=-100.0)
    whole = extractor.frames(voice, SR)
    for skipped in (1, 5, 19):
        later = extractor.frames(voice[512 * skipped :], SR)
        np.testing.assert_array_equal(later[:, 2:], whole[:, skipped + 2 :])


def test_other_rates_channels_and_files():
    y = np.stack([vowel(8000, seed=1), vowel(8000, seed=2)])
    resampled = librosa.resample(y.mean(axis=0), orig_sr=8000, target_sr=SR)
    np.testing.assert_array_equal(pyvoice.extract(y, 8000), pyvoice.extract(resampled, SR))
    path = EXAMPLES / "female.flac"
    for file in (path, str(path), path.read_bytes()):
        np.testing.assert_array_equal(pyvoice.extract(file), pyvoice.extract(*librosa.load(path)))


@pytest.mark.parametrize("n_jobs", [1, 3, -1])
def test_a_batch_row_equals_the_single_call(n_jobs):
    clips = [vowel(n, seed=n) for n in (10, 3000, 22050, 9000, 40000, 512, 7777)]
    extractor = pyvoice.Extractor()
    singles = [extractor(clip, SR) for clip in clips]
    np.testing.assert_array_equal(extractor.batch(iter(clips), SR, n_jobs=n_jobs), singles)


def test_batch_of_a_matrix_of_files_or_of_nothing():
    extractor = pyvoice.Extractor(features=["mfcc"])
    assert extractor.batch(noise(3, 4000), SR).shape == (3, 40)
    assert extractor.batch(EXAMPLES.glob("*.flac"), n_jobs=2).shape == (2, 40)
    assert extractor.batch([], SR).shape == (0, 40)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_bad_clip_is_named_by_its_index(n_jobs):
    clips = [noise(3000), noise(3000), np.float32([0, np.nan]), np.float32([])]
    with pytest.raises(pyvoice.ParameterError, match="clip 2: audio sample 1 is nan"):
        pyvoice.Extractor().batch(clips, SR, n_jobs=n_jobs)
    with pytest.raises(FileNotFoundError, match=r"clip 1: .*missing\.wav"):
        pyvoice.Extractor().batch([EXAMPLES / "male.flac", "missing.wav"], n_jobs=n_jobs)


def test_threads_share_an_extractor_that_meets_new_tunings():
    clips = [vowel(6000, seed=seed) for seed in range(24)] * 2
    extractor = pyvoice.Extractor(n_mfcc=17)
    with ThreadPoolExecutor(4) as pool:
        threaded = list(pool.map(lambda clip: extractor(clip, SR), clips))
    np.testing.assert_array_equal(threaded, [extractor(clip, SR) for clip in clips])


def test_pickles_with_its_settings(voice):
    extractor = pyvoice.Extractor(16000, ["mel", "chroma"], n_mels=30, front_end="classic")
    copy = pickle.loads(pickle.dumps(extractor))
    assert copy.settings == extractor.settings
    np.testing.assert_array_equal(copy(voice, SR), extractor(voice, SR))


def test_the_further_families_are_the_feature_functions(voice):
    feature = pyvoice.feature
    expected = {
        "zcr": feature.zero_crossing_rate(voice),
        "pitch": feature.pitch_track(voice)[0][np.newaxis],
        "rms": feature.rms(y=voice),
        "log_mel": pyvoice.power_to_db(feature.melspectrogram(y=voice)),
        **{
            name: getattr(feature, f"spectral_{name}")(y=voice)
            for name in ("centroid", "bandwidth", "rolloff", "flatness", "entropy")
        },
    }
    ours = frames_by_family(voice, features=[*expected, *FAMILIES])
    for family, frames in expected.items():
        np.testing.assert_allclose(
            ours.pop(family), frames, rtol=1e-4, atol=2e-3 * (family == "log_mel")
        )
    assert_families_match(ours, frames_by_family(voice), voice)


@pytest.mark.parametrize("pooling", ["mean", "std", ("mean", "std"), ("std", "mean")])
def test_pooling(voice, pooling):
    extractor = pyvoice.Extractor(
        features=["tonnetz", "dominant", "pitch", "mfcc"], pooling=pooling
    )
    statistics = pyvoice.feature.dominant_statistics(pyvoice.feature.dominant_frequency(voice))
    names = [f"dominant_{name}" for name in pyvoice.feature.DOMINANT_STATISTICS]
    expected = dict(zip(names, statistics, strict=True))
    framewise = pyvoice.Extractor(features=["tonnetz", "pitch", "mfcc"])
    for name, row in zip(framewise.names, framewise.frames(voice, SR).astype(float), strict=True):
        row = row[row > 0] if name == "pitch_0" else row
        expected |= {name: row.mean(), f"{name}_std": row.std()}
    assert len(set(extractor.names)) == 12 + 47 * (1 if isinstance(pooling, str) else 2)
    wanted = [expected[name] for name in extractor.names]
    np.testing.assert_allclose(extractor(voice, SR), wanted, rtol=1e-5)
    np.testing.assert_array_equal(extractor.batch([voice], SR)[0], extractor(voice, SR))


@pytest.mark.parametrize("features", [["pitch"], ["dominant"], ["pitch", "dominant"]])
def test_a_clip_without_voice_gives_zeros(features):
    extractor = pyvoice.Extractor(features=features, pooling=["mean", "std"])
    for y in (np.zeros(SR), np.diff(noise(SR))):
        assert extractor(y, SR).tolist() == [0] * len(extractor.names)


def test_stacks_have_the_published_sizes():
    sizes = [len(pyvoice.Extractor(features=number).names) for number in range(1, 13)]
    assert sizes == [52, 168, 47, 46, 175, 180, 174, 147, 187, 186, 153, 193]
