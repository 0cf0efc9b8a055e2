"""Frames and parts to and from the snapshot's JSON data."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from math import dist, hypot, isclose, isfinite
from typing import Annotated, Any

import msgspec

from sectiongate.errors import GateError, suggest
from sectiongate.geometry.curves import Arc, Circle, Curve, Frame, Part, Plane, Point, Polyline, Vector3
from sectiongate.units import MM_PER

MAX_POINTS = 1_000_000  # in one part
MAX_COORDINATE_MM = 1e12

_SHAPES = 'A curve is a list of [x, y] points, {"arc": [start, middle, end]} or {"circle": {...}}.'


_Coordinate = Annotated[float, msgspec.Meta(gt=-MAX_COORDINATE_MM, lt=MAX_COORDINATE_MM)]  # and so not NaN
_Point = tuple[_Coordinate, _Coordinate]


class _CircleData(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    center: _Point
    radius: float


class _CurveData(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    accuracy: float = 0.0
    arc: tuple[_Point, _Point, _Point] | None = None
    circle: _CircleData | None = None
    id: str = ""
    member: str | int = ""
    points: tuple[_Point, ...] | None = None


_Curves = list[tuple[_Point, ...] | _CurveData]


class _PartData(msgspec.Struct, forbid_unknown_fields=True):
    curves: _Curves
    off_plane: float = 0.0
    defect: str = ""


_PACKED_PART = msgspec.msgpack.Decoder(_Curves | _PartData)


class _FrameData(msgspec.Struct):
    parts: dict[str, Any]
    station: float | None = None
    plane: Plane | None = None


def parse_part(raw: object, mm_per_unit: float = 1.0) -> Part:
    """Curves that cannot be used give a part with a `defect`, which is a finding and not an error."""
    try:
        return _part(msgspec.convert(raw, _PACKED_PART.type), mm_per_unit)
    except msgspec.ValidationError as error:
        return Part((), defect=_misspelling(raw, str(error)))


def unpack_part(packed: bytes, mm_per_unit: float) -> Part:
    """As parse_part, from MessagePack, which is several times quicker."""
    try:
        return _part(_PACKED_PART.decode(packed), mm_per_unit)
    except msgspec.ValidationError:
        return parse_part(msgspec.msgpack.decode(packed), mm_per_unit)


def _misspelling(raw: Any, error: str) -> str:
    """What the validator found, in a modeller's words."""
    found, holder = raw, None
    steps = re.findall(r"\[(\d+)]|\.(\w+)", error.partition(" - at `$")[2])
    with suppress(LookupError, TypeError):
        for index, key in steps:
            holder, found = found, found[key or int(index)]
    if not steps or (type(found) in (int, float) and len(steps) < 3 and "array" in error):
        said = "it must be a list of curves, even if it has only one"
    elif "`float` <" in error or "`float` >" in error:
        return _out_of_reach(holder)
    elif "of length 2" in error:
        said = f"the point {found!s:.80} is not [x, y]"
    else:
        said = f"it has {found!r:.80}: {error}"
    return f"its curves cannot be read, as {said}. {_SHAPES}"


def _out_of_reach(point: Any) -> str:
    return f"the point {tuple(point)} is NaN, infinite or past a million kilometres."


def _part(data: _Curves | _PartData, scale: float) -> Part:
    off_plane = 0.0
    if isinstance(data, _PartData):
        if data.defect or not 0 <= data.off_plane < MAX_COORDINATE_MM:
            return Part((), defect=data.defect or "its distance from the plane is not a length.")
        off_plane, data = data.off_plane, data.curves
    curves, point_count, named, has_length = [], 0, False, not data
    try:
        for item in data:
            if isinstance(item, tuple):
                curve: Curve = _polyline(item, 0.0, scale)
            else:
                curve, named = _curve(item, scale), named or item.member != "" or item.id != ""
            curves.append(curve)
            if isinstance(curve, Polyline):
                point_count += len(points := curve.points)
                has_length = has_length or points.count(points[0]) < len(points)
            else:
                has_length = True
    except ValueError as error:
        return Part((), defect=str(error))
    if point_count > MAX_POINTS:
        return Part((), defect=f"it has more than the limit of {MAX_POINTS:,} points.")
    if not has_length:
        return Part((), defect="its curves have no length.")
    if not named:
        return Part(tuple(curves), (), (), off_plane * scale)
    members, ids = (tuple(str(getattr(item, key, "")) for item in data) for key in ("member", "id"))
    return Part(tuple(curves), members if any(members) else (), ids if any(ids) else (), off_plane * scale)


def _curve(item: _CurveData, scale: float) -> Curve:
    if (item.points is None) + (item.arc is None) + (item.circle is None) != 2:
        raise ValueError(f"a curve needs exactly one of points, arc and circle. {_SHAPES}")
    if circle := item.circle:
        if not 0 < circle.radius * scale < MAX_COORDINATE_MM:
            raise ValueError(f"a circle has the radius {circle.radius}.")
        center = circle.center if scale == 1.0 else _scaled((circle.center,), scale)[0]
        return Circle(center, circle.radius * scale)
    if item.arc:
        start, middle, end = item.arc if scale == 1.0 else _scaled(item.arc, scale)
        cross = (middle[0] - start[0]) * (end[1] - start[1]) - (middle[1] - start[1]) * (end[0] - start[0])
        if abs(cross) <= 1e-12 * dist(start, middle) * dist(start, end):
            raise ValueError(f"the three points of the arc from {start} lie in one line or coincide.")
        return Arc(start, middle, end)
    if not 0 <= item.accuracy < MAX_COORDINATE_MM:
        raise ValueError(f"a curve has the accuracy {item.accuracy}.")
    return _polyline(item.points or (), item.accuracy, scale)


def _polyline(points: tuple[Point, ...], accuracy: float, scale: float) -> Polyline:
    if len(points) < 2:
        raise ValueError("a curve has fewer than two points.")
    return Polyline(points if scale == 1.0 else _scaled(points, scale), accuracy * scale)


def _scaled(points: tuple[Point, ...], scale: float) -> tuple[Point, ...]:
    points = tuple([(x * scale, y * scale) for x, y in points])
    for x, y in points:
        if abs(x) >= MAX_COORDINATE_MM or abs(y) >= MAX_COORDINATE_MM:
            raise ValueError(_out_of_reach((x, y)))
    return points


def parse_frames(
    raw_frames: object, units: object, where: object, read_part: Callable[[Any, float], Part] = parse_part
) -> dict[str, Frame]:
    """The "frames" and "units" of a snapshot. `where` names it in errors."""
    if not isinstance(units, str) or units not in MM_PER:
        raise GateError(where, '"units" must state the unit of length.', suggest(str(units), MM_PER))
    if not isinstance(raw_frames, dict):
        raise GateError(where, '"frames" must be an object of named frames.', "See docs/snapshot.md.")
    return {
        name: _frame(raw, MM_PER[units], f'{where}, frame "{name}"', read_part)
        for name, raw in raw_frames.items()
    }


def _frame(raw: object, scale: float, where: str, read_part: Callable[[Any, float], Part]) -> Frame:
    try:
        data = msgspec.convert(raw, _FrameData)
    except msgspec.ValidationError as error:
        raise GateError(where, f"{error}.", "See docs/snapshot.md.") from error
    if data.station is not None and not isfinite(data.station):
        raise GateError(where, "the station is not a finite number.", "Export the geometry again.")
    return Frame(
        {name: read_part(part, scale) for name, part in data.parts.items()},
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
    curves: list[Any] = [
        {"arc": (curve.start, curve.middle, curve.end)}
        if isinstance(curve, Arc)
        else {"circle": {"center": curve.center, "radius": curve.radius_mm}}
        if isinstance(curve, Circle)
        else {"points": curve.points, "accuracy": curve.accuracy_mm}
        if curve.accuracy_mm or part.members or part.ids
        else curve.points
        for curve in part.curves
    ]
    for key, names in (("member", part.members), ("id", part.ids)) if part.members or part.ids else ():
        for data, name in zip(curves, names, strict=False):
            data[key] = name
    if part.off_plane_mm or part.defect:
        return {"curves": curves, "off_plane": part.off_plane_mm, "defect": part.defect}
    return curves


def frames_data(
    frames: Mapping[str, Frame], write_part: Callable[[Part], object] = part_data
) -> dict[str, Any]:
    """The "frames" of a snapshot in mm."""
    return {
        name: {"parts": {part_name: write_part(part) for part_name, part in frame.parts.items()}}
        | ({} if frame.station_mm is None else {"station": frame.station_mm})
        | ({} if frame.plane is None else {"plane": msgspec.to_builtins(frame.plane)})
        for name, frame in frames.items()
    }
