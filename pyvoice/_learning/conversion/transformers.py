"""Scalers and projections."""

from typing import Any

import numpy as np

from pyvoice._learning.conversion.registry import converts
from pyvoice._learning.steps import Bins, Clip, Linear, Quantiles, Scale, Step


@converts("QuantileScaler")
def _quantiles(scaler: Any) -> list[Step]:
    return [Quantiles(knots=scaler.knots_, levels=scaler.levels_)]


@converts("StandardScaler")
def _standard(scaler: Any) -> list[Step]:
    centres = scaler.mean_ if scaler.with_mean else np.zeros(scaler.n_features_in_)
    spreads = scaler.scale_ if scaler.with_std else np.ones(scaler.n_features_in_)
    return [Scale(centres=centres, spreads=spreads)]


@converts("MinMaxScaler")
def _min_max(scaler: Any) -> list[Step]:
    scale = Scale(centres=-scaler.min_ / scaler.scale_, spreads=1 / scaler.scale_)
    low, high = map(float, scaler.feature_range)
    return [scale, Clip(low=low, high=high)] if scaler.clip else [scale]


@converts("MdlDiscretizer")
def _discretizer(discretizer: Any) -> list[Step]:
    return [Bins.at(discretizer.cuts_)]


@converts("projection")
def _projection(lda: Any) -> list[Step]:
    n_kept = lda.n_components or min(len(lda.classes_) - 1, lda.n_features_in_)
    axes = lda.scalings_[:, :n_kept]
    centre = lda.xbar_ if lda.solver == "svd" else np.zeros(len(axes))
    return [Linear(weights=axes, biases=-centre @ axes)]
