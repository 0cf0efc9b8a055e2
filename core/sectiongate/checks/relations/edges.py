"""A part as whole lines and arcs, however it was cut. Points are complex numbers: x + y * 1j."""

from cmath import phase, rect
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from math import copysign, dist, radians, tau
from typing import NamedTuple

from sectiongate.contract.relations import POLICY
from sectiongate.geometry.circles import corners
from sectiongate.geometry.curves import Arc, Curve, Part, Point, Polyline, ends, sweep
from sectiongate.geometry.measure import curve_length_mm
from sectiongate.geometry.topology import JOIN_MM, chains

_SAME_CIRCLE_MM = 1e-4


class Edge(NamedTuple):
    """A line, or an arc where `radius_mm` is above zero."""

    start: complex
    end: complex
    center: complex = 0j
    radius_mm: float = 0.0
    turn_rad: float = 0.0

    @property
    def length_mm(self) -> float:
        return self.radius_mm * abs(self.turn_rad) if self.radius_mm else abs(self.end - self.start)

    def heading(self, point: complex) -> complex:
        """The unit direction of travel at a point on the edge."""
        if self.radius_mm:
            return rect(1, phase((point - self.center) * 1j * self.turn_rad))
        return rect(1, phase(self.end - self.start))

    def reach_mm(self, point: complex) -> float:
        """How far along the edge one of its points lies."""
        if not self.radius_mm or abs(point - self.start) < _SAME_CIRCLE_MM:
            return abs(point - self.start)
        turned_rad = phase((point - self.center) / (self.start - self.center)) * copysign(1, self.turn_rad)
        return self.radius_mm * (turned_rad % tau)


class Stroke(NamedTuple):
    """Edges that follow each other."""

    edges: tuple[Edge, ...]
    closed: bool

    def arc_behind(self, position: int) -> Edge | None:
        """The circle of which this edge is one of three or more chords."""
        count, fits = len(self.edges), []
        if not self.edges[position].radius_mm and count >= 3:
            for first in (position - 1, position, position - 2):
                if self.closed or 0 <= first <= count - 3:
                    chords = [self.edges[(first + step) % count] for step in range(3)]
                    if fit := _arc_of_chords(chords, through_last=first == position - 2):
                        fits.append(fit)
        return min(fits, key=lambda fit: fit[0])[1] if fits else None

    def smooth_heading(self, position: int, point: complex) -> complex:
        """The direction at a point of one edge. Chords of a circle have the circle's direction."""
        return (self.arc_behind(position) or self.edges[position]).heading(point)


def xy(point: complex) -> Point:
    return float(point.real), float(point.imag)


def bend_rad(before: Edge, after: Edge) -> float:
    """The turn from one edge into the next, positive anticlockwise."""
    return phase(after.heading(after.start) / before.heading(before.end))


def _arc_of_chords(chords: Sequence[Edge], through_last: bool) -> tuple[float, Edge] | None:
    """How far one of three chords strays from the arc through the other two, and that arc."""
    first, second, third = chords
    if first.radius_mm or second.radius_mm or third.radius_mm:
        return None
    bends = bend_rad(first, second), bend_rad(second, third)
    sharpest_rad = max(map(abs, bends))
    if bends[0] * bends[1] < 1e-12 or sharpest_rad > radians(POLICY.chord_turn_deg):
        return None
    through, spare = (first.start, first.end, second.end), third.end
    if through_last:
        through, spare = (second.start, second.end, third.end), first.start
    center, radius_mm, _, turn_rad = sweep(Arc(*map(xy, through)))
    stray_mm, allowed_mm = abs(abs(spare - complex(*center)) - radius_mm), POLICY.dimension_mm
    if sharpest_rad <= radians(POLICY.chord_turn_deg) / 2:
        # Gentle bends that are nearly alike are a curve too: an ellipse, or an arc with rounded coordinates.
        shortest_mm = min(chord.length_mm for chord in chords)
        allowed_mm = max(allowed_mm, POLICY.curvature_share * shortest_mm * min(map(abs, bends)))
    arc = Edge(through[0], through[2], complex(*center), radius_mm, turn_rad)
    return (stray_mm, arc) if stray_mm <= allowed_mm else None


def has_extent(part: Part) -> bool:
    """Whether it has any stroke."""
    return bool(part.curves) and (curve_length_mm(part.curves[0]) > 1 or bool(strokes(part)))


@lru_cache(maxsize=4096)
def strokes(part: Part) -> tuple[Stroke, ...]:
    """Pieces of one line or of one arc are joined again, and specks are left out."""
    if len(part.curves) == 1:
        found = [_stroke(part.curves, dist(*ends(part.curves[0])) <= JOIN_MM)]
    else:
        found = [_stroke(chain.curves, chain.closed) for chain in chains(part)]
    # A speck's ends meet, which would make it a loop of one point. GEOS crashes on those.
    return tuple(stroke for stroke in found if sum(edge.length_mm for edge in stroke.edges) > 2 * JOIN_MM)


def _stroke(curves: Sequence[Curve], closed: bool) -> Stroke:
    edges: list[Edge] = []
    for kind, group in groupby(curves, type):
        points: list[Point] = []
        for curve in group:
            if isinstance(curve, Polyline):
                # Each curve starts where the last one ended, so a tiny gap adds no edge.
                points += curve.points[bool(points) :]
                continue
            center, radius_mm, _, turn_rad = sweep(curve)
            start, end = ends(curve)
            arc = Edge(complex(*start), complex(*end), complex(*center), radius_mm, turn_rad)
            if edges and (whole := _joined(edges[-1], arc)):
                edges[-1] = whole
            else:
                edges.append(arc)
        if kind is Polyline:
            edges += [Edge(complex(*a), complex(*b)) for a, b in pairwise(corners(points, closed=False))]
    if closed and len(edges) > 1 and (whole := _joined(edges[-1], edges[0])):
        edges = [whole, *edges[1:-1]]
    if closed and len(edges) == 1 and edges[0].radius_mm and abs(edges[0].turn_rad) > tau / 2:
        # A circle has no start of its own.
        _, _, center_point, radius_mm, _ = edges[0]
        edges = [Edge(center_point + radius_mm, center_point + radius_mm, center_point, radius_mm, tau)]
    return Stroke(tuple(edges), closed)


def _joined(before: Edge, after: Edge) -> Edge | None:
    if before.radius_mm or after.radius_mm:
        apart_mm = abs(before.center - after.center) + abs(before.radius_mm - after.radius_mm)
        if apart_mm < _SAME_CIRCLE_MM and before.turn_rad * after.turn_rad > 0:
            return before._replace(end=after.end, turn_rad=before.turn_rad + after.turn_rad)
    elif len(corners([xy(before.start), xy(before.end), xy(after.end)], closed=False)) == 2:
        return Edge(before.start, after.end)
    return None
