"""The centre lines of the ink in a box. The model plays no part.

The ink is cleared of clutter, thinned and joined into lines, and the part's are chosen. What is left over is
read as a member or reported.
"""

import numpy as np

from sectiongate.checks.raster.choosing import (
    CONTEXT_PX,
    SLIGHT_PX,
    Stretch,
    is_straight,
    leaves,
    select,
    strays,
    stretches,
)
from sectiongate.checks.raster.clutter import enclosing, heaviest_pen, without_lighter, without_specks
from sectiongate.checks.raster.joining import Line, join, over_dots
from sectiongate.checks.raster.leftovers import leftovers
from sectiongate.checks.raster.lettering import without_lettering
from sectiongate.checks.raster.nearest import PixelIndex
from sectiongate.checks.raster.pixels import (
    Grey,
    Mask,
    Pixels,
    Points,
    Window,
    keys_of,
    nearest_pixels,
    norms,
    pixels_of,
    spans,
)
from sectiongate.checks.raster.rings import with_rings
from sectiongate.checks.raster.ruled import Ruled, ruled_lines, wiped
from sectiongate.checks.raster.skeleton import (
    Branch,
    branches,
    opened,
    split_at_corners,
    thin,
)
from sectiongate.checks.raster.strokes import Stroke
from sectiongate.checks.raster.traces import bridged, follow_trace
from sectiongate.contract.drawings import RasterPolicy

# A pen wider than this is heavier than any speck.
_HEAVY_PX = 4
# In a box this small, pieces are too short to be joined by their direction.
_SMALL_BOX_PX = 96
# Smaller outlines are letters and symbols, and more of them than this are a texture.
_MEMBER_PX, _MOST_MEMBERS = 14, 16


def read_box(grey: Grey, box: Window, policy: RasterPolicy) -> Stroke:
    page = Window.of_image(grey)
    region = box.grown(policy.box_margin_px).within(page)
    if not region.cut(grey).size:
        return Stroke()
    seen = region.grown(CONTEXT_PX).within(page)
    # A border of paper gives every pixel its neighbours.
    grey, x, y = np.pad(seen.cut(grey), 3, constant_values=255), seen.left - 3, seen.top - 3
    region = region.moved(-x, -y)
    stroke, ruled = _read(grey, region, policy)
    if not stroke.lines:
        return stroke
    lines, aside = list(stroke.lines), []
    passing = [line for line in ruled if leaves(line, region)]
    found = leftovers(grey < policy.ink_below_grey, stroke, passing, region, policy)
    for rank, (pixels, alone) in enumerate(found):
        if alone and rank < _MOST_MEMBERS and (member := _member(grey, pixels, stroke.pen_px, policy)):
            lines += member
        else:
            aside.append(Window.around(pixels).moved(x, y))
    return Stroke(tuple(line + np.array([x, y]) for line in lines), stroke.pen_px, set_aside=tuple(aside))


def _member(grey: Grey, pixels: Pixels, pen_px: float, policy: RasterPolicy) -> list[Points]:
    """Ink that stands alone is a member if it is one outline in any pen, or one line in the part's."""
    size, corner = np.ptp(pixels, axis=0) + 1, pixels.min(axis=0) - CONTEXT_PX
    if size.max() < _MEMBER_PX:
        return []
    own, (x, y) = np.full(size[::-1] + 2 * CONTEXT_PX, 255, np.uint8), (pixels - corner).T
    own[y, x] = grey[pixels[:, 1], pixels[:, 0]]
    stroke, _ = _read(own, Window.of_image(own).grown(policy.box_margin_px - CONTEXT_PX), policy)
    if len(stroke.lines) != 1:
        return []
    (line,) = stroke.lines
    if np.mean(PixelIndex(stroke.pixels()).distances(pixels - corner) > stroke.pen_px + 2) > 0.06:
        return []
    outline = stroke.is_closed and (size.min() > 0.8 * size.max() or size.max() > SLIGHT_PX)
    bar = size.max() > SLIGHT_PX / 2 and is_straight(line) and stroke.pen_px >= 0.8 * pen_px
    return [line + corner] if outline or bar else []


def _read(grey: Grey, region: Window, policy: RasterPolicy) -> tuple[Stroke, list[Ruled]]:
    """The lines that fill the box, and every straight line in or near it."""

    def holds_up(line: Points) -> bool:
        trace = np.concatenate([line[:-1:5], line[-1:]])
        # Of a tiny loop, only its first point is left.
        return bool(np.ptp(trace, axis=0).any() and follow_trace(grey, trace, policy).lines)

    ink = grey < policy.ink_below_grey
    inside = np.s_[region.top : region.bottom, region.left : region.right]
    fill = opened(ink, policy.widest_pen_px + 1)
    if 2 * np.count_nonzero(fill[inside]) > np.count_nonzero(ink[inside]):
        return Stroke(solid=True), []
    # Thinning would make a loop of each pinhole that a scan leaves in a line.
    unlettered = without_lettering(ink & ~fill, region)
    penned, words = ~opened(~unlettered, 2), pixels_of(ink & ~fill & ~unlettered)
    ruled = ruled_lines(penned, split_at_corners(branches(thin(penned))))
    if crossing := strays(ruled, penned, region):
        # Words that those lines ran through are only now blots of their own.
        penned = without_lettering(wiped(penned, crossing), region)
    pen_px = heaviest_pen(penned, region)
    heavy = without_lighter(penned, ink, pen_px)
    if region.long_side <= _SMALL_BOX_PX:
        heavy = enclosing(heavy, region)
    heavy, dots = without_specks(heavy, ink, region, pen_px > _HEAVY_PX, policy)
    pieces = _pieces(heavy, grey, pen_px)
    if pen_px > _HEAVY_PX:
        # No light line is left, except those that were drawn through the heavy pen's dots.
        pieces = [Line(points, pen if pen > pen_px / 2 else pen_px) for points, pen, _ in pieces]
    joined = join(over_dots(pieces, dots, policy), region, policy)
    lines = select(list(stretches(joined, region, policy)), ruled, heavy & ink, words, region)
    pen = round(max((line.pen_px for line in lines), default=0))
    drawn = [points for line in lines for points in _without_openings(line, ink, policy)]
    stroke = Stroke(tuple(map(_smoothed, drawn)), float(pen))
    if drawn and np.count_nonzero(ink[inside]) > 1.5 * stroke.length_px * pen:
        # Some line can be threaded through any clutter, so each must hold up as a trace would.
        longest, *others = sorted(stroke.lines, key=len, reverse=True)
        held = [longest, *filter(holds_up, others)] if holds_up(longest) else []
        stroke = stroke._replace(lines=tuple(held))
    return with_rings(stroke, grey, region, policy), ruled


def _pieces(ink: Mask, grey: Grey, pen_px: int) -> list[Line]:
    """The thinned ink between junctions."""
    skeleton = thin(ink)
    if not len(middles := pixels_of(skeleton)):
        return []
    # Smoothing spreads a hairline over two grey pixels, so ink counts by its darkness. White ink joins dots.
    darkness = 255.0 - grey[ink]
    darkness = np.where(grey[ink] > 180, 1, darkness / max(1, darkness.max()))
    areas = np.bincount(PixelIndex(middles).nearest(pixels_of(ink))[1], darkness, len(middles))
    found = branches(skeleton)
    found = _erase(skeleton, found, _whiskers(found, pen_px))
    pieces, keys = [], keys_of(middles)
    for kept, _ in split_at_corners([_trimmed(branch, pen_px) for branch in found]):
        if len(kept) >= 4:
            # The end pixels also take the ink of a cap or a junction, so they are left out.
            inner = kept[1:-1]
            length_px = (norms(kept[2:] - kept[:-2]) / 2).sum()
            pieces.append(
                Line(kept.astype(float), areas[keys.searchsorted(keys_of(inner))].sum() / length_px)
            )
    return pieces


def _trimmed(branch: Branch, pen_px: int) -> Branch:
    """Thinning bends a line as it nears a junction."""
    first, last = (pen_px // 2 + 1 if at_junction else 0 for at_junction in branch.joined)
    return branch._replace(pixels=branch.pixels[first : max(0, len(branch.pixels) - last)])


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


def _without_openings(line: Stretch, ink: Mask, policy: RasterPolicy) -> list[Points]:
    """Joining leaps any gap that a dash might leave. Only those that a trace would bridge stay closed."""
    x, y = nearest_pixels(line.points).T[..., None]
    inked = ink[y + np.array([-1, 0, 0, 0, 1]), x + np.array([0, -1, 0, 1, 0])].any(axis=1)
    starts, ends = spans(bridged(inked, line.pen_px, policy))
    return [
        line.points[start:end] for start, end in zip(starts, ends, strict=True) if end - start > _HEAVY_PX * 2
    ]


def _smoothed(line: Points) -> Points:
    """Without the steps of the pixel grid, which would add to its length."""
    means = (line[:-2] + line[1:-1] + line[2:]) / 3
    return np.concatenate([line[:1], means[1::3], line[-1:]])
