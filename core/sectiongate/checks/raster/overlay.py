"""The pixels behind a drawing's figures, for the sheet and the page. No verdict rests on them.

Every position is in the drawing's own pixels: (x, y) from the top left, y down, whole numbers at centres.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sectiongate.checks.raster.pixels import Grey, Ints, Pixels, Points, Window

# The paper is reduced until its longer side fits this.
_PAPER_PX = 2000


class RoleLayers(NamedTuple):
    """A role that was not measured has no model pixels and no distances."""

    region: Points  # its trace, or the outline of its box; empty for a DXF layer
    ink: Pixels  # the centre line of its stroke, 2 px wide
    ink_distances: Ints  # from each of those to the model, in px
    model: Pixels  # the model's pixels that it answers for
    model_distances: Ints  # from each of those to the stroke


class Overlay(NamedTuple):
    view: Window  # the piece of the page that holds the section
    paper: Grey  # that piece, reduced: paper[row, column] covers step x step pixels from the view's corner
    step: int
    parts: dict[str, Pixels]  # every part that the drawing names, 2 px wide; may lie outside the view
    roles: dict[str, RoleLayers]
    anchors: Points
    unclaimed: Pixels  # along the blind spots, a few pixels apart


def reduced_paper(grey: Grey, view: Window, ink_below: int) -> tuple[Grey, int]:
    """Reduced so that a hairline stays ink and a lone speck does not."""
    step = -(-view.long_side // _PAPER_PX)
    if step == 1:
        return view.cut(grey).copy(), 1
    counts = ink_counts(view.cut(grey), step, ink_below)
    shades = (255 - 255 * np.arange(step * step + 1) // (2 * step)).clip(0, None).astype(np.uint8)
    return shades[counts], step


def ink_counts(grey: Grey, cell_px: int, ink_below: int) -> NDArray[np.uint16]:
    """The ink pixels in each whole square cell. Works in bands, since a page may not fit in memory twice."""
    rows, columns = grey.shape[0] // cell_px, grey.shape[1] // cell_px
    counts = np.zeros((rows, columns), np.uint16)
    for first in range(0, rows, 64):
        band = grey[first * cell_px : min(rows, first + 64) * cell_px, : columns * cell_px] < ink_below
        strips = band.view(np.uint8).reshape(len(band) // cell_px, cell_px, -1).sum(axis=1, dtype=np.uint8)
        for offset in range(cell_px):
            counts[first : first + 64] += strips[:, offset::cell_px]
    return counts
