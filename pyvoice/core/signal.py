"""A signal's channels and length."""

from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_array, as_matrix, as_signal, mix_down
from pyvoice._base.checks import integer, positive_real
from pyvoice._native import native
from pyvoice.audio.facts import file_duration
from pyvoice.audio.sources import AudioFile
from pyvoice.errors import ParameterError


def to_mono(y: ArrayLike) -> Array:
    """The mean of all channels of `y`, shape (..., samples).

    >>> pyvoice.to_mono(np.array([[0.0, 1, 1], [1, 1, 0]]))
    array([0.5, 1. , 0.5])
    """
    signal = as_signal(y)
    native.check_signal(signal)
    return mix_down(signal)


def get_duration(
    *,
    y: ArrayLike | None = None,
    sr: float = 22050,
    S: ArrayLike | None = None,
    n_fft: int = 2048,
    hop_length: int = 512,
    center: bool = True,
    path: AudioFile | None = None,
    filename: AudioFile | None = None,
) -> float:
    """The length in seconds of a file, or else of a signal, or else of a spectrogram's signal.

    A file's length is that of what `load` gives, even if its header says otherwise.
    `filename` is librosa's older name for `path`.

    >>> pyvoice.get_duration(y=y, sr=sr)
    1.0
    """
    if filename is not None:
        path = filename
    if path is not None:
        return file_duration(path)
    if y is not None:
        samples = as_array("y", y)
        n_samples = len(samples) if samples.ndim == 1 else as_signal(samples).shape[-1]
    elif S is not None:
        n_fft, hop_length = integer("n_fft", n_fft, 1), integer("hop_length", hop_length, 1)
        n_samples = (as_matrix("S", S).shape[-1] - 1) * hop_length + (
            n_fft % 2 if center else n_fft
        )
    else:
        raise ParameterError("there is no input; pass y=, S= or path=")
    return n_samples / positive_real("sr", sr)
