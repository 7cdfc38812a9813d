"""What a classifier has learnt, as steps of plain arithmetic that need only NumPy.

Model files hold these. docs/model-files.md defines each kind and its fields, so changing one needs
a new format version.
"""

from pyvoice._learning.steps.base import Step, Sum, applied, width_after
from pyvoice._learning.steps.distances import Gaussians, Kernel, KStarVotes, Neighbours, Outside
from pyvoice._learning.steps.layers import Activation, Convolution, Duels, Linear, MaxPool
from pyvoice._learning.steps.rules import Exceptions, Lookup, Rules, Trees
from pyvoice._learning.steps.scaling import Bins, Clip, Columns, Level, Quantiles, Scale

__all__ = [
    "KINDS",
    "Activation",
    "Bins",
    "Clip",
    "Columns",
    "Convolution",
    "Duels",
    "Exceptions",
    "Gaussians",
    "KStarVotes",
    "Kernel",
    "Level",
    "Linear",
    "Lookup",
    "MaxPool",
    "Neighbours",
    "Outside",
    "Quantiles",
    "Rules",
    "Scale",
    "Step",
    "Sum",
    "Trees",
    "applied",
    "width_after",
]

KINDS = {step.kind: step for step in Step.__subclasses__()}
