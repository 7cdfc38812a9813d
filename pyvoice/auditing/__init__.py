"""Who speaks in a corpus, how well its labels fit, and what is wrong with its audio."""

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

from pyvoice.auditing import files
from pyvoice.auditing.clips import AuditedClip, examine
from pyvoice.auditing.result import Audit
from pyvoice.corpus import layouts
from pyvoice.corpus.clips import Corpus
from pyvoice.corpus.journal import resumable
from pyvoice.corpus.labels import column_named
from pyvoice.corpus.running import Summary, run
from pyvoice.errors import ParameterError
from pyvoice.model import ModelOrPath, resolved_model
from pyvoice.model.hearing import PortableModel

__all__ = ["Audit", "audit"]


def audit(
    source: Any,
    model: ModelOrPath = None,
    *,
    by: str | Iterable[str] = (),
    output: str | os.PathLike[str] | None = None,
    force: bool = False,
    n_jobs: int = 1,
    scheduler: str | None = None,
    on_clip: Callable[[], object] = lambda: None,
) -> Audit:
    """Run a model over a whole corpus, and sum it up by clip, by speaker and by speaking time.

    docs/audit.md explains every figure.

    Parameters
    ----------
    source : path, list of paths, DataFrame, datasets.Dataset or Corpus
        Anything that `pyvoice.corpus.open` takes.
    model : Model or path, optional
        The bundled one by default.
    by : str or sequence of str
        Columns of the source, for each of whose values the figures are given too.
    output : path, optional
        A folder for the files of `Audit.save`. With it, a run that is cut short resumes.
    force : bool
        Whether to replace files there that are not an audit's, or an audit of more clips than
        could be read now.
    n_jobs : int
        Processes, or -1 for one per core. With 1, the work is done in this process.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers see the audio under the same paths.
    on_clip : function
        Called as each clip is finished.

    Returns
    -------
    Audit
        Clips that cannot be read are in its `failures`.

    Raises
    ------
    CorpusError
        If the source cannot be opened, lacks a column of `by`, or has no readable clip.
    ParameterError
        If the output cannot be written without losing a file.

    Examples
    --------
    >>> found = pyvoice.audit("examples")
    >>> found.summary["shares"]["clips"]["female"]["share"]
    0.5
    >>> [row["predicted"] for row in found.clips]
    ['female', 'male']
    """
    corpus = source if isinstance(source, Corpus) else layouts.open(source)
    if corpus.pooled:
        raise ParameterError("an audit is of single clips; leave per_submission out")
    portable = PortableModel(resolved_model(model))
    names = ["path", "label", "speaker", *corpus.columns]
    groupings = {name: column_named(name, names) for name in ([by] if isinstance(by, str) else by)}
    folder = None if output is None else Path(output)

    clips, summary, journal = [], Summary(), None
    with ExitStack() as stack:
        if folder:
            files.prepare(folder, corpus, force=force)
            journal = stack.enter_context(resumable(folder / files.CLIPS, portable.identity()))
        work = partial(examine, portable)
        rows = run(corpus, work, n_jobs=n_jobs, scheduler=scheduler, journal=journal)
        for row in stack.enter_context(closing(rows)):
            summary.add(row)
            if row.result:
                clips.append(AuditedClip.of(row.clip, row.result))
            on_clip()
        if clips:
            found = Audit(corpus, portable.model, clips, summary, groupings)
            if folder:
                found.save(folder, force=force)
    summary.check_not_empty()
    return found
