"""One profile as closed loops, and what is wrong with it on its own."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import dist
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from sectiongate.checks.lofts.contacts import near_segments
from sectiongate.checks.relations.edges import xy
from sectiongate.checks.relations.linework import Points, coordinates, points_of
from sectiongate.contract.lofts import POLICY
from sectiongate.geometry.curves import Circle, Curve, Part, Point, Polyline, ends, flatten, sweep
from sectiongate.geometry.measure import curve_length_mm, signed_area_mm2
from sectiongate.geometry.shapes import nesting_depths
from sectiongate.geometry.topology import Chain, chains
from sectiongate.units import figure

# Under a third of the thinnest wall that Revit can build.
_SAG_MM = 0.25
_FINE_SAG_MM = 0.005


class Problem(NamedTuple):
    code: str
    message: str
    at_mm: Point | None = None
    remedy: str = ""  # with {frame} where the frame's name belongs
    size: float | None = None


class Loop(NamedTuple):
    chain: Chain
    depth: int  # how many loops lie around it; an odd number makes it a hole
    path: Points  # its chords, without the first point repeated
    vertices: np.ndarray[tuple[int, ...], np.dtype[np.intp]]  # where in the path each segment starts
    area_mm2: float  # positive if it runs anticlockwise


class Profile(NamedTuple):
    loops: tuple[Loop, ...]  # outermost first; none if they are too broken to loft
    problems: tuple[Problem, ...]
    shortest_mm: float
    shortest_at_mm: Point


def place(point: Point) -> str:
    return f"({figure(point[0])}, {figure(point[1])})"


def _segments(curve: Curve, stitched: bool, sag_mm: float = _SAG_MM) -> Sequence[Sequence[Point]]:
    """The points of each segment that a host would make of a curve."""
    if isinstance(curve, Polyline):
        return [curve.points] if curve.accuracy_mm and not stitched else list(pairwise(curve.points))
    if not stitched:
        return [flatten(curve, sag_mm)]
    # A fixed number, so that arcs of different radii still pair vertex to vertex.
    arc, count = sweep(curve), POLICY.stitched_chords_per_arc
    return list(pairwise(arc.point(step / count) for step in range(count + 1)))


@lru_cache(maxsize=4096)
def profile_of(part: Part, stitched: bool) -> Profile:
    """Of a part with at least one curve."""
    shortest = min(
        (dist(*run) if len(run) == 2 else curve_length_mm(curve), run[0])
        for curve in part.curves
        for run in _segments(curve, stitched)
    )
    found = _chains(part)
    if problems := closure_problems(part):
        return Profile((), tuple(problems), *shortest)

    runs = [[run for curve in chain.curves for run in _segments(curve, stitched)] for chain in found]
    outlines = [[point for run in loop for point in run[:-1]] for loop in runs]
    depths = nesting_depths(outlines) if outlines else None
    areas_mm2 = [signed_area_mm2(chain) for chain in found]
    problems = [p for outline, a in zip(outlines, areas_mm2, strict=True) if (p := _flat(outline, a, depths))]
    if problems or depths is None:
        return Profile((), tuple(problems or _crossings(outlines)), *shortest)
    # A short segment brings its neighbours this near too, and is a finding already.
    if shortest[0] >= POLICY.short_curve_mm and (touch := _touch(found, runs, stitched)):
        return Profile((), (_crossing_problem(*touch),), *shortest)
    loops = [
        Loop(chain, depth, _points(outline), np.cumsum([0, *(len(run) - 1 for run in loop[:-1])]), area_mm2)
        for chain, depth, outline, loop, area_mm2 in zip(
            found, depths, outlines, runs, areas_mm2, strict=True
        )
    ]
    problems = [
        Problem("LOFT_SINGLE_CURVE", "A loop is one closed curve.", xy(loop.path[0]), _SPLIT)
        for loop in loops
        if len(loop.vertices) == 1 or isinstance(loop.chain.curves[0], Circle)
    ]
    return Profile(tuple(sorted(loops, key=lambda loop: loop.depth)), tuple(problems), *shortest)


_SPLIT = "Split the closed curve in frame {frame} into two."


def _chains(part: Part) -> tuple[Chain, ...]:
    # A curve without length is a short segment, and would also make its corner look like a branch.
    curves = tuple(curve for curve in part.curves if curve_length_mm(curve) > POLICY.vertex_mm)
    return chains(Part(curves), POLICY.vertex_mm)


def closure_problems(part: Part) -> list[Problem]:
    """The gaps, open loops and branches of a part with at least one curve."""
    start, end = ends(part.curves[0])
    # Every case asks this, so the usual answers come first. Other checks have these chains already.
    if (len(part.curves) == 1 and start == end) or all(chain.closed for chain in chains(part)):
        return []
    found = _chains(part)
    return [] if all(chain.closed for chain in found) else list(_loose_ends(found))


def _points(points: Sequence[Point]) -> Points:
    return np.array(points, np.float64).view(np.complex128).ravel()


def _loose_ends(found: Sequence[Chain]) -> Iterator[Problem]:
    tips = [tip for c in found if not c.closed for tip in (ends(c.curves[0])[0], ends(c.curves[-1])[1])]
    points = np.asarray(shapely.points(tips))
    tree = shapely.STRtree(points)
    chords = [chord for chain in found for chord in pairwise(chain.points(POLICY.vertex_mm / 4))]
    touches = shapely.STRtree(np.asarray(shapely.linestrings(chords))).query(
        points, "dwithin", POLICY.vertex_mm
    )
    touched = np.bincount(touches[0], minlength=len(tips))
    crowded = np.bincount(tree.query(points, "dwithin", POLICY.vertex_mm)[0]) > 1
    partner = dict(tree.query_nearest(points, exclusive=True, all_matches=False).T.tolist())
    gaps_mm = [dist(tip, tips[partner.get(n, n)]) for n, tip in enumerate(tips)]
    # An end that overshoots its neighbour's end lies on that curve too, but is a gap.
    branches = {
        tip for n, tip in enumerate(tips) if crowded[n] or (touched[n] > 1 and gaps_mm[n] > POLICY.gap_mm)
    } or {tip for n, tip in enumerate(tips) if touched[n] > 2}
    for tip in sorted(branches):
        remedy = f"Remove the stray or doubled curve at {place(tip)} in frame {{frame}}."
        yield Problem("LOFT_BRANCH", "More than two curves meet at one point.", tip, remedy)
    pairs = {
        (min(tip, tips[partner[n]]), max(tip, tips[partner[n]])) for n, tip in enumerate(tips) if not branches
    }
    for a, b in sorted(pairs):
        gap_mm = dist(a, b)
        code, words = ("LOFT_GAP", "has a gap") if gap_mm <= POLICY.gap_mm else ("LOFT_OPEN_LOOP", "is open")
        message = f"The profile {words}: two loose ends are {figure(gap_mm, 'mm')} apart."
        yield Problem(code, message, a, f"Join {place(a)} to {place(b)} in frame {{frame}}.", gap_mm)


def _flat(outline: Sequence[Point], area_mm2: float, depths: list[int] | None) -> Problem | None:
    """A loop that is, on average, thinner than the distance at which two vertices are one."""
    if len(set(outline)) >= 3:
        polygon = shapely.Polygon(outline)
        # The two halves of a figure of eight cancel in the signed area.
        enclosed_mm2 = abs(area_mm2) if depths is not None else shapely.make_valid(polygon).area
        if enclosed_mm2 > POLICY.vertex_mm * polygon.length / 2:
            return None
    return Problem("LOFT_ZERO_AREA", "A loop encloses no area.", outline[0])


def _crossings(outlines: Sequence[Sequence[Point]]) -> Iterator[Problem]:
    if not outlines:
        yield Problem("LOFT_ZERO_AREA", "The profile is no larger than a point.")
    elif crossing := first_crossing([_points(outline) for outline in outlines]):
        yield _crossing_problem(*crossing)


def _crossing_problem(point: complex, is_own: bool) -> Problem:
    if is_own:
        remedy = f"Untangle the loop at {place(xy(point))} in frame {{frame}}."
        return Problem("LOFT_SELF_INTERSECTION", "A loop crosses or touches itself.", xy(point), remedy)
    return Problem("LOFT_HOLE_ESCAPES", "Two loops of the profile cross or touch.", xy(point))


def _touch(
    found: Sequence[Chain], runs: Sequence[Sequence[Sequence[Point]]], stitched: bool
) -> tuple[complex, bool] | None:
    """As `first_crossing`, for segments that are too near for a host to tell apart."""
    counts = [len(loop) for loop in runs]
    # Chords only find where to look, since they cut inside their arcs.
    pairs = near_segments(_lines(runs), counts, POLICY.vertex_mm + 2 * _SAG_MM)
    if not len(pairs):
        return None
    fine = _lines([_segments(curve, stitched, _FINE_SAG_MM) for chain in found for curve in chain.curves])
    loop_of = np.repeat(range(len(counts)), counts)
    for a, b in pairs[shapely.dwithin(fine[pairs[:, 0]], fine[pairs[:, 1]], POLICY.vertex_mm)]:
        return points_of(shapely.shortest_line(fine[a], fine[b]))[0], loop_of[a] == loop_of[b]
    return None


def _lines(groups: Sequence[Sequence[Sequence[Point]]]) -> NDArray[np.object_]:
    runs = [run for group in groups for run in group]
    owners = np.repeat(range(len(runs)), [len(run) for run in runs])
    return np.asarray(shapely.linestrings([point for run in runs for point in run], indices=owners))


def first_crossing(paths: Sequence[Points]) -> tuple[complex, bool] | None:
    """A point where closed paths cross or touch, and whether one of them does so with itself."""
    rings = np.array([shapely.linearrings(coordinates(path)) for path in paths])
    for ring, path in zip(rings, paths, strict=True):
        if not ring.is_simple:
            where = re.search(r"\[(\S+) (\S+)]", str(shapely.is_valid_reason(shapely.Polygon(ring))))
            return complex(float(where[1]), float(where[2])) if where else path[0], True
    for a, b in shapely.STRtree(rings).query(rings, "intersects").T:
        if a < b:
            return points_of(shapely.intersection(rings[a], rings[b]))[0], False
    return None
