"""What tells the classes apart without being in the voice: the rate, the bandwidth, the codec."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice.core.convert import mel_frequencies
from pyvoice.corpus.dataset import Dataset
from pyvoice.corpus.facts import ClipFacts, follows_label
from pyvoice.extraction.extractor import Extractor

# A filter's slope starts before its edge, so audio is evened out to this share of the edge.
_BELOW_THE_EDGE = 0.9
# A lossy codec smears the edge of 8 kHz audio upwards.
_TELEPHONE_HZ, _BLURRED_TELEPHONE_HZ = 3900, 5000
# In a table: narrow audio's mel bands in the upper range lie this far below those in the lower.
_LOWER_HZ, _UPPER_HZ, _NARROW_DB = (2000, 3400), (4600, 7000), 30


class Evening(NamedTuple):
    rate: int | None  # that all clips are passed through
    notes: list[str]


def _following(values: Sequence[Hashable], rows: Dataset) -> str:
    speakers = None if rows.speakers is None else rows.speakers.tolist()
    return follows_label(values, rows.y.tolist(), speakers)


def _narrowness(is_narrow: Array, edge: float, rows: Dataset) -> str:
    sides = np.where(is_narrow, f"up to {edge:g} Hz", f"over {edge:g} Hz")
    return _following(sides.tolist(), rows)


def evening_for(facts: Sequence[ClipFacts], rows: Dataset, top_rate: float) -> Evening:
    """Narrow clips that are spread over the classes cost the others nothing."""
    rates = {clip.sr for clip in facts}
    bandwidths = np.array([clip.bandwidth_hz for clip in facts])
    widest = _BELOW_THE_EDGE * min(*rates, top_rate) / 2
    edges = np.unique(bandwidths[bandwidths < widest])
    for edge in edges.tolist():
        if sentence := _narrowness(bandwidths <= edge, edge, rows):
            true_edge = min(edge, _TELEPHONE_HZ) if edge < _BLURRED_TELEPHONE_HZ else edge
            rate = int(2 * _BELOW_THE_EDGE * true_edge) // 100 * 100
            note = f"The bandwidth follows the class ({sentence}), so all clips are passed through"
            return Evening(rate, [f"{note} {rate} Hz."])
    if len(rates) > 1 and (lowest := min(rates)) < top_rate:
        note = f"The clips have different rates, so all are passed through {lowest} Hz."
        return Evening(lowest, [note])
    return Evening(None, [])


def codec_notes(facts: Sequence[ClipFacts], rows: Dataset) -> list[str]:
    # Whole numbers of any size sound alike, and FLAC holds just those.
    lossless = ("pcm", "flac", "alac")
    codecs = ["lossless" if clip.codec.startswith(lossless) else clip.codec for clip in facts]
    lossy = [codec.removesuffix("float") for codec in codecs]
    if not (sentence := _following(lossy, rows)):
        return []
    kinds = ", ".join(sorted(set(lossy)))
    return [
        f"The codec ({kinds}) follows the class: {sentence}. A classifier can learn that in place "
        "of the voices, so the score may be optimistic; encode all clips alike."
    ]


def band_frequencies(extractor: Extractor) -> dict[str, float]:
    """The centre in Hz of each of its values that is a mel band."""
    settings = extractor.settings
    is_htk = settings["front_end"] == "classic" if settings["htk"] is None else settings["htk"]
    limits = {"fmin": settings["fmin"], "fmax": settings["fmax"] or extractor.sr / 2}
    centres = mel_frequencies(settings["n_mels"] + 2, **limits, htk=is_htk)[1:-1].tolist()
    bands = {
        f"{family}_{band}{pooling}": centre
        for family in ("mel", "log_mel")
        for pooling in ("", "_std")
        for band, centre in enumerate(centres)
    }
    return {name: bands[name] for name in extractor.names if name in bands}


def table_notes(rows: Dataset) -> list[str]:
    """A table's features cannot be evened out, but its mel bands show if they should have been."""
    bands = band_frequencies(rows.extractor) if rows.extractor else {}
    hz = np.array([bands.get(n, 0) if n.startswith("mel") else 0 for n in rows.feature_names])
    lower, upper = (rows.X[:, (low < hz) & (hz < high)] for low, high in (_LOWER_HZ, _UPPER_HZ))
    if not (lower.size and upper.size):
        return []
    is_narrow = np.median(upper, axis=1) * 10 ** (_NARROW_DB / 10) < np.median(lower, axis=1)
    if not (sentence := _narrowness(is_narrow, 4000, rows)):
        return []
    return [
        f"The bandwidth follows the class ({sentence}), so the score may be optimistic. Start from "
        "the audio, which is evened out."
    ]
