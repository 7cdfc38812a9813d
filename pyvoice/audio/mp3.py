"""The start of an MP3 file (ISO 11172-3, 2.4.2.3), and the length that its encoder left there."""

import struct
from typing import NamedTuple

from pyvoice.audio.sources import Source

_RATES = (44100, 48000, 32000)
_MPEG1_KILOBITS = (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_MPEG2_KILOBITS = (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
# The Xing header with all its fields, and LAME's extension of it as far as the delay and padding.
_SUMMARY = struct.Struct(">4sIII104x4s17x3s")
_ALL_FIELDS = 15
_DECODER_DELAY = 529
_ID3V1_BYTES = 128


class Frame(NamedTuple):
    start: int
    sr: int
    channels: int
    n_samples: int


def after_tag(source: Source) -> int:
    """Where the audio starts, after any ID3v2 tag."""
    header = source.read(0, 10)
    if len(header) < 10 or not header.startswith(b"ID3"):
        return 0
    return 10 + (header[6] << 21 | header[7] << 14 | header[8] << 7 | header[9])


def first_frame(source: Source, position: int) -> Frame | None:
    """The Layer III frame that is here, if another like it follows."""
    header = source.read(position, 4)
    if len(header) < 4 or header[0] != 0xFF or header[1] & 0xE6 != 0xE2:
        return None
    version, bit_rate, rate = header[1] >> 3 & 3, header[2] >> 4, header[2] >> 2 & 3
    if version == 1 or bit_rate in (0, 15) or rate == 3:
        return None
    sr = _RATES[rate] // {3: 1, 2: 2, 0: 4}[version]
    n_samples, kilobits = (1152, _MPEG1_KILOBITS) if version == 3 else (576, _MPEG2_KILOBITS)
    size = 125 * n_samples * kilobits[bit_rate - 1] // sr + (header[2] >> 1 & 1)
    following = source.read(position + size, 2)
    if len(following) < 2 or following[0] != 0xFF or following[1] | 1 != header[1] | 1:
        return None
    return Frame(position, sr, 1 if header[3] >> 6 == 3 else 2, n_samples)


def stated_length(source: Source, first: Frame) -> int:
    """In samples, if the file is just as large as its header says; or else 0."""
    side_information = ((9, 17), (17, 32))[first.n_samples == 1152][first.channels - 1]
    summary = source.read(first.start + 4 + side_information, _SUMMARY.size)
    if len(summary) < _SUMMARY.size:
        return 0
    marker, fields, n_frames, n_bytes, encoder, trimmed = _SUMMARY.unpack(summary)
    if marker not in (b"Xing", b"Info") or fields != _ALL_FIELDS:
        return 0
    extra = source.size - first.start - n_bytes
    if encoder not in (b"LAME", b"Lavf", b"Lavc") or extra not in (0, _ID3V1_BYTES):
        return 0
    delay, padding = divmod(int.from_bytes(trimmed, "big"), 1 << 12)
    n_samples: int = n_frames * first.n_samples - delay - max(padding, _DECODER_DELAY)
    return max(0, n_samples)
