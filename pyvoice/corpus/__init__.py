"""Corpora to lists of labelled clips, and clips to feature tables."""

from pyvoice.corpus.clips import Audio, Clip, Corpus
from pyvoice.corpus.dataset import Dataset
from pyvoice.corpus.download import VOXFORGE_INDEX, download_voxforge
from pyvoice.corpus.extraction import Summary, extract_table
from pyvoice.corpus.layouts import open
from pyvoice.corpus.reading import read_dataset
from pyvoice.corpus.subsets import balanced, filtered, per_submission
from pyvoice.corpus.tables import Table, read_table

__all__ = [
    "VOXFORGE_INDEX",
    "Audio",
    "Clip",
    "Corpus",
    "Dataset",
    "Summary",
    "Table",
    "balanced",
    "download_voxforge",
    "extract_table",
    "filtered",
    "open",
    "per_submission",
    "read_dataset",
    "read_table",
]
