"""The names that examples in docstrings take for granted."""

import numpy as np
import pytest

import pyvoice


@pytest.fixture(autouse=True, scope="session")
def _example_names(doctest_namespace, pytestconfig):
    y, sr = pyvoice.load(pytestconfig.rootpath / "examples" / "female.flac", duration=1)
    doctest_namespace.update(np=np, pyvoice=pyvoice, y=y, sr=sr)
