"""Frames and parts to and from the snapshot's JSON data."""

from collections.abc import Mapping
from math import dist, hypot, isclose, isfinite
from typing import Any

import msgspec

from sectiongate.errors import GateError, suggest
from sectiongate.geometry.curves import Arc, Circle, Curve, Frame, Part, Plane, Point, Polyline, Vector3
from sectiongate.units import MM_PER

MAX_POINTS = 1_000_000  # in one part
MAX_COORDINATE_MM = 1e12

_SHAPES = 'A curve is a list of [x, y] points, {"arc": [start, middle, end]} or {"circle": {...}}.'


class _CircleData(msgspec.Struct, forbid_unknown_fields=True):
    center: Point
    radius: float


class _CurveData(msgspec.Struct, forbid_unknown_fields=True):
    points: tuple[Point, ...] | None = None
    accuracy: float = 0.0
    arc: tuple[Point, Point, Point] | None = None
    circle: _CircleData | None = None
    member: str | int = ""
    id: str = ""


class _PartData(msgspec.Struct, forbid_unknown_fields=True):
    curves: list[tuple[Point, ...] | _CurveData]
    off_plane: float = 0.0
    defect: str = ""


class _FrameData(msgspec.Struct):
    parts: dict[str, Any]
    station: float | None = None
    plane: Plane | None = None


def parse_part(raw: object, mm_per_unit: float = 1.0) -> Part:
    """Curves that cannot be used give a part with a `defect`, which is a finding and not an error."""
    try:
        data = msgspec.convert(raw if isinstance(raw, dict) else {"curves": raw}, _PartData)
    except msgspec.ValidationError as error:
        return Part((), defect=f"its curves cannot be read ({error}). {_SHAPES}")
    if data.defect:
        return Part((), defect=data.defect)
    items = [item if isinstance(item, _CurveData) else _CurveData(item) for item in data.curves]
    try:
        if sum(len(item.points or ()) for item in items) > MAX_POINTS:
            raise ValueError(f"it has more than the limit of {MAX_POINTS:,} points.")
        if not 0 <= data.off_plane < MAX_COORDINATE_MM:
            raise ValueError("its distance from the plane is not a length.")
        curves = tuple(_curve(item, mm_per_unit) for item in items)
    except ValueError as error:
        return Part((), defect=str(error))
    if curves and all(
        isinstance(c, Polyline) and c.points.count(c.points[0]) == len(c.points) for c in curves
    ):
        return Part((), defect="its curves have no length.")
    members, ids = tuple(str(item.member) for item in items), tuple(item.id for item in items)
    return Part(
        curves, members if any(members) else (), ids if any(ids) else (), data.off_plane * mm_per_unit
    )


def _curve(item: _CurveData, scale: float) -> Curve:
    if (item.points is None) + (item.arc is None) + (item.circle is None) != 2:
        raise ValueError(f"a curve needs exactly one of points, arc and circle. {_SHAPES}")
    if item.circle:
        if not 0 < item.circle.radius * scale < MAX_COORDINATE_MM:
            raise ValueError(f"a circle has the radius {item.circle.radius}.")
        return Circle(_scaled((item.circle.center,), scale)[0], item.circle.radius * scale)
    if item.arc:
        start, middle, end = _scaled(item.arc, scale)
        cross = (middle[0] - start[0]) * (end[1] - start[1]) - (middle[1] - start[1]) * (end[0] - start[0])
        if abs(cross) <= 1e-12 * dist(start, middle) * dist(start, end):
            raise ValueError(f"the three points of the arc from {start} lie in one line or coincide.")
        return Arc(start, middle, end)
    if not item.points or len(item.points) < 2:
        raise ValueError("a curve has fewer than two points.")
    if not 0 <= item.accuracy < MAX_COORDINATE_MM:
        raise ValueError(f"a curve has the accuracy {item.accuracy}.")
    return Polyline(_scaled(item.points, scale), item.accuracy * scale)


def _scaled(points: tuple[Point, ...], scale: float) -> tuple[Point, ...]:
    if scale != 1.0:
        points = tuple([(x * scale, y * scale) for x, y in points])
    for x, y in points:
        if not abs(x) + abs(y) < MAX_COORDINATE_MM:
            raise ValueError(f"the point ({x}, {y}) is NaN, infinite or past a million kilometres.")
    return points


def parse_frames(raw_frames: object, units: object, where: object) -> dict[str, Frame]:
    """The "frames" and "units" of a snapshot. `where` names it in errors."""
    if not isinstance(units, str) or units not in MM_PER:
        raise GateError(where, '"units" must state the unit of length.', suggest(str(units), MM_PER))
    if not isinstance(raw_frames, dict):
        raise GateError(where, '"frames" must be an object of named frames.', "See docs/snapshot.md.")
    return {name: _frame(raw, MM_PER[units], f'{where}, frame "{name}"') for name, raw in raw_frames.items()}


def _frame(raw: object, scale: float, where: str) -> Frame:
    try:
        data = msgspec.convert(raw, _FrameData)
    except msgspec.ValidationError as error:
        raise GateError(where, f"{error}.", "See docs/snapshot.md.") from error
    if data.station is not None and not isfinite(data.station):
        raise GateError(where, "the station is not a finite number.", "Export the geometry again.")
    return Frame(
        {name: parse_part(part, scale) for name, part in data.parts.items()},
        None if data.station is None else data.station * scale,
        data.plane and _plane(data.plane, scale, where),
    )


def _plane(plane: Plane, scale: float, where: str) -> Plane:
    origin: Vector3 = (plane.origin[0] * scale, plane.origin[1] * scale, plane.origin[2] * scale)
    skew = sum(a * b for a, b in zip(plane.x_axis, plane.y_axis, strict=True))
    unit_axes = all(isclose(hypot(*axis), 1, abs_tol=1e-4) for axis in (plane.x_axis, plane.y_axis))
    if not (unit_axes and abs(skew) < 1e-4 and hypot(*origin) < MAX_COORDINATE_MM):
        raise GateError(
            where, "the plane is not usable.", "Give an origin and two unit axes at right angles."
        )
    return Plane(origin, plane.x_axis, plane.y_axis)


def part_data(part: Part) -> object:
    """JSON data in mm, from which parse_part gives the same part."""
    curves: list[object] = []
    for position, curve in enumerate(part.curves):
        data: dict[str, object]
        if isinstance(curve, Arc):
            data = {"arc": (curve.start, curve.middle, curve.end)}
        elif isinstance(curve, Circle):
            data = {"circle": {"center": curve.center, "radius": curve.radius_mm}}
        else:
            data = {"points": curve.points} | ({"accuracy": curve.accuracy_mm} if curve.accuracy_mm else {})
        if part.members:
            data["member"] = part.members[position]
        if part.ids:
            data["id"] = part.ids[position]
        curves.append(data["points"] if data.keys() == {"points"} else data)
    if part.off_plane_mm or part.defect:
        return {"curves": curves, "off_plane": part.off_plane_mm, "defect": part.defect}
    return curves


def frames_data(frames: Mapping[str, Frame]) -> dict[str, Any]:
    """The "frames" of a snapshot in mm."""
    return {
        name: {"parts": {part_name: part_data(part) for part_name, part in frame.parts.items()}}
        | ({} if frame.station_mm is None else {"station": frame.station_mm})
        | ({} if frame.plane is None else {"plane": msgspec.to_builtins(frame.plane)})
        for name, frame in frames.items()
    }
