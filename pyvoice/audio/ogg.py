"""The pages of Ogg files (RFC 3533), for what FFmpeg does not tell: joins and a damaged end."""

import itertools
import struct
import zlib
from typing import NamedTuple

from pyvoice.audio.sources import Source

_HEADER = struct.Struct("<4sxBqIIIB")
_LONGEST_PAGE = _HEADER.size + 255 + 255 * 255
_MOST_HEADER_PAGES = 4096
_STREAM_START = b"OggS\0\x02" + bytes(8)
_MOST_BYTES_SEARCHED = 1 << 19
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class Page(NamedTuple):
    start: int
    end: int
    granule: int  # the count of samples up to its end
    serial: int
    sequence: int


def _page_at(source: Source, position: int) -> Page | None:
    header = source.read(position, _HEADER.size + 255)
    if len(header) < _HEADER.size or not header.startswith(b"OggS\0"):
        return None
    _, _, granule, serial, sequence, _, n_segments = _HEADER.unpack_from(header)
    size = _HEADER.size + n_segments + sum(header[_HEADER.size : _HEADER.size + n_segments])
    return Page(position, position + size, granule, serial, sequence)


def _page_after(source: Source, position: int) -> Page | None:
    for reach in (1 << 13, _LONGEST_PAGE):
        if (found := source.read(position, reach).find(b"OggS\0")) >= 0:
            return _page_at(source, position + found)
    return None


def last_page(source: Source) -> Page | None:
    for reach in (1 << 13, _LONGEST_PAGE):
        begin = max(0, source.size - reach)
        if (found := source.read(begin, reach).rfind(b"OggS\0")) >= 0:
            return _page_at(source, begin + found)
    return None


def is_intact(source: Source, page: Page) -> bool:
    """Ogg's checksum is zlib's with the bits in the other order, and without its inversions."""
    data = source.read(page.start, page.end - page.start).translate(_REVERSED_BITS)
    computed = zlib.crc32(data[:22] + bytes(4) + data[26:], 0xFFFFFFFF) ^ 0xFFFFFFFF
    return computed == int.from_bytes(data[22:26], "big")


def end_of_headers(source: Source) -> int:
    position = 0
    for _ in range(_MOST_HEADER_PAGES):
        page = _page_at(source, position)
        if page is None or page.granule > 0:
            break
        position = page.end
    return position


def _is_one_stream(source: Source) -> bool:
    """From a few pages of a large file, whose numbers would start again at a join."""
    places = [0, *(source.size * sixty_fourths // 64 for sixty_fourths in (1, 2, *range(4, 64, 6)))]
    pages = [*(_page_after(source, place) for place in places), last_page(source)]
    return all(
        earlier and later and earlier.serial == later.serial and earlier.sequence <= later.sequence
        for earlier, later in itertools.pairwise(pages)
    )


def next_file(source: Source, after: int) -> int:
    """Where another Ogg file is joined on, or 0."""
    if source.size > _MOST_BYTES_SEARCHED and _is_one_stream(source):
        return 0
    return source.find(_STREAM_START, after)
