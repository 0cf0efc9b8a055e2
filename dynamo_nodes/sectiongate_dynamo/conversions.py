"""Dynamo geometry to snapshot curves, and points back.

Dynamo does not free geometry that Python makes, so each temporary is disposed of here. Inputs never are.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from sectiongate_bridge.curves import Converted, convert_curve
from sectiongate_bridge.errors import BridgeError
from sectiongate_bridge.planes import Plane, Vector, plane_of
from sectiongate_dynamo.keeping import copies
from sectiongate_dynamo.kernel import proto
from sectiongate_dynamo.ports import wrong


@contextmanager
def temporary(made: Iterable[Any]) -> Iterator[list[Any]]:
    items = list(made)
    try:
        yield items
    finally:
        for item in items:
            item.Dispose()


def _spent(point: Any) -> Vector:
    """The coordinates of a temporary point or vector."""
    coordinates = point.X, point.Y, point.Z
    point.Dispose()
    return coordinates


def point_to_dynamo(point_mm: Iterable[float], mm_per_unit: float) -> Any:
    return proto.Point.ByCoordinates(*(float(value) / mm_per_unit for value in point_mm))


def plane_from_dynamo(plane: Any, unit: str) -> Plane:
    if not isinstance(plane, (proto.Plane, proto.CoordinateSystem)):
        raise wrong("plane", plane, "a Plane or a CoordinateSystem")
    return plane_of(_spent(plane.Origin), _spent(plane.XAxis), _spent(plane.YAxis), unit)


def curves_from_dynamo(geometry: Any, cutter: Any, plane: Plane) -> list[Converted]:
    """A curve's pieces, a surface's perimeter, or the outline of a solid where `cutter` passes through."""
    if isinstance(geometry, proto.PolyCurve):
        pieces = geometry.Curves()
    elif isinstance(geometry, proto.Curve):
        return [convert_curve(evaluator(geometry), plane, geometry.Length, lambda: _knot_shares(geometry))]
    elif isinstance(geometry, proto.Surface):
        pieces = geometry.PerimeterCurves()
    elif isinstance(geometry, proto.Solid):
        pieces = _cut(geometry, cutter)
    else:
        raise wrong("geometry", geometry, "curves, surfaces or solids")
    with temporary(pieces) as items:
        return [curve for item in items for curve in curves_from_dynamo(item, cutter, plane)]


def as_checked(geometry: Any, cutter: Any) -> list[Any]:
    """New objects for what was measured. Of a solid that is only its cut, since the rest may be any shape."""
    return _cut(geometry, cutter) if isinstance(geometry, proto.Solid) else copies([geometry])


def evaluator(curve: Any) -> Any:
    """The function from a share of the curve, 0 to 1, to its point there."""
    start, point_at = curve.StartParameter(), curve.PointAtParameter
    span = curve.EndParameter() - start
    return lambda share: _spent(point_at(start + share * span))


def _knot_shares(curve: Any) -> list[float]:
    # A polycurve hands out a spline as a plain Curve, so the type does not tell.
    with temporary([curve.ToNurbsCurve()]) as (spline,):
        knots, degree = list(spline.Knots()), spline.Degree
    first, last = knots[degree], knots[-degree - 1]
    return [(knot - first) / (last - first) for knot in knots]


def _cut(solid: Any, cutter: Any) -> list[Any]:
    if isinstance(cutter, proto.CoordinateSystem):
        with temporary([cutter.XYPlane]) as (plane,):
            return _cut(solid, plane)
    if not (faces := list(solid.Intersect(cutter))):
        raise BridgeError("The plane misses a solid. Check the plane and the station.")
    return faces
