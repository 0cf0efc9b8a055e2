"""Revit's own loft, through the loops and in the order that the core checked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import dist
from typing import Any, NamedTuple

from sectiongate_bridge.errors import BridgeError
from sectiongate_revit.api import DB, MM_PER_FOOT, Exceptions, net_list
from sectiongate_revit.layout import STAMP, Strokes
from sectiongate_revit.strokes import Stroke, all_of
from sectiongate_revit.transactions import RefusedError, committed, require_editable

_M3_PER_FT3 = (MM_PER_FOOT / 1000) ** 3


class Lofted(NamedTuple):
    part: str
    solids: list[Any]  # none if it failed
    sentence: str
    element_ids: list[str]  # those to blame


class _LoftError(Exception):
    def __init__(self, sentence: str, *blamed: Stroke) -> None:
        super().__init__(sentence)
        self.element_ids = [stroke.element_id for stroke in blamed]


def loft_part(application: Any, strokes: Strokes, plan: Mapping[str, Any]) -> Lofted:
    """Makes geometry only, which needs no transaction. `plan` is an entry of the core's "lofts"."""
    part = plan["part"]
    if plan["problem"]:
        return Lofted(part, [], f"{part}: {plan['problem']}", plan["elementIds"])
    try:
        solids = []
        for tube in plan["tubes"]:
            spans = _spans(application, strokes, part, tube["outline"])
            for hole in tube["holes"]:
                spans = list(map(_bored, spans, _spans(application, strokes, part, hole)))
            solids += spans
        volumes = [0.0 if solid is None else solid.Volume for solid in solids]
        if not min(volumes, default=0.0) > 0:
            raise _LoftError("Revit gave back no solid of positive volume.")
    except _LoftError as error:
        return Lofted(part, [], f"{part}: {error}", error.element_ids)
    except Exceptions.ApplicationException as error:
        return Lofted(part, [], f"{part}: Revit refused the loft. {error.Message}", [])
    return Lofted(part, solids, f"{part}: {sum(volumes) * _M3_PER_FT3:,.3f} m³.", [])


def _bored(solid: Any, bore: Any) -> Any:
    return DB.BooleanOperationsUtils.ExecuteBooleanOperation(solid, bore, DB.BooleanOperationsType.Difference)


def _spans(application: Any, strokes: Strokes, part: str, sections: Sequence[Mapping[str, Any]]) -> list[Any]:
    """A solid between each two neighbours, which is what the core checked.

    Through three or more profiles Revit blends smoothly, and so bulges or narrows beside a change of size.
    """
    loops = []
    for section in sections:
        own = strokes[section["frame"]][part]
        chain = [(own[position], forwards) for position, forwards in section["curves"]]
        loops.append(_loop(application, section["frame"], chain))
    options = DB.SolidOptions(DB.ElementId.InvalidElementId, DB.ElementId.InvalidElementId)
    loft = DB.GeometryCreationUtilities.CreateLoftGeometry
    return [loft(net_list(DB.CurveLoop, pair), options) for pair in zip(loops, loops[1:])]


def _loop(application: Any, frame: str, chain: Sequence[tuple[Stroke, bool]]) -> Any:
    loop = DB.CurveLoop()
    for (before, before_forwards), (stroke, forwards) in zip([chain[-1], *chain], chain):
        if stroke.length() < application.ShortCurveTolerance:
            sizes = _mm(stroke.length()), _mm(application.ShortCurveTolerance)
            raise _LoftError("a curve in {} is {} long, and Revit needs {}.".format(frame, *sizes), stroke)
        gap = dist(before.point(before_forwards), stroke.point(not forwards))
        if gap > application.VertexTolerance:
            sizes = _mm(gap), _mm(application.VertexTolerance)
            raise _LoftError("{} has a gap of {}, and Revit allows {}.".format(frame, *sizes), before, stroke)
        loop.Append(stroke.loft_curve() if forwards else stroke.loft_curve().CreateReversed())
    return loop


def _mm(feet: float) -> str:
    return f"{feet * MM_PER_FOOT:.4g} mm"


def lofts_in(document: Any) -> list[Any]:
    return [shape for shape in all_of(document, DB.DirectShape) if shape.ApplicationId == STAMP]


def create(document: Any, lofts: Sequence[Lofted], evidence_hash: str) -> list[Any]:
    """Adds a generic model for each loft, all in one undoable step."""
    require_editable(document)
    if not DB.DirectShape.IsSupportedDocument(document):
        raise BridgeError("This kind of document cannot hold a solid. Loft in a project or a 3D family.")
    shapes = []
    try:
        with committed(document, "sectiongate loft"):
            for loft in lofts:
                shape = DB.DirectShape.CreateElement(
                    document, DB.ElementId(DB.BuiltInCategory.OST_GenericModel)
                )
                shape.SetShape(net_list(DB.GeometryObject, loft.solids))
                shape.SetName(loft.part)
                shape.ApplicationId, shape.ApplicationDataId = STAMP, evidence_hash
                # Where a checker can see it, and schedule it. A family has no Comments.
                comments = shape.get_Parameter(DB.BuiltInParameter.ALL_MODEL_INSTANCE_COMMENTS)
                if comments is not None:
                    comments.Set(f"{STAMP} evidence {evidence_hash}")
                shapes.append(shape)
    except RefusedError as refusal:
        raise BridgeError(
            f"Revit refused to keep the solid, and the model is unchanged. {refusal}"
        ) from refusal
    return shapes
