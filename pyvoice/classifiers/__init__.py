"""The classifiers of the three studies, as scikit-learn estimators."""

from pyvoice._base.extras import require

require("sklearn", "train", "pyvoice.classifiers")

from pyvoice.classifiers.bayes_net import BayesNet, MdlDiscretizer
from pyvoice.classifiers.catalogue import make, names
from pyvoice.classifiers.cnn import ConvolutionalNetwork
from pyvoice.classifiers.j48 import J48
from pyvoice.classifiers.kstar import KStar
from pyvoice.classifiers.neighbours import TunedNeighbors
from pyvoice.classifiers.oner import OneR
from pyvoice.classifiers.ridor import Ridor
from pyvoice.classifiers.rough_set import RoughSet
from pyvoice.classifiers.scaling import QuantileScaler

__all__ = [
    "J48",
    "BayesNet",
    "ConvolutionalNetwork",
    "KStar",
    "MdlDiscretizer",
    "OneR",
    "QuantileScaler",
    "Ridor",
    "RoughSet",
    "TunedNeighbors",
    "make",
    "names",
]
