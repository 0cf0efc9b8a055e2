"""Pools levers into few cases, so that each is still seen apart from those that could hide it.

Sets of levers are bit masks. A demand {quiet: wanted} asks that each lever of `wanted` moves in some
pool in which no lever of `quiet` does.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from operator import or_
from random import Random

_RESTARTS = 6
_ROUNDS, _MOST_ROUNDS = 4, 100
_WITHIN_REACH = 8  # pools too many, at which a long search may still get down to what is affordable

_Pairs = Collection[tuple[int, int]]  # quiet and wanted; a demand that is there twice weighs double


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def mask_of(levers: Iterable[int]) -> int:
    return sum(1 << lever for lever in levers)


def cover(demands: Mapping[int, int], affordable: int) -> list[int]:
    """Pools that meet every demand, the same on every platform. Most effort goes into being `affordable`."""
    left = _unmet(demands.items(), [])
    # Only random() is promised to give the same sequence in every version of Python.
    chance = Random(0)
    pools = []
    while left:
        pools.append(best_pool(left, chance))
        left = _unmet(left, pools[-1:])
    alone = [1 << lever for lever in bits(reduce(or_, pools, 0))]
    if affordable < len(pools) <= affordable + _WITHIN_REACH:
        pools = _reworked(demands.items(), pools[:affordable], chance, min(len(alone), _MOST_ROUNDS)) or pools
    while len(pools) > 1 and (fewer := _reworked(demands.items(), pools[:-1], chance, _ROUNDS)):
        pools = fewer
    return pools if len(pools) < len(alone) else alone


def best_pool(demands: _Pairs, chance: Random) -> int:
    search = _Search(demands)
    return max((search.climb(chance) for _ in range(_RESTARTS)), key=search.score)


def _unmet(demands: _Pairs, pools: Sequence[int]) -> list[tuple[int, int]]:
    left = []
    for quiet, wanted in demands:
        rest = wanted & ~quiet
        for pool in pools:
            if not quiet & pool and not (rest := rest & ~pool):
                break
        if rest:
            left.append((quiet, rest))
    return left


def _reworked(demands: _Pairs, pools: list[int], chance: Random, rounds: int) -> list[int] | None:
    """Improves each pool in turn, for what the others leave to it, until they meet every demand."""
    weighted = list(demands)
    for done in range(1, rounds + 1):
        for number, pool in enumerate(pools):
            left = _unmet(weighted, pools[:number] + pools[number + 1 :])
            pools[number] = _Search(left).climb(chance, pool)
            if not _unmet(left, [pools[number]]):
                return [pool for pool in pools if pool]
        # What stays unmet weighs more each round, until it pushes aside something that is easier to meet.
        weighted += (stubborn := _unmet(demands, pools))
        # A round mends about one at best.
        if done >= _ROUNDS and sum(wanted.bit_count() for _, wanted in stubborn) > rounds - done:
            break
    return None


class _Search:
    """Looks for the one pool that meets the most of what is left."""

    def __init__(self, demands: _Pairs) -> None:
        self.quiet, self.wanted = [quiet for quiet, _ in demands], [wanted for _, wanted in demands]
        # For each lever, the demands that want it (as a mask) and those that it would spoil.
        self.wants: dict[int, int] = {}
        self.spoils: dict[int, list[int]] = {}
        for number, (quiet, wanted) in enumerate(demands):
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
