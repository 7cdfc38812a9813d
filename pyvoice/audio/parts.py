"""A reader for the samples of one file. Files that were joined are the parts of one recording.

The message of an AudioFileError from here goes on from the file's name.
"""

import math
import os
import re
from typing import Any, NamedTuple

from pyvoice._native import readers
from pyvoice.audio import containers, flac, ogg
from pyvoice.audio.sound_files import SoundFileReader
from pyvoice.audio.sources import Source
from pyvoice.errors import AudioFileError

# Seconds by which a time stamp may be late before there is a gap. Recorders stamp their packets by
# a clock, which jitters. Containers that are not here have no stamps of their own.
_TOLERANCES = {
    "flac": 0,
    **dict.fromkeys(("ogg", "mov", "matroska", "mpegts", "mpeg", "flv", "nut", "avi"), 0.1),
    "asf": 0.5,
}
# A player's clock starts at 0 in these, unless the file is a piece of a long broadcast.
_START_AT_ZERO = ("mov", "matroska")
_LATEST_START_SECONDS = 60
_PLAIN_CODEC = re.compile(r"pcm_(?P<encoding>u8|s\d+|f32|f64|mulaw|alaw)(?P<order>le|be)?")
# The packets of these are all as long as each other, and this many seconds make a decoder forget
# where it started.
_PRE_ROLLS = {
    **dict.fromkeys(("mp1", "mp2", "mp3", "aac", "ac3", "eac3"), 0.5),
    "opus": 0.32,
    **dict.fromkeys(("alac", "adpcm_ms", "adpcm_ima_wav"), 0.0),
}
_VORBIS_PRE_ROLL = 0.25
_ALAC_BLOCK = 4096
_MOST_BYTES_OF_TAGS = 1024


class Part(NamedTuple):
    reader: readers.Reader | SoundFileReader
    container: str
    codec: str
    stated_seconds: float  # 0 if the file does not say
    n_samples: int | None = None  # if it is known without decoding
    n_tracks: int = 1
    next_file: int = 0  # where another file is joined on
    flaw: str = ""  # damage that was seen before reading, and is told at the end

    def problem(self) -> str:
        """What has been found wrong so far."""
        reader = self.reader
        if self.container == "flac" and isinstance(reader, readers.Decoder) and reader.gap_seconds:
            return "frames are missing"
        return reader.problem or (self.flaw if reader.ended else "")


def sound_file_part(sound: Any) -> Part:
    reader = SoundFileReader(sound)
    return Part(reader, sound.format.lower(), sound.subtype.lower(), 0, sound.frames)


def _pcm_part(reader: readers.PcmReader, container: str) -> Part:
    codec = f"pcm_{reader.encoding}"
    if codec[-1] in "246":
        codec += "be" if reader.big_endian else "le"
    seconds = reader.n_stated / reader.sr
    return Part(reader, container, codec, seconds, reader.n_samples, 1, reader.next_file)


def _g711_part(source: Source, encoding: str) -> Part:
    reader = readers.pcm_reader(
        source,
        0,
        sr=containers.G711_RATE,
        channels=1,
        encoding=encoding,
        big_endian=False,
        begin=0,
        stated_end=source.size,
    )
    return _pcm_part(reader, encoding)


def _plain_reader(source: Source, decoder: readers.Decoder) -> readers.PcmReader | None:
    """Where FFmpeg has found that the samples need no decoding, the core reads them itself."""
    facts = decoder.facts()
    stored = _PLAIN_CODEC.fullmatch(facts["codec"].decode())
    if not stored or facts["first_byte"] < 0:
        return None
    encoding, begin = stored["encoding"], facts["first_byte"]
    width = 1 if encoding.endswith("law") else int(encoding[1:]) // 8
    size = round(facts["stated_seconds"] * decoder.sr) * decoder.channels * width
    end = containers.end_of_samples(source, facts["container"].decode(), begin, size)
    return readers.pcm_reader(
        source,
        decoder.stretch_start,
        sr=decoder.sr,
        channels=decoder.channels,
        encoding=encoding,
        big_endian=stored["order"] == "be",
        begin=begin,
        stated_end=end,
    )


class _Request(NamedTuple):
    demuxer: str
    ending: str
    start: float
    track: int | None
    jumps: bool


def _lead(decoder: readers.Decoder, container: str, earliest: float, is_whole: bool) -> float:
    """The silence that a player gives before the first sample. `is_whole` if stamps start at 0."""
    if is_whole or (container in _START_AT_ZERO and earliest < _LATEST_START_SECONDS):
        earliest = 0
    lead = decoder.first_stamp - max(0, earliest)
    return lead if lead > _TOLERANCES.get(container, math.inf) else 0


def _can_jump(container: str, codec: str) -> bool:
    if container == "wav":
        return codec.startswith("pcm_")
    if container == "mov":
        return codec in _PRE_ROLLS and codec != "opus"
    return container in ("flac", "wv", "tta") or (
        container == "ogg" and codec in ("opus", "vorbis", "flac")
    )


def _decoded_part(
    source: Source,
    request: _Request,
    *,
    first_page: int = 0,
    to_the_end: bool = False,
    last_count: int = 0,
    flaw: str = "",
    n_samples: int | None = None,
) -> Part:
    """The keywords are what we have found out about the file; see csrc/audio/decoder.h."""
    from pyvoice.audio import ffmpeg

    ffmpeg.find()
    decoder = readers.Decoder(
        source,
        request.start,
        demuxer=request.demuxer,
        name=os.fsencode(f"audio.{request.ending}"),
        track=-1 if request.track is None else request.track,
        first_page=first_page,
        to_the_end=to_the_end,
    )
    facts = decoder.facts()
    container, codec = facts["container"].decode().partition(",")[0], facts["codec"].decode()
    if decoder.ended:
        return Part(decoder, container, codec, 0)
    if container in containers.OF_PLAIN_SAMPLES and (plain := _plain_reader(source, decoder)):
        return _pcm_part(plain, container)

    starts_at_zero = n_samples is not None or bool(first_page and decoder.problem)
    lead = _lead(decoder, container, facts["earliest"], starts_at_zero)
    # Stamps and stated lengths mostly count from 0, whenever the first sample is.
    stated = max(0, facts["stated_seconds"] - max(0, decoder.first_stamp - lead))
    jumps = request.jumps and _can_jump(container, codec)
    decoder.set_timing(
        lead=lead,
        last_count=last_count,
        ends_badly=bool(flaw),
        tolerance=_TOLERANCES.get(container, math.inf),
        pre_roll=_VORBIS_PRE_ROLL if codec == "vorbis" else _PRE_ROLLS.get(codec, 0),
        jumps_until=(max(0, stated - 0.1) if stated else math.inf) if jumps else 0,
        may_be_rounded=container == "mov",
        skims=codec in _PRE_ROLLS,
    )
    if lead and n_samples is not None:
        flaw = "its first frames are missing"
    return Part(decoder, container, codec, stated, n_samples, facts["n_tracks"], flaw=flaw)


def _flac_part(source: Source, request: _Request) -> Part:
    header = flac.header_of(source)
    if header and flac.has_stated_length(source, header):
        return _decoded_part(source, request, n_samples=header.n_samples)
    if header and (next_file := flac.next_file(source)):
        return _flac_part(source.part(0, next_file), request)._replace(next_file=next_file)
    return _decoded_part(source, request)


def _coded_wav_part(source: Source, request: _Request) -> Part:
    end, next_file = readers.wav_extent(source)
    part = _decoded_part(source.part(0, end or source.size), request, to_the_end=end > 0)
    return part._replace(next_file=next_file)


def _ogg_part(source: Source, request: _Request) -> Part:
    """FFmpeg loses a joined file that differs from the first, so each is given to it alone."""
    first_page = ogg.end_of_headers(source)
    if next_file := ogg.next_file(source, max(1, first_page)):
        source = source.part(0, next_file)
    last, flaw = ogg.last_page(source), ""
    if last is None or last.end > source.size:
        last, flaw = None, "it ends within a page"
    elif source.size - last.end > _MOST_BYTES_OF_TAGS or not ogg.is_intact(source, last):
        flaw = "its end is unreadable"
    last_count = last.granule if last else 0
    part = _decoded_part(source, request, first_page=first_page, last_count=last_count, flaw=flaw)
    return part._replace(next_file=next_file)


def _caf_part(source: Source, request: _Request) -> Part:
    part = _decoded_part(containers.without_alac_remainder(source), request)
    if part.codec != "alac" or not part.stated_seconds:
        return part
    return part._replace(stated_seconds=max(0, part.stated_seconds - _ALAC_BLOCK / part.reader.sr))


_OPENERS = {"caf": _caf_part, "ogg": _ogg_part, "flac": _flac_part, "wav": _coded_wav_part}


def open_part(
    source: Source, name: str, start: float = 0, track: int | None = None, jumps: bool = True
) -> Part:
    """`start` is the time of its first sample. Without `jumps`, a seek passes every packet."""
    if not track and (reader := readers.wav_reader(source, start)):
        return _pcm_part(reader, "wav")
    ending = os.path.splitext(name)[1][1:].lower()
    demuxer = containers.demuxer_of(source)
    if not demuxer:
        containers.refuse_what_is_no_recording(source, ending)
        if ending in containers.G711_ENDINGS:
            if track:
                raise AudioFileError(f"has no track {track}; it has only track 0")
            return _g711_part(source, containers.G711_ENDINGS[ending])
    request = _Request(demuxer, ending, start, track, jumps)
    return _OPENERS.get(demuxer, _decoded_part)(source, request)
