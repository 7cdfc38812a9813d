"""One clip's pitch, formants and voice quality, with their units."""

import math
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

from pyvoice._base.checks import positive_real
from pyvoice.audio.clips import Sound, blocks, is_file, whole_clip
from pyvoice.errors import ParameterError
from pyvoice.extraction.extractor import Extractor

# A higher rate adds nothing of a voice, and below the lower one the formants do not fit.
_LOWEST_RATE, _HIGHEST_RATE = 8000, 48000
_LOWEST_NOTE_HZ = 27.5


class VoiceReport(NamedTuple):
    """What `voice_report` measured. A measure that does not exist in the clip is NaN.

    Printed, it is a table with units. `_asdict()` gives the values by name.

    Attributes
    ----------
    pitch_median_hz, pitch_low_hz, pitch_high_hz : float
        The median, and the 5th and 95th percentiles, of the voiced frames.
    pitch_median_st, pitch_range_st, pitch_sd_st : float
        In semitones: the median above 27.5 Hz, the span from low to high, and the deviation.
    f1_hz, f2_hz, f3_hz, f4_hz, formant_spacing_hz : float
        The formants' medians, and the spacing of the uniform tube that fits them best.
    jitter_local, jitter_rap, jitter_ppq5, jitter_ddp : float
        How much periods vary, as shares of the mean period: 0.01 is 1 %.
    jitter_absolute_s : float
        The mean difference between neighbouring periods.
    shimmer_local, shimmer_apq3, shimmer_apq5, shimmer_apq11, shimmer_dda : float
        How much the pulses' amplitudes vary, as shares of their mean.
    shimmer_db : float
        The mean difference between neighbouring amplitudes.
    hnr_db : float
        The mean harmonics-to-noise ratio of the voiced frames.
    cpps_db, cpps_voiced_db : float
        The mean smoothed cepstral peak prominence of all but silence, and of the voiced frames.
    loudness_db : float
        The level of the voiced frames' mean power, on the scale of `feature.intensity`.
    voiced_share, voiced_stretches_per_s : float
        The share of the clip that is voiced, and how often voicing begins.
    """

    pitch_median_hz: float
    pitch_low_hz: float
    pitch_high_hz: float
    pitch_median_st: float
    pitch_range_st: float
    pitch_sd_st: float
    f1_hz: float
    f2_hz: float
    f3_hz: float
    f4_hz: float
    formant_spacing_hz: float
    jitter_local: float
    jitter_absolute_s: float
    jitter_rap: float
    jitter_ppq5: float
    jitter_ddp: float
    shimmer_local: float
    shimmer_db: float
    shimmer_apq3: float
    shimmer_apq5: float
    shimmer_apq11: float
    shimmer_dda: float
    hnr_db: float
    cpps_db: float
    cpps_voiced_db: float
    loudness_db: float
    voiced_share: float
    voiced_stretches_per_s: float

    def __str__(self) -> str:
        lines = []
        for name, value in self._asdict().items():
            label, unit = _MEASURES[name].label, _MEASURES[name].unit
            number = f"{value * unit.scale:8.{unit.decimals}f} {unit.symbol}"
            lines.append(f"{label:<26}{'    none' if math.isnan(value) else number}")
        return "\n".join(lines)


class _Unit(NamedTuple):
    symbol: str
    decimals: int
    scale: float = 1


class _Measure(NamedTuple):
    value: str  # its name in the extractor
    label: str
    unit: _Unit


_HZ, _DB, _SEMITONES = _Unit("Hz", 0), _Unit("dB", 1), _Unit("semitones", 1)
_PITCH_HZ, _PERCENT = _Unit("Hz", 1), _Unit("%", 2, 100)
_MEASURES = {
    "pitch_median_hz": _Measure("voice_pitch_median_st", "Pitch, median", _PITCH_HZ),
    "pitch_low_hz": _Measure("voice_pitch_p5_st", "Pitch, 5th percentile", _PITCH_HZ),
    "pitch_high_hz": _Measure("voice_pitch_p95_st", "Pitch, 95th percentile", _PITCH_HZ),
    "pitch_median_st": _Measure("voice_pitch_median_st", "Pitch above 27.5 Hz", _SEMITONES),
    "pitch_range_st": _Measure("voice_pitch_range_st", "Pitch range", _SEMITONES),
    "pitch_sd_st": _Measure("voice_pitch_sd_st", "Pitch deviation", _SEMITONES),
    **{f"f{k}_hz": _Measure(f"voice_f{k}_median_hz", f"F{k}, median", _HZ) for k in range(1, 5)},
    "formant_spacing_hz": _Measure("voice_formant_spacing_hz", "Formant spacing", _HZ),
    "jitter_absolute_s": _Measure("jitter_absolute", "Jitter, absolute", _Unit("us", 1, 1e6)),
    **{
        f"jitter_{kind}": _Measure(f"jitter_{kind}", f"Jitter, {kind}", _PERCENT)
        for kind in ("local", "rap", "ppq5", "ddp")
    },
    "shimmer_db": _Measure("shimmer_db", "Shimmer, in decibels", _Unit("dB", 2)),
    **{
        f"shimmer_{kind}": _Measure(f"shimmer_{kind}", f"Shimmer, {kind}", _PERCENT)
        for kind in ("local", "apq3", "apq5", "apq11", "dda")
    },
    "hnr_db": _Measure("voice_hnr_db", "Harmonics to noise", _DB),
    "cpps_db": _Measure("voice_cpps_db", "CPPS", _DB),
    "cpps_voiced_db": _Measure("voice_cpps_voiced_db", "CPPS of voiced frames", _DB),
    "loudness_db": _Measure("voice_loudness_db", "Loudness", _DB),
    "voiced_share": _Measure("voice_voiced_share", "Voiced", _Unit("%", 0, 100)),
    "voiced_stretches_per_s": _Measure(
        "voice_voiced_stretches_per_s", "Voiced stretches", _Unit("a second", 2)
    ),
}


@lru_cache(maxsize=16)
def _extractor(sr: float, pitch_fmin: float, pitch_fmax: float) -> Extractor:
    rate = min(max(sr, _LOWEST_RATE), _HIGHEST_RATE)
    return Extractor(
        rate,
        ("voice", "jitter", "shimmer"),
        hop_length=2 * round(rate / 200),
        pitch_fmin=pitch_fmin,
        pitch_fmax=pitch_fmax,
    )


def _report_from(values: dict[str, float]) -> VoiceReport:
    has_voice = values["voice_voiced_share"] > 0
    # Elsewhere 0 stands for a value that does not exist.
    may_be_zero = {"voiced_share", "voiced_stretches_per_s"}
    if has_voice:
        may_be_zero |= {"pitch_range_st", "pitch_sd_st", "loudness_db"}
    found = {}
    for name, measure in _MEASURES.items():
        value = values[measure.value]
        if value == 0 and name not in may_be_zero:
            value = math.nan
        found[name] = _LOWEST_NOTE_HZ * 2 ** (value / 12) if measure.unit is _PITCH_HZ else value
    return VoiceReport(**found)


def voice_report(
    source: Sound, sr: float | None = None, *, pitch_fmin: float = 65.0, pitch_fmax: float = 1000.0
) -> VoiceReport:
    """The pitch, formants, voice quality, loudness and voicing of one clip.

    Parameters
    ----------
    source : file or array
        Channels are averaged. A file of any length is read piece by piece.
    sr : float, optional
        The rate of an array.
    pitch_fmin, pitch_fmax : float
        The range in which the pitch is sought, in Hz.

    Returns
    -------
    VoiceReport
        With NaN for each measure that does not exist, such as the pitch of a whisper.

    Raises
    ------
    AudioFileError
        If the file cannot be read.
    ParameterError
        If an array comes without its rate or with a sample that is not finite, or the range is bad.

    Examples
    --------
    >>> report = pyvoice.voice_report("examples/female.flac")
    >>> round(report.pitch_median_hz, -1), report.jitter_local < 0.03
    (200.0, True)
    """
    search = positive_real("pitch_fmin", pitch_fmin), positive_real("pitch_fmax", pitch_fmax)
    if sr is None and is_file(source):
        pieces = blocks(source, None)
        if (first := next(pieces, None)) is None:
            raise ParameterError("the file holds no samples")
        extractor = _extractor(first[1], *search)
        # These families need no second pass.
        vector = extractor.of_blocks(partial(chain, [first], pieces))
    else:
        y, rate = whole_clip(source, sr)
        extractor = _extractor(positive_real("sr", rate), *search)
        vector = extractor(y, rate)
    return _report_from(dict(zip(extractor.names, vector.tolist(), strict=True)))
