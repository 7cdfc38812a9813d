"""Life inside other people's processes: forks, workers, torch and read-only installs."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import torch

import pyvoice
from pyvoice._base.arrays import as_signal
from tests.package.test_inputs import every_function
from tests.support.signals import ROOT, SR, noise, vowel

pytestmark = pytest.mark.filterwarnings("ignore:.*(fork|DataLoader will create)")

CLIPS = [vowel(4000, seed=seed) for seed in range(4)]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_worker_processes(method):
    extractor = pyvoice.Extractor()
    with multiprocessing.get_context(method).Pool(2) as pool:
        vectors = pool.starmap(extractor, [(clip, SR) for clip in CLIPS])
    np.testing.assert_array_equal(vectors, extractor.batch(CLIPS, SR))


def test_forking_while_another_thread_builds_plans():
    expected, stop = pyvoice.extract(CLIPS[0], SR), threading.Event()

    def keep_busy():
        for sr in range(SR + 1, 2 * SR):
            if not stop.is_set():
                pyvoice.Extractor(sr)(CLIPS[1], sr)

    def child():
        os._exit(0 if np.array_equal(pyvoice.extract(CLIPS[0], SR), expected) else 1)

    thread = threading.Thread(target=keep_busy)
    thread.start()
    try:
        for _ in range(8):
            process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
            process.start()
            process.join(60)
            assert process.exitcode == 0
    finally:
        stop.set()
        thread.join()


class Vectors(torch.utils.data.Dataset):
    def __init__(self):
        self.extractor = pyvoice.Extractor()

    def __len__(self):
        return len(CLIPS)

    def __getitem__(self, index):
        return self.extractor(torch.from_numpy(CLIPS[index]), SR)


def test_torch_data_loader():
    batches = torch.utils.data.DataLoader(Vectors(), batch_size=2, num_workers=2)
    np.testing.assert_array_equal(torch.cat(list(batches)), pyvoice.Extractor().batch(CLIPS, SR))


@every_function
def test_tensors_are_taken_as_arrays(call):
    y = noise(2, 5000)
    np.testing.assert_array_equal(call(torch.tensor(y, requires_grad=True)), call(y))


def test_tensors_elsewhere_and_without_a_copy():
    y = noise(5000)
    tensor = torch.from_numpy(y).requires_grad_()
    assert np.shares_memory(as_signal(tensor), y)
    assert np.shares_memory(pyvoice.util.frame(tensor, frame_length=9, hop_length=3), y)
    S = np.abs(pyvoice.stft(y, window=torch.hann_window(2048)))
    mel = pyvoice.feature.melspectrogram(S=S)
    np.testing.assert_array_equal(pyvoice.feature.melspectrogram(S=torch.from_numpy(S)), mel)
    np.testing.assert_array_equal(pyvoice.Stream().process(tensor), pyvoice.Stream().process(y))
    with pytest.raises(pyvoice.ParameterError, match="meta"):
        pyvoice.stft(torch.empty(9, device="meta"))


def test_a_read_only_install_is_never_written_to(tmp_path):
    site = tmp_path / "site"
    for source in (ROOT / "pyvoice", Path(pyvoice.get_include()).parent):
        shutil.copytree(source, site / "pyvoice", dirs_exist_ok=True)
    for path in site.rglob("*"):
        path.chmod(0o555)
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    paths = [site, Path(np.__file__).parent.parent]
    environment = {
        "PYTHONPATH": os.pathsep.join(map(str, paths)),
        "HOME": tmp_path,
        "TMPDIR": tmp_path,
        **{name: os.environ[name] for name in ("LD_PRELOAD", "ASAN_OPTIONS") if name in os.environ},
    }
    code = "import pyvoice; print(len(pyvoice.extract([0.5] * 999, 22050)), pyvoice.__file__)"
    # -S keeps the editable install out of sight.
    output = subprocess.check_output(
        [sys.executable, "-S", "-B", "-c", code], cwd=tmp_path, env=environment
    )
    assert output.decode().startswith(f"193 {site}")
    assert before == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    for path in site.rglob("*"):
        path.chmod(0o755)
