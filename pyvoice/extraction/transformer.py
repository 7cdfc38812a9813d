"""Feature extraction as a step of a scikit-learn pipeline."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._base.extras import require
from pyvoice.errors import ParameterError
from pyvoice.extraction.extractor import Extractor
from pyvoice.extraction.families import DEFAULT_FAMILIES
from pyvoice.extraction.recipe import Recipe, refuse_unknown
from pyvoice.extraction.signatures import takes_options

require("sklearn", "train", "FeatureTransformer")

from sklearn.base import BaseEstimator, TransformerMixin

_DEFAULTS = {name: value for name, value in Recipe._field_defaults.items() if name != "sr"}


@takes_options(_DEFAULTS)
class FeatureTransformer(TransformerMixin, BaseEstimator):
    """Turns paths or arrays of audio into the feature matrix. It learns nothing in `fit`.

    Parameters
    ----------
    sr : float, optional
        The rate of arrays. Files have their own.
    working_sr : float
        The `sr` of `Extractor`.
    n_jobs : int
        Threads, or -1 for all cores.
    {options}

    Examples
    --------
    >>> transformer = pyvoice.FeatureTransformer(features=["mfcc", "pitch"], n_mfcc=13)
    >>> transformer.fit_transform(["examples/female.flac", "examples/male.flac"]).shape
    (2, 14)
    """

    def __init__(
        self,
        sr: float | None = None,
        features: Iterable[str] | int = DEFAULT_FAMILIES,
        *,
        working_sr: float = 22050,
        n_jobs: int = 1,
        **options: Any,
    ) -> None:
        refuse_unknown(options)
        self.sr, self.working_sr, self.n_jobs = sr, working_sr, n_jobs
        for name, value in (_DEFAULTS | options | {"features": features}).items():
            setattr(self, name, value)

    def _extractor(self) -> Extractor:
        settings = self.get_params()
        del settings["n_jobs"]
        settings["sr"] = settings.pop("working_sr")
        return Extractor(**settings)

    def fit(self, X: Any, y: Any = None) -> Self:
        self._extractor()
        return self

    def transform(self, X: Any) -> Array:
        """`X` is a sequence or a one-column table of clips, or a matrix with one clip per row."""
        if len(getattr(X, "shape", ())) == 2 and (table := np.asarray(X)).dtype.kind in "OU":
            if table.shape[1] != 1:
                raise ParameterError(
                    f"X has {table.shape[1]} columns; pass only the one with the paths"
                )
            X = table[:, 0]
        elif hasattr(X, "columns"):  # iterating over a data frame gives its column names
            X = np.asarray(X)
        return self._extractor().batch(X, self.sr, self.n_jobs)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        return np.array(self._extractor().names, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
