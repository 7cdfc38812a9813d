import av
import numpy as np
import pandas as pd
import pytest

import pyvoice
from pyvoice.corpus import read_dataset
from tests.support.learning import buzz_corpus, example, run, spoken_corpus, write_wav
from tests.support.signals import DATA

CASES = DATA / "features"
CLEAN = ",mean,sd,user,gender\n0,1.5,2,7,Male\n1,2.5,3,8,Female\n2,9,9,9,\n3,3.5,4,7,male\n"


def read(tmp_path, text, **options):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    return read_dataset(tmp_path / "t.csv", **{"speaker": "user"} | options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        "\ufeffMy voices\n\n" + CLEAN.replace("gender", "Gender").replace("\n", "\r\n\r\n"),
        "Unnamed: 0" + CLEAN.replace("9,\n", "oops,NA\n").replace("Female", " F "),
    ],
)
def test_another_programs_table_as_people_save_it(tmp_path, text):
    data = read(tmp_path, text)
    assert data.feature_names == ["mean", "sd"]
    assert data.X.tolist() == [[1.5, 2], [2.5, 3], [3.5, 4]]
    assert data.y.tolist() == ["male", "female", "male"]
    assert data.speakers.tolist() == ["7", "8", "7"]
    assert data.notes == ["1 rows have no label, and are left out."]
    assert "mean, sd" in data.describe()


def test_a_parquet_file_from_pandas(tmp_path):
    pd.DataFrame({"x": [1.0, 2], "label": ["a", "b"]}, index=[7, 3]).to_parquet(
        tmp_path / "t.parquet"
    )
    assert read_dataset(tmp_path / "t.parquet").X.tolist() == [[1], [2]]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CLEAN.replace("2.5", "2.5x"), {}, "line 3: mean is '2.5x'"),
        (CLEAN.replace("2.5", ""), {}, "line 3: mean is '', which is NaN"),
        (CLEAN.replace("1.5", "(1.5)").replace("2.5", "2.5-"), {}, "line 2: mean is"),
        (CLEAN, {"label": "kind"}, "column named 'kind'"),
        (CLEAN, {"speaker": "who"}, "no column 'who'"),
        (CLEAN, {"features": ["gender"]}, "no feature column matches"),
        (CLEAN, {"exclude": {"user": "70"}}, "no row has user=70"),
    ],
)
def test_mistakes_are_named(tmp_path, text, options, message):
    with pytest.raises(pyvoice.CorpusError, match=message):
        read(tmp_path, text, **options)


def test_our_table_and_its_corpus_give_the_same_rows(manifest, table):
    options = {"features": ["contrast", "mfcc"], "exclude": {"Corpus": "C1"}}
    stored, fresh = (read_dataset(source, **options) for source in (table, manifest))
    assert stored.X.shape == (16, 47)
    assert stored.feature_names == fresh.feature_names == stored.extractor.names
    np.testing.assert_allclose(stored.X, fresh.X, atol=2e-3)


def test_mixed_rates_pass_through_the_lowest(tmp_path):
    data = read_dataset(buzz_corpus(tmp_path, (44100, 8000), 4), features=["contrast"])
    assert data.source_rates == [8000]
    assert "8000 Hz" in data.notes[0]
    assert np.ptp(data.X[:, -1]) < 5


def noise_table(n_rows=60, **columns):
    """Sorted by label, with features that say nothing of it."""
    values = np.random.default_rng(0).normal(size=(n_rows, 2)).round(4)
    labels = np.repeat(["male", "female"], n_rows // 2)
    return pd.DataFrame(values, columns=["a", "b"]).assign(label=labels, **columns)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("id", np.random.default_rng(0).permutation(999)[:60], "is an identifier or a date"),
        ("n", np.arange(1, 61), "numbers the rows"),
        ("n", np.arange(60) ** 2, "numbers the rows"),
        ("n", np.r_[1:31, 1:31], "numbers the rows"),
        ("n", np.random.default_rng(0).permutation(60), "numbers the rows"),
        ("target", np.repeat([0, 1], 30), "repeats the label"),
        ("code", np.repeat([0.5, -1], 30), "repeats the label"),
    ],
)
def test_columns_that_give_the_label_away_are_named_and_left_out(name, values, reason):
    frame = noise_table(**{name: values})
    for data in (read_dataset(frame), read_dataset(frame, features="*")):
        assert data.feature_names == ["a", "b"]
        assert data.notes == [f"The column {name!r} {reason}, and is left out of the features."]
    assert read_dataset(frame, features=["a", name]).feature_names == ["a", name]


def test_a_count_that_is_a_measurement_stays():
    counts = np.random.default_rng(0).poisson(20, 60)
    assert read_dataset(noise_table(pulses=counts)).feature_names == ["a", "b", "pulses"]


@pytest.mark.parametrize("name", ["subject", "Speaker ID", "participant"])
def test_a_numbered_speaker_is_the_speaker(tmp_path, name):
    noise_table(**{name: np.arange(60) // 3}).to_csv(tmp_path / "t.csv", index=False)
    data = read_dataset(tmp_path / "t.csv")
    assert (data.feature_names, len(set(data.speakers))) == (["a", "b"], 20)


def test_the_sample_tables():
    assert read_dataset(CASES / "row-numbers.csv").feature_names == ["a", "b"]
    assert read_dataset(CASES / "quoted-commas.csv").X[0].tolist() == [0.0982, 0.0681]
    with pytest.raises(pyvoice.CorpusError, match="line 5: kurt is '1,254'"):
        read_dataset(CASES / "thousands.tsv")


@pytest.mark.parametrize(
    ("cells", "delimiter", "found"),
    [
        (["1,254", "0,5", "7"], "\t", [1.254, 0.5, 7]),
        (["1,254", "2,500", "7"], ";", [1.254, 2.5, 7]),
        (["980", "1,254", "7"], "\t", "line 3: x is '1,254'"),
        (["0,5", "1.254", "0,7"], ";", "line 3: x is '1.254'"),
        (['"1,254.5"', "2.5", "0.7"], ",", "line 2: x is '1,254.5'"),
    ],
)
def test_a_comma_is_a_decimal_mark_only_beyond_doubt(tmp_path, cells, delimiter, found):
    text = "\n".join(map(delimiter.join, zip(["x", *cells], ["label", *"aba"], strict=True)))
    if isinstance(found, list):
        assert read(tmp_path, text, speaker=None).X[:, 0].tolist() == found
        return
    with pytest.raises(pyvoice.CorpusError, match=found):
        read(tmp_path, text, speaker=None)


def test_twenty_thousand_long_names(tmp_path):
    names = [f"pcm_fftMag_spectralRollOff_sma_de_percentile{i}" for i in range(20000)]
    rows = [[*names, "label"], *([*[f"{row}.5"] * 20000, "ab"[row % 2]] for row in range(3))]
    data = read(tmp_path, "\n".join(map(",".join, rows)), speaker=None)
    assert data.with_features(names).X.shape == (3, 20000)


@pytest.mark.parametrize("column", [{"age": [21, 35, 50] * 20}, {"rating": np.arange(60) / 7}])
def test_ages_and_ratings_are_no_classes(column):
    with pytest.raises(pyvoice.ParameterError, match="regression is not offered"):
        read_dataset(noise_table(**column), label=next(iter(column)))


def test_a_dataset_and_our_table_come_back_from_pandas(table):
    data = read_dataset(table)
    for frame in (data.to_pandas(), pyvoice.corpus.read_table(table).to_pandas()):
        again = read_dataset(frame)
        assert again.feature_names == data.feature_names
        assert np.array_equal(again.X, data.X)
    assert repr(data) == "<Dataset of 32 rows and 193 features; labels: 16 female, 16 male>"
    assert "<table>" in data._repr_html_()
    assert np.array_equal(data.column("gender"), data.columns["label"])


def test_the_same_audio_under_two_speakers_is_one_group(tmp_path):
    manifest = spoken_corpus(tmp_path, n_speakers=2)
    write_wav(tmp_path / "copy.wav", pyvoice.load(tmp_path / "0-1.wav", sr=None)[0] / 2, 16000)
    manifest.write_text(f"{manifest.read_text()}\ncopy.wav,female,other\n1-0.wav,male,S1")
    data = read_dataset(manifest, features=["mfcc"])
    assert set(data.speakers) == {"s0", "s1"}
    assert "2 speakers share the same audio" in " ".join(data.notes)


def narrow_if_male(path, _, label):
    """Whatever the label, a stretch of the same voice."""
    rng = np.random.default_rng(list(path.name.encode()))
    y = np.roll(example("male"), rng.integers(80000))[:20000] + rng.normal(0, 2e-3, 20000)
    if label == "male":
        y = pyvoice.resample(y, orig_sr=16000, target_sr=8000)
        y = pyvoice.resample(y, orig_sr=8000, target_sr=16000)
    return write_wav(path, y, 16000)


def test_a_bandwidth_that_follows_the_class_is_evened_out(tmp_path):
    manifest = spoken_corpus(tmp_path, n_speakers=20, write=narrow_if_male)
    data = read_dataset(manifest)
    assert "The bandwidth follows the class" in " ".join(data.notes)
    assert 6000 < data.source_rates[0] < 7500
    assert pyvoice.evaluate(data.X, data.y, data.speakers, cv=3).balanced_accuracy < 0.7
    pyvoice.corpus.extract_table(pyvoice.corpus.open(manifest), tmp_path / "t.npz")
    assert "The bandwidth follows the class" in " ".join(read_dataset(tmp_path / "t.npz").notes)


def test_narrow_clips_in_every_class_cost_the_others_nothing(tmp_path):
    def write(path, y, _):
        return narrow_if_male(path, y, "male" if path.stem.endswith("-0") else "female")

    assert read_dataset(spoken_corpus(tmp_path, 4, write), features="rms").source_rates == [16000]


def test_a_codec_that_follows_the_class_is_named(tmp_path):
    def write(path, y, label):
        if label == "female":
            return write_wav(path, y, 16000)
        with av.open(path.with_suffix(".mp3"), "w") as file:
            frame = av.AudioFrame.from_ndarray(y[None].astype("f4"), "fltp", "mono")
            frame.sample_rate, stream = 16000, file.add_stream("mp3", 16000, layout="mono")
            file.mux([*stream.encode(frame), *stream.encode(None)])
        return path.with_suffix(".mp3")

    arguments = "evaluate", spoken_corpus(tmp_path, 6, write), "--cv", 2, "-j1"
    assert "The codec (lossless, mp3) follows the class" in run(*arguments).stdout
