"""Joins the branches of thinned ink as a draughtsman reads them.

A line goes straight on, or smoothly round, across gaps and crossings. It turns a corner only where nothing
else continues it, and it keeps its pen.
"""

from typing import NamedTuple

import numpy as np

from sectiongate.checks.raster.pixels import Floats, Points, near_pairs, norms
from sectiongate.contract.drawings import RasterPolicy

# The direction at an end is taken over this many pixels.
_TANGENT_PX = 14


class Line(NamedTuple):
    points: Points  # about a pixel apart
    pen_px: float


def same_pen(one_px: Floats | float, other_px: Floats | float) -> Floats:
    """From 1 for the same pen down to 0. A pixel is added, since thin lines vary by as much."""
    likeness: Floats = (np.minimum(one_px, other_px) + 1) / (np.maximum(one_px, other_px) + 1)
    return likeness


def over_dots(pieces: list[Line], dots: Points, policy: RasterPolicy) -> list[Line]:
    """Carries each line on over the dots ahead of it. A dot has no direction to be joined by."""
    grown = []
    for points, pen_px in pieces:
        for _ in range(2):
            while len(dots) and len(points) > 1:
                ahead, steps = points[-1] - points[-min(len(points), _TANGENT_PX)], dots - points[-1]
                reach_px = np.where(
                    (steps * ahead).sum(axis=1) > 0.2 * norms(steps) * norms(ahead), norms(steps), np.inf
                )
                if reach_px.min() > policy.single_gap_px + pen_px:
                    break
                dot, dots = dots[reach_px.argmin()], np.delete(dots, reach_px.argmin(), axis=0)
                points = np.concatenate([points, _by_way_of(points[-1], (points[-1] + dot) / 2, dot)])
            points = points[::-1]
        grown.append(Line(points, pen_px))
    return grown


def join(pieces: list[Line], policy: RasterPolicy) -> list[Line]:
    # Piece n has the ends 2n and 2n + 1.
    links = _links(pieces, policy) if pieces else {}
    lines: list[Line] = []
    used: set[int] = set()
    for start in [*(end for end in range(2 * len(pieces)) if end not in links), *links]:
        points, pens, end = [], [], start
        while end // 2 not in used:
            used.add(end // 2)
            piece = pieces[end // 2]
            points.append(piece.points[:: -1 if end % 2 else 1])
            pens += [piece.pen_px] * len(piece.points)
            if end ^ 1 not in links:
                break
            end, turn = links[end ^ 1]
            points.append(_by_way_of(points[-1][-1], turn, pieces[end // 2].points[-(end % 2)]))
        if points:
            lines.append(Line(np.concatenate(points), sorted(pens)[len(pens) // 2]))
    return lines


def _links(pieces: list[Line], policy: RasterPolicy) -> dict[int, tuple[int, Points]]:
    """For each end that continues: the end that it continues to, and a point on the way."""
    tips = [piece.points[::order][:_TANGENT_PX] for piece in pieces for order in (1, -1)]
    ends, pens = np.array([tip[0] for tip in tips]), np.repeat([piece.pen_px for piece in pieces], 2)
    outward = np.array([tip[:2].sum(axis=0) - tip[-2:].sum(axis=0) for tip in tips])
    outward /= np.maximum(norms(outward), 1e-9)[:, None]
    one, other = near_pairs(ends, policy.dash_gap_px + pens.max())
    gap, ahead, behind = ends[other] - ends[one], outward[one], outward[other]
    gap_px, facing, likeness = norms(gap), -(ahead * behind).sum(axis=1), same_pen(pens[one], pens[other])
    # On one straight line or one circle, the two ends lean equally from the gap between them.
    aside_px = abs(_cross(ahead - behind, gap)) / 2
    onward = (
        (facing > np.maximum(0.5, 0.85 - gap_px / 120))
        & (aside_px <= 2.5 + 0.15 * gap_px)
        & (((ahead - behind) * gap).sum(axis=1) > 0)
        & (likeness > 0.5)
    )
    # Where the two tangents meet is the corner that a gap or a junction hides.
    sine = _cross(ahead, behind)
    legs = np.stack([_cross(gap, behind), _cross(gap, ahead)]) / np.where(abs(sine) < 0.2, np.nan, sine)
    meet = legs.min(axis=0) > -3
    corner = meet & (legs.sum(axis=0) <= policy.single_gap_px + 2 * pens[one]) & (likeness > 0.7)
    costs = np.where(onward, gap_px / 8 + aside_px + 30 * (1 - facing), 100 + gap_px) + 20 * (1 - likeness)
    to_corner = np.where(meet[:, None], ahead * legs[0, :, None], gap / 2)
    # An arc passes halfway between its chord and the meeting of its tangents.
    turns = ends[one] + np.where(onward[:, None], (to_corner + gap / 2) / 2, to_corner)
    links: dict[int, tuple[int, Points]] = {}
    possible = np.flatnonzero(onward | corner | (gap_px <= 2))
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
