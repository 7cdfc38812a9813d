"""What every source of audio is read into."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from pyvoice._base.frames import ColumnKind, data_frame
from pyvoice._base.text import counted, html_summary
from pyvoice.corpus.members import Member


class Audio(NamedTuple):
    """Where some samples are."""

    file: Path
    member: Member | None = None  # of the file, if that holds many
    offset: float = 0.0
    duration: float | None = None
    channel: int | None = None  # counted from 0; None for all, mixed
    problem: str = ""  # why they cannot be read, if that is known already

    @property
    def name(self) -> str:
        return shown(self.file) + (
            f"/{self.member.name}" if self.member and self.member.name else ""
        )

    @property
    def is_cut(self) -> bool:
        return bool(self.offset) or self.duration is not None


@dataclass(frozen=True, slots=True)
class Clip:
    """One row of a table. An unknown label or speaker is an empty string."""

    path: str
    audio: tuple[Audio, ...]
    label: str = ""
    speaker: str = ""
    metadata: dict[str, str] = field(default_factory=dict)

    def cells(self, columns: Iterable[str]) -> dict[str, str]:
        metadata = {name: self.metadata.get(name, "") for name in columns}
        return {"path": self.path, "label": self.label, "speaker": self.speaker, **metadata}


class Corpus:
    """Clips in a fixed order. They are read anew on each pass, so that they need no memory.

    Attributes
    ----------
    columns : list of str
        The keys of the clips' metadata.
    column_types : dict
        For each of them `int` or `float` if all its cells are such numbers, or else `str`.
    labels : Counter
        The number of clips with each label.
    has_speakers : bool
    sources : list of Path
        The files and folders that were named, and the lists that were found in them.
    pooled : bool
        Whether each row pools the audio of several clips.
    notes : list of str
        What was passed over in reading the sources.
    """

    def __init__(
        self, read: Callable[[], Iterable[Clip]], sources: list[Path], notes: Iterable[str] = ()
    ) -> None:
        self._read, self.sources, self.notes = read, sources, list(notes)
        self.pooled, self.has_speakers = False, False
        self.labels: Counter[str] = Counter()
        kinds: defaultdict[str, ColumnKind] = defaultdict(ColumnKind)
        for clip in read():
            self.labels[clip.label] += 1
            self.has_speakers |= bool(clip.speaker)
            for name, cell in clip.metadata.items():
                kinds[name].add(cell)
        self.columns = list(kinds)
        self.column_types = {name: kind.type for name, kind in kinds.items()}

    def __iter__(self) -> Iterator[Clip]:
        return iter(self._read())

    def __len__(self) -> int:
        return self.labels.total()

    def inputs(self) -> Iterator[Path]:
        """Every file that the corpus is read from, which no output may replace."""
        yield from self.sources
        yield from (audio.file for clip in self for audio in clip.audio)

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each clip: `path`, `label`, `speaker` and the metadata."""
        rows = [clip.cells(self.columns) for clip in self]
        names = ("path", "label", "speaker", *self.columns)
        return data_frame({name: [row[name] for row in rows] for name in names})

    def __repr__(self) -> str:
        return (
            f"<Corpus of {counted(len(self), 'clip')}; labels: {label_counts(self.labels, most=6)}>"
        )

    def _repr_html_(self) -> str:
        first = [clip.cells(self.columns) for clip in islice(self, 5)]
        return html_summary(repr(self)[1:-1], first)


def joined(corpora: Sequence[Corpus]) -> Corpus:
    """One after another."""
    sources = [source for corpus in corpora for source in corpus.sources]
    notes = dict.fromkeys(note for corpus in corpora for note in corpus.notes)
    return Corpus(lambda: chain.from_iterable(corpora), sources, notes)


def label_counts(labels: Counter[str], most: int) -> str:
    common = labels.most_common(most)
    n_others = labels.total() - sum(n for _, n in common)
    counts = ", ".join(f"{n} {label or 'without one'}" for label, n in common)
    return counts + (f", {n_others} with others" if n_others else "")


def as_text(name: str) -> str:
    """A file's name as valid text, even if its bytes are not."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def shown(path: Any) -> str:
    """A path as valid text, with forward slashes."""
    return as_text((Path(path) if isinstance(path, str) else path).as_posix())
