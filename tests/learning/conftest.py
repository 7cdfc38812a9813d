import pytest

import pyvoice
from tests.learning.data import buzz_corpus


@pytest.fixture(scope="session")
def manifest(tmp_path_factory):
    return buzz_corpus(tmp_path_factory.mktemp("buzzes"))


@pytest.fixture(scope="session")
def table(manifest):
    path = manifest.with_name("table.csv")
    pyvoice.corpus.extract_table(pyvoice.corpus.open(manifest), path)
    return path
