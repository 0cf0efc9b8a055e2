"""The centre lines of the ink in a box. The model plays no part.

The ink is cleared of clutter, thinned and joined into lines. A box is drawn round its part, so the long line
that best fills it is the part's. Others stay unless they are lighter, slight, or only pass through.
"""

import numpy as np

from sectiongate.checks.raster.clutter import hatching, heaviest_pen, runs_out, without_specks
from sectiongate.checks.raster.joining import Line, join, over_dots, same_pen
from sectiongate.checks.raster.nearest import PixelIndex
from sectiongate.checks.raster.pixels import (
    Floats,
    Grey,
    Mask,
    Points,
    Window,
    keys_of,
    main_axes,
    norms,
    pixels_of,
    spans,
)
from sectiongate.checks.raster.skeleton import (
    CORNER_COSINE,
    Branch,
    branches,
    opened,
    split_at_corners,
    straightness,
    thin,
)
from sectiongate.checks.raster.strokes import Stroke
from sectiongate.contract.drawings import RasterPolicy

# Paper read beyond the box, to see which lines only pass through it.
_CONTEXT_PX = 24
# A line is slight, like a letter or a tick, when it is under both of these; the share is of the main line.
_SLIGHT_SHARE, _SLIGHT_PX = 0.25, 48
# What is kept must span this share of the box.
_SPANNED_SHARE = 0.25


def read_box(grey: Grey, box: Window, policy: RasterPolicy) -> Stroke:
    page = Window.of_image(grey)
    region = box.grown(policy.box_margin_px).within(page)
    seen = region.grown(_CONTEXT_PX).within(page)
    # A border of paper gives every pixel its neighbours.
    ink = np.pad(seen.cut(grey) < policy.ink_below_grey, 3)
    x, y = seen.left - 3, seen.top - 3
    region = Window(region.left - x, region.top - y, region.right - x, region.bottom - y)
    inside = np.s_[region.top : region.bottom, region.left : region.right]
    fill = opened(ink, policy.widest_pen_px + 1)
    if 2 * np.count_nonzero(fill[inside]) > np.count_nonzero(ink[inside]):
        return Stroke(solid=True)
    heavy, pen_px = heaviest_pen(ink & ~fill, region)
    # Thinning would make a loop of each pinhole that a scan leaves in a line.
    heavy, dots = without_specks(~opened(~heavy, 2), region, policy)
    pieces, hatch_directions = _pieces(heavy, region, pen_px)
    if pen_px > 4:
        # No light line is left, except those that were drawn through the heavy pen's dots.
        pieces = [Line(points, pen if pen > pen_px / 2 else pen_px) for points, pen in pieces]
        pieces = over_dots(pieces, dots, policy)
    lines = _select(join(pieces, policy), hatch_directions, ink, region, policy)
    pen = round(max((line.pen_px for line in lines), default=0))
    return Stroke(tuple(_smoothed(line.points) + np.array([x, y]) for line in lines), float(pen))


def _pieces(ink: Mask, region: Window, pen_px: int) -> tuple[list[Line], list[Floats]]:
    """The thinned ink between junctions, without hatching; and the directions of that hatching."""
    skeleton = thin(ink)
    if not len(middles := pixels_of(skeleton)):
        return [], []
    areas = np.bincount(PixelIndex(middles).nearest(pixels_of(ink))[1], minlength=len(middles))
    found = branches(skeleton)
    found = _erase(skeleton, found, _whiskers(found, pen_px))
    hatched, hatch_directions = hatching(split_at_corners(found), region)
    found = _erase(skeleton, found, hatched)
    found = _erase(skeleton, found, _whiskers(found, pen_px))
    pieces, keys = [], keys_of(middles)
    for pixels, joined in split_at_corners(found):
        # Thinning bends a line as it nears a junction.
        first, last = (pen_px // 2 + 1 if at_junction else 0 for at_junction in joined)
        if len(kept := pixels[first : max(0, len(pixels) - last)]) >= 4:
            # The end pixels also take the ink of a cap or a junction, so they are left out.
            inner = kept[1:-1]
            length_px = (norms(kept[2:] - kept[:-2]) / 2).sum()
            pieces.append(
                Line(kept.astype(float), areas[keys.searchsorted(keys_of(inner))].sum() / length_px)
            )
    return pieces, hatch_directions


def _erase(skeleton: Mask, found: list[Branch], unwanted: list[Branch]) -> list[Branch]:
    """Takes them out of `skeleton`, so that the branches that they met become one again."""
    if not unwanted:
        return found
    x, y = np.concatenate([branch.pixels for branch in unwanted]).T
    skeleton[y, x] = False
    skeleton[:] = thin(skeleton)
    return branches(skeleton)


def _whiskers(found: list[Branch], pen_px: int) -> list[Branch]:
    """The stubs that thinning grows towards each bump on a line's edge."""
    return [branch for branch in found if sum(branch.joined) == 1 and len(branch.pixels) <= pen_px + 3]


def _select(
    lines: list[Line], hatch_directions: list[Floats], ink: Mask, region: Window, policy: RasterPolicy
) -> list[Line]:
    lines = [line for line in lines if region.holds(line.points).sum() > 1]
    if not lines:
        return []
    inner = [line.points[region.holds(line.points)] for line in lines]
    sizes = np.array([np.ptp(points, axis=0) for points in inner])
    fills = ((sizes + _CONTEXT_PX) / (np.subtract(region[2:], region[:2]) + _CONTEXT_PX)).prod(axis=1)
    main = int(
        (
            fills * [len(points) * (1 + line.pen_px) for line, points in zip(lines, inner, strict=True)]
        ).argmax()
    )
    slight_px = min(_SLIGHT_PX, _SLIGHT_SHARE * sizes[main].max())
    middle = region.grown(-4 * policy.box_margin_px)
    outside = region.grown(_CONTEXT_PX // 3).within(Window(0, 0, *ink.shape[::-1]).grown(-1))

    def belongs(line: Line, points: Points, size: Floats) -> bool:
        if size.max() < slight_px or same_pen(min(line.pen_px, lines[main].pen_px), lines[main].pen_px) < 0.7:
            return False
        stays = bool(outside.holds(line.points).all())
        if not _is_straight(points):
            # A leader with an elbow is straight in at least one half.
            return stays or not any(_is_straight(half) for half in np.array_split(points, 2))
        if any(abs((main_axes(points)[1] * along).sum()) < 0.05 for along in hatch_directions):
            return False
        # A line along the box's edge is a side of the part, even if a dimension line produces it.
        along_edge = (
            size.min() < 0.06 * size.max() and size.max() > _SLIGHT_PX and not middle.holds(points).any()
        )
        return along_edge or (stays and not runs_out(points, ink, outside))

    kept = [
        Line(points, line.pen_px)
        for number, line in enumerate(lines)
        if number == main or belongs(line, inner[number], sizes[number])
        for points in _within(line.points, region, policy)
    ]
    spanned_px = Window.around(np.concatenate([line.points for line in kept])).long_side if kept else 0
    return kept if spanned_px >= _SPANNED_SHARE * region.long_side else []


def _is_straight(points: Points) -> bool:
    """Apart from a wobble at a junction or an end."""
    across = (points * main_axes(points)[1]).sum(axis=1)
    return bool(np.mean(abs(across - np.median(across)) > 1.5) < 0.15)


def _within(line: Points, region: Window, policy: RasterPolicy) -> list[Points]:
    stretches = []
    for start, end in zip(*spans(region.holds(line)), strict=True):
        # A line that only clips the box on its way elsewhere is another part's.
        if end - start > 2 * policy.box_margin_px or end - start == len(line):
            first = start + _leaving_px(line, start, end, policy) if start else 0
            mirrored = line[::-1], len(line) - end, len(line) - start
            last = end - _leaving_px(*mirrored, policy) if end < len(line) else end
            stretches.append(line[first:last])
    return [stretch for stretch in stretches if len(stretch) > 1]


def _leaving_px(line: Points, start: int, end: int, policy: RasterPolicy) -> int:
    """How much to drop of a line that enters the box at `start`, as being the next part's.

    That is up to a corner close by, if there is one, and otherwise the margin.
    """
    reach = min(_SLIGHT_PX, round(policy.overhang_share * (end - start)))
    cosines = straightness(line)[start : start + reach]
    if cosines.min(initial=1) < CORNER_COSINE:
        return int(cosines.argmin())
    return min(2 * policy.box_margin_px, (end - start) // 4)


def _smoothed(line: Points) -> Points:
    """Without the steps of the pixel grid, which would add to its length."""
    means = (line[:-2] + line[1:-1] + line[2:]) / 3
    return np.concatenate([line[:1], means[1::3], line[-1:]])
