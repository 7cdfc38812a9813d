"""WebDataset's convention: the members of an archive whose names begin alike are one sample."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from pyvoice.corpus.endings import is_audio
from pyvoice.corpus.labels import LABEL_COLUMNS, SPEAKER_COLUMNS
from pyvoice.corpus.places import Inside
from pyvoice.errors import CorpusError

_COLUMNS = {"cls": "label", "txt": "text", "text": "text"}
_COLUMNS |= {name: name for name in (*LABEL_COLUMNS, *SPEAKER_COLUMNS)}
_LARGEST_BYTES = 1 << 20


class Samples:
    """What the other members of one folder say about its audio."""

    def __init__(self, folder: Inside, names: Sequence[str]) -> None:
        self._folder, self._names = folder, names
        self._by_key: defaultdict[str, list[str]] = defaultdict(list)
        for name in names:
            if name.rpartition(".")[2].lower() in ("json", *_COLUMNS):
                self._by_key[name.partition(".")[0]].append(name)

    def descriptions(self) -> set[str]:
        """The members that are about some audio."""
        return {name for audio in filter(is_audio, self._names) for name in self._describing(audio)}

    def _describing(self, audio_name: str) -> list[str]:
        """Those of the same key; but `a.1.json` is only about `a.1.wav`, not about `a.2.wav`."""
        names = self._by_key.get(audio_name.partition(".")[0], [])
        stem = audio_name.rpartition(".")[0]
        if own := [name for name in names if name.startswith(f"{stem}.")]:
            return own
        return [name for name in names if name.count(".") == 1]

    def record(self, audio_name: str) -> dict[str, Any]:
        record: dict[str, Any] = {}
        for name in self._describing(audio_name):
            member = self._folder / name
            if member.archive.members[member.inner].size > _LARGEST_BYTES:
                raise CorpusError(f"has a member {name} of over 1 MB, the limit for metadata")
            *middle, ending = name.removeprefix(audio_name.rpartition(".")[0]).split(".")[1:]
            text = member.read_bytes().decode("utf-8-sig", "replace")
            try:
                value = json.loads(text) if ending.lower() == "json" else text
            except (ValueError, RecursionError) as error:
                raise CorpusError(f"has a member {name} that is not JSON ({error})") from None
            if isinstance(value, dict):
                record |= value
            else:
                record.setdefault(".".join(middle) or _COLUMNS.get(ending.lower(), ending), value)
        # `cls` is a bare number, and the JSON often has the name.
        if (
            "label" in record
            and str(record["label"]).isdecimal()
            and {"gender", "sex"} & set(record)
        ):
            record["cls"] = record.pop("label")
        return record
