"""Parts as shapely geometry. Import this only where it is needed: shapely is slow to load."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import shapely
from numpy.typing import NDArray

from sectiongate.geometry.curves import Curve, Part, Point, flatten

# Far below every tolerance that is judged on flattened arcs.
SAG_MM = 0.02


def strokes(
    curves: Sequence[Curve], sag_mm: float = SAG_MM, origin: Point = (0.0, 0.0)
) -> NDArray[np.object_]:
    """One LineString for each of at least one curve, measured from `origin`."""
    runs = [flatten(curve, sag_mm) for curve in curves]
    points = np.fromiter(chain.from_iterable(chain.from_iterable(runs)), float).reshape(-1, 2) - origin
    owners = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
    return np.asarray(shapely.linestrings(points, indices=owners))


def linework(part: Part, sag_mm: float = SAG_MM, origin: Point = (0.0, 0.0)) -> shapely.MultiLineString:
    return shapely.MultiLineString(list(strokes(part.curves, sag_mm, origin)) if part.curves else [])


def touching(curves: Sequence[Curve], within_mm: float) -> list[tuple[int, int]]:
    """The positions of each two curves that cross or come within `within_mm`."""
    lines = strokes(curves)
    first, second = shapely.STRtree(lines).query(lines, "dwithin", within_mm)
    distinct = first < second
    return list(zip(first[distinct].tolist(), second[distinct].tolist(), strict=True))


def nesting_depths(loops: Sequence[Sequence[Point]]) -> list[int] | None:
    """How many other loops each lies inside. None if any loop crosses or touches itself or another."""
    if any(len(set(loop)) < 3 for loop in loops):
        return None
    rings = [shapely.LinearRing(loop) for loop in loops]
    if not shapely.MultiLineString(rings).is_simple:
        return None
    if len(rings) == 1:
        return [0]
    inner, _ = shapely.STRtree(shapely.polygons(rings)).query(rings, "within")
    depths: list[int] = np.bincount(inner, minlength=len(rings)).tolist()
    return depths
