"""Each frame together with its neighbours."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvoice._base.arrays import Array, as_array, as_matrix, check_size
from pyvoice._base.checks import integer
from pyvoice.errors import ParameterError


def stack_memory(data: ArrayLike, *, n_steps: int = 2, delay: int = 1, **kwargs: Any) -> Array:
    """The rows of `data`, and under them delayed copies of those rows.

    Parameters
    ----------
    data : array, shape (..., values, frames) or (frames,)
    n_steps : int
        The number of copies, with the first.
    delay : int
        Frames between copies. A negative one looks ahead.
    **kwargs
        How `np.pad` fills what lies past the ends; with zeros by default.

    Returns
    -------
    array, shape (..., n_steps * values, frames)

    Raises
    ------
    ParameterError
        If `delay` is 0 or there are no frames.

    Examples
    --------
    >>> pyvoice.feature.stack_memory(np.array([1, 2, 3]))
    array([[1, 2, 3],
           [0, 1, 2]])
    """
    data = as_matrix("data", np.atleast_2d(as_array("data", data)))
    n_steps, delay = integer("n_steps", n_steps, least=1), integer("delay", delay)
    if delay == 0:
        raise ParameterError("delay=0 would repeat the same frame; use a positive or negative one")
    *rows, n_frames = data.shape
    reach = (n_steps - 1) * abs(delay)
    check_size(data.size * (n_steps + reach / n_frames), "lower n_steps or delay")
    before = reach if delay > 0 else 0
    if kwargs:
        padded = np.pad(data, [(0, 0)] * len(rows) + [(before, reach - before)], **kwargs)
    else:  # several times quicker than np.pad
        padded = np.zeros((*rows, n_frames + reach), data.dtype)
        padded[..., before : before + n_frames] = data
    starts = range(before, before - n_steps * delay, -delay)
    return np.concatenate([padded[..., start : start + n_frames] for start in starts], axis=-2)
