"""What kind of file some bytes are. FFmpeg can tell too, but takes longer than to decode a clip."""

import re
import struct

from pyvoice.audio import mp3
from pyvoice.audio.sources import Patched, Source
from pyvoice.errors import AudioFileError

# By the names of FFmpeg's demuxers.
_AUDIO = re.compile(
    rb"""(?P<flac>fLaC) | (?P<ogg>OggS) | (?P<wav>(?:RIFF|RIFX|RF64|BW64)....WAVE)
    | (?P<mov>....ftyp) | (?P<matroska>\x1a\x45\xdf\xa3) | (?P<aiff>FORM....AIF[FC])
    | (?P<caf>caff) | (?P<au>\.snd) | (?P<w64>riff\x2e\x91\xcf\x11) | (?P<nistsphere>NIST_1A)
    | (?P<voc>Creative\ Voice\ File)""",
    re.VERBOSE | re.DOTALL,
)
_ARCHIVES = re.compile(
    rb"""(?P<zip>PK\x03\x04) | (?P<Parquet>PAR1) | (?P<tar>.{257}ustar) | (?P<gzip>\x1f\x8b\x08)
    | (?P<bzip2>BZh[1-9]1AY) | (?P<xz>\xfd7zXZ\0) | (?P<Zstandard>\x28\xb5\x2f\xfd)
    | (?P<RAR>Rar!\x1a\x07) | (?P<sevenzip>7z\xbc\xaf\x27\x1c) | (?P<HDF5>\x89HDF\r\n)
    | (?P<SQLite>SQLite\ format) | (?P<Arrow>ARROW1|\xff{4}..\0\0\x10\0\0\0)""",
    re.VERBOSE | re.DOTALL,
)
# G.711 is always one channel at 8 kHz.
G711_RATE = 8000
G711_ENDINGS = {
    **dict.fromkeys(("ul", "ulaw", "mulaw", "pcmu"), "mulaw"),
    **dict.fromkeys(("al", "alaw", "pcma"), "alaw"),
}
_HEADERLESS_ENDING = re.compile(r"raw|pcm|[su][bw]|[suf](8|16|24|32|64)([lb]e)?")

# Containers that hold plain samples in one run, and the name and size that start a chunk after it.
OF_PLAIN_SAMPLES = {
    "aiff": struct.Struct(">4sI"),
    "caf": struct.Struct(">4sQ"),
    "w64": struct.Struct("<4s12xQ"),
    "au": None,
    "nistsphere": None,
}
_MOST_PADDING = 512
_MOST_CHUNKS = 256
# What a writer states that cannot come back to its header.
_PLACEHOLDER_SIZES = range(0x7E00_0000, 0x8100_0000)


def demuxer_of(source: Source) -> str:
    """The container, if it is a common one and beyond doubt, or else an empty string."""
    if found := _AUDIO.match(source.head):
        return found.lastgroup or ""
    start = mp3.after_tag(source)
    if start and source.read(start, 4) == b"fLaC":
        return "flac"
    return "mp3" if mp3.first_frame(source, start) else ""


def without_alac_remainder(source: Source) -> Source:
    """CAF states how much of its last block is empty. ALAC's is short, and FFmpeg cuts it again."""
    chunk, position = struct.Struct(">4sq"), 8
    if source.read(28, 4) != b"alac":
        return source
    for _ in range(_MOST_CHUNKS):
        if position + chunk.size > source.size:
            break
        name, size = chunk.unpack(source.read(position, chunk.size))
        if name == b"pakt":
            return Patched(source, position + chunk.size + 20, bytes(4))
        position += chunk.size + max(0, size)
    return source


def end_of_samples(source: Source, container: str, begin: int, size: int) -> int:
    """Where plain samples end, or would in a file that is cut short. `size` is FFmpeg's, or 0."""
    if container == "w64":
        size = int.from_bytes(source.read(begin - 8, 8), "little") - 24
    elif container == "caf":
        size = int.from_bytes(source.read(begin - 12, 8), "big") - 4
    end = begin + size
    if not 0 < size < 1 << 48 or (end > source.size and size in _PLACEHOLDER_SIZES):
        return source.size
    # A recorder that dies leaves samples after those that its header counts.
    return end if _is_finished(source, container, end) else source.size


def _is_finished(source: Source, container: str, end: int) -> bool:
    """Whether nothing but padding or metadata follows the samples that end here."""
    room, chunk = source.size - end, OF_PLAIN_SAMPLES[container]
    if room <= _MOST_PADDING:
        return True
    following = source.read(end, 32)
    if following.startswith((b"ID3", b"\0ID3")):
        return True
    starts = {0, end % 2, -end % 8}  # chunks may be aligned
    headers = [chunk.unpack_from(following, start) for start in starts] if chunk else []
    return any(name[:3].isalpha() and 0 < size <= room for name, size in headers)


def refuse_what_is_no_recording(source: Source, ending: str) -> None:
    """FFmpeg would make some audio of these."""
    if found := _ARCHIVES.match(source.head):
        kind = (found.lastgroup or "").replace("sevenzip", "7z")
        raise AudioFileError(
            f"is an archive ({kind}), not one recording; unpack it, or read a tar, zip or Parquet "
            "file as a corpus with pyvoice.corpus.open"
        )
    if _HEADERLESS_ENDING.fullmatch(ending):
        raise AudioFileError(
            "is headerless PCM, which does not say its rate or channels; read it with "
            "numpy.fromfile, and pass the array with its rate"
        )
