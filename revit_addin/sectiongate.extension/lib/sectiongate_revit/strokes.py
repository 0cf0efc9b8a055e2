"""Reads the curves and solids of elements. What it returns goes stale when the document changes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import dist
from typing import Any, NamedTuple

from sectiongate_bridge.curves import Converted, convert_curve
from sectiongate_bridge.planes import Plane, Vector, dot, minus, times
from sectiongate_bridge.snapshots import named
from sectiongate_revit.api import DB, MM_PER_FOOT, Exceptions, net_list, number_of, vector, xyz

# A cutting plane has no edge, and after a hairpin it meets the same tunnel again.
CUT_REACH_FT = 60_000 / MM_PER_FOOT


class Stroke:
    """A bound curve of an element, with the name of its line style or subcategory."""

    def __init__(self, curve: Any, element_id: str, style: str) -> None:
        self.curve, self.element_id, self.style = curve, element_id, style

    def point(self, share: float) -> Vector:
        return vector(self.curve.Evaluate(float(share), True))

    def tangent(self, share: float) -> Vector:
        """How the point moves with the share."""
        first, last = _range(self.curve)
        # Raw parameters, because the reference does not say by which a normalised derivative is taken.
        derivatives = self.curve.ComputeDerivatives(first + share * (last - first), False)
        return times(vector(derivatives.BasisX), last - first)

    def length(self) -> float:
        return float(self.curve.Length)

    def converted(self, plane: Plane) -> Converted:
        return named(convert_curve(self.point, plane, self.length(), self._knots), self.element_id)

    def loft_curve(self) -> Any:
        return self.curve

    def _knots(self) -> list[float]:
        if isinstance(self.curve, DB.NurbSpline):
            knots = self.curve.Knots
        elif isinstance(self.curve, DB.HermiteSpline):
            knots = self.curve.Parameters
        else:
            return []
        first, last = _range(self.curve)
        return [(knot - first) / (last - first) for knot in knots]


class Segment(Stroke):
    """A piece of an imported polyline. It may be shorter than any line that Revit would make."""

    def __init__(self, start: Vector, end: Vector, element_id: str, style: str) -> None:
        self.start, self.end, self.element_id, self.style = start, end, element_id, style

    def point(self, share: float) -> Vector:
        return minus(self.end, times(minus(self.end, self.start), 1 - share)) if share else self.start

    def length(self) -> float:
        return dist(self.start, self.end)

    def _knots(self) -> list[float]:
        return []

    def loft_curve(self) -> Any:
        return DB.Line.CreateBound(xyz(self.start), xyz(self.end))


def _range(curve: Any) -> tuple[float, float]:
    # A full circle or ellipse is unbound, and has no ends.
    return (curve.GetEndParameter(0), curve.GetEndParameter(1)) if curve.IsBound else (0.0, curve.Period)


def strokes_of(curve: Any, element_id: str, style: str) -> list[Stroke]:
    """Revit cannot loft a loop that is one closed curve, so that is checked and lofted as two halves."""
    if not curve.IsClosed:
        # What is left unbound is an endless line, which is no part of a section.
        return [Stroke(curve, element_id, style)] if curve.IsBound else []
    first, last = _range(curve)
    halves = [curve.Clone(), curve.Clone()]
    halves[0].MakeBound(first, (first + last) / 2)
    halves[1].MakeBound((first + last) / 2, last)
    return [Stroke(half, element_id, style) for half in halves]


class Body(NamedTuple):
    solid: Any
    element_id: str
    style: str


class Reader:
    """Reads one document."""

    def __init__(self, document: Any) -> None:
        self.document = document
        self._styles: dict[int, str] = {}
        self._options = DB.Options()
        self._options.DetailLevel = DB.ViewDetailLevel.Fine

    def shapes(self, element: Any) -> tuple[list[Stroke], list[Body]]:
        unique_id = element.UniqueId
        if isinstance(element, DB.CurveElement):
            return strokes_of(element.GeometryCurve, unique_id, line_style(element)), []
        category = "" if element.Category is None else element.Category.Name
        strokes: list[Stroke] = []
        bodies = []
        for item in self._items(element):
            if isinstance(item, DB.Curve):
                strokes += strokes_of(item, unique_id, self._style(item) or category)
            elif isinstance(item, DB.PolyLine):
                style, points = self._style(item) or category, [vector(p) for p in item.GetCoordinates()]
                strokes += [Segment(a, b, unique_id, style) for a, b in zip(points, points[1:])]
            elif isinstance(item, DB.Solid) and item.Faces.Size:
                bodies.append(Body(item, unique_id, self._style(item) or category))
        return strokes, bodies

    def _items(self, element: Any) -> Iterator[Any]:
        options = self._options
        if element.ViewSpecific:
            options = DB.Options()
            options.View = self.document.GetElement(element.OwnerViewId)
        yield from _opened(element.get_Geometry(options))
        # Shared nested families are elements of their own, and their host's geometry leaves them out.
        if isinstance(element, DB.FamilyInstance):
            for nested_id in element.GetSubComponentIds():
                yield from self._items(self.document.GetElement(nested_id))

    def _style(self, item: Any) -> str:
        style_id = item.GraphicsStyleId
        if (number := number_of(style_id)) not in self._styles:
            style = self.document.GetElement(style_id)
            self._styles[number] = "" if style is None else style.GraphicsStyleCategory.Name
        return self._styles[number]


def line_style(line: Any) -> str:
    """Empty for a line whose style Revit cannot give, which it may say by throwing."""
    try:
        style = line.LineStyle
    except Exceptions.InvalidOperationException:
        return ""
    return "" if style is None else str(style.Name)


def _opened(geometry: Any) -> Iterator[Any]:
    for item in () if geometry is None else geometry:
        if isinstance(item, DB.GeometryInstance):
            yield from _opened(item.GetInstanceGeometry())
        else:
            yield item


def cut(bodies: Iterable[Body], plane: Plane) -> list[Stroke]:
    """The outlines of bodies on a plane. Where two of one style butt together there, only the one ahead."""
    by_style: dict[str, list[Body]] = {}
    for body in bodies:
        by_style.setdefault(body.style, []).append(body)
    ahead = times(plane.normal, -1)
    return [
        stroke
        for same in by_style.values()
        for stroke in _outlines(same, plane.origin, ahead) or _outlines(same, plane.origin, plane.normal)
    ]


def _outlines(bodies: Iterable[Body], origin: Vector, kept_side: Vector) -> list[Stroke]:
    knife = DB.Plane.CreateByNormalAndOrigin(xyz(kept_side), xyz(origin))
    found = []
    for body in bodies:
        kept = DB.BooleanOperationsUtils.CutWithHalfSpace(body.solid, knife)
        for face in () if kept is None else kept.Faces:
            if (
                isinstance(face, DB.PlanarFace)
                and dot(vector(face.FaceNormal), kept_side) < -1 + 1e-6
                and abs(dot(minus(vector(face.Origin), origin), kept_side)) < 1e-3
            ):
                curves = [curve for loop in face.GetEdgesAsCurveLoops() for curve in loop]
                edges = [edge for curve in curves for edge in strokes_of(curve, body.element_id, body.style)]
                if any(dist(edge.point(0), origin) < CUT_REACH_FT for edge in edges):
                    found += edges
    return found


def with_members(document: Any, elements: Iterable[Any]) -> list[Any]:
    """Groups opened, and each element once, oldest first: the order of selecting must not change a result."""
    found, waiting = {}, list(elements)
    while waiting:
        element = waiting.pop()
        if isinstance(element, DB.Group):
            waiting += [document.GetElement(member_id) for member_id in element.GetMemberIds()]
        elif element is not None:
            found[number_of(element.Id)] = element
    return [element for _, element in sorted(found.items()) if not _nested_in(element, found)]


def _nested_in(element: Any, numbers: dict[int, Any]) -> bool:
    host = element.SuperComponent if isinstance(element, DB.FamilyInstance) else None
    return host is not None and (number_of(host.Id) in numbers or _nested_in(host, numbers))


def all_of(document: Any, kind: Any) -> list[Any]:
    return list(DB.FilteredElementCollector(document).OfClass(kind).ToElements())


def ids_of(elements: Iterable[Any]) -> Any:
    return net_list(DB.ElementId, (element.Id for element in elements))
