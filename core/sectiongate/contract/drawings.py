"""[drawings]: which ink stands for which part."""

from typing import Literal

from sectiongate.contract.terms import Positive, Terms, Words


class RasterPolicy(Terms, rename="camel"):
    ink_below_grey: int = 180
    p95_px: float = 8.0
    coverage_within_px: int = 4
    coverage_share: float = 0.75
    worst_px: float = 12.0
    holdout_roles: int = 4
    blocking_holdout_roles: int = 3
    exempt_roles_per_side: int = 1
    systematic_places: int = 5
    systematic_frames: int = 3


class Anchor(Terms):
    pixel: tuple[float, float]
    at: tuple[float, float]


class Role(Terms, rename={"class_": "class"}):
    part: str | None = None
    trace: tuple[tuple[float, float], ...] | None = None
    box: tuple[float, float, float, float] | None = None
    layer: str | None = None
    partial: bool = False
    class_: Literal["NUMERIC_AUTHORITY_DIFF"] | None = None
    reason: Words | None = None
    invalid: Words | None = None


class Drawing(Terms):
    image: str
    frame: str | None = None
    dpi: Positive | None = None
    mm_per_px: Positive | None = None
    calibration: tuple[str, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    roles: dict[str, Role] = {}
