"""Finds room in a picture for each role's number."""

from collections.abc import Mapping, Sequence

import numpy as np

from sectiongate.checks.raster.pixels import Points, norms

# Half the size of the widest tag, and the grid on which room is sought for it.
_HALF_PX, _CELL_PX = np.array([20, 12]), 4
_NEAR_STEPS = np.array([(0, -26), (0, 26), (-32, 0), (32, 0), (-26, -22), (26, -22), (-26, 22), (26, 22)])
_STEPS = np.concatenate([_NEAR_STEPS, 2 * _NEAR_STEPS])


def place_tags(
    strokes: Mapping[str, Points], other_lines: Sequence[Points], size: tuple[int, int]
) -> dict[str, tuple[Points, Points]]:
    """A point of each stroke, and the place beside it that is clearest of lines and other tags."""
    crowd, middle = np.zeros(np.add(size, _CELL_PX) // _CELL_PX), np.divide(size, 2)
    low, high = _HALF_PX, size - _HALF_PX

    def occupy(points: Points, halves: int, cost: float) -> None:
        x, y = (points.clip(low, high) // _CELL_PX).astype(int).T[..., None, None]
        across, down = (np.arange(-reach, reach + 1) for reach in halves * _HALF_PX // _CELL_PX)
        crowd[(x + across[:, None]).clip(0, len(crowd) - 1), (y + down).clip(0, crowd.shape[1] - 1)] = cost

    occupy(np.concatenate([np.empty((0, 2)), *strokes.values(), *other_lines]), 1, 1)
    places = {}
    for name, points in strokes.items():
        if not len(points):
            continue
        feet = points[np.argsort(norms(points - points.mean(axis=0)), kind="stable")[:: len(points) // 6 + 1]]
        centres = (feet[:, None] + _STEPS).clip(low, high)
        x, y = (centres // _CELL_PX).astype(int).transpose(2, 0, 1)
        # Where there is room, a tag stands close to the middle of its stroke, on the outer side.
        outward_px = norms(centres - middle) - norms(feet - middle)[:, None]
        costs = crowd[x, y] + 0.01 * norms(_STEPS) + 0.05 * np.arange(len(feet))[:, None] - 0.001 * outward_px
        foot, step = np.unravel_index(costs.argmin(), costs.shape)
        places[name] = feet[foot], centres[foot, step]
        occupy(centres[foot, step][None], 2, 4)
    return places
