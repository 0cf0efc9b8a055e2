"""How a part's curves connect, whatever their order and direction."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, product
from math import dist
from typing import NamedTuple

from sectiongate.geometry.curves import Arc, Circle, Curve, Part, Point, Polyline, ends, flatten

# Ends this close are one point. It is just inside Revit's vertex tolerance of 0.1595 mm.
JOIN_MM = 0.15
_FEW_ENDS = 12  # up to which comparing all pairs is quicker than a grid


class Chain(NamedTuple):
    """Curves that follow each other, each turned to run the same way."""

    curves: tuple[Curve, ...]
    closed: bool
    positions: tuple[int, ...]  # of those curves in the part

    def points(self, sag_mm: float) -> list[Point]:
        """A closed chain repeats its first point exactly."""
        points = [ends(self.curves[0])[0]]
        for curve in self.curves:
            points += flatten(curve, sag_mm)[1:]
        return [*points[:-1], points[0]] if self.closed else points


def reverse(curve: Curve) -> Curve:
    if isinstance(curve, Polyline):
        return Polyline(curve.points[::-1], curve.accuracy_mm)
    return curve if isinstance(curve, Circle) else Arc(curve.end, curve.middle, curve.start)


@lru_cache(maxsize=8192)
def chains(part: Part, join_mm: float = JOIN_MM) -> tuple[Chain, ...]:
    """Curves joined end to end. A chain stops at a loose end, and where three or more ends meet.

    A closed chain starts with its earliest curve and runs the way that curve does.
    """
    # End 2n is the start of curve n, and 2n + 1 its finish.
    partner = _partners([point for curve in part.curves for point in ends(curve)], join_mm)
    every_end = range(2 * len(part.curves))
    found, used = [], set[int]()
    for first in (*(end for end in every_end if end not in partner), *every_end):
        entries, end = [], first
        while end >= 0 and end // 2 not in used:
            used.add(end // 2)
            entries.append(end)
            end = partner.get(end ^ 1, -1)
        if entries:
            curves = tuple(reverse(part.curves[e // 2]) if e % 2 else part.curves[e // 2] for e in entries)
            found.append(Chain(curves, end == first, tuple(e // 2 for e in entries)))
    return tuple(found)


def _partners(points: list[Point], join_mm: float) -> dict[int, int]:
    at_point = defaultdict(list)
    for end, point in enumerate(points):
        at_point[point].append(end)
    pairs = [(group[0], group[1]) for group in at_point.values() if len(group) == 2]
    loose = {group[0]: point for point, group in at_point.items() if len(group) == 1}
    # Nearest first, so that a very short curve stays in its chain and is not jumped over.
    pairs += [(a, b) for _, a, b in sorted(_near_pairs(loose, join_mm))]
    partner: dict[int, int] = {}
    for a, b in pairs:
        if a not in partner and b not in partner:
            partner[a], partner[b] = b, a
    return partner


def _near_pairs(points: dict[int, Point], within_mm: float) -> Iterator[tuple[float, int, int]]:
    if len(points) <= _FEW_ENDS:
        gaps = ((dist(points[a], points[b]), a, b) for a, b in combinations(points, 2))
        yield from (gap for gap in gaps if gap[0] <= within_mm)
        return
    size_mm = max(within_mm, 1e-6)
    grid: dict[tuple[float, float], list[int]] = {}
    for end, point in points.items():
        column, row = point[0] // size_mm, point[1] // size_mm
        for square in product((column - 1, column, column + 1), (row - 1, row, row + 1)):
            for other in grid.get(square, ()):
                if (gap_mm := dist(point, points[other])) <= within_mm:
                    yield gap_mm, other, end
        grid.setdefault((column, row), []).append(end)


@lru_cache(maxsize=8192)
def members(part: Part) -> tuple[Part, ...]:
    """The members that the snapshot names; unnamed curves fall into pieces that touch or cross."""
    leader = list(range(len(part.curves)))

    def lead(position: int) -> int:
        while leader[position] != position:
            leader[position] = leader[leader[position]]
            position = leader[position]
        return position

    unnamed = [n for n in range(len(part.curves)) if not (part.members and part.members[n])]
    if len(unnamed) > 1:
        from sectiongate.geometry.shapes import touching

        for a, b in touching([part.curves[n] for n in unnamed], JOIN_MM):
            leader[lead(unnamed[a])] = lead(unnamed[b])
    groups: dict[str | int, list[int]] = defaultdict(list)
    for n in range(len(part.curves)):
        groups[(part.members and part.members[n]) or lead(n)].append(n)
    return tuple(
        Part(
            tuple(part.curves[n] for n in group),
            part.members and tuple(part.members[n] for n in group),
            part.ids and tuple(part.ids[n] for n in group),
        )
        for group in groups.values()
    )
