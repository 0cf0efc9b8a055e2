"""Curves, parts and frames: immutable, in millimetres, x to the right and y up."""

from collections.abc import Iterable, Sequence
from math import atan2, ceil, cos, hypot, pi, sin, sqrt, tau
from typing import NamedTuple

import msgspec

Point = tuple[float, float]
Vector3 = tuple[float, float, float]


class Polyline(msgspec.Struct, frozen=True, gc=False):
    """Closed when the last point repeats the first."""

    points: tuple[Point, ...]
    accuracy_mm: float = 0.0  # above zero when the points were sampled from a smooth curve


class Arc(msgspec.Struct, frozen=True, gc=False):
    start: Point
    middle: Point  # any point between the ends, not in line with them
    end: Point


class Circle(msgspec.Struct, frozen=True, gc=False):
    center: Point
    radius_mm: float


Curve = Polyline | Arc | Circle


class Part(msgspec.Struct, frozen=True, cache_hash=True, dict=True):
    """Its __dict__ keeps what has been measured on it, for every check and case that comes to it again."""

    curves: tuple[Curve, ...]
    members: tuple[str, ...] = ()  # each curve's member, where the snapshot names them
    # Where each curve came from: a Revit UniqueId, or "<file hash>:<handle>" for a DXF entity.
    ids: tuple[str, ...] = ()
    off_plane_mm: float = 0.0  # how far the host's curves strayed from the frame's plane
    # Why the model's curves could not be used, such as a NaN. The part then has none.
    defect: str = ""


class Plane(msgspec.Struct, frozen=True):
    """Where a frame stands in 3D. The axes are unit vectors at right angles."""

    origin: Vector3
    x_axis: Vector3
    y_axis: Vector3


class Frame(msgspec.Struct, frozen=True):
    parts: dict[str, Part]
    station_mm: float | None = None
    plane: Plane | None = None


class Sweep(NamedTuple):
    """An arc or a circle by its centre. `turn_rad` is positive anticlockwise."""

    center: Point
    radius_mm: float
    start_rad: float
    turn_rad: float

    def point(self, share: float) -> Point:
        angle = self.start_rad + share * self.turn_rad
        return self.center[0] + self.radius_mm * cos(angle), self.center[1] + self.radius_mm * sin(angle)


def sweep(curve: Arc | Circle) -> Sweep:
    if isinstance(curve, Circle):
        return Sweep(curve.center, curve.radius_mm, 0.0, tau)
    # Working from the start point keeps the digits that survey coordinates would take up.
    x, y = curve.start
    bx, by, cx, cy = curve.middle[0] - x, curve.middle[1] - y, curve.end[0] - x, curve.end[1] - y
    cross = 2 * (bx * cy - by * cx)
    b_squared, c_squared = bx * bx + by * by, cx * cx + cy * cy
    ux, uy = (cy * b_squared - by * c_squared) / cross, (bx * c_squared - cx * b_squared) / cross
    start_rad = atan2(-uy, -ux)
    anticlockwise_rad = (atan2(cy - uy, cx - ux) - start_rad) % tau
    turn_rad = anticlockwise_rad if cross > 0 else anticlockwise_rad - tau
    return Sweep((x + ux, y + uy), hypot(ux, uy), start_rad, turn_rad)


def ends(curve: Curve) -> tuple[Point, Point]:
    """First and last point; the same point twice for a closed curve."""
    if isinstance(curve, Polyline):
        return curve.points[0], curve.points[-1]
    if isinstance(curve, Arc):
        return curve.start, curve.end
    point = (curve.center[0] + curve.radius_mm, curve.center[1])
    return point, point


class Bounds(NamedTuple):
    min_x: float
    min_y: float
    max_x: float
    max_y: float


def bounds_of(curves: Iterable[Curve]) -> Bounds:
    """Of at least one curve. Exact for arcs."""
    xs, ys = zip(*[point for curve in curves for point in _extremes(curve)], strict=True)
    return Bounds(min(xs), min(ys), max(xs), max(ys))


def _extremes(curve: Curve) -> Sequence[Point]:
    if isinstance(curve, Polyline):
        return curve.points
    if isinstance(curve, Circle):
        (x, y), radius = curve.center, curve.radius_mm
        return (x - radius, y - radius), (x + radius, y + radius)
    (x, y), radius, start_rad, turn_rad = sweep(curve)
    lowest_rad = min(start_rad, start_rad + turn_rad)
    compass = ((x + radius, y), (x, y + radius), (x - radius, y), (x, y - radius))
    passed = [point for n, point in enumerate(compass) if (n * pi / 2 - lowest_rad) % tau <= abs(turn_rad)]
    return [curve.start, curve.end, *passed]


# Keeps a model in the wrong unit from asking for millions of points.
MAX_CHORDS = 20_000


def flatten(curve: Curve, sag_mm: float) -> tuple[Point, ...]:
    """Points on the curve whose chords stay within `sag_mm` of it. The ends are exact."""
    if isinstance(curve, Polyline):
        return curve.points
    arc = sweep(curve)
    chord_rad = min(sqrt(8 * sag_mm / arc.radius_mm), tau / 8)
    count = min(max(2, ceil(abs(arc.turn_rad) / chord_rad)), MAX_CHORDS)
    first, last = ends(curve)
    (x, y), radius_mm, start_rad, turn_rad = arc
    angles = [start_rad + step / count * turn_rad for step in range(1, count)]
    return (first, *[(x + radius_mm * cos(angle), y + radius_mm * sin(angle)) for angle in angles], last)
