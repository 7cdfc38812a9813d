"""`pyvoice run`"""

import os
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from pyvoice._patch import calls
from pyvoice._patch.search_path import search_path_for_children


def _wait_for(command: list[str], environment: dict[str, str]) -> int:
    """The program's exit status, as a shell would give it."""
    with subprocess.Popen(command, env=environment, close_fds=False) as program:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal sends it to the program too
        signal.signal(signal.SIGTERM, lambda *_: program.terminate())
        status = program.wait()
    return status if status >= 0 else 128 - status


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("-m", "is_module", is_flag=True, help="PROGRAM is a module, as for `python -m`.")
@click.option("--report", is_flag=True, help="Afterwards, list which library answered each call.")
@click.argument("program")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(is_module: bool, report: bool, program: str, arguments: tuple[str, ...]) -> None:
    """Run a Python program with pyvoice in librosa's place.

    Every import of librosa, in any package or worker process, gets pyvoice's functions. If librosa
    is installed, it answers for the names and options that pyvoice lacks.
    """
    command = [sys.executable, "-m" if is_module else "--", program, *arguments]
    environment = {**os.environ, "PYTHONPATH": search_path_for_children()}
    if not report:
        if os.name == "posix":  # then signals reach the program itself
            os.execve(sys.executable, command, environment)
        sys.exit(_wait_for(command, environment))
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        log = Path(folder, "calls")
        log.touch()
        status = _wait_for(command, {**environment, calls.LOG_VARIABLE: str(log)})
        with log.open(encoding="utf-8") as lines:
            click.echo(calls.report(lines), err=True)
    sys.exit(status)
