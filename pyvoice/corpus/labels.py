"""The many spellings of female and male."""

import unicodedata
from functools import lru_cache

BINARY_LABELS = ("female", "male")
# The first of these that a table has is used.
LABEL_COLUMNS = ("label", "gender", "sex")
SPEAKER_COLUMNS = ("speaker", "speaker_id", "client_id")
_SPELLINGS = {
    **dict.fromkeys(("f", "female", "female_feminine", "weiblich"), "female"),
    **dict.fromkeys(("m", "male", "male_masculine", "männlich", "maennlich"), "male"),
}


@lru_cache(maxsize=256)
def normalized_label(text: str) -> str:
    """Only a whole value counts: "trans female" and "male?" are kept as they are."""
    word = unicodedata.normalize("NFKC", text).lower().strip(" \t[]();.\"'")
    return _SPELLINGS.get(word, text.strip())
