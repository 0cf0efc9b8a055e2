"""A DXF as a drawing: each role's exact linework, and a picture of what lies round it."""

from math import ceil, floor
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from sectiongate.contract.drawings import Drawing
from sectiongate.errors import GateError
from sectiongate.geometry.curves import Part, Point, flatten
from sectiongate.geometry.measure import bounds
from sectiongate.sources.images import Grey, check_size

if TYPE_CHECKING:
    from sectiongate.sources.dxf.linework import Linework

# Room for a model that misses, so that it can still be seen.
MARGIN_PX = 100


class CadSheet(NamedTuple):
    roles: dict[str, Part]  # in the model's millimetres
    mm_per_px: float
    left_mm: float  # the centre of the top left pixel
    top_mm: float

    def pixel(self, point: Point) -> Point:
        return (point[0] - self.left_mm) / self.mm_per_px, (self.top_mm - point[1]) / self.mm_per_px


def plot(linework: "Linework", drawing: Drawing, where: str) -> tuple[Grey, CadSheet, tuple[str, ...]]:
    """The picture covers the roles, not the file, which may hold other sections far away."""
    import shapely

    roles = {
        name: linework.select(role.layer, role.block, role.window)
        for name, role in drawing.roles.items()
        if role.layer or role.block or role.window
    }
    for name, part in roles.items():
        if part.defect:
            raise GateError(where, f'role "{name}": {part.defect}', "")
    selected = [curve for part in roles.values() for curve in part.curves]
    # A role picked in pixels could be anywhere.
    everything = [*(curve for stroke in linework.shown() for curve in stroke.curves), *selected]
    framed = selected if selected and len(roles) == len(drawing.roles) else everything
    if not framed:
        remedy = "Draw or export the section in model space, on a layer that is on."
        raise GateError(where, "this DXF shows no linework.", remedy)

    step_mm, box = drawing.mm_per_px, bounds(Part(tuple(framed)))
    # The grid passes through the origin, so that adding a role moves the others by whole pixels.
    left, top = floor(box.min_x / step_mm) - MARGIN_PX, ceil(box.max_y / step_mm) + MARGIN_PX
    width = ceil(box.max_x / step_mm) + MARGIN_PX - left + 1
    height = top - floor(box.min_y / step_mm) + MARGIN_PX + 1
    check_size(where, width, height, "Check the unit, narrow the roles with a window, or raise mm_per_px.")
    sheet = CadSheet(roles, step_mm, left * step_mm, top * step_mm)

    paper = Image.new("L", (width, height), 255)
    pen = ImageDraw.Draw(paper)
    linework_px = [[sheet.pixel(point) for point in flatten(curve, step_mm / 4)] for curve in everything]
    # Pillow walks the whole of a line, on the paper or off it.
    on_paper = shapely.clip_by_rect([shapely.LineString(line) for line in linework_px], -1, -1, width, height)
    for line in shapely.get_parts(on_paper):
        pen.line(shapely.get_coordinates(line).round().ravel().tolist(), fill=0)
    return np.asarray(paper), sheet, linework.notes()
