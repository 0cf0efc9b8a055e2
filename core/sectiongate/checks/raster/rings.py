"""Circles in a box. Dots, dashes and tangent hatching break one up, but a trace along it does not mind."""

import numpy as np

from sectiongate.checks.raster.nearest import PixelIndex
from sectiongate.checks.raster.pixels import (
    Grey,
    Ints,
    Mask,
    Points,
    Window,
    label_clusters,
    nearest_pixels,
    norms,
)
from sectiongate.checks.raster.skeleton import eroded
from sectiongate.checks.raster.strokes import Stroke
from sectiongate.checks.raster.traces import follow_trace
from sectiongate.contract.drawings import RasterPolicy

# How far inside each side of its box the centre line may lie.
_INSETS_PX = np.stack(np.meshgrid(*[np.arange(1, 23, 3)] * 4), axis=-1).reshape(-1, 2, 2)
_ANGLES = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).round(9)
_SMALLEST_RADIUS_PX = 12
# Pieces of line in neighbouring cells of this size may be one circle.
_CELL_PX = 12
_MOST_RINGS = 32


def with_rings(stroke: Stroke, grey: Grey, box: Window, policy: RasterPolicy) -> Stroke:
    """Whole circles in place of their pieces, sought in the box and round each huddle of open lines."""
    broken = [line for line in stroke.lines if not Stroke((line,)).is_closed]
    if stroke.lines and not broken:
        return stroke
    windows = [box]
    if broken:
        pixels = Stroke(tuple(broken)).pixels()
        labels = label_clusters(pixels, _CELL_PX)
        huddles = (pixels[labels == label] for label in range(min(_MOST_RINGS, labels.max() + 1)))
        windows += [Window.around(huddle).grown(_CELL_PX).within(box) for huddle in huddles]
    for window in windows:
        if ring := _ring_in(grey, window, policy):
            index = PixelIndex(ring.pixels())
            others = [
                line
                for line in stroke.lines
                if np.mean(index.distances(nearest_pixels(line)) > policy.corridor_px) > 0.5
            ]
            stroke = Stroke((*ring.lines, *others), max(ring.pen_px, stroke.pen_px * bool(others)))
            if window is box:
                break
    return stroke


def _ring_in(grey: Grey, box: Window, policy: RasterPolicy) -> Stroke | None:
    """The unbroken stroke along the most inked of the near circles that fill the box."""
    width, height = np.subtract(box[2:], box[:2])
    if abs(width - height) > 0.1 * box.long_side + 2 * _INSETS_PX.max():
        return None
    low, high = box[:2] + _INSETS_PX[:, 0], box[2:] - _INSETS_PX[:, 1] - 1
    radii = (high - low) / 2
    fits = radii.min(axis=1) >= np.maximum(_SMALLEST_RADIUS_PX, 0.9 * radii.max(axis=1))
    if not fits.any():
        return None
    rings = ((low + high) / 2)[fits, None] + radii[fits, None] * _CIRCLE
    near_ink = ~eroded(np.pad(grey >= policy.ink_below_grey, 1, constant_values=True), 3)
    ring = rings[_inked(near_ink, rings).sum(axis=0).argmax()]
    stroke = follow_trace(grey, ring, policy)
    if len(stroke.lines) != 1 or not stroke.is_closed:
        return None
    # Some ring can be threaded through any hatching, but it does not stand out all the way round.
    (line,) = stroke.lines
    outward = line - ring.mean(axis=0)
    aside = outward / np.maximum(norms(outward), 1)[:, None] * (stroke.pen_px / 2 + 4)
    inked = _inked(near_ink, np.stack([line, line + aside, line - aside]))
    shares = np.array([arc.mean(axis=0) for arc in np.array_split(inked, 4)])
    return stroke if (shares[:, 0] > 1.3 * shares[:, 1:].mean(axis=1) + 0.2).all() else None


def _inked(ink: Mask, lines: Points) -> Ints:
    """A column for each line."""
    x, y = nearest_pixels(lines).clip(0, np.subtract(ink.shape[::-1], 1)).T
    return ink[y, x].astype(np.int64)
