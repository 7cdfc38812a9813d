"""Scores that hold for a new speaker."""

from pyvoice._base.extras import require

require("sklearn", "train", "evaluation")

from pyvoice._learning.levels import levelled
from pyvoice.evaluation.models import evaluate_model
from pyvoice.evaluation.protocols import evaluate
from pyvoice.evaluation.result import Evaluation

__all__ = ["Evaluation", "evaluate", "evaluate_model", "levelled"]
