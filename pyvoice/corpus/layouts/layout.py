"""What a layout is, and what it is told when a walk through the sources meets it."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pyvoice.corpus.clips import Audio, Clip, shown
from pyvoice.corpus.places import Inside, Place, audio_at


class Above(NamedTuple):
    """What the folders above say about the files below."""

    ancestors: tuple[str, ...] = ()
    label: str = ""
    speaker: str = ""
    # Whether the next folder down names the speaker, and the names that other labels have too.
    expects_speaker: bool = False
    shared_names: frozenset[str] = frozenset()
    readers: dict[str, str] | None = None  # LibriSpeech's labels


class Entry(NamedTuple):
    """A file or a folder."""

    place: Place
    names: dict[str, bool]  # in a folder, and whether each is a folder
    is_folder: bool
    is_named: bool  # by the user, rather than met in a folder
    above: Above = Above()

    def has_ending(self, *endings: str) -> bool:
        return not self.is_folder and self.place.name.lower().endswith(endings)


class Layout(NamedTuple):
    recognises: Callable[[Entry], bool]
    read: Callable[[Entry, "Walk"], Iterable[Clip]]


class Walk:
    """One pass over some sources, which hands each entry to the first layout to recognise it."""

    def __init__(self, layouts: Sequence[Layout], folder_labels: bool) -> None:
        self._layouts, self.folder_labels = layouts, folder_labels
        self.lists: list[Path] = []
        # A folder of unlabelled clips that `folder_labels` would take for a label.
        self.could_be_classes = ""
        self._notes: dict[str, str] = {}
        self._n_skipped, self._first_skipped = 0, ""

    def layout_of(self, entry: Entry) -> Layout | None:
        return next((layout for layout in self._layouts if layout.recognises(entry)), None)

    def read_list(self, place: Place) -> Place:
        """Marks a file as an input, which no output may replace."""
        if not isinstance(place, Inside):
            self.lists.append(place)
        return place

    def skip(self, place: Place) -> None:
        self._n_skipped += 1
        self._first_skipped = self._first_skipped or shown(place)

    def note(self, topic: str, text: str) -> None:
        """Only the first on each topic is kept."""
        self._notes.setdefault(topic, text)

    def notes(self) -> list[str]:
        skipped = f"Skipped {self._n_skipped} not named like audio, such as {self._first_skipped}"
        return [skipped] * bool(self._n_skipped) + list(self._notes.values())


def failed(place: Place, problem: str) -> Clip:
    """A clip that stands for an entry that cannot be read, so that the entry fails alone."""
    file = Path(place.as_posix()) if isinstance(place, Inside) else audio_at(place).file
    return Clip(shown(place), (Audio(file, problem=problem),))
