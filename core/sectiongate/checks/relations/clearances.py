"""Relations on the distance between two parts."""

from collections.abc import Iterator
from itertools import compress

import numpy as np
import shapely

from sectiongate.checks.relations.linework import (
    SAG_MM,
    Floats,
    Found,
    Linework,
    Nearest,
    Points,
    coordinates,
    gaps_mm,
    linework,
    points_of,
)
from sectiongate.contract.relations import POLICY
from sectiongate.geometry.curves import Part
from sectiongate.geometry.measure import bounds
from sectiongate.geometry.topology import JOIN_MM
from sectiongate.units import figure

_TOWARD = {"above": 1j, "below": -1j, "left": -1, "right": 1}
# Parallel faces that are cut off at 45 degrees end this many offsets apart.
_LONGEST_END_CUT = 1.5
_PARTIAL = "If it should, add partial = true."


def center(part: Part) -> complex:
    left, bottom, right, top = bounds(part)
    return complex(left + right, bottom + top) / 2


def off_center(part: Part, other: Part, axis: str) -> Found:
    shift = center(part) - center(other)
    return Found(abs({"both": shift, "x": shift.real, "y": shift.imag}[axis]), center(part))


def distance(part: Part, other: Part) -> Found:
    """The least distance between the lines of the two."""
    first, second = linework(part), linework(other)
    # Only the first is searched through a tree, so that should be the one with more chords.
    larger, smaller = sorted((first, second), key=lambda lines: -sum(map(len, lines.paths)))
    a, b = points_of(shapely.shortest_line(larger.lines, smaller.lines))
    if a == b or not (first.has_arcs or second.has_arcs):
        return Found(float(abs(a - b)), a if larger is first else b)
    # Stepping from one to the other moves both points off the chords and onto the arcs. Arcs come
    # nearest on a line through their centres.
    starts = np.concatenate([[a, b], first.arc_centers, first.nearest(second.arc_centers).foot])
    on_first = first.nearest(second.nearest(starts).foot)
    nearer = on_first.distance_mm.argmin()
    return Found(float(on_first.distance_mm[nearer]), on_first.foot[nearer])


def margin_inside(part: Part, other: Part) -> Found:
    """The clearance to the other's outline. Below zero it is how far the part sticks out."""
    inner, outer = linework(part), linework(other)
    if shapely.is_empty(outer.region):
        return Found(
            None, note="The other part encloses nothing. List the parts that close it, or use clear_of."
        )
    gap = distance(part, other)
    if _apart(gap) and _starts_within(inner, outer).all() and not _starts_within(outer, inner).any():
        return gap
    return _deepest(
        gap,
        _depth(shapely.difference(inner.lines, outer.region), inner, outer),
        _depth(shapely.intersection(outer.lines, inner.region), outer, inner),
        _thickness(shapely.difference(inner.region, outer.region)),
    )


def margin_outside(part: Part, other: Part) -> Found:
    """The clearance between the two. Below zero it is how far one reaches into or across the other."""
    first, second = linework(part), linework(other)
    gap = distance(part, other)
    if _apart(gap) and not _starts_within(first, second).any() and not _starts_within(second, first).any():
        return gap
    deepest = _deepest(
        gap,
        _depth(shapely.intersection(first.lines, second.region), first, second),
        _depth(shapely.intersection(second.lines, first.region), second, first),
        _thickness(shapely.intersection(first.region, second.region)),
        *_crossings(first, second),
    )
    note = "One lies within the outline of the other. If it should, use inside." if _apart(gap) else ""
    return deepest._replace(note=note)


def _apart(gap: Found) -> bool:
    return (gap.figure or 0) > 2 * SAG_MM


def _starts_within(lines: Linework, area: Linework) -> np.ndarray[tuple[int, ...], np.dtype[np.bool_]]:
    """For each stroke. Where nothing touches, one point speaks for the whole of it."""
    starts = np.array([stroke.edges[0].start for stroke in lines.strokes])
    left, bottom, right, top = bounds(area.part)
    in_box = (starts.real > left) & (starts.real < right) & (starts.imag > bottom) & (starts.imag < top)
    return shapely.contains_xy(area.region, starts.real, starts.imag) if in_box.any() else in_box


def _deepest(gap: Found, *depths: Found) -> Found:
    deepest = max(depths, key=lambda depth: depth.figure or 0)
    # A corner that only touches an arc still cuts its chords.
    return Found(-deepest.figure, deepest.at) if deepest.figure and deepest.figure > SAG_MM else gap


def _depth(piece: shapely.Geometry, whole: Linework, outline: Linework) -> Found:
    """How far a piece of some linework gets from an outline."""
    length_mm = shapely.length(piece)
    if not length_mm > 0:
        return Found(0.0)
    points = whole.nearest(points_of(shapely.segmentize(piece, length_mm / 256))).foot
    depths_mm = outline.nearest(points).distance_mm
    return Found(float(depths_mm.max()), points[depths_mm.argmax()])


def _thickness(area: shapely.Geometry) -> Found:
    """The radius of the largest circle in an area. It finds two outlines that lie on each other."""
    pieces = shapely.get_parts(area)
    # The slivers between two flattenings of one arc are thinner than this.
    thick = pieces[shapely.area(pieces) > SAG_MM * shapely.length(pieces)]
    if not len(thick):
        return Found(0.0)
    spokes = shapely.maximum_inscribed_circle(thick)
    longest = spokes[shapely.length(spokes).argmax()]
    return Found(longest.length, points_of(longest)[0])


def _crossings(first: Linework, second: Linework) -> Iterator[Found]:
    """Lines have no inside, so where two cross, the depth is the shortest end that sticks through."""
    ours, theirs = shapely.get_parts(first.lines), shapely.get_parts(second.lines)
    for a, b in shapely.STRtree(theirs).query(ours, "intersects").T:
        if not (first.strokes[a].closed or second.strokes[b].closed):
            depth_mm = min(_through_mm(ours[a], theirs[b], second), _through_mm(theirs[b], ours[a], first))
            yield Found(depth_mm, points_of(shapely.intersection(ours[a], theirs[b]))[0])


def _through_mm(line: shapely.LineString, crossed: shapely.LineString, lines: Linework) -> float:
    """How far `line` gets from `crossed` on the side where it gets less far."""
    pieces = shapely.get_parts(shapely.difference(line, crossed))
    reach_mm = {True: 0.0, False: 0.0}
    for piece in pieces[shapely.length(pieces) > 0]:
        points = points_of(shapely.segmentize(piece, piece.length / 32))
        away_mm = np.asarray(shapely.distance(shapely.points(coordinates(points)), crossed))
        # The side is read next to the crossing, since a far point may lie round a bend.
        next_to = points[[1 if away_mm[0] <= away_mm[-1] else -2]]
        on_left = bool(lines.beside_mm(next_to, lines.nearest(next_to).edge)[0] > 0)
        reach_mm[on_left] = max(reach_mm[on_left], float(away_mm.max()))
    return min(reach_mm.values())


def offset(part: Part, other: Part, by_mm: float, side: str, partial: bool) -> Found:
    """The offset where it is farthest from `by_mm`, below zero on the wrong side."""
    both = linework(part), linework(other)
    found = _offset(*both, by_mm, side, partial)
    if found.note or found.at is None or (error_mm := abs((found.figure or 0) - by_mm)) <= JOIN_MM:
        return found
    if (sag_mm := max(_sag_mm(lines, found.at) for lines in both)) > error_mm / 2:
        cause = f"Chords stand for an arc here, and cut {figure(round(sag_mm, 1), 'mm')} inside it."
        return found._replace(note=f"{cause} Use arcs, or shorter chords.")
    return found


def _sag_mm(lines: Linework, near: complex) -> float:
    stroke, position = lines.places[lines.nearest(np.array([near])).edge[0]]
    arc = stroke.arc_behind(position)
    return stroke.edges[position].length_mm ** 2 / (8 * arc.radius_mm) if arc else 0.0


def _offset(ours: Linework, theirs: Linework, by_mm: float, side: str, partial: bool) -> Found:
    points = ours.samples
    nearest = theirs.nearest(points)
    offsets_mm = _offsets_mm(points, nearest, theirs, by_mm)
    note = ""
    if by_mm > JOIN_MM and offsets_mm.min() > JOIN_MM:
        leaning = _leaning(points, nearest, theirs, side)
        first = 0
        for samples in ours.stroke_samples:
            stroke, first = slice(first, first + len(samples)), first + len(samples)
            if abs(lean := leaning[stroke].mean()) < 1e-6:
                problem = f'The other part has no "{side}" side here. Choose another, like side = "above".'
                return Found(None, samples[0], problem)
            if lean < 0:
                offsets_mm[stroke] *= -1
                note = f'It is on the wrong side: the relation says side = "{side}".'
    found = _farthest_from(by_mm, offsets_mm, points)._replace(note=note)
    if partial:
        return found
    # Measuring back from the other part finds a stretch that the offset leaves out.
    back_mm = _offsets_mm(theirs.samples, ours.nearest(theirs.samples), ours, by_mm)
    back = _farthest_from(by_mm, back_mm, theirs.samples)
    error_mm = abs(offsets_mm - by_mm).max()
    if not note and (end := _early_end(ours, theirs, by_mm)) is not None:
        return Found(None, end, f"It ends here, where the other part goes on. {_PARTIAL}")
    if abs(back_mm - by_mm).max() <= error_mm + 1e-6:
        return found
    follows = error_mm <= JOIN_MM and back_mm.max() > by_mm + JOIN_MM
    return back._replace(note=f"It follows only some of the other part. {_PARTIAL}" * bool(follows))


def _early_end(ours: Linework, theirs: Linework, by_mm: float) -> complex | None:
    """A loose end that has none of the other part's beside it. Distances hardly show a narrow gap."""
    tips, their_tips = _loose_ends(ours), _loose_ends(theirs)
    reach_mm = _LONGEST_END_CUT * by_mm + POLICY.meet_mm
    for tip, gap_mm in zip(tips, gaps_mm(tips, their_tips), strict=True):
        # An offset that is too large has its ends far away too, but still over the other part's.
        if (
            gap_mm > reach_mm
            and gaps_mm(theirs.nearest(np.array([tip])).foot.tolist(), their_tips)[0] > reach_mm
        ):
            return tip
    return None


def _loose_ends(lines: Linework) -> list[complex]:
    ends = [end for edges, closed in lines.strokes if not closed for end in (edges[0].start, edges[-1].end)]
    if len(ends) <= 2:
        return ends if ends and abs(ends[0] - ends[1]) > POLICY.meet_mm else []
    points = np.asarray(shapely.points(coordinates(np.array(ends))))
    near = np.bincount(shapely.STRtree(points).query(points, "dwithin", POLICY.meet_mm)[0])
    return list(compress(ends, near == 1))


def _farthest_from(by_mm: float, offsets_mm: Floats, points: Points) -> Found:
    worst = abs(offsets_mm - by_mm).argmax()
    return Found(float(offsets_mm[worst]), points[worst])


def _offsets_mm(points: Points, nearest: Nearest, lines: Linework, by_mm: float) -> Floats:
    """Distances, in which a mitred corner and a slanted end count as their faces do."""
    offsets_mm = nearest.distance_mm.copy()
    (far,) = np.nonzero(offsets_mm > by_mm + 1e-6)
    if len(far):
        points, edge, foot, distance_mm = points[far], nearest.edge[far], nearest.foot[far], offsets_mm[far]
        at_start, at_end = abs(foot - lines.start[edge]) < 1e-6, abs(foot - lines.end[edge]) < 1e-6
        beyond = np.where(at_start, lines.neighbours[0][edge], lines.neighbours[1][edge])
        square_mm = np.maximum(abs(lines.beside_mm(points, edge)), abs(lines.beside_mm(points, beyond)))
        at_corner = (at_start | at_end) & (beyond != edge)
        at_slant = (at_start | at_end) & (beyond == edge) & (distance_mm <= _LONGEST_END_CUT * by_mm)
        mitred_mm = np.maximum(square_mm, by_mm)
        offsets_mm[far] = np.where(at_corner, mitred_mm, np.where(at_slant, square_mm, distance_mm))
    return offsets_mm


def _leaning(points: Points, nearest: Nearest, lines: Linework, side: str) -> Floats:
    """Above zero for each point that is on the stated side."""
    away = (points - nearest.foot) / nearest.distance_mm
    if side in _TOWARD:
        return np.asarray((away / _TOWARD[side]).real)
    sign = 1 if side == "outside" else -1
    if all(stroke.closed for stroke in lines.strokes):
        return np.where(shapely.contains_xy(lines.region, points.real, points.imag), -1.0, 1.0) * sign
    # The outside of an open part is the side that it bulges toward.
    return np.asarray((away.conj() * (nearest.foot - lines.samples.mean())).real * sign)
