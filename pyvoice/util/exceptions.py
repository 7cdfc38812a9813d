"""pyvoice's exceptions, under librosa's names."""

from pyvoice.errors import Error, ParameterError

__all__ = ["LibrosaError", "ParameterError"]

LibrosaError = Error
