"""What can be said of a file without its samples."""

import warnings
from typing import NamedTuple

from pyvoice.audio.recording import Recording
from pyvoice.audio.sources import AudioFile


class AudioFacts(NamedTuple):
    container: str  # this and the codec have FFmpeg's names
    codec: str
    sr: int
    channels: int
    seconds: float
    n_tracks: int
    warning: str  # about damage that was seen, or an empty string


def describe(path: AudioFile, name: str = "") -> AudioFacts:
    """The facts of a file's default track. `name` is for messages."""
    with Recording(path, name) as recording:
        part = recording.part
        sr, channels = part.reader.sr, part.reader.channels
        seconds = recording.length()
        return AudioFacts(
            part.container, part.codec, sr, channels, seconds, part.n_tracks, recording.warning
        )


def file_duration(path: AudioFile) -> float:
    with Recording(path) as recording:
        seconds = recording.length()
        if damage := recording.warning:
            warnings.warn(damage, stacklevel=3)
    return seconds


def get_samplerate(path: AudioFile) -> int:
    """A file's own sample rate, from its start alone.

    Parameters
    ----------
    path : path, bytes, binary file, file descriptor or soundfile.SoundFile
        As in `load`.

    Returns
    -------
    int
        In Hz. Files of several rates that were joined end to end give the first.

    Raises
    ------
    AudioFileError
        If the file holds no audio.

    Examples
    --------
    >>> pyvoice.get_samplerate("examples/female.flac")
    22050
    """
    with Recording(path) as recording:
        return recording.part.reader.sr
