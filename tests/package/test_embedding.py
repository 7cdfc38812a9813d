"""The examples, built against the installed header, library and CMake config."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pyvoice
from tests.support.signals import EXAMPLES, SR, vowel


def build(example, folder):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    settings = [f"-Dpyvoice_DIR={pyvoice.get_cmake_dir()}", f"-DPython_EXECUTABLE={sys.executable}"]
    subprocess.run(
        ["cmake", "-S", EXAMPLES / example, "-B", folder, *settings], check=True, env=environment
    )
    subprocess.run(["cmake", "--build", folder], check=True, env=environment)


def test_c_program(tmp_path):
    assert (Path(pyvoice.get_include()) / "pyvoice.h").is_file()
    build("c", tmp_path)
    t = np.arange(16000) / 16000
    y = np.float32(0.5 * np.sin(2 * np.pi * (100 * t + 50 * t * t)))
    mfcc_0 = pyvoice.Extractor(16000)(y, 16000)[0]
    assert subprocess.check_output([tmp_path / "example"], text=True).splitlines() == [
        "pitch at 0.5 s: 150 Hz",
        f"pyvoice {pyvoice.__version__}: 88 frames, mfcc_0 = {mfcc_0:.1f}",
    ]


def test_cython_module_gives_pythons_bits(tmp_path, monkeypatch, voice):
    build("cython", tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    embedded = importlib.import_module("embedded")
    np.testing.assert_array_equal(embedded.extract(voice), pyvoice.extract(voice, SR))
    np.testing.assert_array_equal(
        embedded.fbank(voice, SR, 80), pyvoice.speech.fbank(voice, SR, n_mels=80)
    )
    with pytest.raises(ValueError, match="n_mels=0"):
        embedded.fbank(voice, SR, 0)


def test_script_fed_by_raw_pcm():
    pcm = (np.pad(vowel(8000, sr=16000), (0, 8000)) * 32768).astype("<i2")
    command = [sys.executable, EXAMPLES / "stream_stdin.py"]
    lines = subprocess.check_output(command, input=pcm.tobytes()).decode().splitlines()
    f0, _ = pyvoice.feature.pitch_track(pcm, sr=16000, hop_length=160, lookahead=0.1)
    assert len(lines) == 101
    assert lines[20].endswith(f"{f0[20]:5.1f} Hz")
    assert lines[80] == "-100.0 dB  unvoiced"
