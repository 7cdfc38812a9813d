"""Columns of numbers that are no measurements, and would give the label away."""

import re

import numpy as np

from pyvoice._base.arrays import Array
from pyvoice.corpus.foreign import number
from pyvoice.corpus.labels import LABEL_COLUMNS, SPEAKER_COLUMNS, column_key

# In a table of features, a subject is a person.
PERSON_COLUMNS = (*SPEAKER_COLUMNS, "subject", "subject#", "speakerid", "subjectid")
_IDENTIFIER = re.compile(r"(?:.*_)?(?:id|idx|index|nr|no\.?|date|timestamp)|#|row(?:_number)?")
# With fewer rows, a measurement may count upwards or follow the label by chance.
_FEWEST_ROWS = 10


def _counts_rows(values: Array) -> bool:
    """In order, with gaps, starting again for each class, or shuffled."""
    steps = np.diff(values)
    if (steps > 0).all() or (steps < 0).all() or np.mean(steps == 1) > 0.75:
        return True
    return bool((np.diff(np.sort(values)) == 1).all())


def reason_against(name: str, cells: Array, classes: Array) -> str:
    """Why the column is no feature, or an empty string. `classes` number the rows' labels."""
    if column_key(name) in (*LABEL_COLUMNS, *PERSON_COLUMNS):
        return "names a label or a speaker"
    values = np.array(list(map(number, cells)))
    if not np.isfinite(values).all():  # which is reported later
        return ""
    is_whole = not (values % 1).any()
    if is_whole and _IDENTIFIER.fullmatch(column_key(name)):
        return "is an identifier or a date"
    if len(values) < _FEWEST_ROWS:
        return ""
    if is_whole and _counts_rows(values):
        return "numbers the rows"
    of_each_class = np.empty(classes.max() + 1)
    of_each_class[classes] = values
    is_a_copy = np.ptp(values) and (of_each_class[classes] == values).all()
    return "repeats the label" if is_a_copy and 2 * len(of_each_class) <= len(values) else ""
