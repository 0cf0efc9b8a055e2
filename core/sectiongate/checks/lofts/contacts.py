"""Where loops touch: within one profile, and on the way from one profile to the next."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from sectiongate.checks.relations.linework import Floats, Indices, Points, coordinates

# The two ends of each rule of one loop. Its section at a share s of the span is start + s * (end - start).
Rules = tuple[Points, Points]

_DETAIL_MM = 0.02


def near_segments(lines: NDArray[np.object_], counts: Sequence[int], within_mm: float) -> Indices:
    """Pairs of segments that come this near and do not follow each other. `counts` has those of each loop."""
    a, b = shapely.STRtree(lines).query(lines, "dwithin", within_mm)
    following = _following(counts)
    return np.asarray(np.stack([a, b], 1)[(a < b) & (following[a] != b) & (following[b] != a)])


def _following(counts: Sequence[int]) -> Indices:
    """For items that stand loop after loop, the next one round each loop."""
    lasts = np.cumsum(counts) - 1
    following = np.arange(1, lasts[-1] + 2)
    following[lasts] -= counts
    return following


def contact_shares(rules: Sequence[Rules]) -> Floats:
    """The shares of the span at which a corner of the section lies on one of its sides, in order.

    Only there can a section begin or cease to cross itself.
    """
    loops = [_thinned(*loop) for loop in rules]
    start, end = (np.concatenate(points) for points in zip(*loops, strict=True))
    following = _following([len(points) for points, _ in loops])
    swept = coordinates(np.stack([start, end, end[following], start[following]], 1)).reshape(-1, 4, 2)
    sides = np.asarray(shapely.linestrings(swept))
    corner, side = shapely.STRtree(sides).query(np.asarray(shapely.linestrings(swept[:, :2])))
    apart = (corner != side) & (corner != following[side])
    corner, side, move = corner[apart], side[apart], end - start

    span, span_move = start[following[side]] - start[side], move[following[side]] - move[side]
    arm, arm_move = start[corner] - start[side], move[corner] - move[side]
    # The corner is in line with the side where their cross product, a quadratic in the share, is zero.
    a = (span_move.conj() * arm_move).imag
    b = (span.conj() * arm_move + span_move.conj() * arm).imag
    c = (span.conj() * arm).imag
    with np.errstate(all="ignore"):
        # This form keeps its digits as `a` nears zero, which it does wherever a side stays parallel.
        q = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
        shares = np.stack([q / a, c / q])
        along = ((arm + shares * arm_move) / (span + shares * span_move)).real
    return np.unique(shares[(shares > 0) & (shares < 1) & (abs(along - 0.5) <= 0.5 + 1e-6)].round(7))


def _thinned(start: Points, end: Points) -> Rules:
    """Without the rules that shape no section, or the work would grow with the square of their number."""
    around = np.arange(len(start) + 1) % len(start)
    sections = np.stack([start, (start + end) / 2, end])[:, around]
    # Each point carries its position through the simplification as its z.
    lines = shapely.linestrings(sections.real, sections.imag, np.broadcast_to(around, sections.shape))
    simple = shapely.simplify(lines, _DETAIL_MM, preserve_topology=False)
    kept = np.unique(shapely.get_coordinates(simple, include_z=True)[:, 2]).astype(np.intp)
    return start[kept], end[kept]
