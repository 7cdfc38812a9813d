"""The compiled binding to the C++ core."""

from importlib.util import find_spec

if find_spec("pyvoice._native.native") is None:
    raise ImportError(
        "this copy of pyvoice has no compiled core, most likely because Python started in the "
        "source folder. Start it elsewhere, or install the source with `pip install -e .`"
    )
