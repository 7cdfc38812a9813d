"""The searches. A candidate is a row of bits, and `merit` scores a whole population."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from pyvoice._base.arrays import Array
from pyvoice._base.checks import chosen_names, real_within
from pyvoice.selection.base import Merit, Rounds, Selector


def _first_masks(n: int, n_bits: int, rng: Generator) -> Array:
    """As in Weka: from 1 to `n_bits` places each, drawn with replacement."""
    masks = np.zeros((n, n_bits), bool)
    for mask in masks:
        mask[rng.integers(n_bits, size=rng.integers(1, n_bits + 1))] = True
    return masks


def _flipped(masks: Array, chance: float | None, rng: Generator) -> Array:
    """By default two bits of each mask flip, on average."""
    chance = (
        min(2 / masks.shape[1], 0.25) if chance is None else real_within("mutation", chance, 0, 1)
    )
    flipped: Array = masks ^ (rng.random(masks.shape) < chance)
    return flipped


def _best_first(masks: Array, merits: Array) -> Array:
    return np.lexsort((masks.sum(axis=1), -merits))


def _keep_better(kept: Array, kept_merits: Array, masks: Array, merits: Array) -> None:
    smaller = masks.sum(axis=1) < kept.sum(axis=1)
    better = (merits > kept_merits) | ((merits == kept_merits) & smaller)
    kept[better], kept_merits[better] = masks[better], merits[better]


@dataclass(repr=False, eq=False, kw_only=True)
class ParticleSwarmSelector(Selector):
    """Particle swarm optimisation. `Selector` has the shared parameters.

    Parameters
    ----------
    variant : {"geometric", "binary"}
        Weka's (Moraglio et al. 2007), or that of Kennedy and Eberhart (1997), with velocities.
    inertia, social : float
        Geometric: the chances that a bit stays, and that it comes from the swarm's best. Otherwise
        it comes from the particle's own best.
    mutation : float, optional
        Geometric: the chance that a bit then flips; two bits a particle by default.
    """

    variant: str = "geometric"
    inertia: float = 0.33
    social: float = 0.33
    mutation: float | None = None

    def _search(self, merit: Merit, n_bits: int, rng: Generator) -> Rounds:
        chosen_names([self.variant], "variant", ("geometric", "binary"))
        real_within("social", self.social, 0, 1 - real_within("inertia", self.inertia, 0, 1))
        swarm = _first_masks(self.population, n_bits, rng)
        merits, velocities = merit(swarm), np.zeros(swarm.shape)
        own, own_merits = swarm.copy(), merits.copy()
        yield
        for _ in range(self.iterations):
            u, v, w = rng.random((3, *swarm.shape))
            if self.variant == "geometric":
                leader = swarm[_best_first(swarm, merits)[0]]
                choices = [u < self.inertia, u < self.inertia + self.social]
                swarm = _flipped(np.select(choices, [swarm, leader], own), self.mutation, rng)
            else:
                leader, now = own[_best_first(own, own_merits)[0]], swarm.astype(float)
                velocities = np.clip(
                    velocities + 2 * u * (own - now) + 2 * v * (leader - now), -6, 6
                )
                swarm = w < expit(velocities)
            merits = merit(swarm)
            _keep_better(own, own_merits, swarm, merits)
            yield


@dataclass(repr=False, eq=False, kw_only=True)
class GeneticSelector(Selector):
    """Weka's evolutionary search: two elites, tournaments of two, and one-point crossover.

    Parameters
    ----------
    crossover : float
        The chance that a pair swaps the bits before a random point.
    mutation : float, optional
        The chance that a bit flips; two bits a candidate by default.
    """

    crossover: float = 0.6
    mutation: float | None = None

    def _search(self, merit: Merit, n_bits: int, rng: Generator) -> Rounds:
        real_within("crossover", self.crossover, 0, 1)
        n, n_elites = self.population, min(2, self.population - 1)
        masks, n_pairs = _first_masks(n, n_bits, rng), (n - n_elites + 1) // 2
        merits = merit(masks)
        yield
        for _ in range(self.iterations):
            ranked = masks[_best_first(masks, merits)]
            first = rng.integers(n, size=(2, n_pairs))
            parents = ranked[np.minimum(first, (first + rng.integers(1, n, first.shape)) % n)]
            points = rng.integers(n_bits, size=n_pairs) * (rng.random(n_pairs) < self.crossover)
            children = np.where(np.arange(n_bits) < points[:, None], parents[::-1], parents)
            children = _flipped(children.reshape(-1, n_bits), self.mutation, rng)
            masks = np.vstack([ranked[:n_elites], children])[:n]
            merits = merit(masks)
            yield


@dataclass(repr=False, eq=False, kw_only=True)
class GreyWolfSelector(Selector):
    """The binary grey-wolf optimiser bGWO2 (Emary et al. 2016): a pack follows the best three."""

    def _search(self, merit: Merit, n_bits: int, rng: Generator) -> Rounds:
        pack = rng.random((self.population, n_bits)) < 0.5
        leaders, leader_merits = pack, merit(pack)
        yield
        for iteration in range(self.iterations):
            leaders, distinct = np.unique(leaders, axis=0, return_index=True)
            best = _best_first(leaders, leader_merits[distinct])[:3]
            leaders, leader_merits = leaders[best], leader_merits[distinct][best]
            u, v = rng.random((2, len(leaders), *pack.shape))
            reach = 2 * (1 - iteration / self.iterations) * (2 * u - 1)
            offers = leaders[:, None] - reach * np.abs(2 * v * leaders[:, None] - pack)
            pack = expit(10 * (offers.mean(axis=0) - 0.5)) >= rng.random(pack.shape)
            leaders, leader_merits = (
                np.vstack([leaders, pack]),
                np.append(leader_merits, merit(pack)),
            )
            yield


@dataclass(repr=False, eq=False, kw_only=True)
class WolfSearchSelector(Selector):
    """Wolf search (Tang et al. 2012) on bits. It scores up to two subsets a wolf and iteration.

    Each wolf tries a small move, then approaches the best wolf within half the bits, or wanders.

    Parameters
    ----------
    escape : float
        The chance that a wolf then starts afresh.
    least_attraction, absorption : float
        A bit is copied from a wolf h bits away with a chance that falls from 1 to
        `least_attraction`, as ``exp(-absorption * h**2)``.
    mutation : float
        The chance that a small move flips a bit; it flips at least one.
    """

    escape: float = 0.05
    least_attraction: float = 0.33
    absorption: float = 0.001
    mutation: float = 0.01

    def _nudged(self, pack: Array, rng: Generator) -> Array:
        moved = _flipped(pack, self.mutation, rng)
        still = np.flatnonzero((moved == pack).all(axis=1))
        moved[still, rng.integers(pack.shape[1], size=len(still))] ^= True
        return moved

    def _search(self, merit: Merit, n_bits: int, rng: Generator) -> Rounds:
        for name in ("escape", "least_attraction", "absorption"):
            real_within(name, getattr(self, name), 0, 1)
        pack = _first_masks(self.population, n_bits, rng)
        merits = merit(pack)
        yield
        for _ in range(self.iterations):
            tried = self._nudged(pack, rng)
            _keep_better(pack, merits, tried, merit(tried))
            distances = (pack[:, None] != pack).sum(axis=2)
            seen = (merits > merits[:, None]) & (distances <= n_bits / 2)
            peers = np.where(seen, merits, -np.inf).argmax(axis=1)
            nearness = np.exp(-self.absorption * distances[np.arange(len(pack)), peers] ** 2)
            attraction = self.least_attraction + (1 - self.least_attraction) * nearness
            approached = np.where(rng.random(pack.shape) < attraction[:, None], pack[peers], pack)
            pack = np.where(seen.any(axis=1)[:, None], approached, self._nudged(pack, rng))
            escaping = rng.random(len(pack)) < self.escape
            pack[escaping] = _first_masks(escaping.sum(), n_bits, rng)
            merits = merit(pack)
            yield
