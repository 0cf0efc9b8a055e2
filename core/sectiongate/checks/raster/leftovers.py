"""The ink in a box that was not selected, and yet could be a member of its part."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sectiongate.checks.raster.clutter import without_specks
from sectiongate.checks.raster.nearest import PixelIndex
from sectiongate.checks.raster.pixels import (
    Mask,
    Pixels,
    Window,
    label_clusters,
    label_pieces,
    piece_extents,
    pixels_of,
)
from sectiongate.checks.raster.ruled import Ruled, wiped
from sectiongate.checks.raster.skeleton import thin
from sectiongate.checks.raster.strokes import Stroke
from sectiongate.contract.drawings import RasterPolicy

# A line passes through a box when it runs on this far, and is not just a member that the box cuts short.
PASSING_PX = 16
_SPECK_PX, _SMALLEST_PX = 5, 8
# Blots in neighbouring cells of this size are one thing, such as a word or a dashed line.
_CELL_PX = 10
# With this much paper to each speck, specks hardly ever huddle by chance.
_CLEAN_PX2 = 2500
_LEAST_INK_PX = 8


class Leftover(NamedTuple):
    pixels: Pixels
    alone: bool  # it touches no other line


def leftovers(
    ink: Mask, selected: Stroke, passing: Sequence[Ruled], box: Window, policy: RasterPolicy
) -> list[Leftover]:
    """The largest first. Speckle is left out, and so are `passing` and any other line that leaves the box."""
    pixels = pixels_of(wiped(ink, passing) if passing else ink)
    distances = PixelIndex(selected.pixels()).distances(pixels)
    off = distances > 0.75 * selected.pen_px + 2
    if not box.holds(pixels[off & (distances > policy.worst_px)]).any():
        return []
    pixels, distances = pixels[off], distances[off]
    rest, (x, y) = np.zeros_like(ink), pixels.T
    rest[y, x] = True
    blots = label_pieces(pixels)
    low, high = piece_extents(pixels, blots)
    specks = (high - low).max(axis=1) < _SPECK_PX
    if specks.sum() * _CLEAN_PX2 > ink.size:
        # What stays of them lies in rows.
        kept = ~specks[blots] | without_specks(rest, ink, box, False, policy)[0][y, x]
        kept = np.bincount(blots, kept)[blots] > 0
        pixels, distances = pixels[kept], distances[kept]
    if not len(pixels):
        return []
    groups = label_clusters(pixels, _CELL_PX)
    low, high = piece_extents(pixels, groups)
    sizes = (high - low).max(axis=1) + 1
    far = np.bincount(groups, box.holds(pixels) & (distances > policy.worst_px))
    others = ink & ~rest
    found = []
    for group in np.argsort(-sizes, kind="stable"):
        if sizes[group] < _SMALLEST_PX or far[group] < _LEAST_INK_PX:
            continue
        own = pixels[groups == group]
        stays = box.grown(PASSING_PX).holds(own).all()
        if stays or not _is_one_line(own):
            x, y = own.T[..., None]
            touches = others[y + np.repeat([-1, 0, 1], 3), x + np.tile([-1, 0, 1], 3)].any()
            found.append(Leftover(own[box.holds(own)], bool(stays and not touches)))
    return found


def _is_one_line(pixels: Pixels) -> bool:
    """A line that neither branches nor turns back is no longer than its width and height together."""
    size = np.ptp(pixels, axis=0)
    mask, (x, y) = np.zeros(size[::-1] + 3, bool), (pixels - pixels.min(axis=0) + 1).T
    mask[y, x] = True
    return bool(np.count_nonzero(thin(mask)) <= size.sum() + _SPECK_PX)
