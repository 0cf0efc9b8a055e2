"""One entity as curves in the plane, after the transforms of the blocks that hold it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, islice, pairwise
from math import atan, ceil, cos, hypot, radians, sin, sqrt, tau
from typing import Any

from ezdxf.entities.circle import Circle as CadCircle
from ezdxf.entities.ellipse import Ellipse
from ezdxf.entities.line import Line
from ezdxf.entities.lwpolyline import LWPolyline
from ezdxf.entities.mline import MLine
from ezdxf.entities.polyline import Polyline as CadPolyline
from ezdxf.entities.solid import Solid
from ezdxf.entities.spline import Spline
from ezdxf.math import BSpline, Matrix44, Vec3, arc_angle_span_deg, ellipse_param_span

from sectiongate.geometry.curves import MAX_CHORDS, Arc, Circle, Curve, Point, Polyline

# Of sampled ellipses and splines: a fiftieth of the default tolerance of a dimension.
ACCURACY_MM = 0.01
# Below this an ellipse is a circle, and an arc is a line.
_EXACT_MM = 1e-6
# Far past any survey coordinate.
_FARTHEST_MM = 1e12
_SPLINE_FRAME_VERTEX = 16


class UnreadableError(ValueError):
    """The entity has linework, but not of a kind that can be turned into curves."""


class Pen:
    """Collects the curves of one entity. `matrix` takes its coordinates to the model's millimetres."""

    def __init__(self, matrix: Matrix44) -> None:
        self.matrix = matrix
        self.curves: list[Curve] = []
        self.levels_mm: list[float] = []  # the z that flattening has dropped

    def _flat(self, points: Iterable[Vec3]) -> tuple[Point, ...]:
        placed = [point.xyz for point in points]
        # Written so that NaN fails it too.
        if not all(abs(x) + abs(y) + abs(z) < _FARTHEST_MM for x, y, z in placed):
            raise UnreadableError
        self.levels_mm += (z for _, _, z in placed)
        return tuple((x, y) for x, y, _ in placed)

    def _polyline(self, placed: Iterable[Vec3], accuracy_mm: float = 0.0) -> None:
        points = tuple(point for point, _ in groupby(self._flat(placed)))
        if len(points) > 1:
            self.curves.append(Polyline(points, accuracy_mm))

    def lines(self, points: Iterable[Vec3]) -> None:
        self._polyline(self.matrix.transform_vertices(points))

    def conic(self, center: Vec3, u: Vec3, v: Vec3, start_rad: float, turn_rad: float) -> None:
        """center + u cos t + v sin t, a form that any mirroring or stretching keeps."""
        center = self.matrix.transform(center)
        u, v = self.matrix.transform_direction(u), self.matrix.transform_direction(v)

        def at(share: float) -> Vec3:
            angle = start_rad + share * turn_rad
            return center + (u * cos(angle) + v * sin(angle))

        closed = abs(turn_rad) > tau - 1e-9
        radius_mm, other_mm = hypot(u.x, u.y), hypot(v.x, v.y)
        is_round = (
            abs(radius_mm - other_mm) < _EXACT_MM and abs(u.x * v.x + u.y * v.y) <= _EXACT_MM * radius_mm
        )
        if is_round and radius_mm * (1 - cos(turn_rad / 2)) < _EXACT_MM:
            self._polyline((at(0), at(1)))
        elif is_round and closed:
            self.curves.append(Circle(self._flat((center, center + u, center + v))[0], radius_mm))
        elif is_round:
            self.curves.append(Arc(*self._flat((at(0), at(0.5), at(1)))))
        else:
            # A chord over a step dt strays by at most the longest radius times dt squared over 8.
            sag_mm = hypot(radius_mm, other_mm) * turn_rad**2 / 8
            count = min(max(ceil(sqrt(sag_mm / ACCURACY_MM)), 8), MAX_CHORDS)
            points = [at(step / count) for step in range(count)] + [at(0 if closed else 1)]
            self._polyline(points, max(ACCURACY_MM, sag_mm / count**2))

    def bulged(self, vertices: Sequence[tuple[Vec3, float]], closed: bool, normal: Vec3) -> None:
        """A polyline's vertices, each with the bulge of the segment that leaves it."""
        straight = [point for point, _ in vertices[:1]]
        for (start, bulge), (end, _) in pairwise([*vertices, *vertices[:closed]]):
            # A flatter arc's centre is too far off for its ends to be found from there.
            if abs(bulge) < 1e-7:
                straight.append(end)
                continue
            self.lines(straight)
            straight = [end]
            center = start.lerp(end) + normal.cross(end - start) * ((1 - bulge**2) / (4 * bulge))
            self.conic(center, start - center, normal.cross(start - center), 0.0, 4 * atan(bulge))
        self.lines(straight)

    def spline(self, spline: BSpline) -> None:
        # ezdxf tests only the middle of each chord, so ask for more than is promised.
        sampled = spline.transform(self.matrix).flattening(ACCURACY_MM / 2, segments=8)
        points = list(islice(sampled, 10 * MAX_CHORDS))
        if len(points) == 10 * MAX_CHORDS:
            raise UnreadableError
        if points[0].distance(points[-1]) < _EXACT_MM:
            points[-1] = points[0]
        self._polyline(points, ACCURACY_MM)


def _line(pen: Pen, line: Line) -> None:
    pen.lines((line.dxf.start, line.dxf.end))


def _arc(pen: Pen, arc: CadCircle) -> None:
    dxf, plane = arc.dxf, arc.ocs()
    start_deg, end_deg = (dxf.start_angle, dxf.end_angle) if arc.dxftype() == "ARC" else (0.0, 360.0)
    turn_rad = radians(arc_angle_span_deg(start_deg, end_deg))
    radius = abs(dxf.radius)
    pen.conic(plane.to_wcs(dxf.center), plane.ux * radius, plane.uy * radius, radians(start_deg), turn_rad)


def _ellipse(pen: Pen, ellipse: Ellipse) -> None:
    dxf = ellipse.dxf
    turn_rad = ellipse_param_span(dxf.start_param, dxf.end_param)
    pen.conic(dxf.center, dxf.major_axis, ellipse.minor_axis, dxf.start_param, turn_rad)


def _light_polyline(pen: Pen, polyline: LWPolyline) -> None:
    bulges = (float(bulge) for (bulge,) in polyline.get_points("b"))
    vertices = list(zip(polyline.vertices_in_wcs(), bulges, strict=True))
    pen.bulged(vertices, polyline.closed, polyline.ocs().uz)


def _polyline(pen: Pen, polyline: CadPolyline) -> None:
    if not (polyline.is_2d_polyline or polyline.is_3d_polyline):
        raise UnreadableError
    vertices = [
        (point, vertex.dxf.bulge if polyline.is_2d_polyline else 0.0)
        for point, vertex in zip(polyline.points_in_wcs(), polyline.vertices, strict=True)
        if not vertex.dxf.flags & _SPLINE_FRAME_VERTEX
    ]
    pen.bulged(vertices, polyline.is_closed, polyline.ocs().uz)


def _spline(pen: Pen, spline: Spline) -> None:
    pen.spline(spline.construction_tool())


def _face(pen: Pen, face: Solid) -> None:
    pen.lines(face.wcs_vertices(close=True))


def _multiline(pen: Pen, multiline: MLine) -> None:
    for piece in multiline.virtual_entities():
        if piece.dxftype() in ("LINE", "ARC"):
            DRAWERS[piece.dxftype()](pen, piece)


DRAWERS: dict[str, Callable[[Pen, Any], None]] = {
    "LINE": _line,
    "ARC": _arc,
    "CIRCLE": _arc,
    "ELLIPSE": _ellipse,
    "LWPOLYLINE": _light_polyline,
    "POLYLINE": _polyline,
    "SPLINE": _spline,
    "HELIX": _spline,
    "SOLID": _face,
    "TRACE": _face,
    "3DFACE": _face,
    "MLINE": _multiline,
}
