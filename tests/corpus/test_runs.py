"""Runs that meet bad files, kills, full disks and lost workers."""

import os
import re
import resource
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import dask
import numpy as np
import pytest
from distributed import Client, LocalCluster

import pyvoice
from pyvoice.corpus import extract_table, work
from tests.support.corpora import COMMAND, archived, extract, table, wav, write
from tests.support.signals import EXAMPLES


def many_clips(n, seconds=0.3):
    write({f"clips/{i}.wav": wav(i, seconds) for i in range(10)})
    rows = [f"clips/{i % 10}.wav,{'fm'[i % 2]},{i % 20}\n" for i in range(n)]
    write({"list.csv": "path,label,speaker\n" + "".join(rows)})


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_rows(output):
    draft = Path(f".{output}.unfinished/draft.csv")
    return draft.exists() and draft.stat().st_size > 100_000


def test_one_bad_file_costs_only_its_row():
    write(
        {
            "d/a.wav": wav(),
            "d/b.wav": "not audio",
            "d/c.flac": (EXAMPLES / "male.flac").read_bytes()[:50000],
        }
    )
    result = extract("d")
    assert (result.exit_code, table().columns["path"]) == (1, ["d/a.wav", "d/c.flac"])
    assert re.search("Warning: .*c.flac is damaged.*\nFailed: .*b.wav is not audio", result.output)


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.skipif(sys.platform != "linux", reason="the workers must inherit the patch")
def test_a_file_that_kills_its_worker_costs_only_its_row(monkeypatch):
    def open_or_crash(source, name):
        return os._exit(9) if source.name == "3.wav" else cutter(source, name)

    cutter = work.Cutter
    monkeypatch.setattr(work, "Cutter", open_or_crash)
    write({f"d/{i}.wav": wav(i) for i in range(40)})
    summary = extract_table(pyvoice.corpus.open("d"), "out.csv", n_jobs=2)
    assert summary.failures == [f"{Path('d/3.wav').absolute()}: the process reading it died"]
    assert len(table()) == 39


def test_existing_files_are_not_lost():
    many_clips(2)
    write({"bad.wav": "not audio", "out.csv": "", "parts.parquet/thesis.tex": ""})
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    assert "no clip could be read" in extract("bad.wav").output
    assert "is the source itself" in extract("list.csv", output="./list.csv").output
    assert (
        "would be lost"
        in extract("list.csv", "--rows-per-file", "1", output="parts.parquet").output
    )
    assert before == {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("arguments", "output", "cause"),
    [
        (["missing.wav"], "out.csv", "missing.wav does not exist"),
        (["clips"], "out.xlsx", "end the name with"),
        (["clips"], "nowhere/out.csv", "folder that exists"),
        (["clips", "--features", "mfc"], "out.csv", "no feature family 'mfc'"),
        (["clips", "--jobs", "0"], "out.csv", "n_jobs=0"),
        (["clips", "--rows-per-file", "5"], "out.csv", "only a .parquet"),
        (["clips", "--per-submission"], "out.csv", "no 'submission' column"),
    ],
)
def test_mistakes_get_a_message(arguments, output, cause):
    many_clips(1)
    result = extract(*arguments, output=output)
    assert (result.exit_code, cause in result.output) == (1, True), result.output


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_the_same_command_resumes_after_a_kill(stop):
    write({f"clips/{i:04}.wav": wav(i % 7, 0.05) for i in range(1500)})
    extract("clips/0000.wav")
    old = Path("out.csv").read_text()
    command = [*COMMAND, "extract", "clips", "-j", "2", "-o", "out.csv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: has_rows("out.csv"))
        process.send_signal(signal.SIGSTOP)
        assert "another run is writing" in extract("clips").output
        process.send_signal(stop)
        process.send_signal(signal.SIGCONT)
        # The pipe closes only when the workers are gone too.
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert Path("out.csv").read_text() == old
    assert (
        "from the interrupted run"
        in subprocess.run(command, stderr=subprocess.PIPE, text=True, check=True).stderr
    )
    extract("clips", output="whole.csv")
    assert Path("out.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert not list(Path().glob(".*"))


def test_changed_settings_or_audio_are_computed_again():
    many_clips(10)
    corpus, calls = pyvoice.corpus.open("list.csv"), iter(range(9, -99, -1))

    with pytest.raises(ZeroDivisionError):
        extract_table(corpus, "out.csv", on_clip=lambda: 1 / next(calls))
    with pytest.raises(ZeroDivisionError):
        extract_table(corpus, "out.csv", pyvoice.Extractor(harmonic=False), on_clip=lambda: 1 / 0)
    old = os.stat("clips/4.wav")
    write({"clips/4.wav": wav(99)})
    os.utime("clips/4.wav", ns=(old.st_atime_ns, old.st_mtime_ns))
    assert extract_table(corpus, "out.csv").n_resumed == 9
    np.testing.assert_array_equal(
        table().features, pyvoice.Extractor().batch(table().columns["path"])
    )


@pytest.mark.parametrize("output", ["out.csv", "out.npz", "out.parquet"])
@pytest.mark.parametrize("full", ["draft", "journal"])
def test_a_full_disk(output, full):
    many_clips(300)
    extract("clips", output=output)
    old = Path(output).read_bytes()
    draft = Path(f".{output}.unfinished", "draft" + Path(output).suffix)
    limit = resource.RLIM_INFINITY if full == "draft" else 30000
    if full == "draft":
        draft.parent.mkdir()
        draft.symlink_to("/dev/full")
    done = subprocess.run(
        [*COMMAND, "extract", "list.csv", "-j", "1", "-o", output],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert (done.returncode, "free space" in done.stderr, "Traceback" in done.stderr) == (
        1,
        True,
        False,
    ), done.stderr
    assert Path(output).read_bytes() == old
    draft.unlink(missing_ok=True)
    assert (extract("list.csv", output=output).exit_code, len(table(output))) == (0, 300)


def test_a_dask_cluster_that_loses_a_worker():
    many_clips(1500)
    extract("list.csv", output="local.csv")
    with ExitStack() as stack:

        def start(*arguments, **options):
            process = stack.enter_context(
                subprocess.Popen([sys.executable, "-m", *arguments], **options)
            )
            stack.callback(process.kill)
            return process

        shared = [
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--scheduler-file",
            Path("cluster.json").absolute(),
        ]
        start(
            "distributed.cli.dask_scheduler",
            *shared,
            "--port",
            "0",
            "--dashboard-address",
            "127.0.0.1:0",
        )
        # In another folder, as on another machine.
        own = ["--no-nanny", "--nthreads", "1", "--dashboard-address", "127.0.0.1:0"]
        workers = [
            start("distributed.cli.dask_worker", *shared, *own, cwd="clips") for _ in range(2)
        ]
        client = stack.enter_context(Client(scheduler_file="cluster.json"))
        client.wait_for_workers(2, timeout=120)
        run = start(
            "pyvoice",
            "extract",
            "list.csv",
            "--scheduler",
            client.scheduler.address,
            "-o",
            "out.csv",
        )
        wait_until(lambda: has_rows("out.csv"))
        workers[0].kill()
        assert run.poll() is None
        assert run.wait(120) == 0
    assert Path("out.csv").read_bytes() == Path("local.csv").read_bytes()


@pytest.fixture
def cluster():
    """A scheduler without workers, in this process."""
    many_clips(4)
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "1s"}),
        LocalCluster(
            n_workers=0,
            processes=False,
            protocol="tcp",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        ) as cluster,
    ):
        yield cluster


def test_dask_without_a_worker_or_without_certificates(cluster):
    address = cluster.scheduler_address
    assert "has had no worker for 1 s" in extract("list.csv", "--scheduler", address).stderr
    secure = address.replace("tcp:", "tls:")
    assert "name your certificates" in extract("list.csv", "--scheduler", secure).stderr


def test_a_dask_worker_without_pyvoice_is_named_and_not_harmed(cluster):
    start = "import sys; sys.modules['pyvoice'] = None\n"
    start += "from distributed.cli.dask_worker import main; main()"
    options = (
        "--no-nanny --nthreads 1 --host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
    )
    command = [sys.executable, "-c", start, cluster.scheduler_address, *options.split()]
    with subprocess.Popen(command) as worker, ExitStack() as stack:
        stack.callback(worker.kill)
        client = stack.enter_context(Client(cluster, set_as_default=False, timeout=60))
        client.wait_for_workers(1, timeout=120)
        result = extract("list.csv", "--scheduler", cluster.scheduler_address)
        assert (result.exit_code, "has no pyvoice" in result.stderr) == (1, True)
        assert client.submit(abs, -3).result(60) == 3


def test_an_audit_of_shards_on_dask(cluster):
    cluster.scale(1)
    cluster.wait_for_workers(1, timeout=120)
    for shard in "ab":
        archived(f"s/{shard}.tar.gz", {f"{i}.wav": wav(i) for i in range(20)})
    remote = pyvoice.audit("s", scheduler=cluster.scheduler_address)
    assert remote.clips == pyvoice.audit("s").clips
    assert len(remote.clips) == 40
