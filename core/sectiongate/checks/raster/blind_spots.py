"""Long strokes near the section that no role claims."""

import numpy as np

from sectiongate.checks.raster.calibration import Transform
from sectiongate.checks.raster.overlay import Overlay, ink_counts
from sectiongate.checks.raster.pixels import (
    NO_PIXELS,
    Ints,
    Mask,
    Pixels,
    label_pieces,
    norms,
    piece_extents,
    piece_spreads,
    pixels_of,
)
from sectiongate.checks.raster.skeleton import eroded
from sectiongate.contract.drawings import RasterPolicy
from sectiongate.evidence.drawings import BlindSpot

# The view is searched on a grid of about this many cells a side: too fine to run words into lines.
_CELLS = 500
# A stroke is long when it reaches across this share of the view.
_LONG_SHARE = 0.125
_MOST = 20
# Hatching is at least this many straight lines at one slant, lighter than this share of the scored pen.
_FEWEST_HATCH_LINES, _LIGHT_SHARE = 5, 0.8


def blind_spots(
    overlay: Overlay, claimed: Pixels, pen_px: float, transform: Transform, policy: RasterPolicy
) -> tuple[tuple[BlindSpot, ...], Pixels]:
    """The most telling few, and pixels along all of them. Strokes that touch are one."""
    cell = -(-max(overlay.paper.shape) // _CELLS)
    cell_px, corner = cell * overlay.step, np.array(overlay.view[:2])
    counts = ink_counts(overlay.paper, cell, policy.ink_below_grey)
    reach = int((pen_px / 2 + 2) // cell_px) + 1
    free = np.ones(np.add(counts.shape, 2 * reach + 1), bool)
    x, y = ((claimed[overlay.view.holds(claimed)] - corner) // cell_px + reach).T
    free[y, x] = False
    cells = pixels_of((2 * counts >= cell) & eroded(free, 2 * reach + 1)[:-1, :-1])
    if not len(cells):
        return (), NO_PIXELS
    labels = label_pieces(cells)
    low, high = piece_extents(cells, labels)
    reaches_px = norms(high - low) * cell_px
    inks = np.bincount(labels, counts[cells[:, 1], cells[:, 0]])
    light = inks * overlay.step**2 < _LIGHT_SHARE * pen_px * reaches_px
    long = (reaches_px >= _LONG_SHARE * overlay.view.long_side) & ~_hatching(cells, labels, light)
    pixels = cells * cell_px + cell_px // 2 + corner
    spots = []
    # A section's own lines are drawn heavier than its dimensions, so weight counts as well as length.
    weights = inks / np.bincount(labels)
    for label in np.argsort(-reaches_px * weights**2 * long, kind="stable")[: min(_MOST, long.sum())]:
        own = pixels[labels == label]
        middle = own[len(own) // 2]
        spot = BlindSpot(
            pixel=(int(middle[0]), int(middle[1])),
            at_mm=transform.place_mm(middle.astype(float)),
            length_mm=round(float(reaches_px[label]) * transform.mm_per_px),
        )
        spots.append(spot)
    return tuple(spots), pixels[long[labels]]


def _hatching(cells: Pixels, labels: Ints, light: Mask) -> Mask:
    """For each piece."""
    lengths, widths, slants_deg = piece_spreads(cells, labels)
    slants = slants_deg.round().astype(np.int64) % 180
    ruled = light & (widths < 4.5) & (lengths >= 12) & (abs(slants % 90 - 45) < 38)
    alike = np.convolve(np.bincount(slants[ruled], minlength=180), np.ones(5), "same")
    hatched: Mask = ruled & (alike[slants] >= _FEWEST_HATCH_LINES)
    return hatched
