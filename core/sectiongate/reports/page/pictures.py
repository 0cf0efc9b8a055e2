"""A drawing's overlay as the layers of an SVG picture, in the drawing's own pixels."""

from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image

from sectiongate.checks.raster.overlay import Overlay
from sectiongate.checks.raster.pixels import NO_PIXELS, ROW, Pixels, Window
from sectiongate.evidence.drawings import DrawingEvidence, RoleEvidence, millimetres
from sectiongate.evidence.report import Finding, Report


class Ring(NamedTuple):
    x: int
    y: int
    radius_px: int
    role: RoleEvidence
    label: str


class Picture(NamedTuple):
    drawing: DrawingEvidence
    passed: dict[str, bool]  # by scored role
    failing: bool
    floor_mm: float | None  # the largest of its roles' detection floors
    view: Window
    paper: str  # a PNG in base 64
    paper_size: tuple[int, int]
    pen_px: int
    layers: dict[str, str]  # path data
    anchors: list[list[float]]
    rings: list[Ring]


def picture(report: Report, drawing: DrawingEvidence, overlay: Overlay) -> Picture:
    passed = {row.role: row.passed for row in report.role_verdicts if row.drawing == drawing.name}
    roles, limit_px = overlay.roles.values(), report.policy.raster.p95_px
    pen_px = max(2, overlay.view.long_side // 700)
    far = [layer.model[layer.model_distances >= limit_px] for layer in roles]
    far += [layer.ink[layer.ink_distances >= limit_px] for layer in roles if len(layer.ink_distances)]
    layers = {
        "ink": [layer.ink for layer in roles],
        "model": list(overlay.parts.values()),
        "far": far,
        "unclaimed": [overlay.unclaimed],
    }
    failed = [role for role in drawing.roles if passed.get(role.name) is False]
    height, width = overlay.paper.shape
    return Picture(
        drawing=drawing,
        passed=passed,
        failing=any(role.use == "holdout" for role in failed),
        floor_mm=max(filter(None, (role.detection_floor_mm for role in drawing.roles)), default=None),
        view=overlay.view,
        paper=_paper(overlay),
        paper_size=(width * overlay.step, height * overlay.step),
        pen_px=pen_px,
        layers={
            name: _dots(np.concatenate([NO_PIXELS, *sets]), overlay.view, pen_px)
            for name, sets in layers.items()
        },
        anchors=overlay.anchors.tolist(),
        rings=[ring for role in failed for ring in _rings(role, drawing)],
    )


def ring_of(pictures: Sequence[Picture], findings: Sequence[Finding]) -> int | None:
    """The position, among all of the pictures' rings, of the first that shows one of these findings."""
    shown = [
        (f"drawings.roles.{ring.role.name}", ring.role.frame, ring.role.part)
        for picture in pictures
        for ring in picture.rings
    ]
    wanted = (
        (finding.key, place.frame, part)
        for finding in findings
        for place in finding.places
        for part in finding.parts
    )
    return next((shown.index(one) for one in wanted if one in shown), None)


def _paper(overlay: Overlay) -> str:
    # Four shades keep thin lines readable at a fraction of the size and the time.
    image = Image.fromarray(overlay.paper >> 6)
    image.putpalette([shade for shade in (0, 85, 170, 255) for _ in range(3)])
    image.save(png := BytesIO(), "PNG", bits=2, compress_level=1)
    return b64encode(png.getvalue()).decode()


def _dots(pixels: Pixels, view: Window, pen_px: int) -> str:
    """Runs of cells as wide as the pen, drawn with round ends."""
    cells = pixels[view.holds(pixels)] // pen_px
    keys = np.unique(cells[:, 1] * ROW + cells[:, 0])
    starts = np.flatnonzero(np.diff(keys, prepend=-2) != 1)
    lengths = np.diff(starts, append=len(keys)) - 1
    y, x = np.divmod(keys[starts], ROW)
    runs = np.column_stack([x, y, lengths]) * pen_px + (pen_px // 2, pen_px // 2, 0)
    return "M%d %dh%d" * len(runs) % tuple(runs.ravel().tolist())


def _rings(role: RoleEvidence, drawing: DrawingEvidence) -> list[Ring]:
    def ring(pixel: tuple[int, int], radius_px: int, what: str) -> Ring:
        return Ring(*pixel, max(radius_px, 24), role, f"{role.name}: {what}")

    rings = [
        ring(f.pixel, f.radius_px, f"{f.kind} of {millimetres(f.distance_mm)}") for f in role.local_faults
    ]
    if not rings and role.at_mm and drawing.calibration:
        (a, b, c, d, e, f), (x, y) = drawing.calibration.matrix, role.at_mm
        rings = [
            ring((round(a * x + b * y + c), round(d * x + e * y + f)), 0, role.diagnosis or "worst point")
        ]
    return rings
