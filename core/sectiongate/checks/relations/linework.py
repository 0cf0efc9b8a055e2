"""Distances to a part, exact for arcs, and the area that it encloses."""

from cmath import phase, rect
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise
from math import ceil, cos, inf, pi, sqrt
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from sectiongate.checks.relations.edges import Edge, Stroke, strokes
from sectiongate.contract.relations import POLICY
from sectiongate.geometry.curves import MAX_CHORDS, Part

Points = NDArray[np.complex128]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# Chords only find where to look; each figure is then taken on the arcs themselves.
SAG_MM = 0.05
_SAMPLES = 128
# Up to this many pairs of a point and an edge, trying them all is faster than a search tree.
_FEW_PAIRS = 20_000


class Nearest(NamedTuple):
    distance_mm: Floats
    foot: Points
    edge: Indices


class Found(NamedTuple):
    """What one relation measured on one set of parts. Without a figure, `note` says why."""

    figure: float | None
    at: complex | None = None
    note: str = ""
    code: str = ""


def coordinates(points: Points) -> Floats:
    return np.ascontiguousarray(points).view(np.float64).reshape(-1, 2)


def points_of(geometry: shapely.Geometry) -> Points:
    return shapely.get_coordinates(geometry).view(np.complex128).ravel()


def gaps_mm(points: Sequence[complex], targets: Sequence[complex]) -> list[float]:
    """From each point to the nearest target. Infinite if there is none."""
    if len(points) * len(targets) <= _FEW_PAIRS:
        return [min([abs(point - target) for target in targets], default=inf) for point in points]
    ours, theirs = (np.asarray(shapely.points(coordinates(np.array(some)))) for some in (points, targets))
    gaps: list[float] = (
        shapely.STRtree(theirs).query_nearest(ours, return_distance=True, all_matches=False)[1].tolist()
    )
    return gaps


def _along(edge: Edge, count: int) -> Points | list[complex]:
    """The start of each of `count` equal steps."""
    if count == 1:
        return [edge.start]
    if not edge.radius_mm:
        return edge.start + np.arange(count) * ((edge.end - edge.start) / count)
    # Turning by the same step again and again is several times faster than sines and cosines.
    arms = np.full(count, rect(1, edge.turn_rad / count))
    arms[0] = edge.start - edge.center
    return np.asarray(edge.center + arms.cumprod())


def _nearly_closed(stroke: Stroke) -> bool:
    gap_mm = abs(stroke.edges[-1].end - stroke.edges[0].start)
    return gap_mm <= POLICY.open_share * sum(edge.length_mm for edge in stroke.edges)


def _solids_less_holes(loops: list[shapely.Polygon]) -> shapely.Geometry:
    """Loops that touch or overlap are solids side by side. A void that they leave between them stays one."""
    solids = shapely.buffer(loops, 2 * SAG_MM, join_style="mitre")
    inner, outer = shapely.STRtree(solids).query(loops, "within")
    areas = shapely.area(loops)
    depths = np.bincount(inner[areas[inner] < 0.9999 * areas[outer]], minlength=len(loops))
    region: shapely.Geometry = shapely.Polygon()
    for depth in range(depths.max() + 1):
        level = shapely.union_all([loop for loop, own in zip(loops, depths, strict=True) if own == depth])
        region = shapely.difference(region, level) if depth % 2 else shapely.union(region, level)
    return region


class Linework:
    """The edges of a part with at least one curve, as arrays."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self.strokes = strokes(part)
        self.edges = [edge for stroke in self.strokes for edge in stroke.edges]
        table = np.fromiter(chain.from_iterable(self.edges), np.complex128).reshape(-1, len(Edge._fields))
        self.start, self.end, self.center, radius, turn = table.T
        self.radius_mm, self.turn_rad = radius.real, turn.real
        self.has_arcs = any(edge.radius_mm for edge in self.edges)
        self.has_lines = not all(edge.radius_mm for edge in self.edges)

    @property
    def arc_centers(self) -> Points:
        return self.center[self.radius_mm > 0]

    @cached_property
    def places(self) -> list[tuple[Stroke, int]]:
        """Each edge's stroke, and its position there."""
        return [(stroke, position) for stroke in self.strokes for position in range(len(stroke.edges))]

    @cached_property
    def neighbours(self) -> tuple[Indices, Indices]:
        """The edge before each edge, and the one after. At a loose end it is the edge itself."""
        before, after = np.arange(-1, len(self.edges) - 1), np.arange(1, len(self.edges) + 1)
        first = 0
        for stroke in self.strokes:
            last = first + len(stroke.edges) - 1
            before[first], after[last] = (last, first) if stroke.closed else (first, last)
            first = last + 1
        return before, after

    def nearest(self, points: Points) -> Nearest:
        if len(points) * len(self.edges) > _FEW_PAIRS:
            tree, owners = self._chord_tree
            edge = owners[tree.query_nearest(shapely.points(coordinates(points)), all_matches=False)[1]]
            foot = self.feet(points, edge)
        else:
            feet = self.feet(points[:, None], slice(None))
            edge = abs(feet - points[:, None]).argmin(axis=1)
            foot = feet[np.arange(len(points)), edge]
        return Nearest(np.abs(points - foot), foot, edge)

    def feet(self, points: Points, which: Indices | slice) -> Points:
        """The nearest point of the chosen edges, which broadcast against the points."""
        start, end = self.start[which], self.end[which]
        if self.has_lines:
            share = ((points - start) * self._per_span[which]).real
            on_line: Points = start + np.minimum(np.maximum(share, 0), 1) * (end - start)
            if not self.has_arcs:
                return on_line
        center, radius_mm = self.center[which], self.radius_mm[which]
        # The nudge gives the centre itself a direction.
        outward = points - center + 1e-100
        outward *= 1 / abs(outward)
        middle, least_cosine = self._arc_extents
        from_middle = outward * middle[which]
        nearer_end = np.where(from_middle.imag * self.turn_rad[which] < 0, start, end)
        on_arc = np.where(from_middle.real >= least_cosine[which], center + radius_mm * outward, nearer_end)
        return np.where(radius_mm > 0, on_arc, on_line) if self.has_lines else on_arc

    def beside_mm(self, points: Points, edge: Indices) -> Floats:
        """The distance to each edge's endless line or whole circle, positive on its left."""
        span = self.end[edge] - self.start[edge]
        from_line = ((points - self.start[edge]) * self._per_span[edge]).imag * abs(span)
        from_circle = (self.radius_mm[edge] - abs(points - self.center[edge])) * np.sign(self.turn_rad[edge])
        return np.asarray(np.where(self.radius_mm[edge] > 0, from_circle, from_line))

    @cached_property
    def _per_span(self) -> Points:
        return np.array(
            [0 if edge.radius_mm else 1 / (edge.end - edge.start) for edge in self.edges], complex
        )

    @cached_property
    def _arc_extents(self) -> tuple[Points, Floats]:
        """The turn that brings each arc's middle to +x, and the cosine of half its sweep."""
        middle = [rect(1, -phase(edge.start - edge.center) - edge.turn_rad / 2) for edge in self.edges]
        halves = [abs(edge.turn_rad) / 2 for edge in self.edges]
        return np.array(middle), np.array([cos(half) if half < pi else -2.0 for half in halves])

    def _divided(self, counts: list[int]) -> list[Points]:
        """The points of each stroke, when every edge is cut into its count of equal steps."""
        runs, steps = [], iter(counts)
        for edges, closed in self.strokes:
            pieces = [_along(edge, count) for edge, count in zip(edges, steps, strict=False)]
            runs.append(np.concatenate([*pieces, [edges[0].start if closed else edges[-1].end]]))
        return runs

    @cached_property
    def stroke_samples(self) -> list[Points]:
        """For each stroke, every vertex, the middle of each longer edge, and points spread between."""
        # The 0.01 keeps the equal sides of a square from falling either side of a whole number.
        steps = ((b - a) / self._reaches_mm[-1] * _SAMPLES + 0.01 for a, b in pairwise(self._reaches_mm))
        return self._divided([1 if step < 1 else 2 * ceil(step / 2) for step in steps])

    @cached_property
    def samples(self) -> Points:
        return np.concatenate(self.stroke_samples)

    @cached_property
    def true_samples(self) -> Points:
        """The samples, less those on chords that only stand for a curve."""
        if self.has_arcs or len(self.edges) < 3:
            return self.samples
        is_chord = np.array([bool(stroke.arc_behind(position)) for stroke, position in self.places])
        return np.concatenate(
            [self.start, self.end, self.samples[~is_chord[self.nearest(self.samples).edge]]]
        )

    @cached_property
    def _chord_counts(self) -> list[int]:
        wanted = (abs(e.turn_rad) * max(sqrt(e.radius_mm / (8 * SAG_MM)), 2) for e in self.edges)
        return [min(max(ceil(count), 1), MAX_CHORDS) for count in wanted]

    @cached_property
    def paths(self) -> list[Points]:
        """Each stroke as a run of chords."""
        return self._divided(self._chord_counts)

    @cached_property
    def _chord_tree(self) -> tuple[shapely.STRtree, Indices]:
        """Every chord, and the edge that each stands for."""
        pairs = np.concatenate([np.stack([path[:-1], path[1:]], axis=1) for path in self.paths])
        chords = np.asarray(shapely.linestrings(coordinates(pairs).reshape(-1, 2, 2)))
        return shapely.STRtree(chords), np.repeat(np.arange(len(self.edges)), self._chord_counts)

    @cached_property
    def lines(self) -> shapely.Geometry:
        owners = np.repeat(range(len(self.paths)), [len(path) for path in self.paths])
        each = shapely.linestrings(coordinates(np.concatenate(self.paths)), indices=owners)
        lines: shapely.Geometry = shapely.multilinestrings(np.asarray(each))  # type: ignore[assignment]
        shapely.prepare(lines)
        return lines

    @cached_property
    def region(self) -> shapely.Geometry:
        """What the linework encloses, less its holes. Empty where it encloses nothing."""
        if len(self.edges) == len(self.strokes) == 1 and not _nearly_closed(self.strokes[0]):
            return shapely.Polygon()
        if all(stroke.closed for stroke in self.strokes) and min(map(len, self.paths)) > 3:
            loops = [shapely.Polygon(coordinates(path)) for path in self.paths]
            if all(loop.is_valid for loop in loops):
                return loops[0] if len(loops) == 1 else _solids_less_holes(loops)
        pieces = shapely.GeometryCollection([self.lines, *self._bridges()])
        return shapely.build_area(shapely.union_all(pieces))

    def _bridges(self) -> list[shapely.LineString]:
        """Short lines from each loose end to whatever it nearly meets."""
        bridges = [
            shapely.LineString(coordinates(path[[-1, 0]]))
            for stroke, path in zip(self.strokes, self.paths, strict=True)
            if not stroke.closed and _nearly_closed(stroke)
        ]
        open_strokes = [stroke.edges for stroke in self.strokes if not stroke.closed]
        for edge, tip, sign in [
            t for e in open_strokes for t in ((e[0], e[0].start, -1), (e[-1], e[-1].end, 1))
        ]:
            feet = self.feet(np.array([tip]), slice(None))
            near = feet[abs(feet - tip) <= POLICY.meet_mm]
            for foot in near if len(near) > 1 else ():
                toward = (
                    (foot - tip) / abs(foot - tip) if abs(foot - tip) > 1e-6 else sign * edge.heading(tip)
                )
                bridge = np.array([tip, foot, foot + 2 * SAG_MM * toward])
                bridges.append(shapely.LineString(coordinates(bridge)))
        return bridges

    def reach_mm(self, edge: int, point: complex) -> float:
        """How far a point of an edge lies along all the edges, taken in order."""
        return self._reaches_mm[edge] + self.edges[edge].reach_mm(point)

    @cached_property
    def _reaches_mm(self) -> list[float]:
        return [0.0, *accumulate(edge.length_mm for edge in self.edges)]


linework = lru_cache(maxsize=512)(Linework)
