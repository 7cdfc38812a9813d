"""Files, folders and manifests to lists of clips, and clips to a feature table."""

from pyvoice.corpus.clips import Clip, Corpus
from pyvoice.corpus.extraction import Summary, extract_table
from pyvoice.corpus.sources import open

__all__ = ["Clip", "Corpus", "Summary", "extract_table", "open"]
