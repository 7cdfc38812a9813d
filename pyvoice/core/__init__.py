"""The functions that librosa has at its top level."""

from pyvoice.audio import load, resample
from pyvoice.core.constantq import cqt
from pyvoice.core.decibels import power_to_db
from pyvoice.core.pitch import estimate_tuning
from pyvoice.core.spectrum import istft, stft

__all__ = ["cqt", "estimate_tuning", "istft", "load", "power_to_db", "resample", "stft"]
