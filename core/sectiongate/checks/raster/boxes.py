"""The centre lines of the ink in a box. The model plays no part.

The ink is cleared of clutter, thinned and joined into lines. A box is drawn round its part, so the long line
that best fills it is the part's. Others stay unless they are lighter, slight, or only pass through.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sectiongate.checks.raster.clutter import enclosing, heaviest_pen, without_lighter, without_specks
from sectiongate.checks.raster.joining import SAME_PEN, Line, join, over_dots, same_pen
from sectiongate.checks.raster.leftovers import PASSING_PX, leftovers
from sectiongate.checks.raster.lettering import without_lettering
from sectiongate.checks.raster.nearest import PixelIndex
from sectiongate.checks.raster.pixels import (
    Floats,
    Grey,
    Mask,
    Pixels,
    Points,
    Window,
    clip_segments,
    closest_points,
    keys_of,
    main_axes,
    nearest_pixels,
    norms,
    pixels_of,
    segments_of,
    spans,
)
from sectiongate.checks.raster.rings import with_rings
from sectiongate.checks.raster.ruled import Ruled, hatching, ruled_lines, wiped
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
from sectiongate.checks.raster.traces import bridged, follow_trace
from sectiongate.contract.drawings import RasterPolicy

# Paper read beyond the box, to see which lines only pass through it.
_CONTEXT_PX = 24
# A line is slight, like a letter or a tick, when it is under both of these; the share is of the main line.
_SLIGHT_SHARE, _SLIGHT_PX = 0.25, 48
# A box drawn by eye is up to this much wider and taller than its part.
_LOOSE_PX = 64
# What is kept must span this share of the box.
_SPANNED_SHARE = 0.25
# A pen wider than this is heavier than any speck.
_HEAVY_PX = 4
# A leader is lighter than this share of the part's pen.
_LEADER_SHARE = 0.62
# In a box this small, pieces are too short to be joined by their direction.
_SMALL_BOX_PX = 96
# On a skewed scan, a box round a level line is taller by up to this share of its length.
_SKEW = 0.06
# Smaller outlines are letters and symbols, and more of them than this are a texture.
_MEMBER_PX, _MOST_MEMBERS = 14, 16


class _Stretch(NamedTuple):
    """A line, as far as it runs inside the box."""

    points: Points
    pen_px: float
    size: Floats  # its width and height
    stays: bool  # the whole line stays in the box, or very nearly


def read_box(grey: Grey, box: Window, policy: RasterPolicy) -> Stroke:
    page = Window.of_image(grey)
    region = box.grown(policy.box_margin_px).within(page)
    if not region.cut(grey).size:
        return Stroke()
    seen = region.grown(_CONTEXT_PX).within(page)
    # A border of paper gives every pixel its neighbours.
    grey, x, y = np.pad(seen.cut(grey), 3, constant_values=255), seen.left - 3, seen.top - 3
    region = region.moved(-x, -y)
    stroke, ruled = _read(grey, region, policy)
    if not stroke.lines:
        return stroke
    lines, aside = list(stroke.lines), []
    passing = [line for line in ruled if _leaves(line, region)]
    found = leftovers(grey < policy.ink_below_grey, stroke, passing, region, policy)
    for rank, (pixels, alone) in enumerate(found):
        if alone and rank < _MOST_MEMBERS and (member := _member(grey, pixels, stroke.pen_px, policy)):
            lines += member
        else:
            aside.append(Window.around(pixels).moved(x, y))
    return Stroke(tuple(line + np.array([x, y]) for line in lines), stroke.pen_px, set_aside=tuple(aside))


def _member(grey: Grey, pixels: Pixels, pen_px: float, policy: RasterPolicy) -> list[Points]:
    """Ink that stands alone is a member if it is one outline in any pen, or one line in the part's."""
    size, corner = np.ptp(pixels, axis=0) + 1, pixels.min(axis=0) - _CONTEXT_PX
    if size.max() < _MEMBER_PX:
        return []
    own, (x, y) = np.full(size[::-1] + 2 * _CONTEXT_PX, 255, np.uint8), (pixels - corner).T
    own[y, x] = grey[pixels[:, 1], pixels[:, 0]]
    stroke, _ = _read(own, Window.of_image(own).grown(policy.box_margin_px - _CONTEXT_PX), policy)
    if len(stroke.lines) != 1:
        return []
    (line,) = stroke.lines
    if PixelIndex(stroke.pixels()).distances(pixels - corner).max() > stroke.pen_px + _HEAVY_PX:
        return []
    outline = stroke.is_closed and (size.min() > 0.8 * size.max() or size.max() > _SLIGHT_PX)
    bar = size.max() > _SLIGHT_PX / 2 and _is_straight(line) and stroke.pen_px >= 0.8 * pen_px
    return [line + corner] if outline or bar else []


def _read(grey: Grey, region: Window, policy: RasterPolicy) -> tuple[Stroke, list[Ruled]]:
    """The lines that fill the box, and every straight line in or near it."""

    def holds_up(line: Points) -> bool:
        return bool(follow_trace(grey, np.concatenate([line[:-1:5], line[-1:]]), policy).lines)

    ink = grey < policy.ink_below_grey
    inside = np.s_[region.top : region.bottom, region.left : region.right]
    fill = opened(ink, policy.widest_pen_px + 1)
    if 2 * np.count_nonzero(fill[inside]) > np.count_nonzero(ink[inside]):
        return Stroke(solid=True), []
    # Thinning would make a loop of each pinhole that a scan leaves in a line.
    penned = ~opened(~without_lettering(ink & ~fill, region), 2)
    ruled = ruled_lines(penned, split_at_corners(branches(thin(penned))))
    if strays := _strays(ruled, penned, region):
        # Words that those lines ran through are only now blots of their own.
        penned = without_lettering(wiped(penned, strays), region)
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
    lines = _select(list(_stretches(joined, region, policy)), ruled, heavy & ink, region)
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


def _strays(lines: list[Ruled], ink: Mask, region: Window) -> list[Ruled]:
    """Hatching, lighter lines that leave the box, and straight lines that go right through it.

    One that fills the box, or runs along its edge, may be the part itself.
    """
    frame = region.grown(min(_CONTEXT_PX // 2, region.long_side // 24 - 2)).within(Window.of_image(ink))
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


def _leaves(line: Ruled, region: Window) -> bool:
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
    long = size.max() > max(_SLIGHT_PX, min(region.long_side / 8, 0.6 * edge_px))
    inward = region.grown(-_CONTEXT_PX // 2).holds(points).any()
    return bool(long and size.min() < 0.06 * size.max() + 2 and not inward)


def _stretches(lines: list[Line], region: Window, policy: RasterPolicy) -> Iterator[_Stretch]:
    outside = region.grown(_CONTEXT_PX // 3)
    for points, pen_px, _ in lines:
        stays = bool(outside.holds(points).all())
        for start, end in zip(*spans(region.holds(points)), strict=True):
            first = start + _leaving_px(points, start, end, pen_px, policy) if start else 0
            backwards = points[::-1], len(points) - end, len(points) - start
            last = end - _leaving_px(*backwards, pen_px, policy) if end < len(points) else end
            if last - first > 1:
                yield _Stretch(points[first:last], pen_px, np.ptp(points[first:last], axis=0), stays)


def _leaving_px(line: Points, start: int, end: int, pen_px: float, policy: RasterPolicy) -> int:
    """How much to drop of a line that enters the box at `start`, as being the next part's.

    That is up to a corner close by, if there is one, and otherwise the margin and half the pen.
    """
    reach = round(min(_SLIGHT_PX + _SKEW * (end - start), policy.overhang_share * (end - start)))
    cosines = straightness(line)[start : start + reach]
    if cosines.min(initial=1) < CORNER_COSINE:
        return int(cosines.argmin())
    return min(policy.box_margin_px + max(policy.box_margin_px, int(pen_px / 2)), (end - start) // 4)


def _select(found: list[_Stretch], ruled: list[Ruled], ink: Mask, region: Window) -> list[_Stretch]:
    if not found:
        return []
    box_size = np.subtract(region[2:], region[:2])

    def merit(line: _Stretch) -> float:
        fill = ((line.size + _CONTEXT_PX) / (box_size + _CONTEXT_PX)).prod()
        if not line.stays and not _fills(line.size, region) and _is_straight(line.points):
            fill /= 8
        return round(float(fill * len(line.points) * (1 + line.pen_px)), 6)

    main = max(found, key=merit)
    slight_px = min(_SLIGHT_PX, _SLIGHT_SHARE * main.size.max())
    # A closed line that fills the box lacks no side.
    whole = _fills(main.size, region) and norms(main.points[0] - main.points[-1]) < _CONTEXT_PX / 2
    leaving = segments_of(line.ends for line in ruled if _leaves(line, region))

    def runs_out(points: Points) -> bool:
        samples = points[:: len(points) // 16 + 1]
        return bool(len(leaving) and np.mean(norms(closest_points(samples, leaving)[0] - samples) <= 2) > 0.8)

    def is_hatch(points: Points, pen_px: float) -> bool:
        """What is left of a hatch line lies at the slant of the others."""
        along, across = main_axes(points)
        slants = abs(((leaving[:, 1] - leaving[:, 0]) * across).sum(axis=1)) / norms(
            leaving[:, 1] - leaving[:, 0]
        )
        return bool(pen_px < 2 and abs(along).min() > 0.2 and np.count_nonzero(slants < 0.03) >= 4)

    def inked(points: Points) -> float:
        x, y = nearest_pixels(points).T
        return float(ink[y, x].mean())

    def belongs(points: Points, pen_px: float, size: Floats, stays: bool) -> bool:
        if size.max() < slight_px or same_pen(min(pen_px, main.pen_px), main.pen_px) < SAME_PEN:
            return False
        if size.max() < _SLIGHT_SHARE * main.size.max() and inked(points) < 0.8 * inked(main.points):
            # Ticks, arrowheads or specks that happen to line up.
            return False
        if not _is_straight(points):
            apart = norms(points[[0, -1], None] - main.points).min() > _CONTEXT_PX / 2
            if apart and not stays and _fills(main.size, region) and size.max() < region.long_side / 2:
                # A neighbour that clips a corner of the box.
                return False
            # A leader with an elbow is straight in at least one half.
            return stays or not any(_is_straight(half) for half in np.array_split(points, 2))
        return (_along_edge(points, region) and not whole) or (
            stays and not runs_out(points) and not is_hatch(points, pen_px)
        )

    kept = [line for line in found if line is main or belongs(*line)]
    spanned_px = Window.around(np.concatenate([line.points for line in kept])).long_side
    return kept if spanned_px >= _SPANNED_SHARE * region.long_side else []


def _is_straight(points: Points) -> bool:
    """Apart from a wobble at a junction or an end."""
    across = (points * main_axes(points)[1]).sum(axis=1)
    return bool(np.mean(abs(across - np.median(across)) > 1.5) < 0.15)


def _without_openings(line: _Stretch, ink: Mask, policy: RasterPolicy) -> list[Points]:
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
