"""Turns any host's 3D curve into a snapshot curve on a plane.

A curve is known only by its points, never by its type: hosts hand out straight and circular pieces as
plain curves, and Revit's own tessellation is good to 1.6 mm only.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import atan2, ceil, dist, hypot, isfinite, pi, sqrt, tau
from typing import Any, Callable, NamedTuple

from sectiongate_bridge.errors import BridgeError
from sectiongate_bridge.planes import Plane, Vector, cross, dot, minus

ACCURACY_MM = 0.05
# A smooth ring 100 m across needs about 2,500.
MAX_POINTS = 50_000
# Sag is estimated from the neighbouring chords, so aim below the accuracy that is promised.
_AIM_MM = 0.75 * ACCURACY_MM
# Uneven, so that a regular wave cannot pass through all of them and look straight.
_PROBES = [n / 1000 for n in (59, 130, 181, 250, 317, 371, 443, 500, 569, 621, 691, 750, 809, 877, 941)]


class Converted(NamedTuple):
    curve: dict[str, Any]  # as the snapshot has it, in mm
    off_plane_mm: float


def convert_curve(
    evaluate: Callable[[float], Vector],
    plane: Plane,
    length: float | None = None,
    breaks: Callable[[], Iterable[float]] = tuple,
) -> Converted:
    """Lines, arcs and circles come out exact, and all else as points within 0.05 mm of the curve.

    `evaluate` gives the point at a share from 0 to 1 of the curve's parameter range. The host's own
    `length` proves a line in three evaluations and an arc in five. `breaks` gives a spline's knots as
    shares, so that detail between two close knots is not stepped over; it is called only if needed.
    """
    known: dict[float, Vector] = {}

    def points_at(shares: Iterable[float]) -> list[Vector]:
        for share in shares:
            if share not in known:
                known[share] = point = plane.project(evaluate(share))
                if not isfinite(sum(point)):
                    raise BridgeError("A curve has a point that is not a number. Check how it is made.")
        return [known[share] for share in sorted(known)]

    start, end = points = points_at((0.0, 1.0))
    # Survey coordinates leave fewer digits after the point.
    noise_mm = 1e-6 + 1e-14 * (hypot(*plane.origin) * plane.mm_per_unit + hypot(*start))
    shape: _Shape | None = None
    if length is not None:
        length_mm = length * plane.mm_per_unit
        if abs(dist(start, end) - length_mm) <= noise_mm:
            # A slight bow adds almost nothing to the length.
            points = points_at((0.25,))
            shape = _line(points, noise_mm)
        if shape is None:
            points = points_at((0.25, 0.5, 0.75))
            shape = _circular(points, noise_mm)
            if shape and abs(shape.length_mm - length_mm) > noise_mm:
                shape = None
    if shape is None:
        knots = sorted({0.0, 1.0, *(share for share in breaks() if 0 < share < 1)})
        points = points_at(
            [*_PROBES, *(s for a, b in zip(knots, knots[1:]) for s in (a, *_between(a, b, 3)))]
        )
        shape = _line(points, noise_mm) or _circular(points, noise_mm)
    if shape is not None:
        return Converted(shape.curve, max(abs(point[2]) for point in points))
    while more := _finer_shares(sorted(known), points):
        if len(points) + len(more) > MAX_POINTS:
            raise BridgeError(f"A curve needs over {MAX_POINTS} points to be measured. Check the unit.")
        points = points_at(more)
    corners = _without_straight_runs(points, noise_mm)
    if dist(start, end) <= noise_mm:
        corners[-1] = corners[0]
    curve = {"points": [list(point[:2]) for point in corners], "accuracy": ACCURACY_MM}
    return Converted(curve, max(abs(point[2]) for point in points))


class _Shape(NamedTuple):
    curve: dict[str, Any]
    length_mm: float


def _line(points: Sequence[Vector], noise_mm: float) -> _Shape | None:
    start, end = points[0], points[-1]
    if any(_off_chord_mm(point, start, end) > noise_mm for point in points[1:-1]):
        return None
    return _Shape({"points": [list(start[:2]), list(end[:2])]}, dist(start, end))


def _circular(points: Sequence[Vector], noise_mm: float) -> _Shape | None:
    start, end = points[0], points[-1]
    closed = dist(start, end) <= noise_mm
    # The ends of a nearly closed arc are too close together to fix its circle.
    middle, last = points[len(points) // 2], points[len(points) * 3 // 4]
    if dist(start, end) > dist(start, last):
        last = end
    (bx, by, _), (cx, cy, _) = minus(middle, start), minus(last, start)
    twice_area = bx * cy - by * cx
    if abs(twice_area) <= noise_mm * hypot(cx, cy):
        return None
    b_squared, c_squared = bx * bx + by * by, cx * cx + cy * cy
    x = start[0] + (cy * b_squared - by * c_squared) / (2 * twice_area)
    y = start[1] + (bx * c_squared - cx * b_squared) / (2 * twice_area)
    radius_mm = hypot(start[0] - x, start[1] - y)
    if any(abs(hypot(point[0] - x, point[1] - y) - radius_mm) > noise_mm for point in points):
        return None
    angles = [atan2(point[1] - y, point[0] - x) for point in points]
    turn_rad = abs(sum((b - a + pi) % tau - pi for a, b in zip(angles, angles[1:])))
    if turn_rad > tau + 1e-6:
        return None
    if closed:
        return _Shape({"circle": {"center": [x, y], "radius": radius_mm}}, tau * radius_mm)
    return _Shape({"arc": [list(point[:2]) for point in (start, middle, end)]}, turn_rad * radius_mm)


def _finer_shares(shares: Sequence[float], points: Sequence[Vector]) -> list[float]:
    """Where more points are needed, judged by how the chords turn, so that every evaluation is kept."""
    chords = [minus(b, a) for a, b in zip(points, points[1:])]
    lengths = [hypot(*chord) for chord in chords]
    # Entry i is about the corner between chords i and i + 1.
    turns = [atan2(hypot(*cross(a, b)), dot(a, b)) for a, b in zip(chords, chords[1:])]
    bends = [2 * turn / (a + b or 1) for turn, a, b in zip(turns, lengths, lengths[1:])]
    more: list[float] = []
    for i, length_mm in enumerate(lengths):
        near, own = bends[max(i - 2, 0) : i + 2], turns[max(i - 1, 0) : i + 1]
        if len(own) == 2 and max(near) <= 1.3 * min(near):
            pieces = ceil(length_mm * sqrt(max(near) / (8 * _AIM_MM)))
        else:
            # A corner may hide here. It can reach no further than where the neighbouring chords meet.
            reach_mm = length_mm * (sum(own) / 4 if len(own) == 2 else own[0])
            pieces = 2 if reach_mm > _AIM_MM else 1
        if shares[i + 1] - shares[i] > 1e-12:
            more += _between(shares[i], shares[i + 1], min(pieces, 64))
    return more


def _between(first: float, last: float, pieces: int) -> list[float]:
    return [first + (last - first) * step / pieces for step in range(1, pieces)]


def _without_straight_runs(points: Sequence[Vector], noise_mm: float) -> list[Vector]:
    kept = [points[0]]
    for point, following in zip(points[1:], points[2:]):
        if _off_chord_mm(point, kept[-1], following) > noise_mm:
            kept.append(point)
    return [*kept, points[-1]]


def _off_chord_mm(point: Vector, start: Vector, end: Vector) -> float:
    (x, y, z), chord = minus(point, start), minus(end, start)
    along = min(max(dot((x, y, z), chord) / (dot(chord, chord) or 1), 0), 1)
    return hypot(x - along * chord[0], y - along * chord[1], z - along * chord[2])
