import numpy as np
import pandas as pd
import pytest

import pyvoice
from pyvoice.corpus import read_dataset
from tests.support.learning import buzz_corpus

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
