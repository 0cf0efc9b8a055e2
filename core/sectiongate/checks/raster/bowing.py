"""A trace with few points cuts across a curved stroke. A leg that has lost the ink is bowed onto it."""

import numpy as np

from sectiongate.checks.raster.nearest import PixelIndex
from sectiongate.checks.raster.pixels import (
    Floats,
    Grey,
    Points,
    Window,
    as_set,
    nearest_pixels,
    norms,
    segments_of,
)
from sectiongate.checks.raster.strokes import Stroke
from sectiongate.contract.drawings import RasterPolicy

_SHORTEST_LEG_PX = 32
# Of a leg's length. Four points round a circle need 0.21.
_DEEPEST_SHARE = 0.25
_SAMPLES = 48
# An arc must have ink at this share of its samples, which a dashed line has.
_INKED_SHARE = 0.6
_MOST_LEGS = 64


def bowed(grey: Grey, trace: Points, found: Stroke, policy: RasterPolicy) -> Points | None:
    """The trace with arcs through its own points, where `found` is missing. None if no leg is the better."""
    legs = segments_of([trace])
    long = np.flatnonzero(norms(legs[:, 1] - legs[:, 0]) >= _SHORTEST_LEG_PX)[:_MOST_LEGS]
    share = _INKED_SHARE
    if found.lines and len(long):
        # A dotted line has less.
        x, y = nearest_pixels(np.concatenate(found.lines)).clip(0, np.subtract(grey.shape[::-1], 1)).T
        share = min(share, 0.8 * np.mean(grey[y, x] < policy.ink_below_grey))
        inner = np.linspace(legs[long, 0], legs[long, 1], 9, axis=1)[:, 1:-1].reshape(-1, 2)
        nearest = PixelIndex(as_set(nearest_pixels(np.concatenate(found.lines))))
        misses = nearest.distances(nearest_pixels(inner)).reshape(-1, 7).max(axis=1) - 2
        long = long[misses > policy.corridor_px + found.pen_px / 2 + 2]
    arcs = {
        leg: arc for leg in long.tolist() if (arc := _inked_arc(grey, legs[leg], share, policy)) is not None
    }
    if not arcs:
        return None
    return np.concatenate([*(arcs.get(number, leg)[:-1] for number, leg in enumerate(legs)), trace[-1:]])


def _inked_arc(grey: Grey, leg: Points, share: float, policy: RasterPolicy) -> Points | None:
    clicks = (Window.around(end[None]).grown(policy.corridor_px).within(Window.of_image(grey)) for end in leg)
    if not all((click.cut(grey) < policy.ink_below_grey).any() for click in clicks):
        return None
    deepest_px = _DEEPEST_SHARE * float(norms(leg[1] - leg[0]))
    depths = np.arange(1, deepest_px, max(2, deepest_px / 100))
    depths = np.concatenate([depths, -depths])
    points, normals = _arcs(leg, depths)
    lanes = np.arange(-policy.corridor_px, policy.corridor_px + 1)
    places = nearest_pixels(points[:, :, None] + normals[:, :, None] * lanes[:, None])
    x, y = places.clip(0, np.subtract(grey.shape[::-1], 1)).transpose(3, 0, 1, 2)
    ink = grey[y, x] < policy.ink_below_grey
    # Ink counts for less towards the corridor's edge, so that the best arc runs along its middle.
    best = (ink * (2 * policy.corridor_px - abs(lanes))).max(axis=2).sum(axis=1).argmax()
    arc: Points = points[best]
    return arc if ink[best].any(axis=1).mean() >= share and abs(depths[best]) > 2 else None


def _arcs(leg: Points, depths_px: Floats) -> tuple[Points, Points]:
    """For each depth, points along the circular arc between the leg's ends, and the normals there."""
    half_px = norms(leg[1] - leg[0]) / 2
    along = (leg[1] - leg[0]) / (2 * half_px)
    across = along[::-1] * (-1, 1)
    radii = ((half_px**2 + depths_px**2) / (2 * depths_px))[:, None, None]
    angles = np.arcsin(half_px / radii) * np.linspace(-1, 1, _SAMPLES)[:, None]
    normals = np.sin(angles) * along + np.cos(angles) * across
    points = leg.mean(axis=0) + (depths_px[:, None, None] - radii) * across + radii * normals
    return points.round(4), normals.round(6)
