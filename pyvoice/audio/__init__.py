"""Files to samples, and samples to another rate."""

from pyvoice.audio.facts import get_samplerate
from pyvoice.audio.loading import load
from pyvoice.audio.resampling import resample
from pyvoice.audio.streaming import stream

__all__ = ["get_samplerate", "load", "resample", "stream"]
