"""Relations on the members of a part, such as the bolts of a fan."""

from cmath import phase
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from math import degrees

import numpy as np

from sectiongate.checks.relations.clearances import center
from sectiongate.checks.relations.edges import Edge, strokes
from sectiongate.checks.relations.linework import Found, Nearest, linework
from sectiongate.contract.relations import POLICY
from sectiongate.geometry.curves import Circle, Part, Polyline
from sectiongate.geometry.measure import length_mm
from sectiongate.geometry.topology import members

# The least and the greatest figure among the members. One of them is the worst under any rule.
Extremes = tuple[Found, ...]


def _extremes(figures: Iterable[tuple[float, complex]]) -> Extremes:
    ordered = sorted(figures, key=lambda row: (round(row[0], 6), row[1].real, row[1].imag))
    if not ordered:
        return (Found(None, note="No two members are neighbours, so there is no spacing."),)
    return Found(*ordered[0]), Found(*ordered[-1])


def lengths(part: Part) -> Extremes:
    return _extremes((length_mm(member), center(member)) for member in members(part))


def straight_spacings(part: Part) -> Extremes:
    """Centre to centre, along the shortest set of links that joins all the members."""
    centers = np.array([center(member) for member in members(part)])
    links = []
    waiting, linked_to = centers[1:], np.full(len(centers) - 1, centers[0])
    while len(waiting):
        nearest = abs(waiting - linked_to).argmin()
        a, b = complex(waiting[nearest]), complex(linked_to[nearest])
        links.append((abs(a - b), (a + b) / 2))
        waiting[nearest], linked_to[nearest] = waiting[-1], linked_to[-1]
        waiting, linked_to = waiting[:-1], linked_to[:-1]
        linked_to[abs(waiting - a) < abs(waiting - linked_to)] = a
    return _extremes(links)


def spacings_along(part: Part, face: Part) -> Extremes:
    """Along the face, between the points where the members meet it."""
    lines, seats = linework(face), _seats(part, face)
    by_stroke = defaultdict(list)
    for edge, foot in zip(seats.edge.tolist(), seats.foot.tolist(), strict=True):
        by_stroke[edge - lines.places[edge][1]].append((lines.reach_mm(edge, foot), foot))
    found = []
    for first_edge, row in by_stroke.items():
        stroke = lines.places[first_edge][0]
        row.sort(key=lambda seat: seat[0])
        if stroke.closed:
            row.append((row[0][0] + sum(edge.length_mm for edge in stroke.edges), row[0][1]))
        gaps = [(b_mm - a_mm, (a + b) / 2) for (a_mm, a), (b_mm, b) in pairwise(row)]
        if stroke.closed:
            # A fan on a closed face leaves one stretch free.
            gaps.remove(max(gaps, key=lambda gap: gap[0]))
        if not gaps and len(by_stroke) > 1:
            return (Found(None, row[0][1], "This member has no neighbour on its piece of the face."),)
        found += gaps
    return _extremes(found)


def angles(part: Part, face: Part) -> Extremes:
    """From 0 for a member that lies along the face to 90 for one that stands square to it."""
    lines, seats = linework(face), _seats(part, face)
    found = []
    for shaft, edge, foot in zip(_shafts(part), seats.edge.tolist(), seats.foot.tolist(), strict=True):
        if shaft.start == shaft.end:
            return (Found(None, shaft.start, "This member has no straight line, so it has no direction."),)
        stroke, position = lines.places[edge]
        angle_deg = abs(degrees(phase((shaft.end - shaft.start) / stroke.smooth_heading(position, foot))))
        found.append((min(angle_deg, 180 - angle_deg), foot))
    return _extremes(found)


@lru_cache(maxsize=512)
def _shafts(part: Part) -> list[Edge]:
    return [_shaft(member) for member in members(part)]


def _shaft(member: Part) -> Edge:
    """Its longest line, the axis between two such, or just its centre where it has none."""
    match member.curves:
        case [Circle(center=at)]:
            return Edge(complex(*at), complex(*at))
        case [Polyline(points=[head, tip])]:
            return Edge(complex(*head), complex(*tip))
    lines = [edge for stroke in strokes(member) for edge in stroke.edges if not edge.radius_mm]
    if not lines:
        return Edge(center(member), center(member))
    longest, *rest = sorted(lines, key=lambda line: -line.length_mm)
    for side in rest[:1]:
        for start, end in ((side.start, side.end), (side.end, side.start)):
            if abs((end - start) - (longest.end - longest.start)) <= POLICY.meet_mm:
                return Edge((longest.start + start) / 2, (longest.end + end) / 2)
    return longest


@lru_cache(maxsize=512)
def _seats(part: Part, face: Part) -> Nearest:
    """The point of the face at which each member crosses it, or else comes nearest."""
    lines = linework(face)
    start, end = np.array([shaft[:2] for shaft in _shafts(part)]).T
    rows = np.arange(len(start))
    shares = np.linspace(0, 1, 9)
    coarse = lines.nearest((start[:, None] + (end - start)[:, None] * shares).ravel())
    best = coarse.distance_mm.reshape(len(start), -1).argmin(axis=1)
    seats, share = Nearest(*(column[rows * len(shares) + best] for column in coarse)), shares[best]
    # Newton's method: slide along each member to where it cuts the face's tangent.
    for _ in range(4):
        if seats.distance_mm.max() < 1e-6:
            break
        tangent = np.array([lines.edges[e].heading(f) for e, f in zip(seats.edge, seats.foot, strict=True)])
        rise = ((end - start) / tangent).imag
        np.divide(((seats.foot - start) / tangent).imag, rise, out=share, where=abs(rise) > 1e-6)
        seats = lines.nearest(start + (end - start) * share.clip(0, 1))
    return seats
