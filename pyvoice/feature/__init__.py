"""Frame-by-frame features, with librosa's names, arguments and shapes.

Every function returns (..., values, frames), keeping the input's leading channel axes. The
arguments from `n_fft` to `pad_mode` are those of `pyvoice.stft`.
"""

from pyvoice.feature.mel import melspectrogram, mfcc
from pyvoice.feature.spectral import spectral_contrast
from pyvoice.feature.tonal import chroma_cqt, chroma_stft, tonnetz

__all__ = ["chroma_cqt", "chroma_stft", "melspectrogram", "mfcc", "spectral_contrast", "tonnetz"]
