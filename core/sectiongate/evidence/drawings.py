"""Raw distances between a model and a drawing's ink."""

from typing import Literal

from sectiongate.evidence.readings import Fault, Record


class Distances(Record):
    """City-block distances in one direction. The guard recomputes the figures from the histogram."""

    histogram: tuple[tuple[int, int], ...]  # (distance in px, pixels at that distance), ascending
    pixel_count: int
    median_px: float
    p95_px: float
    max_px: float
    coverage_2_px: float
    coverage_4_px: float
    coverage_8_px: float


class RoleEvidence(Record):
    name: str
    part: str
    frame: str
    use: Literal["holdout", "authority_diff", "invalid", "calibration"]
    side: Literal["left", "right"]  # of the drawing's axis
    reason: str = ""
    forward: Distances | None = None  # model to ink; None when there was nothing to measure
    reverse: Distances | None = None  # ink to model
    source_hash: str = ""  # of the role's ink
    geometry_hash: str = ""  # of the part's curves
    render_hash: str = ""  # of the part as drawn
    source_ids: tuple[str, ...] = ()  # where the ink came from, in the form of Part.ids
    model_ids: tuple[str, ...] = ()
    detection_floor_mm: float | None = None


class DrawingEvidence(Record):
    name: str
    image: str  # as the contract gives it
    image_hash: str  # of its content
    frame: str
    calibration_parts: tuple[str, ...]
    roles: tuple[RoleEvidence, ...]
    faults: tuple[Fault, ...] = ()
    not_checked: tuple[str, ...] = ()
