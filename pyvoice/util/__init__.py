"""Helpers with librosa's names."""

from pyvoice.util import exceptions
from pyvoice.util.arrays import checked_axis as checked_axis
from pyvoice.util.arrays import fix_length, frame, normalize, pad_center, tiny, valid_audio
from pyvoice.util.files import find_files

__all__ = [
    "exceptions",
    "find_files",
    "fix_length",
    "frame",
    "normalize",
    "pad_center",
    "tiny",
    "valid_audio",
]
