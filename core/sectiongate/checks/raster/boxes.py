"""The centre lines of the ink in a box. The model plays no part.

The ink is cleared of clutter and thinned. Its branches are then joined as a draughtsman reads them: straight
on across gaps and crossings first, and round corners only where nothing goes straight on. The longest line
is the part's; others stay unless they are slight, or only pass through the box.
"""

import numpy as np

from sectiongate.checks.raster.clutter import hatching, heaviest_pen, without_specks
from sectiongate.checks.raster.pixels import Floats, Grey, Mask, Points, Window, near_pairs, norms, spans
from sectiongate.checks.raster.skeleton import Branch, branches, opened, thin
from sectiongate.checks.raster.strokes import Stroke
from sectiongate.contract.drawings import RasterPolicy

# Paper read beyond the box, to see which lines only pass through it.
_CONTEXT_PX = 24
# A line is slight, like a letter or a tick, when it is under both of these; the share is of the main line.
_SLIGHT_SHARE, _SLIGHT_PX = 0.25, 48
# What is kept must span this share of the box.
_SPANNED_SHARE = 0.25
_TANGENT_PX = 14


def read_box(grey: Grey, box: Window, policy: RasterPolicy) -> Stroke:
    page = Window.of_image(grey)
    region = box.grown(policy.box_margin_px).within(page)
    seen = region.grown(_CONTEXT_PX).within(page)
    # A border of paper gives every pixel its neighbours.
    ink = np.pad(seen.cut(grey) < policy.ink_below_grey, 2)
    x, y = seen.left - 2, seen.top - 2
    region = Window(region.left - x, region.top - y, region.right - x, region.bottom - y)
    inside = np.s_[region.top : region.bottom, region.left : region.right]
    fill = opened(ink, policy.widest_pen_px + 1)
    if fill[inside].sum() > ink[inside].sum() / 2:
        return Stroke(solid=True)
    ink, pen_px = heaviest_pen(ink & ~fill, region)
    ink = without_specks(_without_pinholes(ink), region, pen_px)
    skeleton = thin(ink)
    if not skeleton[inside].any():
        return Stroke()
    lines = _join(_clean_branches(skeleton, region, pen_px), pen_px, policy)
    lines = _select(lines, region, policy)
    pen = round(float(ink[inside].sum() / skeleton[inside].sum()))
    return Stroke(tuple(_smoothed(line) + np.array([x, y]) for line in lines), pen)


def _without_pinholes(ink: Mask) -> Mask:
    """Thinning would make a loop of each hole that a scan leaves in a line."""
    closed = ~opened(~ink, 2)
    closed[[0, -1]] = closed[:, [0, -1]] = False
    return closed


def _clean_branches(skeleton: Mask, region: Window, pen_px: int) -> list[Branch]:
    found = branches(skeleton)

    def whiskers() -> list[Branch]:
        return [branch for branch in found if sum(branch.joined) == 1 and len(branch.pixels) <= pen_px + 3]

    for unwanted in (whiskers, lambda: hatching(found, region), whiskers):
        if dropped := unwanted():
            x, y = np.concatenate([branch.pixels for branch in dropped]).T
            skeleton = skeleton.copy()
            skeleton[y, x] = False
            skeleton = thin(skeleton)
            found = branches(skeleton)
    return found


def _join(found: list[Branch], pen_px: int, policy: RasterPolicy) -> list[Points]:
    pieces = []
    for branch in found:
        # Thinning bends a line as it nears a junction.
        first, last = (pen_px // 2 + 1 if joined else 0 for joined in branch.joined)
        if len(branch.pixels) - first - last >= 4:
            pieces.append(branch.pixels[first : len(branch.pixels) - last].astype(float))
    if not pieces:
        return []
    # Piece n has the ends 2n and 2n + 1.
    links = _links(pieces, pen_px, policy)
    lines, used = [], set()
    for start in [*(end for end in range(2 * len(pieces)) if end not in links), *links]:
        line, end = [], start
        while end // 2 not in used:
            used.add(end // 2)
            line.append(pieces[end // 2][:: -1 if end % 2 else 1])
            if end ^ 1 not in links:
                break
            end, turn = links[end ^ 1]
            line.append(_straight(line[-1][-1], turn, pieces[end // 2][-(end % 2)]))
        if line:
            lines.append(np.concatenate(line))
    return lines


def _links(pieces: list[Points], pen_px: int, policy: RasterPolicy) -> dict[int, tuple[int, Points]]:
    """For each end that continues: the end that it continues to, and a point on the way."""
    tips = [piece[::order][:_TANGENT_PX] for piece in pieces for order in (1, -1)]
    ends = np.array([tip[0] for tip in tips])
    outward = np.array(
        [tip[: len(tip) // 2].mean(axis=0) - tip[len(tip) // 2 :].mean(axis=0) for tip in tips]
    )
    outward /= np.maximum(norms(outward), 1e-9)[:, None]
    one, other = near_pairs(ends, policy.dash_gap_px + 2 * pen_px)
    gap, ahead, behind = ends[other] - ends[one], outward[one], outward[other]
    gap_px, facing = norms(gap), -(ahead * behind).sum(axis=1)
    aside_px = (abs(_cross(ahead, gap)) + abs(_cross(behind, gap))) / 2
    onward = (facing > 0.8) & (aside_px <= 2.5 + 0.2 * gap_px) & (((ahead - behind) * gap).sum(axis=1) > 0)
    # Where the two tangents meet is the corner that a gap or a junction hides.
    sine = _cross(ahead, behind)
    legs = np.stack([_cross(gap, behind), _cross(gap, ahead)]) / np.where(abs(sine) < 0.2, np.nan, sine)
    corner = ~onward & (legs.min(axis=0) > -3) & (legs.sum(axis=0) <= policy.single_gap_px + 2 * pen_px)
    adjacent = gap_px <= 2
    costs = np.where(onward | adjacent, gap_px / 8 + aside_px + 20 * (1 - facing), 100 + gap_px).round(6)
    turns = ends[one] + np.where(corner[:, None], ahead * legs[0, :, None], gap / 2)
    links: dict[int, tuple[int, Points]] = {}
    possible = np.flatnonzero(onward | corner | adjacent)
    for pair in possible[np.argsort(costs[possible], kind="stable")]:
        first, second = int(one[pair]), int(other[pair])
        if first not in links and second not in links:
            links[first], links[second] = (second, turns[pair]), (first, turns[pair])
    return links


def _cross(first: Points, second: Points) -> Floats:
    return first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]


def _straight(start: Points, turn: Points, end: Points) -> Points:
    legs = ((start, turn), (turn, end))
    return np.concatenate([np.linspace(a, b, int(norms(b - a)) + 2)[1:] for a, b in legs])


def _select(lines: list[Points], region: Window, policy: RasterPolicy) -> list[Points]:
    inner = [(line, region.holds(line)) for line in lines]
    inner = [(line, inside) for line, inside in inner if inside.sum() > 1]
    if not inner:
        return []
    main = max(inner, key=lambda item: norms(np.diff(item[0], axis=0))[item[1][1:]].sum())
    slight_px = min(_SLIGHT_PX, _SLIGHT_SHARE * Window.around(main[0][main[1]]).long_side)
    # A box is drawn round its part, so a line along its edge is the part's even if it runs on.
    middle, outside = region.grown(-4 * policy.box_margin_px), region.grown(_CONTEXT_PX // 3)
    kept = []
    for line, inside in inner:
        size_px = Window.around(line[inside]).long_side
        along_edge = size_px > 2 * _CONTEXT_PX and not middle.holds(line).any()
        if line is main[0] or (size_px >= slight_px and (along_edge or outside.holds(line).all())):
            for start, end in zip(*spans(inside), strict=True):
                # The margin is for a line beside the box, not for more of a line that leaves it.
                trim = min(2 * policy.box_margin_px, (end - start) // 4)
                kept.append(line[start + trim * (start > 0) : end - trim * (end < len(line))])
    kept = [line for line in kept if len(line) > 1]
    spanned = kept and Window.around(np.concatenate(kept)).long_side >= _SPANNED_SHARE * region.long_side
    return kept if spanned else []


def _smoothed(line: Points) -> Points:
    """Without the steps of the pixel grid, which would add to its length."""
    means = (line[:-2] + line[1:-1] + line[2:]) / 3
    return np.concatenate([line[:1], means[1::3], line[-1:]])
