"""From a fitted estimator to the steps that give its answers.

An estimator is told by its type's name and only its attributes are read, so this imports no
scikit-learn, and serves as well for the stand-ins that are read from files of format version 1.
"""

from pyvoice._learning.conversion import ensembles, ours, singles, transformers
from pyvoice._learning.conversion.registry import steps_of

__all__ = ["ensembles", "ours", "singles", "steps_of", "transformers"]
