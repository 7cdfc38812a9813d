"""librosa 0.11 measures decibels from the loudest of all channels, and pyvoice from each one's own.

A program that is run unchanged gets the first.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from pyvoice.core import decibels
from pyvoice.feature import mel


def _over_all_axes(convert: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(convert)
    def converted(*args: Any, **kwargs: Any) -> Any:
        return convert(*args, **{"axes": None, **kwargs})

    return converted


@wraps(mel.mfcc)
def _mfcc(*, y: Any = None, S: Any = None, **options: Any) -> Any:
    if S is not None or np.ndim(y) < 2:
        return mel.mfcc(y=y, S=S, **options)
    dct = {name: options.pop(name) for name in _OF_THE_DCT if name in options}
    bands = mel.melspectrogram(y=y, norm=options.pop("mel_norm", "slaney"), **options)
    return mel.mfcc(S=decibels.power_to_db(bands, axes=None), **dct)


_OF_THE_DCT = ("n_mfcc", "dct_type", "norm", "lifter")

WITH_ONE_FLOOR: dict[Callable[..., Any], Callable[..., Any]] = {
    decibels.power_to_db: _over_all_axes(decibels.power_to_db),
    decibels.amplitude_to_db: _over_all_axes(decibels.amplitude_to_db),
    mel.mfcc: _mfcc,
}
