"""Pools levers into few cases, so that each is still seen apart from those that could hide it.

Sets of levers are bit masks. A demand {quiet: wanted} asks that each lever of `wanted` moves in some
pool in which no lever of `quiet` does.
"""

from collections.abc import Iterator, Mapping
from random import Random

_RESTARTS = 6


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def cover(demands: Mapping[int, int]) -> list[int]:
    """Pools that meet every demand. The same on every platform."""
    left = {quiet: wanted & ~quiet for quiet, wanted in demands.items() if wanted & ~quiet}
    # Only random() is promised to give the same sequence in every version of Python.
    chance = Random(0)
    pools = []
    while left:
        search = _Search(left)
        pool = max((search.climb(chance) for _ in range(_RESTARTS)), key=search.score)
        pools.append(pool)
        left = {quiet: rest for quiet, wanted in left.items() if (rest := _unmet(quiet, wanted, pool))}
    return pools


def _unmet(quiet: int, wanted: int, pool: int) -> int:
    return wanted if quiet & pool else wanted & ~pool


class _Search:
    """Looks for the one pool that meets the most of what is left."""

    def __init__(self, demands: Mapping[int, int]) -> None:
        self.quiet, self.wanted = list(demands), list(demands.values())
        # For each lever, the demands that want it (as a mask) and those that it would spoil.
        self.wants: dict[int, int] = {}
        self.spoils: dict[int, list[int]] = {}
        for number, (quiet, wanted) in enumerate(demands.items()):
            for lever in bits(wanted):
                self.wants[lever] = self.wants.get(lever, 0) | 1 << number
            for lever in bits(quiet):
                self.spoils.setdefault(lever, []).append(number)

    def score(self, pool: int) -> int:
        pairs = zip(self.quiet, self.wanted, strict=True)
        return sum((wanted & pool).bit_count() for quiet, wanted in pairs if not quiet & pool)

    def climb(self, chance: Random) -> int:
        """Adds and drops one lever at a time, for as long as that helps."""
        levers = sorted(self.wants, key=lambda _: chance.random())
        quiet, wanted = self.quiet, self.wanted
        pool, unspoilt = 0, (1 << len(quiet)) - 1
        improved = True
        while improved:
            improved = False
            for lever in levers:
                others = pool & ~(1 << lever)
                spoilt = [number for number in self.spoils.get(lever, ()) if not quiet[number] & others]
                gain = (self.wants[lever] & unspoilt).bit_count()
                gain -= sum([(wanted[number] & others).bit_count() for number in spoilt])
                if gain > 0 if pool == others else gain < 0:
                    pool ^= 1 << lever
                    unspoilt ^= sum(1 << number for number in spoilt)
                    improved = True
        return pool
