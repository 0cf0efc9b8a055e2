"""A part in a drawing's pixels."""

from functools import cached_property

import numpy as np

from sectiongate.checks.raster.calibration import Transform
from sectiongate.checks.raster.nearest import MAX_PIXELS, PixelIndex
from sectiongate.checks.raster.pixels import Pixels, Points, Window, clip_segments, draw, norms, segments_of
from sectiongate.errors import GateError
from sectiongate.geometry.curves import Part, flatten
from sectiongate.geometry.measure import bounds

_SAG_PX = 0.05
# A part in the wrong unit needs no finer chords than one that fills the page.
_SAG_SHARE = 2e-6


def lines_px(part: Part, transform: Transform) -> tuple[Points, ...]:
    if not part.curves:
        return ()
    box = bounds(part)
    sag_mm = max(
        _SAG_PX * transform.mm_per_px, _SAG_SHARE * max(box.max_x - box.min_x, box.max_y - box.min_y)
    )
    return tuple(transform.to_px(np.array(flatten(curve, sag_mm))) for curve in part.curves)


class Placed:
    """A part with at least one curve. It is drawn only when its pixels are asked for."""

    def __init__(self, part: Part, transform: Transform, page: Window, where: str) -> None:
        self.part = part
        self.segments = segments_of(lines_px(part, transform))
        self._reach, self._where = page.grown(max(256, page.long_side // 2)), where

    @cached_property
    def pixels(self) -> Pixels:
        """Whatever lies far off the page is drawn as dots at the edge of reach: cheap, but never unseen."""
        corners = self.segments.reshape(-1, 2)
        lost = corners[~self._reach.holds(corners)].clip(self._reach[:2], self._reach[2:])
        visible = clip_segments(self.segments, self._reach)
        if norms(visible[:, 1] - visible[:, 0]).sum() > MAX_PIXELS / 4:
            problem = f"this part is over the limit of {MAX_PIXELS // 4:,} px of line in the drawing."
            raise GateError(self._where, problem, "Split it into smaller parts.")
        return draw(np.concatenate([visible, np.stack([lost, lost], axis=1)]))

    @cached_property
    def index(self) -> PixelIndex:
        return PixelIndex(self.pixels)
