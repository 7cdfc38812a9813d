"""Corpora made from other corpora, as the studies prepared theirs."""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from pyvoice._base.checks import integer
from pyvoice.corpus.clips import Clip, Corpus
from pyvoice.corpus.labels import BINARY_LABELS
from pyvoice.errors import CorpusError


def derived(corpus: Corpus, read: Callable[[], Iterable[Clip]], note: str) -> Corpus:
    subset = Corpus(read, corpus.sources, corpus.notes)
    if not len(subset):
        raise CorpusError(
            f"{note} leaves none of the {len(corpus)} clips; check their labels and ages"
        )
    subset.pooled = corpus.pooled
    subset.notes.append(f"{note.capitalize()} leaves {len(subset)} of {len(corpus)} rows")
    return subset


def _is_trusted(clip: Clip) -> bool:
    votes = clip.metadata.get("down_votes") or "0"
    try:
        voted_down = float(votes) > 0
    except ValueError:
        raise CorpusError(f"{clip.path}: down_votes is {votes!r}, which is not a number") from None
    has_age = clip.metadata.get("age") not in ("", "Unknown")
    return has_age and not voted_down and clip.label in BINARY_LABELS


def filtered(corpus: Corpus) -> Corpus:
    """The female and male clips that have an age and no down-vote (Yücesoy 2024).

    A corpus without an `age` or a `down_votes` column is not held to that part.
    """
    return derived(corpus, lambda: filter(_is_trusted, corpus), "filtering")


def balanced(corpus: Corpus, per_group: int | None = None, seed: int = 0) -> Corpus:
    """The same number of clips, drawn at random, for female and male in each `age` (Yücesoy 2024).

    The number is that of the smallest group unless given. An age at which either label has too
    few is left out. The order is kept.
    """

    def group_of(clip: Clip) -> tuple[str, str]:
        return clip.metadata.get("age", ""), clip.label

    sizes = Counter(map(group_of, corpus))
    pairs = {age: min(sizes[age, label] for label in BINARY_LABELS) for age, _ in sizes}
    if per_group is None:
        per_group = min(filter(None, pairs.values()), default=1)
    n, seed = integer("per_group", per_group, least=1), integer("seed", seed)

    def read() -> Iterator[Clip]:
        draw, unseen = random.Random(seed).random, sizes.copy()
        wanted = Counter(
            {(age, label): n for age in pairs if pairs[age] >= n for label in BINARY_LABELS}
        )
        # Selection sampling (Knuth's Algorithm S) takes one pass and no memory.
        for clip in corpus:
            group = group_of(clip)
            if draw() * unseen[group] < wanted[group]:
                wanted[group] -= 1
                yield clip
            unseen[group] -= 1

    return derived(corpus, read, "balancing")


def per_submission(corpus: Corpus) -> Corpus:
    """One row for each VoxForge submission, whose dominant frequencies are pooled (Vialas 2018)."""
    if "submission" not in corpus.columns:
        raise CorpusError("the clips have no 'submission' column, which VoxForge's have")

    def read() -> Iterator[Clip]:
        seen = set()
        for name, clips in itertools.groupby(corpus, lambda clip: clip.metadata.get("submission")):
            first, *rest = clips
            if not name or name in seen:
                raise CorpusError(
                    f"{first.path}: a submission needs a name, and its clips in a row"
                )
            seen.add(name)
            audio = tuple(part for clip in (first, *rest) for part in clip.audio)
            yield replace(first, path=name, audio=audio)

    submissions = derived(corpus, read, "pooling")
    submissions.pooled = True
    return submissions
