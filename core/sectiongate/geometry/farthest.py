"""The point of one part that lies farthest from another. Arcs are exact, not flattened."""

from math import tau

import numpy as np
from numpy.typing import NDArray

from sectiongate.geometry.curves import Part, Point, Polyline, Sweep, ends, sweep

Floats = NDArray[np.float64]

_ARC_PROBES = 32
_ALL_PAIRS_LIMIT = 100_000  # past this many pairs of point and segment, building a tree pays


def farthest(part: Part, other: Part) -> tuple[float, Point]:
    """Its distance in mm, and the point."""
    # Survey coordinates would take up the digits that are needed here.
    origin = np.array(ends(part.curves[0])[0])
    segments, arcs = _pieces(part, origin)
    cuts = np.array([end for curve in other.curves for end in ends(curve)]) - origin
    probes = np.concatenate([*_segment_probes(segments, cuts), *(_arc_probes(arc, cuts) for arc in arcs)])
    segments, arcs = _pieces(other, origin)
    distances = np.full(len(probes), np.inf)
    if len(segments):
        distances = _nearest_segments(probes, segments)[1]
    for arc in arcs:
        distances = np.minimum(distances, _to_arc(probes, arc))
    # Rounding keeps the choice among equally far points the same on every platform.
    distances = distances.round(9)
    x, y = (probes[distances.argmax()] + origin).round(3).tolist()
    return float(distances.max()), (x, y)


def _pieces(part: Part, origin: Floats) -> tuple[Floats, list[Sweep]]:
    """Straight segments, shaped (n, 2, 2), and arcs."""
    segments, arcs = [np.empty((0, 2, 2))], []
    for curve in part.curves:
        if isinstance(curve, Polyline):
            points = np.array(curve.points) - origin
            segments.append(np.stack([points[:-1], points[1:]], axis=1))
        else:
            arc = sweep(curve)
            arcs.append(arc._replace(center=(arc.center[0] - origin[0], arc.center[1] - origin[1])))
    return np.concatenate(segments), arcs


# Besides vertices and middles, a part is probed halfway between the places where the other part's curves
# end, since that is where a gap in the other part is widest.


def _segment_probes(segments: Floats, cuts: Floats) -> list[Floats]:
    if not len(segments):
        return []
    nearest = _nearest_segments(cuts, segments)[0]
    shares = _shares(cuts, segments[nearest])
    along = np.unique(np.concatenate([nearest + shares, np.arange(len(segments) + 1)]))
    halfway = (along[:-1] + along[1:]) / 2
    index = np.minimum(halfway.astype(int), len(segments) - 1)
    starts, stops = segments[index, 0], segments[index, 1]
    return [segments.reshape(-1, 2), starts + (halfway - index)[:, None] * (stops - starts)]


def _arc_probes(arc: Sweep, cuts: Floats) -> Floats:
    shares = _arc_shares(cuts, arc)
    along = np.unique(np.concatenate([shares[shares < 1], [0, 1]]))
    return _on_arc(arc, np.concatenate([np.linspace(0, 1, _ARC_PROBES + 1), (along[:-1] + along[1:]) / 2]))


def _on_arc(arc: Sweep, shares: Floats) -> Floats:
    angles = arc.start_rad + shares * arc.turn_rad
    points: Floats = arc.center + arc.radius_mm * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return points


def _arc_shares(points: Floats, arc: Sweep) -> Floats:
    """How far round the arc each point lies; above 1 where it is not abreast of the arc."""
    x, y = (points - arc.center).T
    shares: Floats = (np.arctan2(y, x) - arc.start_rad) * np.sign(arc.turn_rad) % tau / abs(arc.turn_rad)
    return shares


def _to_arc(points: Floats, arc: Sweep) -> Floats:
    to_circle = abs(np.linalg.norm(points - arc.center, axis=1) - arc.radius_mm)
    to_ends = np.linalg.norm(points[:, None] - _on_arc(arc, np.array([0.0, 1.0])), axis=2).min(axis=1)
    distances: Floats = np.where(_arc_shares(points, arc) <= 1, to_circle, to_ends)
    return distances


def _shares(points: Floats, segments: Floats) -> Floats:
    start, run = segments[..., 0, :], segments[..., 1, :] - segments[..., 0, :]
    shares: Floats = ((points - start) * run).sum(axis=-1) / np.maximum((run * run).sum(axis=-1), 1e-300)
    return shares.clip(0, 1)


def _nearest_segments(points: Floats, segments: Floats) -> tuple[NDArray[np.intp], Floats]:
    """For each point, which segment is nearest and how far it is."""
    if len(points) * len(segments) > _ALL_PAIRS_LIMIT:
        import shapely

        tree = shapely.STRtree(np.asarray(shapely.linestrings(segments)))
        pairs, distances = tree.query_nearest(shapely.points(points), return_distance=True, all_matches=False)
        return pairs[1], distances
    feet = segments[:, 0] + _shares(points[:, None], segments)[..., None] * (segments[:, 1] - segments[:, 0])
    every = np.linalg.norm(points[:, None] - feet, axis=2)
    return every.argmin(axis=1), every.min(axis=1)
