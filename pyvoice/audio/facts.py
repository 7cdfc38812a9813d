"""What can be said of a file without its samples."""

import warnings
from contextlib import closing
from typing import NamedTuple

from pyvoice.audio import flac, mp3
from pyvoice.audio.recording import Recording
from pyvoice.audio.sound_files import is_sound_file
from pyvoice.audio.sources import AudioFile, OpenSource, name_of

_USUAL_RATES = range(8000, 384_001)


class AudioFacts(NamedTuple):
    container: str  # this and the codec have FFmpeg's names
    codec: str
    sr: int
    channels: int
    seconds: float
    n_tracks: int = 1
    warning: str = ""  # about damage that was seen, or an empty string


def _from_header(source: OpenSource) -> AudioFacts | None:
    """If the file bears its header out. Then FFmpeg need not even be loaded."""
    header = flac.header_of(source)
    if header and header.sr in _USUAL_RATES and flac.has_stated_length(source, header):
        return AudioFacts("flac", "flac", header.sr, header.channels, header.n_samples / header.sr)
    frame = mp3.first_frame(source, mp3.after_tag(source))
    if frame and (n_samples := mp3.stated_length(source, frame)):
        return AudioFacts("mp3", "mp3", frame.sr, frame.channels, n_samples / frame.sr)
    return None


def _from_reading(recording: Recording) -> AudioFacts:
    part = recording.part
    return AudioFacts(
        container=part.container,
        codec=part.codec,
        sr=part.reader.sr,
        channels=part.reader.channels,
        n_tracks=part.n_tracks,
        # These two come last, since finding the length moves the reader on.
        seconds=recording.length(),
        warning=recording.warning,
    )


def describe(path: AudioFile, name: str = "") -> AudioFacts:
    """The facts of a file's default track. `name` is for messages."""
    if is_sound_file(path):
        return _from_reading(Recording(path, name))
    with closing(OpenSource(path)) as source:
        return _from_header(source) or _from_reading(Recording(source, name or name_of(path)))


def file_duration(path: AudioFile) -> float:
    facts = describe(path)
    if facts.warning:
        warnings.warn(facts.warning, stacklevel=3)
    return facts.seconds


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
