"""Files to samples, and samples to another rate."""

from pyvoice.audio.loading import load
from pyvoice.audio.resampling import resample

__all__ = ["load", "resample"]
