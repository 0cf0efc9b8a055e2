"""Relations at the loose ends of a part."""

from cmath import phase
from collections.abc import Callable
from functools import lru_cache
from math import degrees
from typing import NamedTuple

import numpy as np

from sectiongate.checks.relations.edges import Stroke, bend_rad, strokes
from sectiongate.checks.relations.linework import Found, gaps_mm, linework
from sectiongate.contract.relations import POLICY
from sectiongate.geometry.curves import Part
from sectiongate.geometry.measure import bounds
from sectiongate.geometry.topology import JOIN_MM, members
from sectiongate.units import figure

_TOWARD = {"left": -1, "right": 1, "top": 1j, "bottom": -1j}


class Tip(NamedTuple):
    """A loose end."""

    point: complex
    stroke: Stroke
    is_last: bool

    @property
    def outward(self) -> complex:
        position = len(self.stroke.edges) - 1 if self.is_last else 0
        return self.stroke.smooth_heading(position, self.point) * (1 if self.is_last else -1)


@lru_cache(maxsize=8192)
def _tips(part: Part) -> list[list[Tip]]:
    """By member. An end that rests on its own member is not loose, whether or not that is cut there."""
    found = []
    for member in members(part) if part.members or len(part.curves) > 1 else (part,):
        whole = strokes(member)
        tips = [
            tip
            for stroke in whole
            if not stroke.closed
            for tip in (Tip(stroke.edges[0].start, stroke, False), Tip(stroke.edges[-1].end, stroke, True))
        ]
        if tips and (len(whole) > 1 or len(whole[0].edges) > 1):
            tips = [tip for tip in tips if not _rests_on(member, tip)]
        found.append(tips)
    return found


def _rests_on(member: Part, tip: Tip) -> bool:
    own_edges, reach_mm = 0, 0.0
    for edge in reversed(tip.stroke.edges) if tip.is_last else tip.stroke.edges:
        own_edges, reach_mm = own_edges + 1, reach_mm + edge.length_mm
        if reach_mm > 2 * JOIN_MM:
            break
    feet = linework(member).feet(np.array([tip.point]), slice(None))
    return int((abs(feet - tip.point) <= JOIN_MM).sum()) > own_edges


def _at_ends(part: Part, end: str, measure: Callable[[list[Tip]], list[Found]]) -> Found:
    """The worst of the chosen ends. For "one", each member is judged by its best end."""
    groups = _tips(part)
    tips = [tip for group in groups for tip in group]
    if not tips or (end not in _TOWARD and not all(groups)):
        return Found(None, note="It has no loose end: it, or one of its members, is a closed loop.")
    if end in _TOWARD:
        reaches = [(tip.point / _TOWARD[end]).real for tip in tips]
        farthest = max(reaches)
        tips = [tip for tip, reach in zip(tips, reaches, strict=True) if reach >= farthest - JOIN_MM]
    results = measure(tips)
    if end == "one":
        each = iter(results)
        results = [min([next(each) for _ in group], key=_size) for group in groups]
    worst = max(results, key=_size)
    if end == "both" and _size(min(results, key=_size)) <= POLICY.meet_mm < _size(worst):
        hint = 'If only one end is meant, say which with end = "one", "left", "right", "top" or "bottom".'
        return worst._replace(note=f"{worst.note} {hint}".lstrip())
    return worst


def _size(found: Found) -> float:
    return np.inf if found.figure is None else found.figure


def _gaps(tips: list[Tip], targets: list[complex]) -> list[Found]:
    points = [tip.point for tip in tips]
    return list(map(Found, gaps_mm(points, targets), points))


def end_to_end(part: Part, other: Part, end: str) -> Found:
    targets = [tip.point for group in _tips(other) for tip in group]
    if not targets:
        return Found(None, note="The other part has no loose end to meet. Use ends_on to land on its side.")
    return _at_ends(part, end, lambda tips: _gaps(tips, targets))


def landing(part: Part, other: Part, end: str, at: str) -> Found:
    def measure(tips: list[Tip]) -> list[Found]:
        if at != "anywhere":
            return _gaps(tips, targets)
        points = [tip.point for tip in tips]
        return list(map(Found, linework(other).nearest(np.array(points)).distance_mm.tolist(), points))

    targets = [] if at == "anywhere" else _spots(other, at)
    if at != "anywhere" and not targets:
        return Found(None, note="The other part has no corner.")
    return _at_ends(part, end, measure)


def _spots(part: Part, at: str) -> list[complex]:
    left, bottom, right, top = bounds(part)
    if at == "center":
        return [complex(left + right, bottom + top) / 2]
    corners = [tip.point for group in _tips(part) for tip in group] + [
        edges[n].start
        for edges, closed in strokes(part)
        for n in range(not closed, len(edges))
        if abs(degrees(bend_rad(edges[n - 1], edges[n]))) > POLICY.straight_deg
    ]
    if at == "corner" or not corners:
        return corners
    # The part's own corner, since a sloping slab does not reach the corner of its bounding box.
    of_box = complex(left if at.endswith("left") else right, top if at.startswith("top") else bottom)
    nearest_mm = min(abs(corner - of_box) for corner in corners)
    return [corner for corner in corners if abs(corner - of_box) <= nearest_mm + JOIN_MM]


def kink(part: Part, other: Part, end: str) -> Found:
    """The change of direction, in degrees, on passing from the part into the other."""
    lines = linework(other)
    other_tips = [tip for group in _tips(other) for tip in group]

    def measure(tips: list[Tip]) -> list[Found]:
        nearest = lines.nearest(np.array([tip.point for tip in tips]))
        return [at_junction(*row) for row in zip(tips, *(column.tolist() for column in nearest), strict=True)]

    def at_junction(tip: Tip, gap_mm: float, foot: complex, edge: int) -> Found:
        if gap_mm > POLICY.meet_mm:
            return Found(None, tip.point, f"There is no junction: the end is {figure(gap_mm, 'mm')} away.")
        # End to end there is one way on, so a part that turns straight back is not tangent.
        onward = [-t.outward for t in other_tips if abs(t.point - tip.point) <= POLICY.meet_mm]
        if not onward:
            near = np.array([lines.neighbours[0][edge], edge, lines.neighbours[1][edge]])
            for index in near[abs(lines.feet(np.array([foot]), near) - foot) <= JOIN_MM]:
                stroke, position = lines.places[index]
                heading = stroke.smooth_heading(position, foot)
                onward += [heading, -heading]
        return Found(min(abs(degrees(phase(heading / tip.outward))) for heading in onward), tip.point)

    return _at_ends(part, end, measure)
