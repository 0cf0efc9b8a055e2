"""Joins the branches of thinned ink as a draughtsman reads them.

A line goes straight on, or smoothly round, across gaps and crossings. It turns a corner only where nothing
else continues it, and it keeps its pen.
"""

from typing import NamedTuple

import numpy as np

from sectiongate.checks.raster.pixels import Floats, Points, Window, near_pairs, norms
from sectiongate.contract.drawings import RasterPolicy

# The direction at an end is taken over this many pixels.
_TANGENT_PX = 14
_HOOK_PX = 5
# One pen can leave 3 px on a level line and 5 px on an upright one.
SAME_PEN = 0.68
# Straight on across a gap of 32 px costs 4.
_TOUCHING_COST = 12


class Line(NamedTuple):
    points: Points  # about a pixel apart
    pen_px: float
    gap_px: float = 0.0  # the longest that it has leapt more than once


def same_pen(one_px: Floats | float, other_px: Floats | float) -> Floats:
    """From 1 for the same pen down to 0. Something is added, since a hairline may be 1 px wide or 2."""
    likeness: Floats = (np.minimum(one_px, other_px) + 1.6) / (np.maximum(one_px, other_px) + 1.6)
    return likeness


def over_dots(pieces: list[Line], dots: Points, policy: RasterPolicy) -> list[Line]:
    """Carries each line on over the dots ahead of it. A dot has no direction to be joined by."""
    grown = []
    for points, pen_px, _ in pieces:
        for _ in range(2):
            while len(dots) and len(points) > 1:
                ahead, steps = points[-1] - points[-min(len(points), _TANGENT_PX)], dots - points[-1]
                cosines = (steps * ahead).sum(axis=1) / np.maximum(norms(steps) * norms(ahead), 1e-9)
                # Heavy pens leave long gaps, which are leapt only straight ahead.
                gap_px = np.maximum(policy.single_gap_px, 4 * pen_px * (cosines > 0.97)) + pen_px
                reach_px = np.where((cosines > 0.2) & (norms(steps) <= gap_px), norms(steps), np.inf)
                if reach_px.min() == np.inf:
                    break
                dot, dots = dots[reach_px.argmin()], np.delete(dots, reach_px.argmin(), axis=0)
                points = np.concatenate([points, _by_way_of(points[-1], (points[-1] + dot) / 2, dot)])
            points = points[::-1]
        grown.append(Line(points, pen_px))
    return grown


def join(pieces: list[Line], box: Window, policy: RasterPolicy) -> list[Line]:
    """Twice, since lines show their direction and their dashes better than pieces do."""
    for tangent_px in _TANGENT_PX, 2 * _TANGENT_PX:
        pieces = _chained(pieces, _links(pieces, tangent_px, box, policy)) if pieces else []
    return pieces


def _hook_px(piece: Line) -> int:
    """Thinning bends a line's last pixels towards any speck or stub, so joins are made from further back."""
    return min(_HOOK_PX, max(0, len(piece.points) - 10) // 3)


def _chained(pieces: list[Line], links: dict[int, tuple[int, Points]]) -> list[Line]:
    # Piece n has the ends 2n and 2n + 1.
    def inward(end: int) -> Points:
        piece = pieces[end // 2]
        first, last = (_hook_px(piece) if tip in links else 0 for tip in (end, end ^ 1))
        return piece.points[:: -1 if end % 2 else 1][first : len(piece.points) - last]

    lines: list[Line] = []
    used: set[int] = set()
    for start in [*(end for end in range(2 * len(pieces)) if end not in links), *links]:
        points, pens, gaps, end = [], [], [0, 0], start
        while end // 2 not in used:
            used.add(end // 2)
            points.append(inward(end))
            pens += [pieces[end // 2].pen_px] * len(points[-1])
            if end ^ 1 not in links:
                break
            end, turn = links[end ^ 1]
            points.append(_by_way_of(points[-1][-1], turn, inward(end)[0]))
            gaps.append(len(points[-1]) - 2 * _HOOK_PX)
        if points:
            lines.append(Line(np.concatenate(points), sorted(pens)[len(pens) // 2], sorted(gaps)[-2]))
    return lines


def _links(
    pieces: list[Line], tangent_px: int, box: Window, policy: RasterPolicy
) -> dict[int, tuple[int, Points]]:
    """For each end that continues: the end that it continues to, and a point on the way."""
    tips = [piece.points[::order][_hook_px(piece) :][:tangent_px] for piece in pieces for order in (1, -1)]
    ends, pens = np.array([tip[0] for tip in tips]), np.repeat([piece.pen_px for piece in pieces], 2)
    tips_px = np.array([piece.points[end] for piece in pieces for end in (0, -1)])
    hooks = np.repeat([_hook_px(piece) for piece in pieces], 2)
    leaps = np.repeat([piece.gap_px for piece in pieces], 2)
    outward = np.array([(tip[: len(tip) // 2] - tip[(len(tip) + 1) // 2 :]).sum(axis=0) for tip in tips])
    outward /= np.maximum(norms(outward), 1e-9)[:, None]
    one, other = near_pairs(ends, max(policy.dash_gap_px + pens.max(), 2 * leaps.max()) + 2 * _HOOK_PX)
    gap, ahead, behind = ends[other] - ends[one], outward[one], outward[other]
    gap_px, facing, likeness = norms(gap), -(ahead * behind).sum(axis=1), same_pen(pens[one], pens[other])
    # On one straight line or one circle, the two ends lean equally from the gap between them.
    aside_px = abs(_cross(ahead - behind, gap)) / 2
    onward = (
        (facing > np.maximum(0.3, 0.9 - gap_px / 80))
        & (aside_px <= 2.5 + 0.15 * gap_px)
        & (((ahead - behind) * gap).sum(axis=1) > 0)
        & (likeness > 0.5)
    )
    # Where the two tangents meet is the corner that a gap or a junction hides.
    sine = _cross(ahead, behind)
    legs = np.stack([_cross(gap, behind), _cross(gap, ahead)]) / np.where(abs(sine) < 0.2, np.nan, sine)
    meet = legs.min(axis=0) > -3
    # A dashed line can lose a whole dash at a corner.
    hidden_px = policy.single_gap_px + 2 * pens[one] + 2 * np.maximum(leaps[one], leaps[other])
    hooks_px, directed = hooks[one] + hooks[other], np.array([len(tip) >= 7 for tip in tips])
    corner = (
        meet
        & (legs.sum(axis=0) <= hidden_px + hooks_px)
        & (likeness > SAME_PEN)
        & directed[one]
        & directed[other]
    )
    costs = np.where(onward, gap_px / 8 + aside_px + 30 * (1 - facing), 100 + gap_px) + 20 * (1 - likeness)
    # Unbroken ink is one line, unless a far better continuation shows that two lines only touch.
    touching = norms(tips_px[other] - tips_px[one]) <= 2
    costs = np.where(touching, np.minimum(costs, _TOUCHING_COST + 20 * (1 - likeness)), costs)
    # What lies outside the box continues a line only where nothing inside does.
    outside = ~box.grown(2 * _HOOK_PX).holds(ends)
    # A leader that meets a curve at a tangent shows itself only by leaving.
    leaving = (outside[::2] | outside[1::2]).repeat(2)
    costs += 200 * (outside[one] != outside[other]) + 25 * (leaving[one] | leaving[other])
    to_corner = np.where(meet[:, None], ahead * legs[0, :, None], gap / 2)
    # An arc passes halfway between its chord and the meeting of its tangents.
    turns = ends[one] + np.where(onward[:, None], (to_corner + gap / 2) / 2, to_corner)
    rounded = touching & (onward | ~corner)
    turns[rounded] = tips_px[one[rounded]]
    links: dict[int, tuple[int, Points]] = {}
    # Or a member that ends on a hatch line would seem to leave the box with it.
    lighter = (leaving[one] != leaving[other]) & (likeness < SAME_PEN)
    possible = np.flatnonzero((onward | corner | touching) & ~lighter)
    for pair in possible[np.argsort(costs[possible].round(6), kind="stable")]:
        first, second = int(one[pair]), int(other[pair])
        if first not in links and second not in links:
            links[first], links[second] = (second, turns[pair]), (first, turns[pair])
    return links


def _cross(first: Points, second: Points) -> Floats:
    return first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]


def _by_way_of(start: Points, turn: Points, end: Points) -> Points:
    legs = ((start, turn), (turn, end))
    return np.concatenate([np.linspace(a, b, int(norms(b - a)) + 2)[1:] for a, b in legs])
