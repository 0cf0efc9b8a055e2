"""Pools levers into few cases, so that each is still seen apart from those that could hide it.

Sets of levers are bit masks. A demand {quiet: wanted} asks that each lever of `wanted` moves in some
pool in which no lever of `quiet` does.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from operator import or_
from random import Random

_RESTARTS = 6
_ROUNDS, _ROUNDS_WHEN_JUST_OVER = 4, 30


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def mask_of(levers: Iterable[int]) -> int:
    return sum(1 << lever for lever in levers)


def cover(demands: Mapping[int, int], affordable: int) -> list[int]:
    """Pools that meet every demand, the same on every platform. Most effort goes into being `affordable`."""
    left = unmet(demands, [])
    # Only random() is promised to give the same sequence in every version of Python.
    chance = Random(0)
    pools = []
    while left:
        pools.append(pool := best_pool(left, chance))
        left = unmet(left, [pool])
    while len(pools) > 1 and (fewer := _reworked(demands, pools[:-1], chance, affordable)):
        pools = fewer
    alone = [1 << lever for lever in bits(reduce(or_, pools, 0))]
    return pools if len(pools) < len(alone) else alone


def best_pool(demands: Mapping[int, int], chance: Random) -> int:
    search = _Search(demands)
    return max((search.climb(chance) for _ in range(_RESTARTS)), key=search.score)


def unmet(demands: Mapping[int, int], pools: Sequence[int]) -> dict[int, int]:
    left = {}
    for quiet, wanted in demands.items():
        rest = wanted & ~quiet
        for pool in pools:
            if not quiet & pool and not (rest := rest & ~pool):
                break
        if rest:
            left[quiet] = rest
    return left


def _reworked(
    demands: Mapping[int, int], pools: list[int], chance: Random, affordable: int
) -> list[int] | None:
    """Improves each pool in turn, for what the others leave to it, until they meet every demand."""
    just_over = affordable <= len(pools) < affordable + 3
    for _ in range(_ROUNDS_WHEN_JUST_OVER if just_over else _ROUNDS):
        for number, pool in enumerate(pools):
            left = unmet(demands, pools[:number] + pools[number + 1 :])
            pools[number] = _Search(left).climb(chance, pool)
            if not unmet(left, [pools[number]]):
                return [pool for pool in pools if pool]
    return None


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

    def climb(self, chance: Random, pool: int = 0) -> int:
        """Adds and drops one lever at a time, for as long as that helps."""
        levers = sorted(self.wants, key=lambda _: chance.random())
        quiet, wanted = self.quiet, self.wanted
        pool &= mask_of(levers)
        unspoilt = mask_of(number for number, mask in enumerate(quiet) if not mask & pool)
        improved = True
        while improved:
            improved = False
            for lever in levers:
                others = pool & ~(1 << lever)
                spoilt = [number for number in self.spoils.get(lever, ()) if not quiet[number] & others]
                gain = (self.wants[lever] & unspoilt).bit_count()
                gain -= sum([(wanted[number] & others).bit_count() for number in spoilt])
                gain = gain if pool == others else -gain
                # A step that neither helps nor harms may open the way to one that helps.
                if gain > 0 or (gain == 0 and chance.random() < 0.5):
                    pool ^= 1 << lever
                    unspoilt ^= mask_of(spoilt)
                    improved = improved or gain > 0
        return pool
