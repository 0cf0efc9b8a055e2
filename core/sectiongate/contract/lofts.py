"""[[lofts]]: parts that will be lofted through the frames."""

from collections.abc import Iterator
from typing import Literal

from sectiongate.contract.terms import Reference, Terms, Words


class LoftPolicy(Terms, rename="camel"):
    # Revit's ShortCurveTolerance and VertexTolerance.
    short_curve_mm: float = 0.7804
    vertex_mm: float = 0.1595
    # Loose ends nearer than this were meant to meet: a gap, and not a profile that was left open.
    gap_mm: float = 50.0
    # A start point is out of step when it twists the loft this much more than the best one would.
    twist_deg: float = 10.0
    # Or when it pairs vertices whose bends differ by this much, and another start would not.
    corner_deg: float = 30.0
    stitched_chords_per_arc: int = 8


POLICY = LoftPolicy()


class Loft(Terms):
    part: Words
    frames: tuple[Words, ...] = ()  # patterns for the frames that it passes through; empty for all
    stitched: bool = False  # faces join vertex to vertex, as TessellatedShapeBuilder takes them
    faces: Literal["quads", "triangles"] | None = None

    def __post_init__(self) -> None:
        if self.faces and not self.stitched:
            raise ValueError('"faces" goes with stitched = true. Add that, or remove "faces".')
        if self.stitched:
            self.normalise("faces", self.faces or "quads")

    def references(self) -> Iterator[Reference]:
        yield Reference("part", self.part)
