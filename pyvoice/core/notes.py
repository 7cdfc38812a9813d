"""Between Hz, MIDI numbers and the names of notes. A4 is 440 Hz and MIDI 69.

Each function takes one value or an array of them, and returns the same.
"""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import as_array
from pyvoice.errors import ParameterError

# Notes are spelled by their place on the line of fifths, counted from C. A sharp is seven places.
_FIFTHS = "FCGDAEB"
_SIGNS = {"#": 1, "♯": 1, "𝄪": 2, "b": -1, "!": -1, "♭": -1, "𝄫": -2, "♮": 0, "n": 0}
_NAME = rf"([A-Ga-g])([{''.join(_SIGNS)}]*)"
_NOTE = re.compile(_NAME + r"([+-]?\d+)?([+-]\d+)?")
_KEY = re.compile(_NAME + r":([a-z]{3,})")
# How many fifths each mode's tonic lies above that of the major key with the same notes.
_MODES = {
    **{"lydian": -1, "major": 0, "ionian": 0, "mixolydian": 1, "dorian": 2},
    **{"minor": 3, "aeolian": 3, "phrygian": 4, "locrian": 5},
}
_SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}


def key_signature(key: str) -> int:
    """The number of sharps in a key such as "Eb:min", or minus that of its flats."""
    if isinstance(key, str) and (match := _KEY.fullmatch(key)):
        letter, signs, mode = match.groups()
        tonic = _FIFTHS.index(letter.upper()) - 1 + 7 * sum(_SIGNS[sign] for sign in signs)
        for name, fifths in _MODES.items():
            if name.startswith(mode):
                return tonic - fifths
    raise ParameterError(f"key={key!r} must be a note and a mode, such as 'C:maj' or 'F#:min'")


def _spelled(place: int, unicode: bool) -> str:
    sharps, letter = divmod(place + 1, 7)
    if not unicode:
        return _FIFTHS[letter] + ("#" if sharps > 0 else "b") * abs(sharps)
    single, double = "♯𝄪" if sharps > 0 else "♭𝄫"
    return _FIFTHS[letter] + single * (sharps % 2) + double * (abs(sharps) // 2)


@lru_cache
def _names_in(key: str, unicode: bool) -> dict[int, str]:
    """Those of the twelve pitch classes, from C."""
    sharps = key_signature(key)
    first = max(-1, sharps - 6) if sharps >= 0 else min(-6, sharps - 1)
    return {7 * place % 12: _spelled(place, unicode) for place in range(first, first + 12)}


def midi_to_hz(notes: ArrayLike) -> Any:
    """The frequency of MIDI numbers, which may be fractions.

    >>> float(pyvoice.midi_to_hz(57))
    220.0
    """
    return 440.0 * np.exp2((as_array("notes", notes) - 69.0) / 12.0)


def hz_to_midi(frequencies: ArrayLike) -> Any:
    """The MIDI number of frequencies, with its fraction.

    >>> pyvoice.hz_to_midi([220, 440]).round(9)
    array([57., 69.])
    """
    return 12 * (np.log2(as_array("frequencies", frequencies)) - np.log2(440.0)) + 69


def note_to_midi(note: str | Iterable[str], *, round_midi: bool = True) -> Any:
    """The MIDI number of names such as "C4", "F#3", "B♭2" or, with cents, "A4+25".

    Parameters
    ----------
    note : str, or several
        The octave is 0 if it is left out.
    round_midi : bool
        Whether to round the cents away and give whole numbers.

    Raises
    ------
    ParameterError
        If a name is not that of a note.

    Examples
    --------
    >>> pyvoice.note_to_midi(["C4", "Bb3"])
    array([60, 58])
    """
    if isinstance(note, Iterable) and not isinstance(note, str):
        return np.array([note_to_midi(each, round_midi=round_midi) for each in note])
    if not isinstance(note, str) or not (match := _NOTE.fullmatch(note)):
        raise ParameterError(f"note={note!r} must be the name of a note, such as 'C4' or 'F#3'")
    letter, signs, octave, cents = match.groups(default="0")
    semitones = _SEMITONES[letter.upper()] + sum(_SIGNS[sign] for sign in signs)
    midi = 12 * (int(octave) + 1) + semitones + int(cents) * 0.01
    return round(midi) if round_midi else midi


def midi_to_note(
    midi: ArrayLike,
    *,
    octave: bool = True,
    cents: bool = False,
    key: str = "C:maj",
    unicode: bool = True,
) -> Any:
    """The name of the note nearest to each MIDI number.

    Parameters
    ----------
    octave, cents : bool
        Whether to add the octave, and after it the distance from the note.
    key : str
        Decides between sharps and flats: "C:maj", "Eb:min", "D:dorian" and so on.
    unicode : bool
        Whether to write ♯ and ♭, rather than # and b.

    Raises
    ------
    ParameterError
        If a number is NaN or infinite, as the pitch of an unvoiced frame is.

    Examples
    --------
    >>> pyvoice.midi_to_note(58.2, cents=True, key="F:maj", unicode=False)
    'Bb3+20'
    """
    if cents and not octave:
        raise ParameterError("cents=True needs octave=True, since the cents follow the octave")
    names, numbers = _names_in(key, bool(unicode)), as_array("midi", midi)

    def name_of(number: float) -> str:
        if not math.isfinite(number):
            raise ParameterError(f"{number} is no note; leave out frames that have no pitch")
        nearest = round(number)
        name = names[nearest % 12] + (str(nearest // 12 - 1) if octave else "")
        return f"{name}{int(100 * (round(100 * (number - nearest)) / 100)):+d}" if cents else name

    named = [name_of(number) for number in numbers.ravel().tolist()]
    return np.array(named, str).reshape(numbers.shape) if numbers.ndim else named[0]


def note_to_hz(note: str | Iterable[str], *, round_midi: bool = True) -> Any:
    """The frequency of notes, named as for `note_to_midi`.

    >>> float(pyvoice.note_to_hz("A3"))
    220.0
    """
    return midi_to_hz(note_to_midi(note, round_midi=round_midi))


def hz_to_note(frequencies: ArrayLike, **kwargs: Any) -> Any:
    """The name of the note nearest to each frequency. `kwargs` are those of `midi_to_note`.

    >>> pyvoice.hz_to_note(220)
    'A3'
    """
    return midi_to_note(hz_to_midi(frequencies), **kwargs)


def tuning_to_A4(tuning: ArrayLike, *, bins_per_octave: int = 12) -> Any:
    """The frequency of A4 in a tuning that is this fraction of a bin above 440 Hz.

    >>> float(pyvoice.tuning_to_A4(0.5).round(1))
    452.9
    """
    return 440.0 * np.exp2(as_array("tuning", tuning) / bins_per_octave)


def A4_to_tuning(A4: ArrayLike, *, bins_per_octave: int = 12) -> Any:
    """The inverse of `tuning_to_A4`.

    >>> float(pyvoice.A4_to_tuning(452.9).round(2))
    0.5
    """
    return bins_per_octave * (np.log2(as_array("A4", A4)) - np.log2(440.0))


def _a0(tuning: float, bins_per_octave: int) -> float:
    return float(tuning_to_A4(tuning, bins_per_octave=bins_per_octave)) / 16


def hz_to_octs(frequencies: ArrayLike, *, tuning: float = 0.0, bins_per_octave: int = 12) -> Any:
    """Octaves above A0, in a tuning as for `tuning_to_A4`.

    >>> float(pyvoice.hz_to_octs(440))
    4.0
    """
    return np.log2(as_array("frequencies", frequencies) / _a0(tuning, bins_per_octave))


def octs_to_hz(octs: ArrayLike, *, tuning: float = 0.0, bins_per_octave: int = 12) -> Any:
    """The inverse of `hz_to_octs`.

    >>> float(pyvoice.octs_to_hz(4.0))
    440.0
    """
    return _a0(tuning, bins_per_octave) * 2.0 ** as_array("octs", octs)
