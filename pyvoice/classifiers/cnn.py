"""The studies' convolutional networks as a classifier. torch loads only when one is fitted."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_class_weight

from pyvoice._base.checks import integer, positive_real
from pyvoice._base.extras import require
from pyvoice._learning.folds import inner_folds
from pyvoice.classifiers.base import Classifier, encoded
from pyvoice.errors import ParameterError


class ConvolutionalNetwork(Classifier):
    """Reads the feature vector as a sequence with one channel.

    Parameters
    ----------
    architecture : {"dgr", "stacked"}
        That of Alkhawaldeh (2019) or of Yücesoy (2024).
    patience : int, optional
        Holds out a fifth of the speakers, stops once their loss has not fallen for this many
        epochs, and keeps the best weights.
    class_weight : "balanced", dict or None
    device : str, optional
        For training; CUDA if there is one.
    progress : bool
        Whether to show a bar, on a terminal.
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        architecture: str = "stacked",
        epochs: int = 20,
        batch_size: int = 32,
        learning_rate: float = 1e-3,
        patience: int | None = None,
        class_weight: Any = "balanced",
        device: str | None = None,
        progress: bool = True,
        random_state: Any = 0,
    ) -> None:
        self.architecture, self.epochs, self.batch_size = architecture, epochs, batch_size
        self.learning_rate, self.patience, self.class_weight = learning_rate, patience, class_weight
        self.device, self.progress, self.random_state = device, progress, random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        require("torch", "cnn", "a convolutional network")
        from pyvoice.classifiers import cnn_torch

        X, y, self.classes_ = encoded(self, X, y)
        integer("epochs", self.epochs, least=1)
        integer("batch_size", self.batch_size, least=1)
        positive_real("learning_rate", self.learning_rate)
        seed = int(check_random_state(self.random_state).randint(2**31))
        train, watched = np.arange(len(y)), np.arange(0)
        if self.patience is not None:
            integer("patience", self.patience, least=1)
            if not (folds := inner_folds(y, groups, 5, seed)):
                raise ParameterError("early stopping needs two speakers of each class")
            train, watched = folds[0]
        weights = compute_class_weight(self.class_weight, classes=self.classes_, y=self.classes_[y])
        self.weights_, self.n_epochs_ = cnn_torch.train(self, X, y, weights, train, watched, seed)
        return self
