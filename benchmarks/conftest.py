"""Gives every library one thread, and prints the ratios once all are timed."""

import os

for variable in ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON"):
    os.environ[f"{variable}_NUM_THREADS"] = "1"


def pytest_terminal_summary(terminalreporter, config):
    from benchmarks.report import report_lines

    for line in report_lines(config._benchmarksession.benchmarks):
        terminalreporter.write_line(line)
