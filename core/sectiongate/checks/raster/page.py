"""A drawing made ready for scoring, from the contract and the image alone. It never sees the model."""

from typing import NamedTuple

import numpy as np

from sectiongate.checks.raster.boxes import read_box
from sectiongate.checks.raster.calibration import Transform, calibrate, describe
from sectiongate.checks.raster.matching import Ink, outside_discs
from sectiongate.checks.raster.nearest import PixelIndex
from sectiongate.checks.raster.pixels import Grey, Points, Window, norms
from sectiongate.checks.raster.placing import lines_px
from sectiongate.checks.raster.strokes import Stroke
from sectiongate.checks.raster.traces import follow_trace
from sectiongate.contract.drawings import Drawing, RasterPolicy, Role
from sectiongate.errors import GateError
from sectiongate.evidence.drawings import Calibration
from sectiongate.sources.drawings import Sheet

_MAX_TRACE_PX = 500_000
# A point picked at the very edge of the page may fall just off it.
_OFF_PAGE_PX = 32
_PIXELS_REMEDY = "Pixels count from the top left of the image as stored; for a PDF, at the drawing's dpi."


class Page(NamedTuple):
    extent: Window
    calibration: Calibration
    transform: Transform
    anchors: Points
    strokes: dict[str, Stroke]  # by role
    inks: dict[str, Ink]  # by role, for those with a stroke outside the anchors' discs


def prepare_page(sheet: Sheet, drawing: Drawing, policy: RasterPolicy, where: str) -> Page:
    extent = Window.of_image(sheet.grey)
    calibration = _calibration(sheet, drawing, policy, f"{where}.anchors")
    transform = Transform.of(calibration.matrix)
    anchors = np.array([anchor.pixel for anchor in drawing.anchors]).reshape(-1, 2)
    _require_on_page(anchors, extent, f"{where}.anchors")
    strokes, inks = {}, {}
    for name, role in drawing.roles.items():
        if not role.picks_entities:
            stroke = read_role(sheet.grey, role, policy, f"{where}.roles.{name}")
        elif sheet.cad:
            drawn = sheet.cad.roles[name]
            stroke = Stroke(lines_px(drawn, transform), pen_px=1, ids=tuple(sorted(set(drawn.ids))))
        else:
            problem = "only a DXF drawing has layers, blocks and windows."
            raise GateError(f"{where}.roles.{name}", problem, "Use a trace or a box.")
        strokes[name], pixels = stroke, stroke.pixels()
        if len(scored := pixels[outside_discs(pixels, anchors, policy.anchor_disc_px)]):
            inks[name] = Ink(scored, PixelIndex(pixels), stroke.free_ends(), role.partial)
    return Page(extent, calibration, transform, anchors, strokes, inks)


def read_role(grey: Grey, role: Role, policy: RasterPolicy, where: str) -> Stroke:
    """The stroke that a role's trace or box selects."""
    region, extent = region_of(role), Window.of_image(grey)
    if role.box:
        if not Window.around(region).within(extent).cut(grey).size:
            _require_on_page(region, extent, where)
        return read_box(grey, Window.around(region), policy)
    _require_on_page(region, extent, where)
    if norms(np.diff(region, axis=0)).sum() > _MAX_TRACE_PX:
        raise GateError(
            where, f"the trace is over the limit of {_MAX_TRACE_PX:,} px.", "Split it into roles."
        )
    return follow_trace(grey, region, policy)


def region_of(role: Role) -> Points:
    """A trace's points, or a box's outline."""
    if role.box:
        left, top, right, bottom = role.box
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], float)
    return np.array(role.trace or (), float).reshape(-1, 2)


def _calibration(sheet: Sheet, drawing: Drawing, policy: RasterPolicy, where: str) -> Calibration:
    if sheet.cad is None:
        return calibrate(drawing.anchors, drawing.exaggeration, policy, where)
    if drawing.anchors or drawing.exaggeration != 1:
        problem = "a DXF drawing has its own coordinates, so it takes no anchors and no exaggeration."
        raise GateError(where, problem, "Place it with `origin`, `unit` and `scale`.")
    transform = Transform(np.diag([1, -1]) / sheet.cad.mm_per_px, np.array(sheet.cad.pixel((0, 0))))
    return describe(transform, "exact", 1, np.zeros(0))


def _require_on_page(points: Points, extent: Window, where: str) -> None:
    for x, y in points[~extent.grown(_OFF_PAGE_PX).holds(points)]:
        problem = f"pixel ({x:g}, {y:g}) is off the image, which is {extent.right} x {extent.bottom} px."
        raise GateError(where, problem, _PIXELS_REMEDY)
