"""The front ends that speech recognisers were trained with."""

from pyvoice.speech.kaldi import FbankStream, fbank, mfcc
from pyvoice.speech.normalization import cmvn
from pyvoice.speech.whisper import whisper_log_mel

__all__ = ["FbankStream", "cmvn", "fbank", "mfcc", "whisper_log_mel"]
