"""The properties of a part. How it is cut into curves, and their order and direction, never matter."""

from collections.abc import Callable
from itertools import pairwise
from math import dist, fsum, sin

from sectiongate.geometry.circles import circle_of
from sectiongate.geometry.curves import Bounds, Circle, Curve, Part, Point, Polyline, bounds_of, ends, sweep
from sectiongate.geometry.topology import Chain, chains, members

# How far from one circle a part may stray and still have a radius: the default for a dimension.
ON_CIRCLE_MM = 0.5


_OF_BOUNDS: dict[str, Callable[[Bounds], float]] = {
    "width": lambda box: box.max_x - box.min_x,
    "height": lambda box: box.max_y - box.min_y,
    "min_x": lambda box: box.min_x,
    "max_x": lambda box: box.max_x,
    "min_y": lambda box: box.min_y,
    "max_y": lambda box: box.max_y,
    "center_x": lambda box: (box.min_x + box.max_x) / 2,
    "center_y": lambda box: (box.min_y + box.max_y) / 2,
}
_OF_CIRCLE: dict[str, Callable[[Circle], float]] = {
    "radius": lambda circle: circle.radius_mm,
    "diameter": lambda circle: 2 * circle.radius_mm,
    "arc_center_x": lambda circle: circle.center[0],
    "arc_center_y": lambda circle: circle.center[1],
}
# Each with its unit.
PROPERTIES: dict[str, str] = dict.fromkeys([*_OF_BOUNDS, *_OF_CIRCLE, "length"], "mm") | {
    "area": "mm²",
    "count": "",
}


def measure(part: Part, property_name: str) -> float | None:
    """None when the part is empty, or lies on no one circle, or encloses no area."""
    known: dict[str, float | None] = part.__dict__
    if property_name not in known:
        known[property_name] = _measured(part, property_name)
    return known[property_name]


def _measured(part: Part, property_name: str) -> float | None:
    if not part.curves:
        return None
    if property_name in _OF_BOUNDS:
        return _OF_BOUNDS[property_name](bounds(part))
    if property_name in _OF_CIRCLE:
        circle = circle_of(part, ON_CIRCLE_MM)
        return None if circle is None else _OF_CIRCLE[property_name](circle)
    if property_name == "count":
        return float(len(members(part)))
    return area_mm2(part) if property_name == "area" else length_mm(part)


def accuracy_mm(part: Part) -> float:
    """The coarsest accuracy that any of its sampled curves states."""
    return max((curve.accuracy_mm for curve in part.curves if isinstance(curve, Polyline)), default=0.0)


def bounds(part: Part) -> Bounds:
    """Of a part with at least one curve. Exact for arcs."""
    known: dict[str, Bounds] = part.__dict__
    if "bounds" not in known:
        known["bounds"] = bounds_of(part.curves)
    return known["bounds"]


def curve_length_mm(curve: Curve) -> float:
    if isinstance(curve, Polyline):
        return fsum(map(dist, curve.points, curve.points[1:]))
    arc = sweep(curve)
    return arc.radius_mm * abs(arc.turn_rad)


def length_mm(part: Part) -> float:
    return fsum(map(curve_length_mm, part.curves))


def area_mm2(part: Part) -> float | None:
    """Loops less their holes. None if anything is open, or a loop crosses itself or another."""
    from sectiongate.geometry.shapes import nesting_depths

    loops = chains(part)
    if not all(loop.closed for loop in loops):
        return None
    # Flattening only finds which loop is inside which, so it can be coarse; the areas are exact.
    depths = nesting_depths([loop.points(sag_mm=0.25) for loop in loops])
    if depths is None:
        return None
    return fsum((-1) ** depth * abs(signed_area_mm2(loop)) for loop, depth in zip(loops, depths, strict=True))


def signed_area_mm2(loop: Chain) -> float:
    """Positive for a closed chain that runs anticlockwise."""
    points: list[Point] = []
    doubled = []
    for curve in loop.curves:
        if isinstance(curve, Polyline):
            points += curve.points
        else:
            arc = sweep(curve)
            points += ends(curve)
            doubled.append(arc.radius_mm**2 * (arc.turn_rad - sin(arc.turn_rad)))
    x, y = points[0]
    doubled += [(a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x) for a, b in pairwise(points)]
    return fsum(doubled) / 2
