"""How far a knob is turned. Only exact arithmetic and hashes decide, so a plan is the same everywhere."""

from bisect import bisect
from collections import defaultdict
from functools import cache
from itertools import combinations, count, islice, pairwise
from math import ceil, comb, floor, isfinite
from typing import Literal, NamedTuple
from zlib import crc32

from sectiongate.contract.expressions import Expression, Values, expression
from sectiongate.contract.schema import Contract
from sectiongate.models.levers import Knob
from sectiongate.units import inner_unit

# A step lies between its base and twice that. The base is a share of the value, within limits for each
# kind of unit: enough to stand clear of the tolerances, yet small for a level of 350 m or a bearing of 300°.
_SHARE = 0.02
_BASE_LIMITS = {"mm": (20.0, 100.0), "deg": (0.5, 2.0), "%": (0.002, 0.02), "": (0.02, 1e9)}
_LARGEST_SHARE = 0.2  # when the dimensions follow a parameter so weakly that its step must grow
# The dimension that follows a parameter most strongly should change by this many response tolerances.
_CLEAR = 10
# The others need only be told from frozen: a step that is long enough for them may be no legal design.
_VISIBLE = 3  # times the tighter of their tolerances
_TOWARD_ZERO = 0.45  # of the value, so that a size stays a size
# A length that ends so, in mm, is at least 0.7 mm off every grid of 2, 2.5, 5 or 10 mm.
_OFF_GRID_MM = (0.7, 1.3, 3.3, 6.7, 8.7, 9.3)
_BETWEEN_MM = tuple((below + above) / 2 for below, above in pairwise(_OFF_GRID_MM))


class Level(NamedTuple):
    """One way to turn every knob of a lever."""

    kind: Literal["step", "mixed", "end", "turn", "pick", "stagger"]
    # step: how many usual steps up. mixed: a step, which every second knob takes the other way.
    # end: +1 or -1. turn: how many options onward. pick: which option. stagger: which of stagger_turns.
    number: int


UP, DOWN = Level("step", 1), Level("step", -1)


def shares(label: str, number: int) -> list[float]:
    """Numbers in [0, 1) that differ with the label, and by at least 0.3 from one to the next."""
    mixed = crc32(label.encode()) * 2654435761 % 2**32
    start, stride = mixed / 2**32, 0.3 + 0.4 * (mixed % 9973) / 9973
    return [(start + stride * position) % 1 for position in range(number)]


@cache
def stagger_turns(knob_count: int) -> list[tuple[int, ...]]:
    """For each knob, the turns in which it moves. Any knob stands still in some turn of any other.

    Sets of one size never hold each other, and the middle size needs the fewest turns (Sperner's theorem).
    """
    turns = next(turns for turns in count() if comb(turns, turns // 2) >= knob_count)
    return list(islice(combinations(range(turns), turns // 2), knob_count))


def choose(knob: Knob, level: Level) -> float | str:
    """The option of a choice or a switch."""
    if level.kind == "pick":
        return knob.options[level.number % len(knob.options)]
    onward = level.number if level.kind == "turn" else 1
    place = knob.options.index(knob.today) if knob.today in knob.options else -1
    return knob.options[(place + onward) % len(knob.options)]


def range_end(knob: Knob, sign: int) -> float | None:
    """None where there is none, or the knob stands there already."""
    end = knob.high if sign > 0 else knob.low
    if isfinite(end) and knob.grain:
        end = (floor if sign > 0 else ceil)(round(end / knob.grain, 9)) * knob.grain
    return end if isfinite(end) and (end - float(knob.today)) * sign > 1e-9 else None


class Steps:
    """Sizes steps by the dimensions that they must show in."""

    def __init__(self, contract: Contract) -> None:
        self._units = {name: terms.unit for name, terms in contract.parameters.items()}
        self._dimensions: dict[str, dict[Expression, tuple[float, float]]] = defaultdict(dict)
        for part in contract.parts.values():
            for name, dimension in part.dimensions.items():
                formula = expression(dimension.equals)
                for parameter in formula.names if name != "area" else ():
                    limits, known = dimension.limits(name, None), self._dimensions[parameter]
                    visible, clear = known.get(formula, (1.0, 1.0))
                    known[formula] = max(visible, _VISIBLE * min(limits)), max(clear, _CLEAR * max(limits))

    def base(self, knob: Knob, values: Values) -> float:
        if knob.step or knob.options:
            return knob.step or 0.0
        unit, size = self._units[knob.parameter], abs(float(knob.today))
        least, most = _BASE_LIMITS[inner_unit(unit) or ("%" if unit == "%" else "")]
        if size:
            least = max(min(least, size / 2), least / 4 if unit != "none" else 0.0)
        base = min(max(size * _SHARE, least), most)
        largest = max(size * _LARGEST_SHARE, base if size else base * 8)
        dimensions = self._dimensions[knob.parameter]
        changes = {formula: _change(formula, values, knob, base) for formula in dimensions}
        strongest = max(
            dimensions, key=lambda formula: changes[formula] / dimensions[formula][1], default=None
        )
        for formula, (visible, clear) in dimensions.items():
            wanted = clear if formula is strongest else visible
            # One that even the largest step leaves alone, as in another branch, has no say.
            if changes[formula] < wanted and _change(formula, values, knob, 2 * largest):
                while base < largest and _change(formula, values, knob, base) < wanted:
                    base = min(base * 2, largest)
        return base

    def stepped(self, knob: Knob, step: float, share: float) -> float:
        """A legal value about `step` away, or on the other side where there is no room."""
        today, base, sign = float(knob.today), abs(step), 1 if step > 0 else -1
        if knob.grain:
            return _whole_step(knob, sign, max(round(base * (1 + share) / knob.grain), 1))
        # A stated step is the most that is taken.
        size = base * (0.7 + 0.3 * share if knob.step else 1 + share)
        rooms = {1: knob.high - today, -1: today - knob.low}
        if rooms[sign] < min(size, rooms[-sign]) / 4:
            sign = -sign
        room = rooms[sign]
        if today * sign < 0 and not isfinite(room) and not knob.step:
            room = abs(today) * _TOWARD_ZERO
        size = min(size, room * (0.55 + 0.4 * share))
        value = today + sign * float(f"{size:.4g}")
        if size > 15 and not knob.step and inner_unit(self._units[knob.parameter]) == "mm":
            tens = value // 10 * 10 + round(share / 10 - 0.05, 4)
            snapped = tens + _OFF_GRID_MM[bisect(_BETWEEN_MM, value - tens)]
            value = snapped if abs(snapped - today) < room else value
        return round(value, 9)


def _whole_step(knob: Knob, sign: int, grains: int) -> float:
    today, grain = float(knob.today), knob.grain or 1.0
    # Unless a range says otherwise, a count of one is not taken to none, which would remove its part.
    low = knob.low if isfinite(knob.low) or today < 0 else min(today, grain)
    size = knob.step or grains * grain
    steps = (sign * size, sign * grain, -sign * size, -sign * grain)
    return round(next((today + s for s in steps if low - 1e-9 <= today + s <= knob.high + 1e-9), today), 9)


def _change(formula: Expression, values: Values, knob: Knob, step: float) -> float:
    near = {name: values[name] for name in formula.names}
    before, after = formula.value(near), formula.value(near | {knob.parameter: float(knob.today) + step})
    return 0.0 if before is None or after is None else round(abs(after - before), 6)
