"""Other people's packages give the same results with the patch as without it."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from tests.support.signals import EXAMPLES

PROGRAM = Path(__file__).with_name("uses_packages.py")
# Of the largest value. The vocoder's float32 phases are rounded coarsely in both libraries.
BOUNDS = {"stretched": 2e-3, "shifted": 2e-3}


@pytest.mark.slow
@pytest.mark.skipif(
    not all(map(find_spec, ("audiomentations", "torchlibrosa", "resemblyzer"))),
    reason="the packages in tests/patch/requirements.txt are not installed",
)
def test_three_packages_from_pypi(tmp_path):
    def run(name, *options):
        command = [sys.executable, *options, PROGRAM, EXAMPLES / "female.flac", tmp_path / name]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        with np.load(tmp_path / name) as saved:
            return dict(saved), done

    expected, plain = run("plain.npz")
    found, patched = run("patched.npz", "-m", "pyvoice", "run", "--report")
    assert (plain.stdout, patched.stdout) == ("True\n", "False\n")  # whether numba was imported
    calls = [line.split() for line in patched.stderr.partition("Answered by")[2].splitlines()[1:]]
    assert len(calls) >= 12
    assert {call[2] for call in calls} == {"pyvoice"}
    for name, reference in expected.items():
        bound = BOUNDS.get(name, 1e-5) * np.abs(reference).max()
        np.testing.assert_allclose(found[name], reference, 0, bound, err_msg=name, strict=True)
