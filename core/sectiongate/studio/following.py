"""The way that the ink takes from one click to the next.

Most strokes on a section are one straight line or one arc, and trying every arc through both clicks finds
those however they are dashed, dotted or crossed. Any other stroke is found as the smoothest route along
the ink's centre lines that keeps to one pen.
"""

from heapq import heappop, heappush

import numpy as np
import shapely

from sectiongate.checks.raster.overlay import ink_counts
from sectiongate.checks.raster.pixels import Floats, Grey, Ints, Points, Window, near_pairs, norms, spans
from sectiongate.checks.raster.skeleton import branches, split_at_corners, thin
from sectiongate.checks.raster.traces import follow_trace
from sectiongate.contract.policy import POLICY
from sectiongate.studio.snapping import ink_at

_RASTER = POLICY.raster
# Well inside the corridor in which the check looks for the ink.
_SIMPLIFY_PX = 1.2
_ARC_SAMPLES = 300
# Routes are sought in a picture reduced to about this side.
_ROUTE_SIDE_PX = 2000
# A shorter piece is part of a joint, and has no direction to speak of.
_SHORTEST_PIECE_PX, _HEADING_PX = 6, 12
# Costs, in pixels of plain going: of a right angle; of each pixel of a gap; of one that leaves a solid line.
_RIGHT_ANGLE, _GAP, _LEAP = 40.0, 2.0, 8.0


def follow(grey: Grey, start: Points, end: Points) -> Points:
    """From `start` to `end`; straight where no ink joins them."""
    path = np.array([start, end])
    if norms(end - start) > 2 * _SHORTEST_PIECE_PX:
        arc = _best_arc(grey, start, end)
        if _is_drawn(grey, arc):
            path = arc
        elif (route := _route(grey, start, end)) is not None:
            path = route
    return shapely.get_coordinates(shapely.LineString(path).simplify(_SIMPLIFY_PX)).round(1)


def _arcs(start: Points, end: Points, bulges: Floats, samples: int) -> Points:
    """Shape (bulges, samples, 2). A bulge is twice the rise over the chord."""
    half = 2 * np.arctan(bulges)[:, None] + 1e-9
    shares = np.linspace(0, 1, samples)
    along = np.sin(half * shares) / np.sin(half) * np.exp(1j * half * (shares - 1))
    points = complex(*start) + complex(*(end - start)) * along
    return np.stack([points.real, points.imag], axis=-1)


def _best_arc(grey: Grey, start: Points, end: Points) -> Points:
    chord = float(norms(end - start))
    rises = min(round(chord), 1500)
    bulges = np.arange(-rises, rises + 1) * 2 / rises
    inked = ink_at(grey, _arcs(start, end, bulges, _ARC_SAMPLES)).mean(axis=1)
    # Neighbours vote too, which finds the middle of a heavy line. Of a circle's two arcs, the shorter wins.
    scores = np.convolve(inked, np.array([1, 2, 3, 2, 1]) / 9, "same") + inked - 0.1 * abs(bulges)
    best = bulges[[scores.argmax()]]
    length = norms(np.diff(_arcs(start, end, best, _ARC_SAMPLES)[0], axis=0)).sum()
    arc: Points = _arcs(start, end, best, round(length) + 1)[0]
    return arc


def _is_drawn(grey: Grey, arc: Points) -> bool:
    """Unbroken, or broken again and again. A single gap may be a notch that the stroke goes round."""
    beside = np.array([(0, 0), (1.5, 0), (-1.5, 0), (0, 1.5), (0, -1.5)])
    starts, ends = spans(ink_at(grey, arc[:, None] + beside).sum(axis=1) == 0)
    gaps = ends - starts
    if gaps.max(initial=0) <= 2 and gaps.sum() < 0.02 * len(arc):
        return True
    if len(gaps) < 3 or gaps.max() > min(_RASTER.dash_gap_px, 4 * np.median(gaps) + 4):
        return False
    return follow_trace(grey, arc[:: max(len(arc) // 100, 1)], _RASTER).length_px > 0.9 * len(arc)


def _route(grey: Grey, start: Points, end: Points) -> Points | None:
    clicks = np.array([start, end])
    window = Window.around(clicks).grown(round(0.6 * float(norms(end - start))) + 100)
    window = window.within(Window.of_image(grey))
    if min(window.right - window.left, window.bottom - window.top) < _HEADING_PX:
        return None
    step = -(-window.long_side // _ROUTE_SIDE_PX)
    corner = np.array(window[:2]) + (step - 1) / 2 - step
    skeleton = thin(np.pad(ink_counts(window.cut(grey), step, _RASTER.ink_below_grey) >= step / 2, 1))
    for x, y in np.round((clicks - corner) / step).astype(int).clip(2, None):
        # The cut gives the line an end at each click.
        skeleton[y - 2 : y + 3, x - 2 : x + 3] = False
    found = [one for one in split_at_corners(branches(skeleton)) if len(one.pixels) >= _SHORTEST_PIECE_PX]
    if not found:
        return None
    # Each piece is travelled either way: way 2n runs along piece n, and way 2n + 1 back.
    ways = [one.pixels[::way] * step + corner for one in found for way in (1, -1)]
    free = np.array([not joined for one in found for joined in one.joined])
    order = _cheapest(ways, free, _pens(grey, ways[::2]).repeat(2), clicks, step)
    if order is None:
        return None
    # Thinning bends a line towards whatever meets it, so the ends of each piece are left out.
    return np.concatenate([[start], *(ways[way][2:-2] for way in order), [end]])


def _pens(grey: Grey, pieces: list[Points]) -> Floats:
    """The width of each piece's ink."""
    places = np.array([[piece[len(piece) * n // 6] for n in range(1, 6)] for piece in pieces])
    steps = np.arange(0.25, _RASTER.widest_pen_px / 2, 0.5)[:, None]
    directions = np.array([(1, 0), (0, 1), (0.707, 0.707), (0.707, -0.707)])
    widths = [
        sum(
            ink_at(grey, places[:, :, None] + way * steps * one).cumprod(axis=2).sum(axis=2)
            for way in (1, -1)
        )
        for one in directions
    ]
    pens: Floats = np.median(np.min(widths, axis=0), axis=1) / 2 + 1
    return pens


def _unit(vectors: Points) -> Points:
    return vectors / np.maximum(norms(vectors), 1e-9)[..., None]


def _turn(one: Points, other: Points) -> Floats:
    turn: Floats = _RIGHT_ANGLE * (1 - (one * other).sum(axis=-1))
    return turn


def _cheapest(ways: list[Points], free: Ints, pens: Floats, clicks: Points, step: int) -> list[int] | None:
    """Dijkstra's search over the ways. `free` is whether each starts in the open rather than at a joint."""
    entries = np.array([way[0] for way in ways])
    headings = _unit(np.array([way[min(_HEADING_PX, len(way) - 1)] for way in ways]) - entries)
    to_start, to_end = (norms(entries - click) for click in clicks)
    pen = np.sqrt(pens[to_start.argmin()] * pens[to_end.argmin()])
    lengths = np.array([norms(np.diff(way, axis=0)).sum() for way in ways])
    going = lengths * (1 + 4 * np.maximum(abs(np.log(pens / pen)) - 0.2, 0))

    # A way is left where its reverse is entered.
    first, second = near_pairs(entries, _RASTER.dash_gap_px)
    left, entered = np.concatenate([first, second]), np.concatenate([second, first])
    hops = entries[entered] - entries[left]
    gaps, across = norms(hops), _unit(hops)
    joint_px = pen + _SHORTEST_PIECE_PX * (step + 1)
    swerve = _turn(-headings[left], across) + _turn(across, headings[entered])
    rates = np.where(free[left] & free[entered], _GAP, _LEAP)
    costs = going[entered] + np.where(
        gaps <= joint_px, 1.5 * gaps + _turn(-headings[left], headings[entered]), rates * gaps + 2 * swerve
    )
    order = np.argsort(left, kind="stable")
    bounds = np.searchsorted(left[order], np.arange(len(ways) + 1))
    entered, costs = entered[order], costs[order]

    goal, reach = len(ways), _RASTER.dash_gap_px / 2
    near = np.flatnonzero(to_start <= reach).tolist()
    queue = sorted((float(_LEAP * to_start[way] + going[way]), way, -1) for way in near)
    came_from: dict[int, int] = {}
    while queue and goal not in came_from:
        cost, way, before = heappop(queue)
        if came_from.setdefault(way, before) != before or way == goal:
            continue
        if to_end[back := way ^ 1] <= reach:
            heappush(queue, (cost + float(_LEAP * to_end[back]), goal, way))
        links = slice(bounds[back], bounds[back + 1])
        for onward, more in zip(entered[links].tolist(), costs[links].tolist(), strict=True):
            if onward not in came_from:
                heappush(queue, (cost + more, onward, way))
    if goal not in came_from:
        return None
    route = [came_from[goal]]
    while came_from[route[-1]] >= 0:
        route.append(came_from[route[-1]])
    return route[::-1]
