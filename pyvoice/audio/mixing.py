"""Channels to one, for a listener: a channel of opposite polarity must not cancel the others."""

import numpy as np

from pyvoice._base.arrays import Array, mix_down
from pyvoice._base.checks import integer
from pyvoice.errors import ParameterError

# Independent channels keep all of their energy in their sum. This is 6 dB less.
_LEAST_KEPT = 0.25


def cancels(energy_of_sum: float, energy_of_channels: float) -> bool:
    return energy_of_sum < _LEAST_KEPT * energy_of_channels


def energies(channels: Array, mean: Array) -> tuple[float, float]:
    """That of the sum of the channels, and the sum of their own."""
    with np.errstate(all="ignore"):
        return float(np.vdot(mean, mean)) * len(channels) ** 2, float(np.vdot(channels, channels))


class Mixer:
    """The mean of each block's channels, after turning over those that would cancel.

    A channel stays turned over in later blocks, until that cancels in its turn.
    """

    def __init__(self) -> None:
        self._signs: Array | None = None

    def _mean(self, channels: Array) -> Array:
        if self._signs is None or len(self._signs) != len(channels):
            return mix_down(channels)
        return mix_down(channels * self._signs)

    def __call__(self, channels: Array) -> Array:
        if len(channels) == 1:
            only: Array = channels[0]
            return only
        mean = self._mean(channels)
        if not cancels(*energies(channels, mean)):
            return mean
        loudest = np.einsum("ij,ij->i", channels, channels).argmax()
        signs = np.where(channels @ channels[loudest] < 0, -1, 1)
        self._signs = (signs * signs[0]).astype(channels.dtype)[:, np.newaxis]
        return self._mean(channels)


def one_channel(channels: Array, channel: int | None, mixer: Mixer, name: str) -> Array:
    """The one that was asked for, or else the mix. `name` is the clip's, for the error."""
    if channel is None:
        return mixer(channels)
    if integer("channel", channel, 0) >= len(channels):
        raise ParameterError(
            f"channel={channel} is not in {name}, whose channels are 0 to {len(channels) - 1}"
        )
    chosen: Array = channels[int(channel)]
    return chosen
