"""The header of a FLAC file (RFC 9639), and whether the file bears it out."""

import struct
from typing import NamedTuple

from pyvoice._native import readers
from pyvoice.audio.sources import Source

_STREAM_INFO = struct.Struct(">4s4xHH3x3sQ")
_MOST_BLOCKS = 4096


class Header(NamedTuple):
    sr: int
    channels: int
    n_samples: int  # 0 if the encoder did not know
    block_size: int  # 0 if it varies
    largest_frame: int  # in bytes, or 0


def header_of(source: Source) -> Header | None:
    if len(source.head) < _STREAM_INFO.size:
        return None
    marker, least, most, largest_frame, packed = _STREAM_INFO.unpack_from(source.head)
    if marker != b"fLaC":
        return None
    return Header(
        sr=packed >> 44,
        channels=(packed >> 41 & 7) + 1,
        n_samples=packed & (1 << 36) - 1,
        block_size=most if least == most else 0,
        largest_frame=int.from_bytes(largest_frame, "big"),
    )


def _coded(number: int) -> bytes:
    """As UTF-8 would code it, had it no upper limit."""
    if number < 0x80:
        return bytes([number])
    n_more = (number.bit_length() - 2) // 5
    rest = (0x80 | number >> 6 * place & 0x3F for place in reversed(range(n_more)))
    return bytes([0xFF80 >> n_more & 0xFF | number >> 6 * n_more, *rest])


def _first_frame(source: Source) -> int:
    position = 4
    for _ in range(_MOST_BLOCKS):
        block = source.read(position, 4)
        position += 4 + int.from_bytes(block[1:], "big")
        if not block or block[0] & 0x80:
            break
    return position


def has_stated_length(source: Source, header: Header) -> bool:
    """Whether the file ends with the whole of the frame that its header makes the last."""
    if not (header.n_samples and header.block_size and header.largest_frame):
        return False
    last = (header.n_samples - 1) // header.block_size
    if source.size - _first_frame(source) > (last + 1) * header.largest_frame:
        return False
    tail = source.read(max(0, source.size - header.largest_frame), header.largest_frame)
    number, start = _coded(last), len(tail)
    while (start := tail.rfind(b"\xff\xf8", 0, start)) >= 0:
        if tail.startswith(number, start + 4) and readers.is_flac_frame(tail[start:]):
            return True
    return False


def next_file(source: Source) -> int:
    """Where another FLAC file is joined on, or 0. Its first block is the 34 bytes of its header."""
    return source.find(b"fLaC\0\0\0\x22", _first_frame(source))
