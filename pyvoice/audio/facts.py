"""What can be said of a file without its samples."""

import warnings
from contextlib import closing, nullcontext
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
    if header := flac.header_of(source):
        if flac.has_stated_length(source, header) and header.sr in _USUAL_RATES:
            seconds = header.n_samples / header.sr
            return AudioFacts("flac", "flac", header.sr, header.channels, seconds)
    elif (frame := mp3.first_frame(source, mp3.after_tag(source))) and (
        n_samples := mp3.stated_length(source, frame)
    ):
        return AudioFacts("mp3", "mp3", frame.sr, frame.channels, n_samples / frame.sr)
    return None


def describe(path: AudioFile, name: str = "") -> AudioFacts:
    """The facts of a file's default track. `name` is for messages."""
    name, audio = name or name_of(path), path if is_sound_file(path) else OpenSource(path)
    with closing(audio) if isinstance(audio, OpenSource) else nullcontext():
        if isinstance(audio, OpenSource) and not audio.start and (facts := _from_header(audio)):
            return facts
        recording = Recording(audio, name)
        part = recording.part
        sr, channels = part.reader.sr, part.reader.channels
        seconds = recording.length()
        return AudioFacts(
            part.container, part.codec, sr, channels, seconds, part.n_tracks, recording.warning
        )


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
