"""A drawing's anchors and roles as the check will read them. Nothing here has the model."""

from contextlib import suppress
from math import inf

from msgspec.structs import replace

from sectiongate.checks.raster.calibration import calibrate
from sectiongate.contract.drawings import Drawing
from sectiongate.contract.policy import POLICY
from sectiongate.errors import GateError
from sectiongate.evidence.drawings import Calibration
from sectiongate.studio.editing import Raw
from sectiongate.studio.pictures import TILE_PX, Gallery
from sectiongate.studio.sketch import Sketcher, advice, table

_RECHECK = "Check each anchor's x and y (y runs up), and that they are spread over the section."


def drawing_of(sketcher: Sketcher, terms: Raw, name: str) -> Drawing:
    """Unlike a finished drawing, it may have one anchor."""
    entry = table(terms, "drawings", name)
    anchors = entry.get("anchors", [])
    alone = isinstance(anchors, list) and len(anchors) == 1
    gate = sketcher.gate({}, drawings={name: entry | {"anchors": anchors * 2 if alone else anchors}})
    drawing = gate.contract.drawings[name]
    if alone:
        drawing.normalise("anchors", drawing.anchors[:1])
    return drawing


def calibration_of(drawing: Drawing) -> Calibration:
    return calibrate(drawing.anchors, drawing.exaggeration, POLICY.raster, "")


def drawing_view(gallery: Gallery, terms: Raw, drawing: Drawing) -> Raw:
    image = drawing.image.replace("{frame}", drawing.frame or "")
    picture = gallery.picture(terms, image, drawing.dpi)
    height, width = picture.sheet.grey.shape
    view = {
        "picture": {"image": image, "dpi": drawing.dpi, "edition": picture.sheet.content_hash},
        "size": (width, height),
        "tilePx": TILE_PX,
        "notes": picture.sheet.notes,
        "anchors": drawing.anchors,
        "exaggeration": drawing.exaggeration,
        "calibrationParts": drawing.calibration,
        "roles": {name: {"terms": role} | picture.ink_of(role) for name, role in drawing.roles.items()},
    }
    try:
        return view | {"calibration": calibration_of(drawing) if len(drawing.anchors) > 1 else None}
    except GateError as error:
        view["problem"] = advice(GateError("", error.problem, _RECHECK))
    with suppress(GateError):
        # The residuals are needed most when the anchors are refused.
        lenient = replace(POLICY.raster, anchor_residual_px=inf, anisotropy=inf, shear_deg=inf)
        view["calibration"] = calibrate(drawing.anchors, drawing.exaggeration, lenient, "")
    return view
