"""Imports, signatures, the plan cache and behaviour inside a process."""

import inspect
import operator
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import threading

import librosa
import librosa.display
import numpy as np
import pytest

import pyvoice
from pyvoice._plans import cache
from tests.support.signals import ROOT, SR, noise

MODULES = ("feature", "feature.inverse", "effects", "filters", "util", "decompose", "display")
LIKE_LIBROSA = [
    *pyvoice.core.__all__,
    *(
        f"{module}.{name}"
        for module in MODULES
        for name in operator.attrgetter(module)(pyvoice).__all__
        if callable(getattr(operator.attrgetter(module)(librosa), name, None))
        and name != "AdaptiveWaveplot"
    ),
]


def run_python(code, *flags, **options):
    command = [sys.executable, *flags, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.mark.parametrize("name", LIKE_LIBROSA)
def test_signatures_are_librosas(name):
    ours, theirs = (
        inspect.signature(operator.attrgetter(name)(lib)).parameters for lib in (pyvoice, librosa)
    )
    for expected in theirs.values():
        if expected.kind != expected.VAR_KEYWORD:
            found = ours[expected.name]
            assert found.kind == expected.kind
            if "DEPRECATED" not in repr(expected.default):
                assert found.default is expected.default or found.default == expected.default


def test_every_public_name_loads():
    assert all(getattr(pyvoice, name) is not None for name in dir(pyvoice))
    assert set(pyvoice.core.__all__) <= set(pyvoice.__all__)


def test_extracting_from_an_array_imports_only_numpy():
    done = run_python(
        "import sys, pyvoice; pyvoice.extract([0.5] * 999, 22050); print(*sys.modules)"
    )
    assert "pyvoice.extraction.extractor" in done.stdout.split()
    assert not {"av", "soxr", "scipy", "librosa", "numba", "click", "torch"} & {
        *done.stdout.split()
    }


def test_source_without_its_core_says_what_to_do(tmp_path):
    shutil.copytree(ROOT / "pyvoice", tmp_path / "pyvoice")
    # -S keeps the installed package out of sight.
    libraries = os.environ | {"PYTHONPATH": sysconfig.get_path("purelib")}
    done = run_python("import pyvoice._native", "-S", cwd=tmp_path, env=libraries)
    assert "pip install -e ." in done.stderr


def test_plans_are_reused_and_the_cache_is_bounded():
    y = noise(3000)
    pyvoice.feature.mfcc(y=y, n_mfcc=7, window=np.hanning(2048))
    before = list(cache._plans.values())
    pyvoice.feature.mfcc(y=y, n_mfcc=7, window=np.hanning(2048))
    assert list(cache._plans.values()) == before
    for sr in range(20000, 20040):
        pyvoice.feature.chroma_stft(y=y, sr=sr)
    assert cache.MAX_BYTES / 2 < cache.cached_bytes() <= cache.MAX_BYTES
    for hop_length in range(1, 300):
        pyvoice.stft(y[:9], n_fft=8, hop_length=hop_length)
    assert len(cache._plans) == cache.MAX_PLANS


def test_nothing_aliases_a_cached_table():
    y, window = noise(3000), np.hanning(2048)
    expected = pyvoice.feature.melspectrogram(y=y, window=window)
    pyvoice.filters.mel(sr=SR, n_fft=2048)[:] = 0
    assert pyvoice.filters.mel(sr=SR, n_fft=2048).any()
    window *= 2
    np.testing.assert_allclose(pyvoice.feature.melspectrogram(y=y, window=window), 4 * expected)


def test_no_thread_or_floating_point_mode_is_left_behind():
    before = set(threading.enumerate())
    pyvoice.Extractor(features="mel").batch([noise(3000)] * 4, SR, n_jobs=4)
    assert set(threading.enumerate()) <= before
    assert np.float32(1e-38) / np.float32(100) > 0


def test_a_signal_stops_a_long_call():
    # Left alone this would run for hours.
    y = np.zeros(3_000_000, np.float32)
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        pyvoice.extract(y, SR, features="mel", n_fft=2**20, hop_length=1)
    timer.join()
    assert np.isfinite(pyvoice.extract(noise(3000), SR)).all()


def test_info_shows_the_forced_instruction_set():
    def info(isa):
        return run_python(
            "import pyvoice.cli; pyvoice.cli.main(['info'])", env=os.environ | {"PYVOICE_ISA": isa}
        )

    lowest = pyvoice.build_info().available_isas[-1]
    assert f"instruction set: {lowest}" in info(lowest).stdout
    assert info("mmx").stderr.startswith("Error: PYVOICE_ISA=mmx is not available")


def test_a_missing_extra_names_its_install_command():
    done = run_python(
        "import sys, pyvoice; sys.modules['sklearn'] = None; pyvoice.FeatureTransformer"
    )
    assert (
        'MissingExtraError: FeatureTransformer needs sklearn; run `pip install ".[train]"`'
        in done.stderr
    )
