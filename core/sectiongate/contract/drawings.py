"""[drawings]: which ink stands for which part."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec

from sectiongate.contract.terms import Positive, Reference, Terms, Words
from sectiongate.units import LengthUnit

Coordinate = Annotated[float, msgspec.Meta(ge=-1e12, le=1e12)]
Pair = tuple[Coordinate, Coordinate]
Corners = tuple[Coordinate, Coordinate, Coordinate, Coordinate]


class RasterPolicy(Terms, rename="camel"):
    # What a role must meet, in both directions.
    p95_px: float = 8.0
    coverage_within_px: int = 4
    coverage_share: float = 0.75
    # Percentiles forgive any fault that is short enough; the worst pixel does not.
    worst_px: float = 12.0
    # An overhang blocks when it is past both of these.
    overhang_px: float = 16.0
    overhang_share: float = 0.1

    # What a drawing needs before its pass counts.
    holdout_roles: int = 4
    blocking_holdout_roles: int = 3
    exempt_roles_per_side: int = 1
    systematic_places: int = 5
    systematic_frames: int = 3

    # How the source is prepared. Raise `preparation` whenever the method changes what it selects.
    preparation: int = 2
    ink_below_grey: int = 180
    corridor_px: int = 5
    box_margin_px: int = 3
    widest_pen_px: int = 24  # anything wider is a fill
    single_gap_px: int = 24  # bridged anywhere, as where a figure interrupts a line
    dash_gap_px: int = 64  # bridged only where such gaps recur
    inked_trace_share: float = 0.5

    # Calibration.
    anchor_disc_px: int = 8
    anchor_spread_px: float = 20.0
    anchor_residual_px: float = 3.0
    through_anchor_px: float = 4.0
    anisotropy: float = 0.15
    shear_deg: float = 4.0


class Anchor(Terms):
    pixel: Pair
    at: Pair


class Role(Terms, rename={"class_": "class"}):
    part: str | None = None  # the drawing fills in the role's own name
    trace: tuple[Pair, ...] | None = None
    box: Corners | None = None
    # These three select a DXF's entities, and narrow one another.
    layer: str | None = None
    block: str | None = None
    window: Corners | None = None
    partial: bool = False
    class_: Literal["NUMERIC_AUTHORITY_DIFF"] | None = None
    reason: Words | None = None
    invalid: Words | None = None

    def __post_init__(self) -> None:
        if (self.trace is not None) + (self.box is not None) + self.picks_entities != 1:
            raise ValueError("a role selects its ink in exactly one way: a trace, a box, or a DXF layer.")
        if self.trace is not None and len(set(self.trace)) < 2:
            raise ValueError("a trace needs at least two different points.")
        if self.class_ and self.invalid:
            raise ValueError("a role cannot be both invalid and classed. Keep one.")
        if self.class_ and not self.reason:
            raise ValueError('a classed role needs reason = "...", for the person who will decide it.')
        for field in ("box", "window"):
            if corners := getattr(self, field):
                (low_x, high_x), (low_y, high_y) = sorted(corners[::2]), sorted(corners[1::2])
                self.normalise(field, (low_x, low_y, high_x, high_y))

    @property
    def picks_entities(self) -> bool:
        return bool(self.layer or self.block or self.window)

    def references(self) -> Iterator[Reference]:
        if self.part is not None and not self.invalid:
            yield Reference("part", self.part)


def file_of(image: str) -> str:
    """A drawing's `image` without its page."""
    return re.sub(r"#\d{1,9}\Z", "", image)


def _natural(name: str) -> tuple[str, str]:
    """Puts bolt_2 before bolt_10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name), name


class Drawing(Terms):
    image: str
    frame: str | None = None
    dpi: Positive = 200.0  # of a PDF page or a metafile
    # These four are for a DXF file.
    mm_per_px: Positive = 5.0
    unit: LengthUnit | None = None
    origin: Pair = (0.0, 0.0)  # the file's point that is the model's (0, 0)
    scale: Positive = 1.0  # real size over drawn size
    exaggeration: Positive = 1.0  # the vertical scale over the horizontal one, as the sheet states it
    calibration: tuple[str, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    roles: dict[str, Role] = {}
    not_drawn: dict[str, Words] = {}  # parts of this frame that the drawing leaves out, with the reason

    def __post_init__(self) -> None:
        if len(self.anchors) == 1:
            raise ValueError("one anchor gives no scale. Add a second, and better a third.")
        named = {
            name: msgspec.structs.replace(role, part=role.part or name) for name, role in self.roles.items()
        }
        self.normalise("roles", {name: named[name] for name in sorted(named, key=_natural)})
        self.normalise("calibration", tuple(sorted(set(self.calibration))))

    def references(self) -> Iterator[Reference]:
        return (Reference("part", name) for name in self.calibration)
