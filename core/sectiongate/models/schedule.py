"""Gives each lever of each pool a level, and adds cases until every level has been tried."""

from collections import Counter
from collections.abc import Sequence

from sectiongate.models.cover import AFFORDABLE_CASES, bits, cover, mask_of
from sectiongate.models.demands import Demands
from sectiongate.models.levers import Lever
from sectiongate.models.steps import DOWN, UP, Level, range_end

Setting = dict[int, Level]  # by the lever's position


def schedule(levers: Sequence[Lever], demands: Demands) -> list[Setting]:
    """Every pool in both directions, if that is affordable. Otherwise every lever still goes both ways."""
    pools = cover(demands.wanted)
    if 2 * len(pools) <= AFFORDABLE_CASES:
        return _Schedule(levers, demands, [pool for pool in pools for _ in range(2)]).settings
    settings = _Schedule(levers, demands, pools).settings
    # Only a lever that has the part to itself shows whether moves_with holds in that direction.
    for level in (UP, DOWN):
        unseen = dict(demands.must_move)
        for setting in settings:
            pool = mask_of(setting)
            going = mask_of(lever for lever, taken in setting.items() if _goes(taken, level.number))
            unseen = {quiet: left if quiet & pool else left & ~going for quiet, left in unseen.items()}
        more = cover(unseen)[: max(AFFORDABLE_CASES - len(settings), 0)]
        settings += [dict.fromkeys(bits(pool), level) for pool in more]
    return settings


def _goes(level: Level, sign: int) -> bool:
    return level.kind == "turn" or (level.kind != "stagger" and level.number == sign)


def option_count(lever: Lever) -> int:
    return max(len(knob.options) for knob in lever.knobs)


def levels_of(lever: Lever) -> list[Level]:
    """Those that must each be tried once. The end of a range stands in for the step toward it."""
    if count := option_count(lever):
        return [Level("turn", onward) for onward in range(1, count)]
    ends = [sign for sign in (1, -1) if any(range_end(knob, sign) is not None for knob in lever.knobs)]
    steps = [level for level in (UP, DOWN) if level.number not in ends]
    return (steps or [UP]) + [Level("end", sign) for sign in ends]


class _Schedule:
    def __init__(self, levers: Sequence[Lever], demands: Demands, pools: list[int]) -> None:
        self._levers, self._partners = levers, demands.partners
        used = sorted({lever for pool in pools for lever in bits(pool)})
        self._pending = {lever: levels_of(levers[lever]) for lever in used}
        self._choices = mask_of(lever for lever in used if option_count(levers[lever]))
        self._uses: Counter[int] = Counter()
        self.settings: list[Setting] = []
        for pool in pools:
            setting = self._for_pool(pool)
            # A pool of nothing but switches has no second direction.
            if not (self.settings and setting == self.settings[-1]):
                self.settings.append(setting)
        while any(self._pending.values()):
            self.settings.append(self._top_up())
        # Counts and choices take the same step in every frame, so only some frames move in these.
        whole = [lever for lever in used if option_count(levers[lever]) or levers[lever].knobs[0].grain]
        for bit in range(max(((len(levers[lever].knobs) - 1).bit_length() for lever in whole), default=0)):
            staggered = (lever for lever in whole if len(levers[lever].knobs) > 1 << bit)
            self.settings.append(dict.fromkeys(staggered, Level("stagger", bit)))

    def _for_pool(self, pool: int) -> Setting:
        setting, at_ends = {}, 0
        for lever in bits(pool):
            pending, use = self._pending[lever], self._uses[lever]
            self._uses[lever] += 1
            if count := option_count(self._levers[lever]):
                level = pending[0] if pending else Level("turn", 1 + use % (count - 1))
            else:
                level = DOWN if (use + lever) % 2 else UP
                end = Level("end", level.number)
                if level not in pending and end in pending and self._shows(lever, end, pool, at_ends):
                    level, at_ends = end, at_ends | 1 << lever
            if level in pending and self._shows(lever, level, pool, at_ends):
                pending.remove(level)
            setting[lever] = level
        return setting

    def _shows(self, lever: int, level: Level, pool: int, at_ends: int) -> bool:
        """Whether the level counts as tried among these others.

        A choice needs its parts to itself, a switch may take a part away, and two ranges that are each
        legal need not be legal at their ends together.
        """
        hiding = pool if level.kind == "turn" else pool & self._choices
        return not self._partners[lever] & (hiding | (at_ends if level.kind == "end" else 0))

    def _top_up(self) -> Setting:
        setting: Setting = {}
        pool = at_ends = barred = 0
        for lever, pending in self._pending.items():
            if pending and not barred >> lever & 1 and self._shows(lever, pending[0], pool, at_ends):
                setting[lever] = level = pending.pop(0)
                pool |= 1 << lever
                at_ends |= (level.kind == "end") << lever
                barred |= self._partners[lever] if level.kind == "turn" else 0
        return setting
