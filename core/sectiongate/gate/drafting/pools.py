"""Finds which levers move which parts by group testing: many levers at once, chosen by what is known.

A part that stays still clears every lever of the pool. A part that moves convicts a lever once all
the others of that pool are cleared. Each pool is chosen so that as many parts as possible are about
as likely to move as not, which is when a regeneration tells the most.
"""

from collections.abc import Collection, Hashable, Iterable

import numpy as np
from numpy.typing import NDArray

_Flags = NDArray[np.bool_]
_Chances = NDArray[np.float64]

# The shares of all levers that might move one part.
_DENSITIES = np.geomspace(0.0005, 0.5, 16)
# Up to so many levers, pools often take more runs than trying each by itself.
_FEW_LEVERS = 12


class Pools:
    """Levers are numbered from 0. A lever that breaks the model by itself is not tried again."""

    def __init__(self, lever_count: int) -> None:
        self._count = lever_count
        self._pools: _Flags = np.zeros((0, lever_count), bool)
        self._moved: list[Collection[Hashable]] = []
        self._crashes: list[_Flags] = []
        self.breaking: list[int] = []

    def note(self, pool: Iterable[int], moved: Collection[Hashable] | None) -> None:
        """`moved` is None when the model gave no geometry."""
        flags = np.isin(np.arange(self._count), list(pool))
        if moved is not None:
            self._pools = np.vstack([self._pools, flags])
            self._moved.append(moved)
        elif flags.sum() == 1:
            self.breaking.append(int(flags.argmax()))
        else:
            self._crashes.append(flags)

    def drivers(self, part: Hashable) -> list[int]:
        """Complete once there is no next pool."""
        return np.flatnonzero(self._standing(self._outcomes(part))[0]).tolist()

    def next_pool(self) -> list[int]:
        """Empty when every lever is settled for every part."""
        if not self._moved and not self._crashes and not self.breaking:
            return list(range(self._count))
        # The part that has never moved stands for those that have yet to appear.
        outcomes = {self._outcomes(part) for part in set().union(*self._moved)} | {self._outcomes(None)}
        chances = np.array([self._chances(outcome) for outcome in sorted(outcomes)])
        chances[:, self.breaking] = 0
        unsettled = (chances > 0) & (chances < 1)
        levers = np.flatnonzero(unsettled.any(axis=0))
        if self._count <= _FEW_LEVERS:
            return [int(lever) for lever in levers[:1]]
        chances = np.vstack([chances[unsettled.any(axis=1)], self._crash_chances()])[:, levers]
        return [int(levers[at]) for at in _most_telling(chances.T, len(self._moved) + len(self._crashes))]

    def _outcomes(self, part: Hashable) -> tuple[bool, ...]:
        return tuple(part in moved for moved in self._moved)

    def _standing(self, outcomes: tuple[bool, ...]) -> tuple[_Flags, _Flags, _Flags]:
        """The convicted levers, the cleared ones, and the suspects of each unexplained move."""
        moved = np.array(outcomes, bool)
        cleared = np.logical_or.reduce(self._pools[~moved])
        suspects = self._pools[moved] & ~cleared
        convicted = np.logical_or.reduce(suspects[suspects.sum(axis=1) == 1])
        return convicted, cleared, suspects[suspects.any(axis=1) & ~(suspects & convicted).any(axis=1)]

    def _chances(self, outcomes: tuple[bool, ...]) -> _Chances:
        """Roughly how likely each lever is to move the part."""
        convicted, cleared, suspects = self._standing(outcomes)
        hits = 1 - (1 - _DENSITIES) ** suspects.sum(axis=1, keepdims=True)
        evidence = convicted.sum() * np.log(_DENSITIES) + cleared.sum() * np.log1p(-_DENSITIES)
        # Few parts have fewer drivers than one or more than ten.
        evidence += np.log(hits).sum(axis=0) - np.log(_DENSITIES * self._count / 3) ** 2
        best = evidence.argmax()
        chances = _DENSITIES[best] * (suspects / hits[:, [best]]).max(axis=0, initial=1)
        return np.where(convicted, 1.0, np.where(cleared, 0.0, chances))

    def _crash_chances(self) -> _Chances:
        """The levers of a pool that crashed add up to 1, so that it is never tried again."""
        chances, innocent = np.zeros(self._count), self._pools.any(axis=0)
        for pool in self._crashes:
            if not pool[self.breaking].any():
                suspects = pool & ~innocent if (pool & ~innocent).any() else pool
                chances = np.maximum(chances, suspects / suspects.sum())
        return chances


def _worth(chances: _Chances) -> float:
    chances = np.minimum(chances, 1)
    doubt = chances * (1 - chances)
    return float(doubt[:-1].sum() * (1 - chances[-1]) + doubt[-1])


def _most_telling(chances: _Chances, seed: int) -> list[int]:
    """A choice of rows. Each column is a part, but for the last, which is the model's crashing."""
    # Unlikely levers go first, since many can be cleared at once. RandomState never changes its sequence.
    shuffled = np.random.RandomState(seed).permutation(len(chances))
    order = sorted(shuffled.tolist(), key=lambda lever: round(chances[lever].max(), 9))
    pool: set[int] = set()
    total, worth = np.zeros(chances.shape[1]), 0.0
    for lever in order * 2:
        trial = total - chances[lever] if lever in pool else total + chances[lever]
        if _worth(trial) > worth + 1e-9:
            pool ^= {lever}
            total, worth = trial, _worth(trial)
    # A lever by itself is always settled.
    return sorted(pool) or order[:1]
