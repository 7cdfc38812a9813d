"""Which rows have to stay on one side of every split."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice._base.text import counted

# A row that more speakers than this share, and over a fifth of them, is silence or a filler.
_MOST_SPEAKERS_OF_A_COPY = 5
# The pairs of rows that may be expected to be equal by chance, where values are few.
_MOST_CHANCE_MATCHES = 0.05


def is_blank(values: Any) -> Array:
    """Empty text, None and NaN. pandas's NA is told by its text, as it has no truth value."""
    return np.isin(np.char.strip(np.asarray(values).astype(str)), ("", "None", "nan", "<NA>"))


def speaker_numbers(speakers: Array) -> Array:
    """Names that differ only in case, accents' encoding or outer spaces are one speaker.

    A row without a speaker counts as a speaker of its own.
    """
    if speakers.dtype.kind in "iu":
        return np.unique(speakers, return_inverse=True)[1]
    names, numbers = np.unique(speakers.astype(str), return_inverse=True)
    keys = [unicodedata.normalize("NFKC", name).casefold().strip() for name in names.tolist()]
    numbers = np.unique(keys, return_inverse=True)[1][numbers]
    numbers = np.where(is_blank(speakers), len(names) + np.arange(len(speakers)), numbers)
    return np.unique(numbers, return_inverse=True)[1]


def equal_sets(keys: Iterable[Any]) -> list[list[int]]:
    """The places of each key that comes more than once."""
    places = defaultdict(list)
    for place, key in enumerate(keys):
        places[key].append(place)
    return [found for found in places.values() if len(found) > 1]


def _chances(column: Array) -> Array:
    """For each value, that another row has it too."""
    _, places, counts = np.unique(column, return_inverse=True, return_counts=True)
    # A value that comes once is as likely to be met as equal values are in the column.
    of_single = (counts @ (counts - 1) + 1) / len(column) ** 2
    chances: Array = np.where(counts > 1, (counts - 1) / len(column), of_single)[places]
    return chances


def copied_rows(X: Array) -> list[list[int]]:
    """Sets of equal rows, but for those whose values are so common that chance would give them."""
    if not (sets := equal_sets(row.tobytes() for row in X)):
        return []
    distinct = np.setdiff1d(np.arange(len(X)), [row for rows in sets for row in rows[1:]])
    places = np.searchsorted(distinct, [rows[0] for rows in sets])
    logs = np.log([_chances(column)[places] for column in X[distinct].T]).T
    limit = math.log(_MOST_CHANCE_MATCHES / len(distinct) ** 2)
    copies = []
    for rows, row_logs in zip(sets, logs, strict=True):
        # Equal values within a row, such as a mean and a median, are one coincidence.
        independent = np.unique(X[rows[0]], return_index=True)[1]
        if row_logs[independent].sum() < limit:
            copies.append(rows)
    return copies


def joined(numbers: Array, copies: Iterable[Sequence[int]]) -> Array:
    """`numbers` of speakers, with those who share a set of `copies` made one."""
    leaders = list(range(numbers.max() + 1))
    most = max(_MOST_SPEAKERS_OF_A_COPY, len(leaders) / 5)

    def leader(number: int) -> int:
        while leaders[number] != number:
            leaders[number] = leaders[leaders[number]]
            number = leaders[number]
        return number

    for rows in copies:
        if len(sharing := set(numbers[list(rows)].tolist())) <= most:
            first, *others = sorted(set(map(leader, sharing)))
            for other in others:
                leaders[other] = first
    final = np.array(list(map(leader, range(len(leaders)))))
    return np.unique(final[numbers], return_inverse=True)[1]


def grouping_notes(speakers: Array | None, numbers: Array, groups: Array, copy: str) -> list[str]:
    """What `speaker_numbers` and then `joined` made one. `copy` says what was shared."""
    notes = []
    if speakers is not None:
        named = ~is_blank(speakers)
        if n_spellings := len(set(speakers[named].astype(str))) - len(set(numbers[named])):
            notes.append(
                f"{n_spellings} speakers' names differ from another's only in case or spelling, "
                "and count as that speaker."
            )
    n_members = np.bincount(groups[np.unique(numbers, return_index=True)[1]])
    if (shared := n_members[n_members > 1]).any():
        which = "rows are copies" if speakers is None else f"speakers share the same {copy}"
        groups_made = counted(len(shared), "group")
        notes.append(f"{shared.sum()} {which}, and are kept together in {groups_made}.")
    return notes
