"""Running an extractor over a corpus, into a table."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from pyvoice import __version__
from pyvoice._base.arrays import FLOAT32, Array
from pyvoice._base.checks import integer
from pyvoice.audio.resample_streams import resampled_blocks
from pyvoice.corpus.clips import Corpus
from pyvoice.corpus.journal import resumable
from pyvoice.corpus.running import Summary, run
from pyvoice.corpus.tables import check_table_output, count_rows, writer_for
from pyvoice.corpus.tables.schema import Schema
from pyvoice.corpus.work import LeftOut, Recording, Result
from pyvoice.errors import AudioFileError, ParameterError
from pyvoice.extraction.extractor import Extractor
from pyvoice.feature.dominant import dominant_frequency, dominant_statistics

_FEWEST_POOLED_VALUES = 11


def _features(extractor: Extractor, max_sr: int | None, recording: Recording) -> Result:
    rates = []

    def read() -> Iterator[tuple[Array, float]]:
        for sr, stretch in groupby(recording.blocks(), itemgetter(1)):
            rates.append(min(sr, max_sr or sr))
            if rates[-1] == sr:
                yield from stretch
            else:
                yield from ((y, rates[-1]) for y in resampled_blocks(stretch, rates[-1]) if len(y))

    return {"values": extractor.of_blocks(read), "source_sr": max(rates)}


def _pooled_frequencies(recording: Recording) -> Result:
    frequencies, rates = [], []
    for part in recording.parts:
        try:
            y, sr = part.samples()
        except AudioFileError as error:
            part.warnings.append(str(error))
            continue
        frequencies.append(dominant_frequency(y, sr=sr))
        rates.append(sr)
    if not rates:
        raise AudioFileError("; ".join(part.warnings[0] for part in recording.parts))
    pooled = np.concatenate(frequencies)
    if len(pooled) < _FEWEST_POOLED_VALUES:
        raise LeftOut(f"only {len(pooled)} dominant frequencies are in range")
    return {"values": dominant_statistics(pooled).astype(FLOAT32), "source_sr": min(rates)}


def extract_table(
    corpus: Corpus,
    output: str | os.PathLike[str],
    extractor: Extractor | None = None,
    *,
    n_jobs: int = 1,
    scheduler: str | None = None,
    rows_per_file: int | None = None,
    max_source_sr: int | None = None,
    force: bool = False,
    on_clip: Callable[[], object] = lambda: None,
) -> Summary:
    """Write one row for each readable clip, in order, and report on the others.

    An existing table is replaced only by a complete one. If the run is cut short, the same call
    takes it up again.

    Parameters
    ----------
    output : path
        Its ending, .csv, .npz or .parquet, chooses the format.
    extractor : Extractor, optional
        The 193 features by default, or the dominant frequency for a `per_submission` corpus.
    n_jobs : int
        Processes, or -1 for one per core. With 1, the work is done in this process.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers see the audio under the same paths.
    rows_per_file : int, optional
        Makes a Parquet output a folder of files of this many rows.
    max_source_sr : int, optional
        Audio at a higher rate is first passed through this one, which evens out the bandwidth.
    force : bool
        Whether to replace a file that is not such a table, or a table with more rows than could be
        read now. A file of the corpus is never replaced.
    on_clip : function
        Called as each clip is finished.
    """
    output = Path(output)
    extractor = extractor or (Extractor(features="dominant") if corpus.pooled else Extractor())
    if corpus.pooled and extractor.settings["features"] != ("dominant",):
        raise ParameterError("only the 'dominant' family can be pooled per submission")
    if max_source_sr is not None:
        max_source_sr = integer("max_source_sr", max_source_sr, least=1000)
    schema = Schema(corpus.columns, extractor.names, extractor.settings, corpus.pooled, __version__)
    open_writer = writer_for(output, schema, corpus.column_types, rows_per_file)
    check_table_output(output, corpus.inputs, force=force)
    work = _pooled_frequencies if corpus.pooled else partial(_features, extractor, max_source_sr)

    summary = Summary()
    with (
        resumable(output, (schema.extractor, corpus.pooled, max_source_sr)) as journal,
        open_writer(journal.folder) as writer,
        closing(run(corpus, work, n_jobs=n_jobs, scheduler=scheduler, journal=journal)) as rows,
    ):
        for row in rows:
            summary.add(row)
            if row.result:
                writer.add(row.clip, row.result["source_sr"], row.result["values"])
            on_clip()
        if summary.n_rows:
            if not force:
                summary.check_nothing_is_lost(output, count_rows)
            writer.publish()
    summary.check_not_empty()
    return summary
