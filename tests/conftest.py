import csv
import os
import signal
from pathlib import Path

import hypothesis
import pytest

import pyvoice
from pyvoice._native import native
from pyvoice._plans import cache
from tests.support.learning import buzz_corpus
from tests.support.signals import EXAMPLES

hypothesis.settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40
)
hypothesis.settings.register_profile("thorough", database=None, deadline=None, max_examples=1500)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="module", params=native.available_isas())
def isa(request):
    """Runs a module's tests once for each instruction set that the machine has."""
    before = native.isa()
    cache.use_isa(request.param)
    yield request.param
    cache.use_isa(before)


@pytest.fixture(scope="session")
def voice():
    """Two seconds of synthetic speech at 22,050 Hz."""
    y, _ = pyvoice.load(EXAMPLES / "male.flac", duration=2)
    y.flags.writeable = False
    return y


@pytest.fixture(scope="session")
def speech_files():
    """Real speech, spread evenly over the manifest in the folder that PYVOICE_SPEECH names."""
    if not os.environ.get("PYVOICE_SPEECH"):
        pytest.skip("PYVOICE_SPEECH is not set")
    folder = Path(os.environ["PYVOICE_SPEECH"])
    with open(folder / "manifest.csv", newline="", encoding="utf-8") as manifest:
        paths = [folder / row["path"] for row in csv.DictReader(manifest)]
    return paths[:: max(1, len(paths) // 200)]


@pytest.fixture(scope="session", autouse=True)
def _interruptible():
    """A shell's background jobs ignore SIGINT, and the tests of Ctrl-C would then never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def manifest(tmp_path_factory):
    return buzz_corpus(tmp_path_factory.mktemp("buzzes"))


@pytest.fixture(scope="session")
def table(manifest):
    path = manifest.with_name("table.csv")
    pyvoice.corpus.extract_table(pyvoice.corpus.open(manifest), path)
    return path
