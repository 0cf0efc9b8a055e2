"""A tunnel's two faces, in metres, standing across the y axis at its station."""

from __future__ import annotations

from typing import Any

import clr

clr.AddReference("ProtoGeometry")
from Autodesk.DesignScript.Geometry import Arc, Curve, Line, Plane, Point, PolyCurve, Vector  # noqa: E402
from System.Collections.Generic import List  # noqa: E402


def face(radius: float, floor: float, springing: float, station: float) -> Any:
    outline = [(-radius, springing), (-radius, floor), (radius, floor), (radius, springing)]
    corners = [Point.ByCoordinates(x, station, z) for x, z in outline]
    crown = Point.ByCoordinates(0.0, station, springing + radius)
    pieces = List[Curve]()
    for start, end in zip(corners, corners[1:]):
        pieces.Add(Line.ByStartPointEndPoint(start, end))
    pieces.Add(Arc.ByThreePoints(corners[-1], crown, corners[0]))
    joined = PolyCurve.ByJoinedCurves(pieces, 1e-6)
    for temporary in [*corners, crown, *pieces]:
        temporary.Dispose()
    return joined


def tunnel_section(radius: float, wall: float, lining: float, station: float | None) -> list[Any]:
    radius, wall, lining, station = float(radius), float(wall), float(lining), float(station or 0)
    faces = [face(radius, 0.0, wall, station), face(radius + lining, -lining, wall, station)]
    axes = [Point.ByCoordinates(0.0, station, 0.0), Vector.XAxis(), Vector.ZAxis()]
    plane = Plane.ByOriginXAxisYAxis(*axes)
    for temporary in axes:
        temporary.Dispose()
    return [faces, plane]
