"""Which of the lines in a box are its part's.

A box is drawn round its part, so the long line that best fills it is the part's. Others stay unless they are
lighter, slight, labelled, or only pass through.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sectiongate.checks.raster.clutter import heaviest_pen
from sectiongate.checks.raster.joining import SAME_PEN, Line, same_pen
from sectiongate.checks.raster.leftovers import PASSING_PX
from sectiongate.checks.raster.pixels import (
    Floats,
    Mask,
    Pixels,
    Points,
    Window,
    clip_segments,
    closest_points,
    main_axes,
    nearest_pixels,
    norms,
    pixels_of,
    segments_of,
    spans,
)
from sectiongate.checks.raster.ruled import Ruled, hatching, wiped
from sectiongate.checks.raster.skeleton import (
    CORNER_COSINE,
    straightness,
)
from sectiongate.contract.drawings import RasterPolicy

# Paper read beyond the box, to see which lines only pass through it.
CONTEXT_PX = 24
# A line is slight, like a letter or a tick, when it is under both of these; the share is of the main line.
_SLIGHT_SHARE, SLIGHT_PX = 0.25, 48
# A box drawn by eye is up to this much wider and taller than its part.
_LOOSE_PX = 64
# What is kept must span this share of the box.
_SPANNED_SHARE = 0.25
# A leader is lighter than this share of the part's pen.
_LEADER_SHARE = 0.62
# On a skewed scan, a box round a level line is taller by up to this share of its length.
_SKEW = 0.06
_LABEL_PX = 16


class Stretch(NamedTuple):
    """A line, as far as it runs inside the box."""

    points: Points
    pen_px: float
    size: Floats  # its width and height
    stays: bool  # the whole line stays in the box, or very nearly


def strays(lines: list[Ruled], ink: Mask, region: Window) -> list[Ruled]:
    """Hatching, lighter lines that leave the box, and straight lines that go right through it.

    One that fills the box, or runs along its edge, may be the part itself.
    """
    frame = region.grown(min(CONTEXT_PX // 2, region.long_side // 24 - 2)).within(Window.of_image(ink))
    pen_px = heaviest_pen(ink, region)

    def crosses(line: Ruled) -> bool:
        if line.pen_px < _LEADER_SHARE * pen_px:
            return line.steady and not frame.holds(line.ends).all()
        if frame.holds(line.ends).any() or is_side(line):
            return False
        return not any(
            _fills(np.ptp(ends, axis=0), region) for ends in clip_segments(line.ends[None], region)
        )

    def is_side(line: Ruled) -> bool:
        inside = clip_segments(line.ends[None], region)
        return any(_along_edge(np.linspace(start, end, 16), region) for start, end in inside)

    hatched = [line for line in hatching(lines, ink, region) if not is_side(line)]
    crossing = list(filter(crosses, lines))
    if not crossing:
        return hatched
    left = pixels_of(region.cut(wiped(ink, hatched + crossing)))
    spanned = len(left) and Window.around(left).long_side >= _SPANNED_SHARE * region.long_side
    return hatched + crossing if spanned else hatched


def leaves(line: Ruled, region: Window) -> bool:
    return line.steady and not region.grown(PASSING_PX).holds(line.ends).all()


def _fills(size: Floats, region: Window) -> bool:
    """Whether a line of this width and height is what the box was drawn round."""
    box_size = np.subtract(region[2:], region[:2])
    loose_px = min(_LOOSE_PX, region.long_side / 2)
    return bool(size.max() >= 0.8 * region.long_side and (box_size - size <= loose_px).all())


def _along_edge(points: Points, region: Window) -> bool:
    """A box is drawn round its part, so such a line is a side of it, even if a dimension line produces it."""
    size = np.ptp(points, axis=0)
    edge_px = np.subtract(region[2:], region[:2])[size.argmax()]
    long = size.max() > max(SLIGHT_PX, min(region.long_side / 8, 0.6 * edge_px))
    inward = region.grown(-CONTEXT_PX // 2).holds(points).any()
    return bool(long and size.min() < 0.06 * size.max() + 2 and not inward)


def stretches(lines: list[Line], region: Window, policy: RasterPolicy) -> Iterator[Stretch]:
    outside = region.grown(CONTEXT_PX // 3)
    for points, pen_px, _ in lines:
        stays = bool(outside.holds(points).all())
        for start, end in zip(*spans(region.holds(points)), strict=True):
            first = start + _leaving_px(points, start, end, policy) if start else 0
            backwards = points[::-1], len(points) - end, len(points) - start
            last = end - _leaving_px(*backwards, policy) if end < len(points) else end
            if last - first > 1:
                yield Stretch(points[first:last], pen_px, np.ptp(points[first:last], axis=0), stays)


def _leaving_px(line: Points, start: int, end: int, policy: RasterPolicy) -> int:
    """How much to drop of a line that enters the box at `start`, as being the next part's.

    That is up to a corner close by, if there is one, and otherwise the margin.
    """
    reach = round(min(SLIGHT_PX + _SKEW * (end - start), policy.overhang_share * (end - start)))
    cosines = straightness(line)[start : start + reach]
    if cosines.min(initial=1) < CORNER_COSINE:
        return int(cosines.argmin())
    return min(2 * policy.box_margin_px, (end - start) // 4)


def select(
    found: list[Stretch], ruled: list[Ruled], ink: Mask, words: Pixels, region: Window
) -> list[Stretch]:
    if not found:
        return []
    box_size = np.subtract(region[2:], region[:2])

    def merit(line: Stretch) -> float:
        fill = ((line.size + CONTEXT_PX) / (box_size + CONTEXT_PX)).prod()
        slanting = line.size.min() > 0.2 * line.size.max() and is_straight(line.points)
        if slanting and not line.stays and not _fills(line.size, region):
            # Most likely a hatch line that was not wiped out.
            fill /= 8
        return round(float(fill * len(line.points) * (1 + line.pen_px)), 6)

    main = max(found, key=merit)
    slight_px = min(SLIGHT_PX, _SLIGHT_SHARE * main.size.max())
    # A closed line that fills the box lacks no side.
    whole = _fills(main.size, region) and norms(main.points[0] - main.points[-1]) < CONTEXT_PX / 2
    leaving = segments_of(line.ends for line in ruled if leaves(line, region))

    def is_labelled(points: Points) -> bool:
        """A leader ends at its words."""
        return bool(len(words) and norms(points[[0, -1], None] - words).min() < _LABEL_PX)

    def inked(points: Points) -> float:
        x, y = nearest_pixels(points).T
        return float(ink[y, x].mean())

    def belongs(points: Points, pen_px: float, size: Floats, stays: bool) -> bool:
        likeness = same_pen(min(pen_px, main.pen_px), main.pen_px)
        # No tick or leader is drawn in the part's own pen, unless that is a fine one.
        rib = size.max() > SLIGHT_PX / 2 and likeness > 0.9 and main.pen_px > 2.5 and is_straight(points)
        if (size.max() < slight_px and not rib) or likeness < SAME_PEN:
            return False
        if (likeness < 0.9 or pen_px < 1.5) and is_labelled(points):
            return False
        if size.max() < _SLIGHT_SHARE * main.size.max() and inked(points) < 0.8 * inked(main.points):
            # Ticks, arrowheads or specks that happen to line up.
            return False
        if not is_straight(points):
            apart = norms(points[[0, -1], None] - main.points).min() > CONTEXT_PX / 2
            if apart and not stays and _fills(main.size, region) and size.max() < region.long_side / 2:
                # A neighbour that clips a corner of the box.
                return False
            # A leader with an elbow is straight in at least one half.
            return stays or not any(is_straight(half) for half in np.array_split(points, 2))
        return (_along_edge(points, region) and not whole) or (
            stays and not _runs_out(points, pen_px, leaving)
        )

    kept = [line for line in found if line is main or belongs(*line)]
    spanned_px = Window.around(np.concatenate([line.points for line in kept])).long_side
    return kept if spanned_px >= _SPANNED_SHARE * region.long_side else []


def _runs_out(points: Points, pen_px: float, leaving: Floats) -> bool:
    """Whether this straight line is a piece of one that leaves the box, or of their hatching."""
    if not len(leaving):
        return False
    samples, steps = points[:: len(points) // 16 + 1], leaving[:, 1] - leaving[:, 0]
    feet, lines = closest_points(samples, leaving)
    along, across = main_axes(points)
    parallel = abs((steps * across).sum(axis=1)) < 0.03 * norms(steps)
    hatch = pen_px < 2 and abs(along).min() > 0.2 and parallel.sum() >= 4
    return bool(hatch or np.bincount(lines, norms(feet - samples) <= 2).max() > 0.7 * len(samples))


def is_straight(points: Points) -> bool:
    """Apart from a wobble at a junction or an end."""
    across = (points * main_axes(points)[1]).sum(axis=1)
    return bool(np.mean(abs(across - np.median(across)) > 1.5) < 0.15)
