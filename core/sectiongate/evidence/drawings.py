"""Raw distances between a model and a drawing's ink."""

from typing import Literal

from sectiongate.evidence.readings import Fault, Record
from sectiongate.geometry.curves import Point

Histogram = tuple[tuple[int, int], ...]  # (distance in px, pixels at that distance), ascending
Pixel = tuple[int, int]
FaultKind = Literal["dent", "chord", "gap", "spur", "short end", "stray piece", "missing piece"]
Use = Literal["holdout", "authority_diff", "invalid", "calibration"]
Method = Literal["two anchors", "affine", "exact"]
# How the diagnosis begins when a role fails by an overhang alone.
OVERHANGING = "Overhanging"


class Distances(Record):
    """City-block distances in one direction. The guard recomputes the figures from the histogram."""

    histogram: Histogram
    pixel_count: int
    median_px: float
    p95_px: float
    max_px: float
    coverage_2_px: float
    coverage_4_px: float
    coverage_8_px: float


def percentile_px(histogram: Histogram, percent: int) -> float:
    """The least distance that this many pixels in a hundred keep within."""
    wanted, seen = percent * sum(count for _, count in histogram), 0
    for distance_px, count in histogram:
        seen += 100 * count
        if seen >= wanted:
            return float(distance_px)
    raise ValueError("an empty histogram has no percentiles")


def coverage(histogram: Histogram, within_px: int) -> float:
    return sum(count for px, count in histogram if px <= within_px) / sum(count for _, count in histogram)


def summarise(histogram: Histogram) -> Distances:
    """`histogram` must not be empty."""
    return Distances(
        histogram=histogram,
        pixel_count=sum(count for _, count in histogram),
        median_px=percentile_px(histogram, 50),
        p95_px=percentile_px(histogram, 95),
        max_px=percentile_px(histogram, 100),
        coverage_2_px=round(coverage(histogram, 2), 4),
        coverage_4_px=round(coverage(histogram, 4), 4),
        coverage_8_px=round(coverage(histogram, 8), 4),
    )


class LocalFault(Record):
    """A stretch past the worst-pixel limit, located at its worst pixel."""

    kind: FaultKind
    pixel: Pixel
    at_mm: Point
    distance_px: int
    distance_mm: float  # in a straight line
    radius_px: int  # of a ring about `pixel` that takes in the stretch


class Overhang(Record):
    """Model that carries on past one end of the drawn stroke."""

    pixel: Pixel
    at_mm: Point
    length_px: float
    length_mm: float


class RoleEvidence(Record):
    name: str
    part: str
    frame: str
    use: Use
    side: Literal["left", "right"]  # of the drawing's axis
    reason: str = ""
    partial: bool = False
    forward: Distances | None = None  # model to ink; None when there was nothing to measure
    reverse: Distances | None = None  # ink to model
    lacking: Literal["", "part", "ink", "paper"] = ""  # why nothing was measured; "paper" is solid ink
    source_hash: str = ""  # of the role's ink
    geometry_hash: str = ""  # of the part's curves
    render_hash: str = ""  # of the part as drawn
    source_ids: tuple[str, ...] = ()  # where the ink came from, in the form of Part.ids
    model_ids: tuple[str, ...] = ()
    stroke_px: float = 0.0  # the length of the drawn stroke
    pen_px: float = 0.0
    overhangs: tuple[Overhang, ...] = ()
    # The rest explains a verdict and never decides one.
    local_faults: tuple[LocalFault, ...] = ()  # the worst first
    diagnosis: str = ""
    at_mm: Point | None = None  # of the worst pixel
    worst_mm: float | None = None
    # The least displacement across the stroke that fails this role. A role that passes must have one.
    detection_floor_mm: float | None = None


class Calibration(Record):
    method: Method
    matrix: tuple[float, float, float, float, float, float]  # px = a x + b y + c, d x + e y + f
    mm_per_px: tuple[float, float]  # along the model's x and y
    anisotropy: float  # the larger scale over the smaller, less one, beyond any stated exaggeration
    shear_deg: float
    rotation_deg: float  # of the model's x axis, anticlockwise on the page
    mirrored: bool
    residuals_px: tuple[float, ...]  # by anchor


class BlindSpot(Record):
    """A long stroke that no role claims."""

    pixel: Pixel
    at_mm: Point
    length_mm: float


class DrawingEvidence(Record):
    name: str
    image: str  # as the contract gives it
    image_hash: str  # of its content
    frame: str
    calibration_parts: tuple[str, ...]
    roles: tuple[RoleEvidence, ...]
    calibration: Calibration | None = None
    blind_spots: tuple[BlindSpot, ...] = ()  # the longest and heaviest first
    faults: tuple[Fault, ...] = ()
    not_checked: tuple[str, ...] = ()


def millimetres(length_mm: float) -> str:
    """A length read off pixels, with no more digits than they can give."""
    return f"{length_mm:.0f} mm" if abs(length_mm) >= 10 else f"{length_mm:.2g} mm"
