"""Finding the stretches that are not silent."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_array
from pyvoice._base.checks import real
from pyvoice.core.decibels import Reference, amplitude_to_db
from pyvoice.feature.temporal import rms


def split(
    y: ArrayLike,
    *,
    top_db: float = 60,
    ref: Reference = np.max,
    frame_length: int = 2048,
    hop_length: int = 512,
    aggregate: Callable[..., Any] = np.max,
) -> Array:
    """The first and past-the-last sample of each stretch that is not silent: shape (stretches, 2).

    Parameters
    ----------
    top_db : float
        A frame is silent if its RMS is at least this far below `ref`.
    ref : number or function of all the frames' RMS values
    aggregate : function
        Combines the levels of the channels, given an axis.

    Examples
    --------
    >>> pyvoice.effects.split(np.repeat([0.0, 1, 0, 1], 5120), frame_length=512)
    array([[ 5120, 10752],
           [15360, 20480]])
    """
    y = as_array("y", y)
    loudness = rms(y=y, frame_length=frame_length, hop_length=hop_length)[..., 0, :]
    levels = amplitude_to_db(loudness, ref=ref, top_db=None, axes=None)
    while levels.ndim > 1:
        levels = aggregate(levels, 0)
    audible = np.zeros(len(levels) + 2, bool)
    audible[1:-1] = levels > -real("top_db", top_db)
    changes = np.flatnonzero(audible[1:] != audible[:-1])
    edges: Array = np.minimum(changes * int(hop_length), y.shape[-1]).reshape(-1, 2)
    return edges


def trim(
    y: ArrayLike,
    *,
    top_db: float = 60,
    ref: Reference = np.max,
    frame_length: int = 2048,
    hop_length: int = 512,
    aggregate: Callable[..., Any] = np.max,
) -> tuple[Array, Array]:
    """A view of `y` without its leading and trailing silence, and where that starts and ends.

    The arguments are those of `split`.

    Examples
    --------
    >>> pyvoice.effects.trim(np.repeat([0.0, 1, 0], 5120), frame_length=512)[1]
    array([ 5120, 10752])
    """
    y = as_array("y", y)
    frames = {"frame_length": frame_length, "hop_length": hop_length}
    stretches = split(y, top_db=top_db, ref=ref, aggregate=aggregate, **frames)
    start, end = (stretches[0, 0], stretches[-1, 1]) if len(stretches) else (0, 0)
    return y[..., start:end], np.array([start, end])
