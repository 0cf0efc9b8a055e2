"""How far a part has moved. How it is cut into curves, and their order and direction, never matter."""

from functools import lru_cache
from itertools import combinations, starmap
from math import dist, inf, ulp

from sectiongate.geometry.curves import Arc, Circle, Curve, Part, Point, Polyline, sweep
from sectiongate.geometry.measure import accuracy_mm, bounds

# A coordinate is the end of a chain of sums and products, each of which rounds in its last digit.
ROUNDING_STEPS = 16


@lru_cache(maxsize=8192)
def uncertainty_mm(part: Part, cap_mm: float) -> float:
    """How far the curves may be out: their stated accuracy, or rounding far from the origin."""
    reach_mm = max(map(abs, bounds(part)))
    arcs = (_arc_rounding_mm(curve, reach_mm) for curve in part.curves if isinstance(curve, Arc))
    return min(max(accuracy_mm(part), ROUNDING_STEPS * max([ulp(reach_mm), *arcs])), cap_mm)


def _arc_rounding_mm(arc: Arc, reach_mm: float) -> float:
    """An arc magnifies the rounding of its three points when two of them lie close together."""
    _, radius_mm, _, turn_rad = sweep(arc)
    span_mm = radius_mm * min(abs(turn_rad), 2)
    shortest_mm, next_mm, _ = sorted(starmap(dist, combinations((arc.start, arc.middle, arc.end), 2)))
    return max(ulp(radius_mm), ulp(reach_mm) * span_mm**2 / (4 * shortest_mm * next_mm))


def still_limit_mm(before: Part, after: Part, still_mm: float, cap_mm: float) -> float:
    """Two samplings of one curve may each be out by their accuracy."""
    return round(max(still_mm, uncertainty_mm(before, cap_mm) + uncertainty_mm(after, cap_mm)), 15)


def has_moved(before: Part, after: Part, still_mm: float, cap_mm: float) -> bool:
    if before == after or not (before.curves and after.curves):
        return bool(before.curves) != bool(after.curves)
    limit_mm = still_limit_mm(before, after, still_mm, cap_mm)
    return least_displacement_mm(before, after, limit_mm) > limit_mm


def least_displacement_mm(before: Part, after: Part, limit_mm: float) -> float:
    """The displacement, or a quicker figure that is less and yet above `limit_mm`."""
    # No side of the bounding box moves further than the part does, which settles most cases.
    sides_mm = round(max(abs(a - b) for a, b in zip(bounds(before), bounds(after), strict=True)), 9)
    return sides_mm if sides_mm > limit_mm else displacement(before, after)[0]


@lru_cache(maxsize=8192)
def displacement(before: Part, after: Part) -> tuple[float, Point | None]:
    """The farthest that a point of either part lies from the other in mm, and that point.

    Both parts must have curves. Differences in the last digits alone have no place.
    """
    if len(before.curves) == len(after.curves):
        noise_mm = max(map(_point_for_point_mm, before.curves, after.curves))
        if noise_mm < 1e-9:
            return 0.0, None
    from sectiongate.geometry.farthest import farthest

    return max(farthest(after, before), farthest(before, after))


def _point_for_point_mm(a: Curve, b: Curve) -> float:
    if isinstance(a, Polyline) and isinstance(b, Polyline) and len(a.points) == len(b.points):
        return max(map(dist, a.points, b.points))
    if isinstance(a, Arc) and isinstance(b, Arc):
        return max(dist(a.start, b.start), dist(a.middle, b.middle), dist(a.end, b.end))
    if isinstance(a, Circle) and isinstance(b, Circle):
        return dist(a.center, b.center) + abs(a.radius_mm - b.radius_mm)
    return inf
