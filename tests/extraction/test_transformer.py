import inspect

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import pyvoice
from tests.support.signals import EXAMPLES, noise, vowel

PATHS = [str(EXAMPLES / "female.flac"), str(EXAMPLES / "male.flac")]


@pytest.mark.parametrize(
    "X", [PATHS, np.array(PATHS), pd.Series(PATHS), pd.DataFrame({"path": PATHS})]
)
def test_paths(X):
    frame = pyvoice.FeatureTransformer().set_output(transform="pandas").transform(X)
    assert list(frame.columns) == pyvoice.Extractor().names
    np.testing.assert_array_equal(frame, pyvoice.Extractor().batch(PATHS))


def test_arrays_in_a_searched_pipeline():
    clips = [make(3000 + seed, seed=seed) for seed in range(6) for make in (noise, vowel)]
    pipeline = make_pipeline(
        pyvoice.FeatureTransformer(sr=16000, features=["mfcc"], n_jobs=2), LogisticRegression()
    )
    search = GridSearchCV(pipeline, {"featuretransformer__n_mfcc": [5, 13]}, cv=2).fit(
        clips, [0, 1] * 6
    )
    assert search.predict(np.stack([vowel(4000, seed=50), noise(4000, seed=50)])).tolist() == [1, 0]


def test_it_has_every_setting_of_the_extractor():
    defaults = pyvoice.FeatureTransformer().get_params()
    for name, parameter in inspect.signature(pyvoice.Extractor).parameters.items():
        assert defaults["working_sr" if name == "sr" else name] == parameter.default
