from collections.abc import Callable
from typing import Any, TypedDict

from pyvoice._base.arrays import Array

ENCODINGS: tuple[str, ...]

class TrackFacts(TypedDict):
    container: bytes
    codec: bytes
    n_tracks: int
    first_byte: int
    stated_seconds: float
    earliest: float

class Reader:
    sr: int
    channels: int
    position: int
    stretch_start: float
    ended: bool
    problem: str
    energy_of_sum: float
    energy_of_channels: float
    def read(self, out: Array) -> int: ...
    def seek(self, seconds: float) -> bool: ...

class PcmReader(Reader):
    n_samples: int
    n_stated: int
    next_file: int
    encoding: str
    big_endian: bool

class Decoder(Reader):
    first_stamp: float
    gap_seconds: float
    def __init__(
        self,
        source: Any,
        start: float,
        *,
        demuxer: str,
        name: bytes,
        track: int,
        first_page: int,
        to_the_end: bool,
    ) -> None: ...
    def facts(self) -> TrackFacts: ...
    def set_timing(
        self,
        *,
        lead: float,
        last_count: int,
        ends_badly: bool,
        tolerance: float,
        pre_roll: float,
        jumps_until: float,
        may_be_rounded: bool,
        skims: bool,
    ) -> None: ...

def wav_reader(source: Any, start: float) -> PcmReader | None: ...
def wav_extent(source: Any) -> tuple[int, int]: ...
def pcm_reader(
    source: Any,
    start: float,
    *,
    sr: int,
    channels: int,
    encoding: str,
    big_endian: bool,
    begin: int,
    stated_end: int,
) -> PcmReader: ...
def use_ffmpeg(find: Callable[[str], int]) -> None: ...
def is_flac_frame(data: bytes) -> bool: ...
