"""The many spellings of female and male, and of the columns that hold labels and speakers."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from pyvoice.errors import CorpusError

BINARY_LABELS = ("female", "male")
# The first of these that a table has is used.
LABEL_COLUMNS = ("label", "gender", "sex")
SPEAKER_COLUMNS = (
    *("speaker", "speaker_id", "client_id", "spk", "spk_id", "spkid"),
    *("subject_id", "participant", "participant_id"),
)
_SPELLINGS = {
    **dict.fromkeys(("f", "female", "females", "woman", "women"), "female"),
    **dict.fromkeys(("female_feminine", "weiblich"), "female"),
    **dict.fromkeys(("m", "male", "males", "man", "men"), "male"),
    **dict.fromkeys(("male_masculine", "männlich", "maennlich"), "male"),
}


def composed(text: str) -> str:
    """With accents in one form, whichever the system that wrote them prefers."""
    return unicodedata.normalize("NFC", text)


@lru_cache(maxsize=256)
def normalized_label(text: str) -> str:
    """Only a whole value counts: "trans female" and "male?" are kept as they are."""
    word = unicodedata.normalize("NFKC", text).lower().strip(" \t[]();.\"'")
    return _SPELLINGS.get(word, composed(text.strip()))


@lru_cache(maxsize=256)
def column_key(name: str) -> str:
    """The same for "Speaker ID", "speaker-id" and "speaker_id"."""
    return re.sub(r"[\s_-]+", "_", composed(name).strip().lower())


def column_named(wanted: str, names: Collection[str]) -> str:
    """In any case, or under the name that reading gave it, as `label` for `gender`."""
    if wanted in names:
        return wanted
    key, by_key = column_key(wanted), {column_key(name): name for name in names}
    roles = [usual[0] for usual in (LABEL_COLUMNS, SPEAKER_COLUMNS) if key in usual]
    for candidate in (key, *roles):
        if candidate in by_key:
            return by_key[candidate]
    raise CorpusError(f"there is no column {wanted!r}; there are {', '.join(names)}")
