"""What a dimension measures, and what it shows, which may be something else."""

from math import degrees, isfinite, pi, tau

from ezdxf.entities.dimension import Dimension
from ezdxf.entities.mtext import MText
from ezdxf.entities.text import Text
from ezdxf.math import Vec2, Vec3, intersection_line_line_2d

from sectiongate.sources.dxf.contents import DxfDimension, Located
from sectiongate.sources.dxf.wording import plain_line, plain_paragraphs

_KINDS = ("linear", "aligned", "angular", "diameter", "radius", "angular", "ordinate")
_KIND_OF_ENTITY = {"ARC_DIMENSION": "arc length", "LARGE_RADIAL_DIMENSION": "radius"}
_PREFIXES = {"diameter": "Ø", "radius": "R"}
_TWO_LINE_ANGLE = 2
_ORDINATE_ALONG_X = 64


def read_dimension(entity: Dimension, at: Located) -> DxfDimension:
    kind = _KIND_OF_ENTITY.get(entity.dxftype()) or _KINDS[entity.dimtype]
    style = entity.override()
    factor = float(style.get("dimlfac", 1.0) or 1.0)
    # A negative factor applies in paper space alone.
    if kind == "angular" or (factor < 0 and not at.space.startswith("paperspace")):
        factor = 1.0
    measured = _measure(entity, kind)
    if measured is not None and not isfinite(measured):
        measured = None

    typed = entity.dxf.text or "<>"
    if "<>" not in typed:
        displayed = plain_paragraphs(typed)
    elif not (displayed := _drawn_text(entity)) and measured is not None:
        # Some programs leave the drawing of a dimension to whoever opens the file.
        number = f"{measured * abs(factor):.{min(max(style.get('dimdec', 4), 0), 8)}f}"
        suffix = style.get("dimpost", "")
        pattern = "<>°" if kind == "angular" else suffix if "<>" in suffix else f"<>{suffix}"
        shown = _PREFIXES.get(kind, "") + pattern.replace("<>", number)
        displayed = plain_paragraphs(typed.replace("<>", shown))
    return DxfDimension(
        space=at.space,
        handle=at.handle,
        layer=at.layer,
        state=at.state,
        kind=kind,
        measured=measured,
        is_angle=kind == "angular",
        factor=abs(factor),
        displayed=displayed.strip(),
        overridden="<>" not in typed,
    )


def _drawn_text(entity: Dimension) -> str:
    block = entity.get_geometry_block() if entity.dxf.hasattr("geometry") else None
    return " ".join(
        plain_paragraphs(piece.text) if isinstance(piece, MText) else plain_line(piece.dxf.text)
        for piece in block or ()
        if isinstance(piece, MText | Text)
    ).strip()


def _measure(entity: Dimension, kind: str) -> float | None:
    # ezdxf's get_measurement takes an aligned dimension for a horizontal one, and the stored
    # measurement goes stale when a program other than AutoCAD moves the points.
    dxf, plane = entity.dxf, entity.ocs()

    def point(name: str) -> Vec2:
        return Vec2(plane.from_wcs(Vec3(dxf.get(name, (0, 0, 0)))))

    if entity.dxftype() == "LARGE_RADIAL_DIMENSION":
        return float(point("defpoint").distance(point("chord_point")))
    main, first, second, third = map(point, ("defpoint", "defpoint2", "defpoint3", "defpoint4"))
    if kind == "linear":
        return float(abs((second - first).dot(Vec2.from_deg_angle(dxf.get("angle", 0.0)))))
    if kind == "aligned":
        return float(first.distance(second))
    if kind in ("diameter", "radius"):
        return float(main.distance(third))
    if kind == "ordinate":
        along = Vec2.from_deg_angle(-dxf.get("horizontal_direction", 0.0))
        return float(
            abs((first - main).dot(along if dxf.dimtype & _ORDINATE_ALONG_X else along.orthogonal()))
        )
    if entity.dxftype() == "DIMENSION" and entity.dimtype == _TWO_LINE_ANGLE:
        vertex = intersection_line_line_2d((first, second), (third, main))
        if vertex is None:
            return None
        # This one point is stored in the dimension's own plane.
        on_arc = Vec2(dxf.get("defpoint5", (0, 0)))
        return degrees(_sector_rad(second - first, main - third, on_arc - vertex, pi))
    turn_rad = _sector_rad(first - third, second - third, main - third, tau)
    return degrees(turn_rad) if kind == "angular" else float(turn_rad * first.distance(third))


def _sector_rad(one: Vec2, other: Vec2, inside: Vec2, whole_rad: float) -> float:
    """The angle between two rays (a whole of 2 pi) or two lines (pi), on the side that holds `inside`."""
    turn_rad = (other.angle - one.angle) % whole_rad
    return float(turn_rad if (inside.angle - one.angle) % whole_rad <= turn_rad else whole_rad - turn_rad)
