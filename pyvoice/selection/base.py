"""The selector that drives a search."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from pyvoice._base.arrays import Array
from pyvoice._base.checks import integer, positive_real, real_within
from pyvoice._learning.checks import checked_labels
from pyvoice._learning.folds import inner_folds, k_folds, speaker_groups
from pyvoice._learning.rows import checked_features
from pyvoice._learning.workers import parallel
from pyvoice.errors import ParameterError
from pyvoice.extraction.extractor import Extractor
from pyvoice.selection.costs import family_costs
from pyvoice.selection.evaluator import Evaluator, OutOfTime
from pyvoice.selection.scoring import SubsetScorer

Merit = Callable[[Array], Array]
Rounds = Iterator[None]


@dataclass(repr=False, eq=False)
class Selector(SelectorMixin, BaseEstimator):
    """Searches for the subset of the features with the best cross-validated score.

    Parameters
    ----------
    estimator : "forest", "lda", "knn" or a scikit-learn classifier
        The three names take fast paths.
    population, iterations : int
        A search scores about ``population * (iterations + 1)`` subsets.
    cv : int
        Folds, which keep the `groups` of `fit` apart.
    n_jobs : int
        Subsets scored at once, through joblib; -1 for one per core. The result is the same.
    scoring : str or scorer
    repeats : int
        The most passes of cross-validation, made only while they differ by over 1 %.
    size_penalty, cost_penalty : float
        What is taken off the score for keeping all the features, and for all of their time to
        extract. The second needs `feature_names`, or a data frame.
    patience : int, optional
        Stop after this many iterations without a better subset.
    time_limit : float, optional
        In seconds. As with Ctrl-C, the best subset so far is kept.

    Attributes
    ----------
    best_score_ : float
        Without the penalties. The search chose by it, so it is optimistic.
    history_ : list of dict
        After each iteration: `evaluations`, and the best subset's `merit`, `score` and `size`.
    n_evaluations_ : int
        The distinct subsets that were scored.
    stopped_ : "iterations", "patience", "time_limit" or "interrupt"
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    estimator: Any = "forest"
    _: KW_ONLY
    population: int = 20
    iterations: int = 20
    cv: int = 5
    n_jobs: int | None = 1
    random_state: Any = 0
    scoring: Any = "roc_auc"
    repeats: int = 1
    size_penalty: float = 0.0
    cost_penalty: float = 0.0
    feature_names: Sequence[str] | None = None
    patience: int | None = None
    time_limit: float | None = None
    progress: bool = True

    def _search(self, merit: Merit, n_bits: int, rng: np.random.Generator) -> Rounds:
        """Yields after the first population and after each iteration."""
        raise NotImplementedError

    def _names(self) -> list[str] | None:
        names = (
            getattr(self, "feature_names_in_", None)
            if self.feature_names is None
            else self.feature_names
        )
        if names is not None and len(names) != self.n_features_in_:
            raise ParameterError(f"there are {len(names)} names for {self.n_features_in_} features")
        return None if names is None else list(names)

    def _scorer(self, X: Array, y: Array, groups: Any, seed: int) -> SubsetScorer:
        speakers, _ = speaker_groups(groups, X)
        passes = range(integer("repeats", self.repeats, least=1))
        # An evaluation's training fold may hold fewer speakers than the whole table needed.
        runs = [
            inner_folds(y, speakers, self.cv, seed + i) or k_folds(y, speakers, 2, seed)
            for i in passes
        ]
        return SubsetScorer(self.estimator, X, y, speakers, runs, scoring=self.scoring, seed=seed)

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        X = checked_features(X)
        checked_labels(y, len(X))
        integer("population", self.population, least=2)
        integer("iterations", self.iterations, least=0)
        per_feature = real_within("size_penalty", self.size_penalty, 0, 1e6) / X.shape[1]
        seconds = (
            math.inf if self.time_limit is None else positive_real("time_limit", self.time_limit)
        )
        seed = int(check_random_state(self.random_state).randint(2**30))

        # One more bit switches each whole family, which single bits would hardly ever empty.
        d, names, families, costs = X.shape[1], self._names(), np.arange(0), np.zeros(0)
        if real_within("cost_penalty", self.cost_penalty, 0, 1e6):
            families, costs = family_costs(names)

        def masks_of(bits: Array) -> Array:
            return bits[:, :d] & bits[:, d + families] if len(costs) else bits

        def penalty(mask: Array) -> float:
            cost = costs[np.unique(families[mask])].sum() if len(costs) else 0
            return float(per_feature * mask.sum() + self.cost_penalty * cost)

        # BLAS threads would only compete with ours, and change the last bits of a score.
        with threadpool_limits(1):
            scorer = self._scorer(X, y, groups, seed)
            prefer = "threads" if scorer.is_fast else None
            with parallel(self.n_jobs, prefer=prefer, return_as="generator") as workers:
                evaluator = Evaluator(scorer, penalty=penalty, parallel=workers, seconds=seconds)
                rng = np.random.default_rng(seed)
                self._run(
                    evaluator, self._search(lambda b: evaluator(masks_of(b)), d + len(costs), rng)
                )
                if evaluator.best is None:  # every mask that was drawn was empty
                    with suppress(OutOfTime):
                        evaluator(np.ones((1, d), bool))
        assert evaluator.best is not None
        self.support_, self.best_score_ = evaluator.best.mask, evaluator.best.score
        self.n_evaluations_ = len(evaluator.merits)
        return self

    def _run(self, evaluator: Evaluator, rounds: Rounds) -> None:
        patience = (
            math.inf if self.patience is None else integer("patience", self.patience, least=1)
        )
        self.history_: list[dict[str, float]] = []
        self.stopped_, waited, best = "iterations", 0, None
        bar = tqdm(
            rounds, total=self.iterations + 1, leave=False, disable=not self.progress or None
        )
        try:
            for _ in bar:
                waited, best = (waited + 1 if evaluator.best is best else 0), evaluator.best
                self._log(evaluator)
                if waited >= patience:
                    self.stopped_ = "patience"
                    break
        except (OutOfTime, KeyboardInterrupt) as reason:
            if evaluator.best is None:
                raise
            self.stopped_ = "time_limit" if isinstance(reason, OutOfTime) else "interrupt"
            self._log(evaluator)
        finally:
            bar.close()

    def _log(self, evaluator: Evaluator) -> None:
        if best := evaluator.best:
            found = {"merit": best.merit, "score": best.score, "size": best.size}
            self.history_.append({"evaluations": len(evaluator.merits), **found})

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return self.support_

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        names: Array = super().get_feature_names_out(
            self._names() if input_features is None else input_features
        )
        return names

    def to_extractor(self, extractor: Extractor | None = None) -> Extractor:
        """`extractor`, which made the features (the 193 by default), reduced to those selected."""
        extractor = extractor or Extractor()
        names = self._names() or extractor.names
        if len(names) != len(self.get_support()):
            raise ParameterError(
                f"the extractor gives {len(names)} values, and the search had "
                f"{self.n_features_in_}; pass the one that made the features"
            )
        return extractor.only(np.array(names)[self.support_].tolist())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
