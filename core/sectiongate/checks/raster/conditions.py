"""What must hold around the scores: calibration parts, invalid strokes, and parts of some frames only."""

from collections.abc import Iterator, Mapping

import numpy as np

from sectiongate.checks.raster.matching import Ink
from sectiongate.checks.raster.page import Page
from sectiongate.checks.raster.pixels import Grey, Window, closest_points, norms
from sectiongate.checks.raster.placing import Placed
from sectiongate.contract.drawings import Drawing, RasterPolicy
from sectiongate.evidence.drawings import millimetres
from sectiongate.evidence.readings import Fault

# Two centre lines this near are the same line, read twice.
_SAME_LINE_PX = 2


def calibration_faults(
    name: str, drawing: Drawing, frame: str, page: Page, parts: Mapping[str, Placed], policy: RasterPolicy
) -> Iterator[Fault]:
    """A calibration part is never scored, so this is all that ties it to the drawing."""
    if not drawing.anchors:
        return
    stated = page.transform.to_px(np.array([anchor.at for anchor in drawing.anchors]))
    for part in drawing.calibration:
        told, miss_px = "has no curves in the model", None
        if part in parts:
            miss_px = float(np.sort(norms(closest_points(stated, parts[part].segments)[0] - stated))[1])
            if round(miss_px, 6) <= policy.through_anchor_px:
                continue
            miss_mm = millimetres(miss_px * page.transform.mm_per_px)
            told = f"does not pass through two anchors: it misses the second nearest by {miss_mm}"
        yield Fault(
            code="CALIBRATION_PART_OFF_ANCHORS",
            key="drawings.calibration",
            message=f'Calibration part "{part}" of drawing "{name}" {told}.',
            parts=(part,),
            frame=frame,
            expected=f"at most {policy.through_anchor_px:g} px",
            found="" if miss_px is None else f"{miss_px:.1f} px",
            size=None if miss_px is None else round(miss_px, 1),
        )


def shared_px(ink: Ink, other: Ink) -> float:
    """The length of `ink` that lies on `other`."""
    pixels = ink.pixels
    near = pixels[Window.around(other.pixels).grown(_SAME_LINE_PX).holds(pixels)]
    return float((other.line.distances(near) <= _SAME_LINE_PX).sum() / 2) if len(near) else 0.0


def length_px(ink: Ink) -> float:
    return len(ink.pixels) / 2


def is_drawn(placed: Placed, grey: Grey, policy: RasterPolicy) -> bool:
    """Whether ink lies along nearly all of a part. This can only demand a role, never pass one."""
    samples = placed.pixels[:: len(placed.pixels) // 200 + 1]
    reach = np.arange(-policy.coverage_within_px, policy.coverage_within_px + 1)
    samples_on_page = samples[Window.of_image(grey).grown(-policy.coverage_within_px).holds(samples)]
    x, y = samples_on_page.T[..., None]
    inked = (np.minimum(grey[y + reach, x], grey[y, x + reach]) < policy.ink_below_grey).any(axis=1)
    return bool(inked.sum() >= policy.coverage_share * len(samples))
