"""Answering `import librosa` with pyvoice."""

import os
import sys

from pyvoice._patch.modules import StandIns
from pyvoice._patch.search_path import folders_to_search, search_path_for_children


def patch_librosa() -> None:
    """Make every later import of librosa give pyvoice's functions.

    That holds in all packages of this process, and in the Python processes that it starts, for
    which a folder is added to ``PYTHONPATH``. librosa need not be installed. If it is, it answers
    for the names and options that pyvoice lacks, and is loaded only then. Functions that were
    taken from librosa before this call stay librosa's, so call it first.

    Examples
    --------
    >>> import subprocess, sys
    >>> program = "import pyvoice; pyvoice.patch_librosa(); import librosa; print(librosa.stft)"
    >>> subprocess.check_output([sys.executable, "-c", program], text=True)
    '<librosa.stft, answered by pyvoice>\\n'
    """
    if not any(isinstance(finder, StandIns) for finder in sys.meta_path):
        StandIns().install()
    os.environ["PYTHONPATH"] = search_path_for_children()
    # multiprocessing gives its workers this list in place of their own.
    sys.path[:0] = [folder for folder in folders_to_search() if folder not in sys.path]
