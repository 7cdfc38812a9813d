"""What a trained model does by default with spoilt audio, other sounds and unsure cases."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.signal import butter, sosfilt

import pyvoice
from pyvoice.corpus import Dataset, read_dataset
from pyvoice.extraction.recipe import OPTIONS
from pyvoice.model.intrusions import without_intrusions
from tests.support.learning import (
    blobs,
    buzz,
    calibration_error,
    example,
    run,
    spoken_corpus,
    write_wav,
)

SR = 16000
BEEP = 0.5 * np.sin(2 * np.pi * 1000 * np.arange(SR // 2) / SR)
NOISE = np.random.default_rng(0).normal(0, 0.05, 2 * SR)
CHORD = sum(buzz(hz, SR, 2) for hz in (262, 330, 392)) / 3


def with_click(y):
    return np.where(np.abs(np.arange(len(y)) - len(y) // 2) < 8, 1, y)


SPOILERS = {
    "beep": lambda y: np.concatenate([y, BEEP]),
    "beep over the speech": lambda y: y + np.pad(BEEP, (SR // 2, len(y)))[: len(y)],
    "click": with_click,
    "clipping": lambda y: np.clip(4 * y / np.abs(y).max(), -1, 1),
    "20 dB up": lambda y: 10 * y,
    "20 dB down": lambda y: y / 10,
    "telephone": lambda y: sosfilt(butter(6, [300, 3400], "band", fs=SR, output="sos"), y),
}


@pytest.fixture(scope="module")
def spoken(tmp_path_factory):
    return spoken_corpus(tmp_path_factory.mktemp("spoken"))


@pytest.fixture(scope="module")
def model(spoken):
    return pyvoice.train(spoken)


@pytest.fixture(scope="module")
def clip(spoken):
    return pyvoice.load(spoken.with_name("0-0.wav"), sr=None)[0]


def test_scaling_is_not_upset_by_outliers():
    X, y, _ = blobs(n=200, d=40, gap=4)
    powers, spoilt = np.exp(X), np.exp(X[160:])
    spoilt[:, -1] = 1e9
    for name in ("svm_rbf", "smo", "logistic", "lda", "knn"):
        fitted = pyvoice.classifiers.make(name).fit(powers[:160], y[:160])
        assert fitted.score(spoilt, y[160:]) > max(0.8, fitted.score(powers[160:], y[160:]) - 0.08)


def test_the_presets_keep_their_published_scaling():
    for preset in ("dgr", "stacking", "voxforge"):
        for name in pyvoice.classifiers.names(preset):
            assert "Quantile" not in repr(pyvoice.classifiers.make(name, preset))


@pytest.mark.parametrize("gain", [0.1, 10])
def test_a_gain_changes_no_answer(model, clip, gain):
    expected = model.predict(clip, SR)
    assert expected.label == "female"
    assert model.predict(gain * clip, SR).p_female == pytest.approx(expected.p_female, abs=2e-3)


def test_the_one_feature_that_holds_the_level_becomes_a_constant(spoken):
    X = pyvoice.evaluation.levelled(read_dataset(spoken, features=["mfcc"])).X
    assert np.flatnonzero(np.ptp(X, axis=0) == 0).tolist() == [0]


def test_loudness_counts_where_it_tells_the_classes_apart(tmp_path):
    def write(path, y, label):
        return write_wav(
            path, example("male")[: len(y)] * y.std() * (1 if label == "male" else 9), SR
        )

    model = pyvoice.train(spoken_corpus(tmp_path, write=write), features=["mfcc", "rms"])
    assert model.scores["balanced_accuracy"] > 0.9
    assert "differ in loudness" in " ".join(model.notes)


def test_beeps_and_clicks_are_cut_out_and_nothing_else_is():
    y = example("female") / 10
    assert without_intrusions(y, SR) is y
    assert without_intrusions(BEEP[np.arange(SR) % 8000], SR).size == SR
    for name in ("beep", "beep over the speech", "click"):
        cleaned = without_intrusions(SPOILERS[name](y), SR)
        assert np.abs(cleaned).max() <= np.abs(y).max()
        assert len(cleaned) > len(y) - 0.7 * SR


def test_a_clip_unlike_the_training_clips_is_uncertain(model, clip):
    found = model.predict(SPOILERS["telephone"](clip), SR)
    assert found.label == "uncertain"
    assert found.speech_seconds > 0


def test_few_new_speakers_are_uncertain_and_all_far_rows_are():
    X, y, speakers = blobs(n=800, d=30)
    model = pyvoice.train(Dataset(X[:400], y[:400], speakers[:400], list(map(str, range(30)))))
    assert model.predict_rows(X[400:]).count("uncertain") < 12
    assert set(model.predict_rows(X[400:] + 4)) == {"uncertain"}


@pytest.mark.parametrize("sound", [NOISE, CHORD], ids=["noise", "music"])
def test_a_model_of_speech_gives_other_sounds_no_label(model, sound, tmp_path):
    model.save(tmp_path / "m")
    assert pyvoice.predict(sound, SR, tmp_path / "m") == pyvoice.Prediction("no_speech", {}, 0)


def test_a_model_of_other_sounds_labels_them(manifest):
    assert pyvoice.train(manifest).predict(buzz(215, SR), SR).label == "female"
    assert pyvoice.train(manifest, speech_only=True).predict(buzz(215, SR), SR).label == "no_speech"


def test_a_table_whose_audio_is_gone_is_taken_for_speech(spoken, tmp_path):
    pyvoice.corpus.extract_table(pyvoice.corpus.open(spoken), tmp_path / "t.npz")
    model = pyvoice.train(tmp_path / "t.npz")
    assert model.predict(NOISE, SR).label == "no_speech"
    assert "not at hand" in " ".join(model.notes)


@pytest.mark.parametrize(
    ("name", "n_classes"),
    [("svm_rbf", 2), ("svm_rbf", 4), ("svm_linear", 6), ("naive_bayes", 3), ("oner", 2)],
)
def test_probabilities_are_calibrated(name, n_classes):
    X, y, speakers = blobs(n=4600, n_classes=n_classes, gap=1.3)
    X = np.tile(X, 3) + np.random.default_rng(1).normal(0, 0.1, (len(X), 18))  # misleads Bayes
    data = Dataset(X[:600], y[:600], speakers[:600], list(map(str, range(18))))
    shares = pyvoice.train(data, name).predict_proba(X[600:])
    assert calibration_error(shares, y[600:]) < 0.05
    assert name == "oner" or shares.max(axis=1).std() > 0.1


def test_any_model_gives_a_timeline(model, spoken, tmp_path):
    pause = np.random.default_rng(0).normal(0, 3e-4, 2 * SR)
    first, second = (pyvoice.load(spoken.with_name(f"{n}-0.wav"), sr=None)[0] for n in (0, 1))
    y = np.concatenate([np.tile(pause, 33), first, pause, second])  # past one block
    path = write_wav(tmp_path / "two.wav", y, SR)
    for source in ((path,), (y, SR), (path.read_bytes(),)):
        found = list(pyvoice.segments(*source, model=model))
        assert [max(s.probabilities, key=s.probabilities.get) for s in found] == ["female", "male"]
        assert [s.start for s in found] == pytest.approx([66, 69.75], abs=0.4)
    assert not list(pyvoice.segments(NOISE, SR, model))


def test_a_data_frame_is_a_source(spoken):
    X, y, speakers = blobs(gap=4)
    frame = pd.DataFrame(X, columns=list("abcdef")).assign(label=y, speaker=speakers)
    model = pyvoice.train(frame, "lda", n_jobs=None)
    assert model.feature_names == list("abcdef")
    assert model.scores["protocol"] == "5-fold, speakers kept apart"
    assert np.mean(model.predict_proba(frame).argmax(axis=1) == y) > 0.95
    clips = pd.read_csv(spoken)
    clips["path"] = [spoken.with_name(name) for name in clips["path"]]
    assert pyvoice.train(clips, features=["mfcc"]).extractor.settings["features"] == ("mfcc",)


def test_the_command_takes_every_option_of_the_extractor(spoken, tmp_path):
    shown = run("train", "--help").stdout
    assert all(f"--{name.replace('_', '-')}" in shown for name in OPTIONS)
    options = "--features", "mfcc,pitch_0", "--win-length", 1024, "--pitch-fmax", 300
    run("train", spoken, "-o", tmp_path / "m", *options, "-j1")
    settings = pyvoice.load_model(tmp_path / "m").extractor.settings
    assert settings["features"] == ("mfcc", "pitch")
    assert (settings["win_length"], settings["pitch_fmax"]) == (1024, 300)


def test_the_command_replaces_only_a_model(spoken, tmp_path):
    arguments, output = ("train", spoken, "--features", "mfcc", "-j1", "-o"), tmp_path / "m"
    output.write_text("mine")
    assert "--force" in run(*arguments, output, status=1).stderr
    assert (
        "source itself" in run(*arguments, spoken.with_name("0-0.wav"), "--force", status=1).stderr
    )
    run(*arguments, output, "--force")
    run(*arguments, output)


def test_the_command_scores_a_model_as_it_is(model, spoken, tmp_path):
    model.save(tmp_path / "m")
    clips = list(pyvoice.corpus.open(spoken))
    for given, name in (((), "voice_net"), ((tmp_path / "m",), "svm_rbf")):
        shares = [pyvoice.predict(clip.audio[0].file, None, *given).p_female for clip in clips]
        right = (np.array(shares) > 0.5) == [clip.label == "female" for clip in clips]
        found = json.loads(run("evaluate", spoken, "--json", "-j1", "--model", *given).stdout)
        assert (found["source"], found["label"], found["rows"]) == (str(spoken), "label", 36)
        assert found["results"][0]["classifier"] == name
        assert found["results"][0]["accuracy"] == right.mean()
    report = tmp_path / "r.html"
    run("evaluate", spoken, "--model", "--by", "speaker", "--report", report, "-j1")
    assert str(spoken) in report.read_text()
    assert "--cv is for training" in run("evaluate", spoken, "--model", "--cv", 3, status=2).stderr


def test_a_model_is_scored_on_tables_and_on_the_labels_that_it_has(model, spoken, tmp_path):
    clips = pd.read_csv(spoken)
    clips["path"] = [spoken.with_name(name) for name in clips["path"]]
    clips.loc[0, "path"] = write_wav(tmp_path / "noise.wav", NOISE, SR)
    clips.loc[1, "label"], clips.loc[2, "path"] = "other", tmp_path / "gone.wav"
    found = pyvoice.evaluation.evaluate_model(clips, model)
    assert found.accuracy == 33 / 34
    assert all(part in " ".join(found.notes) for part in ("other", "gone.wav", "1 answers are no_"))
    pyvoice.corpus.extract_table(pyvoice.corpus.open(spoken), tmp_path / "t.npz")
    assert pyvoice.evaluation.evaluate_model(tmp_path / "t.npz", model).accuracy == 1
    with pytest.raises(pyvoice.ParameterError, match="takes audio"):
        pyvoice.evaluation.evaluate_model(tmp_path / "t.npz")


def real_rows(folder, **options):
    """Half of the speakers to train on, and half to test.

    With far fewer, the halves differ in difficulty by more than a calibration may be out.
    """
    if not os.environ.get("PYVOICE_SPEECH"):
        pytest.skip("PYVOICE_SPEECH is not set")
    manifest = Path(os.environ["PYVOICE_SPEECH"]).with_name(folder) / "manifest.csv"
    if not manifest.exists():
        pytest.skip(f"{folder} is not beside PYVOICE_SPEECH")
    data = read_dataset(manifest, **options, n_jobs=-1)
    is_test = np.unique(data.speakers, return_inverse=True)[1] % 2 == 1
    return data.only(~is_test), data.only(is_test)


@pytest.mark.slow
def test_spoilt_real_speech_costs_at_most_three_points_or_is_uncertain():
    known, unseen = real_rows("speech", exclude={"corpus": "speechocean762_children"})
    model = pyvoice.train(known)
    some = unseen.only(np.arange(0, len(unseen.y), 5))
    clips = [pyvoice.load(audio.file, sr=SR)[0] for audio in some.audio]

    def share_of(spoil, *allowed):
        answers = np.array([model.predict(spoil(y), SR).label for y in clips])
        fine = (answers == some.y) | np.isin(answers, allowed)
        return np.mean([fine[some.y == label].mean() for label in model.labels])

    clean = share_of(lambda y: y)
    assert clean > 0.87
    for name, spoil in SPOILERS.items():
        allowed = ["uncertain"] if name == "telephone" else []
        assert share_of(spoil, *allowed) > clean - 0.03, name
    truth = np.searchsorted(model.labels, unseen.y)
    assert calibration_error(model.predict_proba(unseen.X), truth) < 0.05


@pytest.mark.slow
def test_six_emotions_are_calibrated():
    others = {"corpus": ["emodb", "librispeech", "commonvoice", "asterisk"]}
    known, unseen = real_rows("speech-extra", label="emotion", exclude=others)
    model = pyvoice.train(known)
    truth = np.searchsorted(model.labels, unseen.y)
    assert len(model.labels) == 6
    assert calibration_error(model.predict_proba(unseen.X), truth) < 0.05
