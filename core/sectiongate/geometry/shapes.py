"""Parts as shapely geometry. Import this only where it is needed: shapely is slow to load."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import shapely
from numpy.typing import NDArray

from sectiongate.geometry.curves import Curve, Part, Point, bounds_of, flatten

# Far below every tolerance that is judged on flattened arcs.
SAG_MM = 0.02


def strokes(
    curves: Sequence[Curve], sag_mm: float = SAG_MM, origin: Point = (0.0, 0.0)
) -> NDArray[np.object_]:
    """One LineString for each of at least one curve, measured from `origin`."""
    points, owners = _coordinates([flatten(curve, sag_mm) for curve in curves])
    return np.asarray(shapely.linestrings(points - origin, indices=owners))


def _coordinates(runs: Sequence[Sequence[Point]]) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Every point, and the position of its run. Shapely is far slower at reading tuples itself."""
    points = np.fromiter(chain.from_iterable(chain.from_iterable(runs)), float).reshape(-1, 2)
    return points, np.repeat(np.arange(len(runs)), [len(run) for run in runs])


def linework(part: Part, sag_mm: float = SAG_MM, origin: Point = (0.0, 0.0)) -> shapely.MultiLineString:
    return shapely.MultiLineString(list(strokes(part.curves, sag_mm, origin)) if part.curves else [])


def touching(curves: Sequence[Curve], within_mm: float) -> list[tuple[int, int]]:
    """The positions of each two curves that cross or come within `within_mm`."""
    # Flattening is the slow part, and a curve whose box meets no other needs none.
    sides = np.array([bounds_of((curve,)) for curve in curves]) + np.array([-1, -1, 1, 1]) * within_mm
    boxes = shapely.box(*sides.T)
    (near,) = (np.bincount(shapely.STRtree(boxes).query(boxes)[0]) > 1).nonzero()
    if not len(near):
        return []
    lines = strokes([curves[position] for position in near.tolist()])
    first, second = near[shapely.STRtree(lines).query(lines, "dwithin", within_mm)]
    distinct = first < second
    return list(zip(first[distinct].tolist(), second[distinct].tolist(), strict=True))


def nesting_depths(loops: Sequence[Sequence[Point]]) -> list[int] | None:
    """How many other loops each lies inside. None if any loop crosses or touches itself or another."""
    if any(len(set(loop)) < 3 for loop in loops):
        return None
    points, owners = _coordinates(loops)
    rings = np.asarray(shapely.linearrings(points, indices=owners))
    if len(rings) == 1:
        return [0] if shapely.is_simple(rings[0]) else None
    if not shapely.is_simple(shapely.multilinestrings(rings)):
        return None
    inner, _ = shapely.STRtree(np.asarray(shapely.polygons(rings))).query(rings, "within")
    depths: list[int] = np.bincount(inner, minlength=len(rings)).tolist()
    return depths
