"""The one circle that a part lies on."""

from functools import lru_cache
from itertools import groupby, pairwise, starmap
from math import dist, fsum, radians, sin, sqrt

from sectiongate.geometry.curves import Arc, Circle, Part, Point, Polyline, sweep
from sectiongate.geometry.topology import chains

# A rectangle's corners lie on a circle too. Chords stand for one only if there are several,
# and none spans more than a side of a 16-gon.
FEWEST_CORNERS = 5
WIDEST_CHORD_DEG = 22.6
_UNEVEN = 3  # times its longer neighbour: the most that a chord of a sampled arc may be
_EXACT_MM = 1e-6


@lru_cache(maxsize=8192)
def circle_of(part: Part, tolerance_mm: float) -> Circle | None:
    """None unless every arc, and every corner of the straight pieces, is within `tolerance_mm` of it."""
    arcs = [sweep(curve) for curve in part.curves if not isinstance(curve, Polyline)]
    if len(arcs) == len(part.curves) == 1:
        return Circle(arcs[0].center, arcs[0].radius_mm)
    runs = _straight_runs(part)
    points = sorted({corner for run in runs for corner in run})
    if not arcs and len(points) < FEWEST_CORNERS:
        return None
    points += [arc.point(step / 8) for arc in arcs for step in range(9)]
    circle = _through_three(points)
    if circle and _strays_mm(circle, points) > _EXACT_MM:
        circle = _least_squares(points)
    if not circle or _strays_mm(circle, points) > tolerance_mm:
        return None
    return circle if all(_follows(circle, run, tolerance_mm) for run in runs) else None


def _follows(circle: Circle, run: list[Point], tolerance_mm: float) -> bool:
    """Whether its chords stand for an arc. One that is much longer than its neighbours is a flat."""
    chords_mm = [0.0, *starmap(dist, pairwise(run)), 0.0]
    widest_mm = 2 * circle.radius_mm * sin(radians(WIDEST_CHORD_DEG) / 2)
    harmless_mm = sqrt(8 * circle.radius_mm * tolerance_mm)  # it sags by the tolerance
    return all(
        chord_mm <= min(widest_mm, max(harmless_mm, _UNEVEN * max(before_mm, after_mm)))
        for before_mm, chord_mm, after_mm in zip(chords_mm, chords_mm[1:], chords_mm[2:], strict=False)
    )


def _straight_runs(part: Part) -> list[list[Point]]:
    """The corners of each run of straight pieces. A point that only cuts a chord in two is no corner."""
    runs = []
    for chain in chains(part):
        curves = chain.curves
        # A closed chain may start in the middle of a chord; starting it at an arc keeps runs whole.
        first_arc = next((n for n, curve in enumerate(curves) if not isinstance(curve, Polyline)), None)
        if chain.closed and first_arc:
            curves = curves[first_arc:] + curves[:first_arc]
        for _, group in groupby(curves, type):
            points = [point for curve in group if isinstance(curve, Polyline) for point in curve.points]
            if points:
                runs.append(corners(points, closed=chain.closed and first_arc is None))
    return runs


def corners(points: list[Point], closed: bool) -> list[Point]:
    """The points at which a polyline turns, with its ends. A closed one repeats its first corner."""
    kept = points[:1]
    for point in points[1:]:
        if len(kept) > 1 and _between(kept[-2], kept[-1], point):
            kept[-1] = point
        elif dist(kept[-1], point) > _EXACT_MM:
            kept.append(point)
    if closed and len(kept) > 3 and _between(kept[-2], kept[0], kept[1]):
        return [*kept[1:-1], kept[1]]
    return kept


def _between(a: Point, point: Point, b: Point) -> bool:
    span_mm = dist(a, b)
    in_line = abs(_cross(a, b, point)) <= _EXACT_MM * span_mm
    return in_line and max(dist(a, point), dist(point, b)) <= span_mm + _EXACT_MM


def _cross(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _strays_mm(circle: Circle, points: list[Point]) -> float:
    return max(abs(dist(point, circle.center) - circle.radius_mm) for point in points)


def _through_three(points: list[Point]) -> Circle | None:
    # Three points far apart keep more digits on a shallow arc than a fit does.
    first = max(points, key=lambda point: dist(point, points[0]))
    last = max(points, key=lambda point: dist(point, first))
    middle = max(points, key=lambda point: abs(_cross(first, last, point)))
    if abs(_cross(first, last, middle)) <= _EXACT_MM * dist(first, last):
        return None
    arc = sweep(Arc(first, middle, last))
    return Circle(arc.center, arc.radius_mm)


def _least_squares(points: list[Point]) -> Circle | None:
    mean_x, mean_y = (fsum(values) / len(points) for values in zip(*points, strict=True))
    offsets = [(x - mean_x, y - mean_y) for x, y in points]
    xx, yy = fsum(x * x for x, _ in offsets), fsum(y * y for _, y in offsets)
    xy = fsum(x * y for x, y in offsets)
    along_x = fsum(x * (x * x + y * y) for x, y in offsets) / 2
    along_y = fsum(y * (x * x + y * y) for x, y in offsets) / 2
    if (determinant := xx * yy - xy * xy) <= 0:
        return None
    x, y = (along_x * yy - along_y * xy) / determinant, (along_y * xx - along_x * xy) / determinant
    return Circle((mean_x + x, mean_y + y), sqrt(x * x + y * y + (xx + yy) / len(points)))
