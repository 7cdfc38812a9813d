"""Corpora to lists of labelled clips, and clips to feature tables.

The names in `__init__.pyi` load on first use, so that `pyvoice predict` starts quickly.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
