"""Plain folders and label folders, in which any other layout may begin at any depth."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pyvoice.corpus.clips import Clip, as_text, shown
from pyvoice.corpus.endings import is_audio
from pyvoice.corpus.labels import BINARY_LABELS, composed, normalized_label
from pyvoice.corpus.layouts import librispeech
from pyvoice.corpus.layouts.layout import Above, Entry, Layout, Walk, failed
from pyvoice.corpus.layouts.records import clip_of
from pyvoice.corpus.layouts.webdataset import Samples
from pyvoice.corpus.places import Inside, Place, audio_at, entries
from pyvoice.errors import CorpusError

_SPLIT = re.compile(r"(?i)train(ing)?|test(ing)?|dev|val(id(ation)?)?|eval")
_NOT_A_PERSON = re.compile(
    rf"{_SPLIT.pattern}|(take|session|part|batch|fold|day|wavs?|flac|mp3|audio|clips)[\W_]*\d*"
)


def visit(
    place: Place, walk: Walk, above: Above, *, is_folder: bool, is_named: bool = False
) -> Iterator[Clip]:
    """The clips of any entry. One that cannot be opened fails alone."""
    try:
        entry = Entry(place, entries(place) if is_folder else {}, is_folder, is_named, above)
        if layout := walk.layout_of(entry):
            yield from layout.read(entry, walk)
        elif above.readers is None:
            walk.skip(place)
    except OSError as error:
        if is_named:
            raise CorpusError(f"{error.filename or place}: {error.strerror}") from None
        yield failed(place, f"cannot be read ({error.strerror})")


def above_named(folder: Path, walk: Walk) -> Above:
    """What a folder's own name, and a list of readers further up, say about it."""
    name, readers = folder.resolve().name, librispeech.list_above(folder)
    label = normalized_label(name) if _are_label_folders([name]) else ""
    labels = librispeech.labels_in(walk.read_list(readers)) if readers else None
    return Above(label=label, expects_speaker=bool(label), readers=labels)


def _are_label_folders(names: list[str]) -> bool:
    """Short names count only as a pair, since files may be sorted into a/ to z/, or by words."""
    labels = {normalized_label(name) for name in names}
    if len(names) == 2 and labels == set(BINARY_LABELS):
        return True
    words = {normalized_label(name) for name in names if len(name) > 3}
    return bool(words & set(BINARY_LABELS))


def _names_under_both_labels(folder: Place, names: list[str]) -> tuple[frozenset[str], bool]:
    """The subfolders that female/ and male/ both have, and whether the rest may be speakers."""
    below: dict[str, set[str]] = {label: set() for label in BINARY_LABELS}
    for name in names:
        with suppress(OSError, KeyError):
            below[normalized_label(name)] |= {
                n for n, is_folder in entries(folder / name).items() if is_folder
            }
    shared = below["female"] & below["male"]
    return frozenset(shared), 2 * len(shared) <= min(map(len, below.values()))


def _below_labels(entry: Entry, names: list[str], walk: Walk) -> Iterator[Above]:
    shared, are_speakers = _names_under_both_labels(entry.place, names)
    if not are_speakers:
        walk.note(
            "speakers",
            f"Folders such as {as_text(min(shared))}/ are under both labels, so they are not taken "
            "for speakers; a manifest can name those",
        )
    for name in names:
        label = normalized_label(as_text(name))
        yield entry.above._replace(
            label=label, speaker="", expects_speaker=are_speakers, shared_names=shared
        )


def _below(above: Above, name: str) -> Above:
    if not above.expects_speaker or _NOT_A_PERSON.fullmatch(name):
        return above
    # One name under both labels is two people.
    speaker = f"{above.label}/{name}" if name in above.shared_names else name
    return above._replace(speaker=composed(as_text(speaker)), expects_speaker=False)


def _subfolders(entry: Entry, walk: Walk) -> Iterator[Clip]:
    names = [name for name, is_folder in entry.names.items() if is_folder]
    could_be_classes = (
        len(names) > 1 and not entry.above.label and not all(map(_SPLIT.fullmatch, names))
    )
    if walk.folder_labels:
        are_labels = could_be_classes or (not entry.above.label and _are_label_folders(names))
    else:
        are_labels = _are_label_folders(names)
    belows = (
        _below_labels(entry, names, walk) if are_labels else (_below(entry.above, n) for n in names)
    )
    for name, below in zip(names, belows, strict=True):
        for clip in visit(entry.place / name, walk, below, is_folder=True):
            is_anonymous = not (clip.label or clip.speaker or clip.audio[0].problem)
            if could_be_classes and is_anonymous:
                walk.could_be_classes = walk.could_be_classes or as_text(name)
            yield clip


def _with_labels_from_above(clip: Clip, above: Above) -> Clip:
    if not above.label:
        return clip
    return replace(clip, label=clip.label or above.label, speaker=clip.speaker or above.speaker)


def _sample(file: Inside, samples: Samples, above: Above) -> Clip:
    try:
        record = samples.record(file.name)
    except CorpusError as error:
        return failed(file, str(error))
    return _with_labels_from_above(clip_of(shown(file), audio_at(file), record), above)


def _files(entry: Entry, walk: Walk) -> Iterator[Clip]:
    folder, above = entry.place, entry.above
    names = [name for name, is_folder in entry.names.items() if not is_folder]
    samples = Samples(folder, names) if isinstance(folder, Inside) and not above.readers else None
    described = samples.descriptions() if samples else set()
    for name in names:
        file = folder / name
        if samples and isinstance(file, Inside) and is_audio(name):
            yield _sample(file, samples, above)
        elif name not in described:
            for clip in visit(file, walk, above, is_folder=False):
                yield clip if clip.label else _with_labels_from_above(clip, above)


def _read_folder(entry: Entry, walk: Walk) -> Iterator[Clip]:
    above = entry.above
    if isinstance(entry.place, Path):
        if (real := os.path.realpath(entry.place)) in above.ancestors:  # a link back up
            return
        above = above._replace(ancestors=(*above.ancestors, real))
    if readers := librispeech.list_in(entry.place, entry.names):
        above = above._replace(readers=librispeech.labels_in(walk.read_list(readers)))
    entry = entry._replace(above=above)
    yield from _files(entry, walk)
    yield from _subfolders(entry, walk)


def _read_audio_file(entry: Entry, walk: Walk) -> Iterator[Clip]:
    file, above = entry.place, entry.above
    known = librispeech.identify(file, above.readers) if above.readers else None
    yield Clip(shown(file), (audio_at(file),), *(known or (above.label, above.speaker, {})))


FOLDER = Layout(lambda entry: entry.is_folder, _read_folder)
# A file that the user names is audio whatever its ending.
AUDIO_FILE = Layout(lambda entry: entry.is_named or is_audio(entry.place.name), _read_audio_file)
