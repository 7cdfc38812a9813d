"""Programs written for librosa, each run in a process of its own."""

import os
import signal
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path

import librosa
import numpy as np
import pytest

from tests.support.signals import EXAMPLES

RUN = ("-m", "pyvoice", "run")
PATCH = "import pyvoice; pyvoice.patch_librosa()\n"


@pytest.fixture
def python(tmp_path):
    """Runs Python in a folder where `program.py` holds the code."""

    def run(code, *arguments, executable=sys.executable, status=0):
        (tmp_path / "program.py").write_text(textwrap.dedent(code))
        command = [executable, *(arguments or ["program.py"])]
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
        assert done.returncode == status, done.stderr
        return done

    return run


def environment_without(package, folder):
    """The Python of an environment that has all other packages of this one."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    libraries = next(folder.glob("lib/*/site-packages"))
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if package not in entry.name:
            (libraries / entry.name).symlink_to(entry)
    return folder / "bin" / "python"


@pytest.fixture(scope="module")
def without_librosa(tmp_path_factory):
    return environment_without("librosa", tmp_path_factory.mktemp("bare"))


EVERY_IMPORT = f"""
import importlib, importlib.metadata, importlib.util, inspect, pickle, sys
import librosa.display
import librosa.feature.inverse as inverse
import librosa
from librosa import *
from librosa.core.spectrum import stft as deep_stft
from librosa.filters import *
from librosa.util import normalize, pad_center, tiny
from librosa.util.exceptions import ParameterError

effects = importlib.import_module("librosa.effects")
for function in (load, deep_stft, mel, tiny, inverse.mel_to_audio, effects.trim, librosa.core.pyin):
    assert function.__module__.startswith("pyvoice."), function
    assert pickle.loads(pickle.dumps(function)) is function
assert "n_fft" in inspect.signature(stft).parameters
assert librosa.__version__ == importlib.metadata.version("librosa") == "0.11.0"
assert importlib.util.find_spec("librosa")
assert not hasattr(librosa, "output") and not hasattr(effects, "reverb")

y, sr = librosa.load({str(EXAMPLES / "male.flac")!r}, duration=1)
assert librosa.feature.mfcc(y=y, sr=sr).shape == (20, 44)
try:
    librosa.stft(y, hop_length=0)
except ParameterError as error:
    assert isinstance(error, librosa.LibrosaError)
    print("refused")
assert not {{"numba", "scipy", "matplotlib"}} & sys.modules.keys()
"""


@pytest.mark.parametrize("installed", [True, False])
def test_every_form_of_import(python, without_librosa, installed):
    executable = sys.executable if installed else without_librosa
    assert python(PATCH + EVERY_IMPORT, executable=executable).stdout == "refused\n"
    assert python(EVERY_IMPORT, *RUN, "program.py", executable=executable).stdout == "refused\n"


def test_what_is_missing_without_librosa_says_so(python, without_librosa):
    code = """
    import librosa, numpy as np, pytest
    with pytest.raises(ModuleNotFoundError, match="no librosa.beat, and librosa is not installed"):
        import librosa.beat
    with pytest.raises(AttributeError, match="no librosa.vqt, and librosa is not installed"):
        librosa.vqt
    with pytest.raises(librosa.ParameterError, match="not supported"):
        librosa.stft(np.ones(5000), pad_mode="linear_ramp")
    """
    python(code, *RUN, "program.py", executable=without_librosa)


@pytest.mark.slow
def test_librosa_answers_for_what_we_lack(python):
    code = """
    import sys, numpy as np, pytest
    import librosa, librosa.onset
    from librosa.effects import remix
    from librosa.util import abs2

    y = librosa.chirp(fmin=100, fmax=4000, length=9000)
    ramped = np.pad(y, 1024, mode="linear_ramp")
    expected = librosa.stft(ramped, center=False)
    assert "numba" not in sys.modules

    for _ in range(2):
        np.testing.assert_allclose(librosa.stft(y, pad_mode="linear_ramp"), expected, atol=1e-9)
    assert abs2(2j) == 4
    assert len(remix(y, [(0, 99)], align_zeros=False)) == 99
    assert librosa.onset.onset_strength(y=y).shape == (18,)
    assert len(librosa.plimit_intervals(primes=[3])) == 12  # from a data file
    assert librosa.filters.WINDOW_BANDWIDTHS["hann"] > 1
    with pytest.raises(librosa.util.exceptions.ParameterError):
        librosa.stft(y, pad_mode="wrap")
    import librosa.feature
    assert librosa.feature.mfcc.__module__.startswith("pyvoice")
    """
    report = python(code, *RUN, "--report", "program.py").stderr
    rows = {" ".join(line.split()) for line in report.splitlines()}
    assert rows >= {
        "1 librosa.stft pyvoice",
        "2 librosa.stft librosa pad_mode='linear_ramp' is not supported",
        "1 librosa.onset.onset_strength librosa pyvoice lacks it",
    }
    # numba's cache, which that run shares, still serves the real librosa.
    python("import librosa; librosa.zero_crossings(librosa.tone(440, length=99))")


WORKERS = """
import concurrent.futures, multiprocessing, subprocess, sys

def work(_):
    import librosa
    librosa.hz_to_mel(440)
    return librosa.stft.__module__.partition(".")[0], "numba" in sys.modules

if __name__ == "__main__":
    {patch}
    import librosa
    for method in ("fork", "spawn", "forkserver"):
        with multiprocessing.get_context(method).Pool(1) as pool:
            assert pool.map(work, [0]) == [("pyvoice", False)], method
            assert pool.map(librosa.note_to_midi, ["A4"]) == [69]
    import joblib
    assert joblib.Parallel(2)(joblib.delayed(work)(i) for i in [0]) == [("pyvoice", False)]
    check = "import program; assert program.work(0) == ('pyvoice', False)"
    subprocess.run([sys.executable, "-c", check], check=True)
"""


def test_workers_are_patched_and_reported(python):
    python(WORKERS.format(patch=PATCH))
    report = python(WORKERS.format(patch=""), *RUN, "--report", "program.py").stderr
    assert ["5", "librosa.hz_to_mel", "pyvoice"] in [line.split() for line in report.splitlines()]


def test_a_python_without_pyvoice_keeps_its_librosa(python, tmp_path):
    other = environment_without("pyvoice", tmp_path / "other")
    code = f"""
    import subprocess
    subprocess.run([{str(other)!r}, "-c", "import librosa; print(librosa.__file__)"], check=True)
    """
    found = python(code, *RUN, "program.py").stdout.strip()
    assert os.path.samefile(found, librosa.__file__)


def test_patching_twice_after_librosa_was_imported(python):
    code = """
    import librosa as early, librosa.feature
    import pyvoice
    pyvoice.patch_librosa()
    pyvoice.patch_librosa()
    import librosa
    for library in (early, librosa):
        assert library.stft.__module__.startswith("pyvoice")
        assert library.feature.mfcc.__module__.startswith("pyvoice")
    """
    python(code)


@pytest.mark.parametrize("options", [("program.py",), ("--report", "-m", "program")])
def test_the_program_runs_as_under_python(python, options):
    code = """
    import sys, warnings
    print(__name__, sys.argv[0].endswith("program.py"), *sys.argv[1:])
    warnings.warn("plain")
    sys.exit(7)
    """
    done = python(code, *RUN, *options, "--report", "-m", "--help", "--", "a b", status=7)
    assert done.stdout == "__main__ True --report -m --help -- a b\n"
    assert "UserWarning: plain" in done.stderr
    assert ("called none" in done.stderr) == ("--report" in options)


def test_stopping_the_command_stops_the_program(tmp_path):
    (tmp_path / "wait.py").write_text("import time; print(flush=True); time.sleep(60)")
    command = [sys.executable, *RUN, "--report", tmp_path / "wait.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as running:
        running.stdout.readline()
        running.terminate()
        assert running.wait() == 128 + signal.SIGTERM


def test_channels_share_one_floor_as_in_librosa(python, tmp_path):
    code = """
    import librosa, numpy as np
    y = librosa.tone(440, length=4000) * np.array([[1], [1e-3]])
    levels = librosa.amplitude_to_db(np.abs(librosa.stft(y)), ref=np.max)
    np.savez("out.npz", y=y, levels=levels, mfcc=librosa.feature.mfcc(y=y, n_mfcc=9, n_mels=40))
    """
    python(code, *RUN, "program.py")
    with np.load(tmp_path / "out.npz") as saved:
        y, levels, mfcc = saved["y"], saved["levels"], saved["mfcc"]
    expected = librosa.amplitude_to_db(np.abs(librosa.stft(y)), ref=np.max)
    np.testing.assert_allclose(levels, expected, atol=1e-6)
    np.testing.assert_allclose(mfcc, librosa.feature.mfcc(y=y, n_mfcc=9, n_mels=40), atol=1e-3)


@pytest.mark.parametrize(
    "first_import",
    [
        "import lazy_loader; found = [lazy_loader.load('librosa')]",
        "found = list(ThreadPoolExecutor(8).map(__import__, ['librosa'] * 8))",
    ],
    ids=["lazily", "in threads"],
)
def test_the_first_import_may_be_unusual(python, first_import):
    code = f"""
    from concurrent.futures import ThreadPoolExecutor
    {first_import}
    assert all(librosa.util.tiny.__module__.startswith("pyvoice") for librosa in found)
    """
    python(code, *RUN, "program.py")
