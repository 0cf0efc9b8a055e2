"""Relations on the shape of one part."""

from collections import Counter
from itertools import groupby
from math import degrees

import numpy as np
import shapely

from sectiongate.checks.relations.edges import bend_rad, strokes
from sectiongate.checks.relations.linework import Found, coordinates, linework, points_of
from sectiongate.contract.relations import POLICY
from sectiongate.geometry.circles import circle_of
from sectiongate.geometry.curves import Part, ends
from sectiongate.geometry.measure import signed_area_mm2
from sectiongate.geometry.topology import JOIN_MM, chains


def widest_gap(part: Part) -> Found:
    """Pairs the loose ends, nearest first, and gives the widest pair."""
    met = Counter(point for curve in part.curves for point in ends(curve))
    loose = np.array(sorted(point for point, count in met.items() if count % 2)).reshape(-1, 2)
    found = Found(0.0)
    while len(loose):
        tips = np.asarray(shapely.points(loose))
        (a, b), gaps_mm = shapely.STRtree(tips).query_nearest(tips, exclusive=True, return_distance=True)
        paired = set[int]()
        for pair in np.lexsort((b, a, gaps_mm)):
            if a[pair] not in paired and b[pair] not in paired:
                paired |= {a[pair], b[pair]}
                if gaps_mm[pair] > (found.figure or 0):
                    found = Found(float(gaps_mm[pair]), complex(*loose[a[pair]]))
        loose = np.delete(loose, list(paired), axis=0)
    is_plain = all(chain.closed and abs(signed_area_mm2(chain)) >= 1 for chain in chains(part))
    if not is_plain and (found.figure or 0) <= JOIN_MM:
        # A line drawn there and back has no loose end either.
        lines = linework(part)
        stray = shapely.difference(lines.lines, shapely.buffer(lines.region, POLICY.meet_mm))
        if not shapely.is_empty(stray):
            return Found(None, points_of(stray)[0], "It doubles back here, and encloses nothing.")
    return found


def polygon_sides(part: Part) -> Found:
    found = strokes(part)
    edges = found[0].edges
    if len(found) > 1:
        return Found(
            None, found[1].edges[0].start, f"It is {len(found)} outlines or branches, not one polygon."
        )
    if not found[0].closed:
        return Found(None, edges[-1].end, "It is not closed.")
    if arc := next((edge for edge in edges if edge.radius_mm), None):
        return Found(None, arc.start, "It has an arc, and a polygon has only straight sides.")
    corners = np.array([edge.start for edge in edges])
    if len(edges) < 3 or not shapely.LinearRing(coordinates(corners)).is_simple:
        return Found(None, edges[0].start, "It crosses or touches itself.")
    bends_deg = [abs(degrees(bend_rad(edges[n - 1], edge))) for n, edge in enumerate(edges)]
    return Found(sum(bend > POLICY.straight_deg for bend in bends_deg))


def lean(part: Part) -> Found:
    """How far the worst side runs off the horizontal or the vertical, over its whole length."""
    worst = Found(0.0)
    for edges, closed in strokes(part):
        if arc := next((edge for edge in edges if edge.radius_mm), None):
            return Found(None, arc.start, "It has an arc, which follows no axis.")
        runs = groupby(edges, lambda e: abs((e.end - e.start).real) >= abs((e.end - e.start).imag))
        sides = [(level, [point for edge in run for point in edge[:2]]) for level, run in runs]
        if closed and len(sides) > 1 and sides[0][0] == sides[-1][0]:
            sides[0][1].extend(sides.pop()[1])
        for level, points in sides:
            across = [point.imag if level else point.real for point in points]
            if max(across) - min(across) > (worst.figure or 0):
                worst = Found(max(across) - min(across), points[across.index(max(across))])
    return worst


def radius(part: Part, tolerance_mm: float) -> Found:
    if circle := circle_of(part, tolerance_mm):
        return Found(circle.radius_mm)
    return Found(
        None, note="It lies on no one circle, or its chords are too few or too long to stand for one."
    )
