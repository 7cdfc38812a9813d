"""A plugin for tests/check_lowest: the runner of click 8.1 gives its results as later ones do."""

from functools import partialmethod

from click import testing

if hasattr(testing.CliRunner(), "mix_stderr"):
    testing.CliRunner.__init__ = partialmethod(testing.CliRunner.__init__, mix_stderr=False)
    testing.Result.output = property(lambda result: result.stdout + result.stderr)
