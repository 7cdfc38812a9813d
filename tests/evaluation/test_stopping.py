"""Ctrl-C stops any fit at once, and a killed run leaves no worker."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import pyvoice
from tests.support.learning import blobs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and /proc")
# Unscaled, this SVM would take hours.
ENDLESS = """
import numpy as np, pyvoice
from sklearn.svm import SVC

class Announced(SVC):
    def fit(self, X, y):
        print("fitting", flush=True)
        return super().fit(X, y)

X, rows = np.random.default_rng(0).normal(0, 1e4, (2000, 20)), np.arange(2000)
pyvoice.evaluate(X, rows % 2, rows, Announced(kernel="linear", C=1e6), n_jobs={})
"""


def endless_fit(n_jobs):
    command = [sys.executable, "-c", ENDLESS.format(n_jobs)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(command, start_new_session=True, **pipes)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_an_interrupted_perceptron_gives_no_score():
    endless = pyvoice.classifiers.make("mlp", max_iter=10**7, n_iter_no_change=10**7)
    timer = threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        pyvoice.evaluate(*blobs(), endless)
    timer.join()


def test_an_error_on_the_fitting_thread_reaches_the_caller():
    X, y, speakers = blobs()
    with pytest.raises(pyvoice.ParameterError, match="'C' parameter"):
        pyvoice.evaluate(X, y, speakers, pyvoice.classifiers.make("svm_rbf", C=-np.inf))


def test_an_svm_is_interrupted():
    with endless_fit(n_jobs=1) as process:
        try:
            process.stdout.readline()
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == -signal.SIGINT
        finally:
            process.kill()


@pytest.mark.slow
def test_a_killed_run_leaves_no_worker():
    with endless_fit(n_jobs=2) as process:
        process.stdout.readline()
        lists = Path(f"/proc/{process.pid}/task").glob("*/children")
        children = [int(pid) for path in lists for pid in path.read_text().split()]
        process.kill()
    deadline = time.monotonic() + 60
    while (orphans := list(filter(is_running, children))) and time.monotonic() < deadline:
        time.sleep(0.1)
    for pid in orphans:
        os.kill(pid, signal.SIGKILL)
    assert len(children) >= 2
    assert not orphans
