"""What every source of audio is read into."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Clip:
    name: str  # the path as its source gave it, which goes into the table
    file: Path
    fields: dict[str, str] = field(default_factory=dict)


@dataclass
class Corpus:
    clips: list[Clip] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)  # the keys of the clips' fields
    manifests: list[Path] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)  # files in folders, not named like audio

    def extend(self, other: "Corpus") -> None:
        self.clips += other.clips
        self.columns += [column for column in other.columns if column not in self.columns]
        self.manifests += other.manifests
        self.skipped += other.skipped
