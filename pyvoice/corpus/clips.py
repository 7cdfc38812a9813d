"""What every source of audio is read into."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Audio(NamedTuple):
    """Where some samples are."""

    file: Path
    member: str = ""  # of the file, if that is an archive
    offset: float = 0.0
    duration: float | None = None
    problem: str = ""  # why they cannot be read, if that is known already


@dataclass(frozen=True, slots=True)
class Clip:
    """One row of a table. An unknown label or speaker is an empty string."""

    path: str
    audio: tuple[Audio, ...]
    label: str = ""
    speaker: str = ""
    metadata: dict[str, str] = field(default_factory=dict)


class Corpus:
    """Clips in a fixed order. They are read anew on each pass, so that they need no memory.

    Attributes
    ----------
    columns : list of str
        The keys of the clips' metadata.
    labels : Counter
        The number of clips with each label.
    sources : list of Path
    pooled : bool
        Whether each row pools the audio of several clips.
    notes : list of str
        What was passed over in reading the sources.
    """

    def __init__(
        self, read: Callable[[], Iterable[Clip]], sources: list[Path], notes: Iterable[str] = ()
    ) -> None:
        self._read, self.sources, self.notes = read, sources, list(notes)
        self.pooled = False
        self.labels: Counter[str] = Counter()
        columns: dict[str, str] = {}
        for clip in read():
            self.labels[clip.label] += 1
            columns |= clip.metadata
        self.columns = list(columns)

    def __iter__(self) -> Iterator[Clip]:
        return iter(self._read())

    def __len__(self) -> int:
        return self.labels.total()


def shown(path: Path | str) -> str:
    """A path as valid text, even if its bytes are not."""
    return Path(path).as_posix().encode(errors="surrogateescape").decode(errors="backslashreplace")
