"""Sorts loose 3D curves into sections: which share a plane, its axes, and the order of the planes."""

from __future__ import annotations

from collections.abc import Sequence
from math import dist, hypot
from typing import NamedTuple

from sectiongate_bridge.planes import Plane, Vector, cross, dot, minus, mm_per, plane_of, times

# Curves this near a section's plane belong to it, and the core reports how far off they are.
SAME_PLANE_MM = 50.0
# Enough points to fix the plane of an arc, a circle or an S.
SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
_EAST, _NORTH, _UP = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


class Trace(NamedTuple):
    """One curve, by its points at SHARES, with whatever else the host knows of its place."""

    points: Sequence[Vector]
    label: str = ""  # curves with different labels never share a section
    own_plane: Plane | None = None  # of its family or view, whose origin and axes the section takes
    drawn_normal: Vector | None = None  # of its work plane, which counts only for a lone straight line


class Section(NamedTuple):
    plane: Plane
    positions: list[int]  # of its traces
    centre: Vector
    label: str
    has_own_axes: bool


def group_sections(traces: Sequence[Trace], unit: str) -> list[Section]:
    """In order along the run, from the end that lies furthest west, south or down.

    A section without axes of its own has y up, x level and the model's origin as its own.
    """
    reach = SAME_PLANE_MM / mm_per(unit)
    pieces = [(_spanned(points := _points(traces, piece)), piece, points) for piece in _pieces(traces, unit)]
    sections: list[Section] = []
    # The largest piece fixes a plane best, so the others join it.
    for spanned, piece, points in sorted(pieces, key=lambda item: -hypot(*item[0])):
        first = traces[piece[0]]
        if home := _home(sections, first.label, points, reach):
            home.positions.extend(piece)
            continue
        centre = _centre(points)
        plane = first.own_plane or upright_plane(_normal(spanned, first, unit), centre, unit)
        sections.append(Section(plane, piece, centre, first.label, first.own_plane is not None))
    ordered: list[Section] = []
    for section in _in_order(sections):
        section.positions.sort()
        section = section._replace(label=max(traces[position].label for position in section.positions))
        plane = section.plane
        # On a bend, x must keep to the same side of the run.
        if ordered and not section.has_own_axes and dot(plane.normal, ordered[-1].plane.normal) < 0:
            section = section._replace(
                plane=plane_of(plane.origin, times(plane.x_axis, -1), plane.y_axis, unit)
            )
        ordered.append(section)
    return ordered


def upright_plane(normal: Vector, through: Vector, unit: str) -> Plane:
    """As seen from the south, or from the east if it faces that way more; a level plane as on plan."""
    normal = times(normal, 1 / hypot(*normal))
    origin = times(normal, dot(through, normal))
    if hypot(*normal[:2]) < 1e-6:
        return plane_of(origin, minus(_EAST, times(normal, normal[0])), _NORTH, unit)
    x_axis = cross(_UP, normal)
    if max(x_axis[:2], key=abs) < 0:
        x_axis, normal = times(x_axis, -1), times(normal, -1)
    return plane_of(origin, x_axis, cross(normal, x_axis), unit)


def stations_of(sections: Sequence[Section]) -> list[float]:
    """The distance of each section from the first, measured square to the planes."""
    stations = [0.0]
    for before, after in zip(sections, sections[1:]):
        step = minus(after.centre, before.centre)
        stations.append(stations[-1] + sum(abs(dot(step, s.plane.normal)) for s in (before, after)) / 2)
    return stations


def _points(traces: Sequence[Trace], piece: Sequence[int]) -> list[Vector]:
    return [point for position in piece for point in traces[position].points]


def _centre(points: Sequence[Vector]) -> Vector:
    x, y, z = (sum(axis) / len(points) for axis in zip(*points))
    return x, y, z


def _pieces(traces: Sequence[Trace], unit: str) -> list[list[int]]:
    """Curves that meet end to end, or that have the same plane of their own."""
    scale = mm_per(unit)
    keys_of = [
        [(trace.label, trace.own_plane)]
        if trace.own_plane
        else [(trace.label, tuple(round(c * scale) for c in trace.points[end])) for end in (0, -1)]
        for trace in traces
    ]
    at_key: dict[object, list[int]] = {}
    for position, keys in enumerate(keys_of):
        for key in keys:
            at_key.setdefault(key, []).append(position)
    pieces, seen = [], set()
    for position in range(len(traces)):
        if position not in seen:
            seen.add(position)
            piece = [position]
            for member in piece:
                for key in keys_of[member]:
                    fresh = [other for other in dict.fromkeys(at_key.pop(key, ())) if other not in seen]
                    seen.update(fresh)
                    piece.extend(fresh)
            pieces.append(piece)
    return pieces


def _spanned(points: Sequence[Vector]) -> Vector:
    """The normal of a large triangle among the points, twice its area long."""
    a = max(points, key=lambda point: dist(point, points[0]))
    side = minus(max(points, key=lambda point: dist(point, a)), a)
    return max((cross(side, minus(point, a)) for point in points), key=lambda normal: hypot(*normal))


def _normal(spanned: Vector, trace: Trace, unit: str) -> Vector:
    if hypot(*spanned) * mm_per(unit) ** 2 > 1:
        return spanned
    level = cross(minus(trace.points[2], trace.points[0]), _UP)
    return trace.drawn_normal or (level if any(level) else _NORTH)


def _home(sections: Sequence[Section], label: str, points: Sequence[Vector], reach: float) -> Section | None:
    x, y, z = points[0]
    for section in sections:
        (nx, ny, nz), (ox, oy, oz) = section.plane.normal, section.plane.origin
        if (
            abs((x - ox) * nx + (y - oy) * ny + (z - oz) * nz) <= reach
            and (label == section.label or not label or not section.label)
            and all(abs(section.plane.project(point)[2]) <= SAME_PLANE_MM for point in points)
        ):
            return section
    return None


def _in_order(sections: list[Section]) -> list[Section]:
    if not sections:
        return []
    normal = sections[0].plane.normal
    if all(abs(dot(section.plane.normal, normal)) > 0.95 for section in sections):
        run = max(normal, times(normal, -1), key=lambda way: max(way, key=abs))
        # Those in one plane, as drafting views are, keep the order in which they were given.
        return sorted(
            sections, key=lambda section: (round(dot(section.centre, run), 6), min(section.positions))
        )
    # Round a bend no one direction will do, so the run grows from whichever end has the nearest section.
    chain, rest = sections[:1], sections[1:]
    while rest:
        _, end, position = min(
            (dist(chain[end].centre, other.centre), end, position)
            for end in (0, -1)
            for position, other in enumerate(rest)
        )
        chain.insert(len(chain) if end else 0, rest.pop(position))
    return chain if max(minus(chain[-1].centre, chain[0].centre), key=abs) > 0 else chain[::-1]
