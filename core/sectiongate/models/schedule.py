"""Gives each lever of each pool a level, and adds cases until every level has been tried."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import inf
from random import Random

from sectiongate.models.cover import best_pool, bits, cover, mask_of
from sectiongate.models.demands import Demands
from sectiongate.models.levers import Lever
from sectiongate.models.steps import DOWN, UP, Level, range_end, stagger_turns

Setting = dict[int, Level]  # by the lever's position


def schedule(levers: Sequence[Lever], demands: Demands, affordable: int, spare: int) -> list[Setting]:
    """Every pool in both directions, if that is `affordable`. Otherwise every lever still goes both ways.

    While there are fewer than `spare` cases, more are added for the directions and choices that are missing.
    """
    pools, staggers = cover(demands.wanted, affordable), _staggers(levers, demands)
    twice = 2 * len(pools) <= affordable
    settings = _Schedule(levers, demands, pools, twice).settings
    # A clamp under moves_with is likelier than a leak to one side, so it comes first. Where the plan is past
    # its budget anyway, it is looked for whatever that takes.
    spare -= len(staggers)
    _add_missing_ways(settings, levers, demands.must_move, spare if len(settings) <= spare else inf)
    if not twice:
        settings = [{n: _mixed(levers[n], level) for n, level in setting.items()} for setting in settings]
    _add_missing_ways(settings, levers, demands.wanted, spare)
    return settings + staggers


def _mixed(lever: Lever, level: Level) -> Level:
    """Frames that go opposite ways show both directions in one case. The ends of a range keep to theirs."""
    mixes = level.kind == "step" and len(lever.knobs) > 1 and levels_of(lever) == [UP, DOWN]
    return Level("mixed", level.number) if mixes else level


def _ways(level: Level) -> tuple[Level, ...]:
    if level.kind == "turn":
        return (level,)
    return (UP, DOWN) if level.kind == "mixed" else (Level("step", level.number),)


def _add_missing_ways(
    settings: list[Setting], levers: Sequence[Lever], demands: Mapping[int, int], most: float
) -> None:
    """Each demand is to be met with its lever going up, going down, and at each of its choices."""
    if len(settings) >= most or not demands:
        return
    able: dict[Level, int] = defaultdict(int)
    for position, lever in enumerate(levers):
        for way in levels_of(lever) if option_count(lever) else _directions(lever):
            able[way] |= 1 << position
    missing = {way: {q: w & mask & ~q for q, w in demands.items()} for way, mask in able.items()}

    def strike(setting: Setting) -> None:
        pool = mask_of(setting)
        for way, left in missing.items():
            going = mask_of(lever for lever, level in setting.items() if way in _ways(level))
            missing[way] = {q: rest for q, w in left.items() if (rest := w if q & pool else w & ~going)}

    for setting in settings:
        strike(setting)
    chance = Random(0)
    while len(settings) < most and any(missing.values()):
        anyhow: dict[int, int] = defaultdict(int)
        for left in missing.values():
            for quiet, wanted in left.items():
                anyhow[quiet] |= wanted
        pool = best_pool(anyhow.items(), chance)
        votes = Counter(
            (lever, way)
            for way, left in missing.items()
            for quiet, wanted in left.items()
            for lever in bits(0 if quiet & pool else wanted & pool)
        )
        settings.append({lever: way for (lever, way), _ in reversed(votes.most_common())})
        strike(settings[-1])


def _directions(lever: Lever) -> list[Level]:
    """Those in which some knob has room."""
    return [
        way
        for way in (UP, DOWN)
        if any(knob.today != (knob.high if way == UP else knob.low) for knob in lever.knobs)
    ]


def _staggers(levers: Sequence[Lever], demands: Demands) -> list[Setting]:
    """Cases in which only some frames change, so that one which reads another's cells moves out of turn."""
    groups: dict[tuple[str, ...], int] = defaultdict(int)
    for lever in bits(demands.staggered):
        if len(knobs := levers[lever].knobs) > 1:
            groups[tuple(knob.frame for knob in knobs)] |= 1 << lever
    # Levers that divide the frames in different ways would leave a part that they share no turn to rest.
    batches: list[int] = []
    for group in groups.values():
        free = (
            n for n, batch in enumerate(batches) if not any(demands.partners[b] & batch for b in bits(group))
        )
        if (number := next(free, None)) is None:
            batches.append(group)
        else:
            batches[number] |= group
    settings: list[Setting] = []
    for batch in batches:
        by_turn: dict[int, Setting] = defaultdict(dict)
        for lever in bits(batch):
            for turn in set().union(*stagger_turns(len(levers[lever].knobs))):
                by_turn[turn][lever] = Level("stagger", turn)
        settings += [by_turn[turn] for turn in sorted(by_turn)]
    return settings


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
    def __init__(self, levers: Sequence[Lever], demands: Demands, pools: list[int], twice: bool) -> None:
        pools, self._twice = [pool for pool in pools for _ in range(1 + twice)], twice
        self._levers, self._partners = levers, demands.partners
        used = sorted({lever for pool in pools for lever in bits(pool)})
        self._pending = {lever: levels_of(levers[lever]) for lever in used}
        self._choices = mask_of(lever for lever in used if option_count(levers[lever]))
        self._uses: Counter[int] = Counter()
        self._chances = Counter(lever for pool in pools for lever in bits(pool))
        self.settings: list[Setting] = []
        for pool in pools:
            setting = self._for_pool(pool)
            # A pool of nothing but switches has no second direction.
            if not (self.settings and setting == self.settings[-1]):
                self.settings.append(setting)
        while any(self._pending.values()):
            self.settings.append(self._top_up())

    def _for_pool(self, pool: int) -> Setting:
        setting, at_ends = {}, 0
        # Partners cannot be at their ends together, so whoever has the fewest cases to spare goes first.
        for lever in sorted(
            bits(pool), key=lambda n: self._chances[n] - self._uses[n] - len(self._pending[n])
        ):
            pending, use = self._pending[lever], self._uses[lever]
            self._uses[lever] += 1
            if count := option_count(self._levers[lever]):
                level = pending[0] if pending else Level("turn", 1 + use % (count - 1))
            else:
                level = DOWN if (use + lever) % 2 else UP
                if not self._twice and pending and pending[-1].kind == "end":
                    level = Level("step", pending[-1].number)
                end = Level("end", level.number)
                if (
                    (level not in pending or not self._twice)
                    and end in pending
                    and self._shows(lever, end, pool, at_ends)
                ):
                    level, at_ends = end, at_ends | 1 << lever
                elif not self._twice and pending and pending[0].kind == "step":
                    level = pending[0]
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
