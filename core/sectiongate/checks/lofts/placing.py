"""Profiles in 3D, with each loop followed from one frame to the next."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from sectiongate.checks.lofts.profiles import Loop
from sectiongate.checks.relations.linework import Floats, Points, coordinates
from sectiongate.geometry.curves import Plane

# Planes that turn by less than 60 degrees face the same way, wherever they stand.
_ALIKE_COSINE = 0.5


class Section(NamedTuple):
    """A sound profile in its place."""

    frame: str
    position: int  # among the frames of its stretch, sound or not
    station_mm: float
    loops: tuple[Loop, ...]
    origin: Floats  # from the first section's, which keeps the digits that survey coordinates take up
    axes: Floats  # its x and y in 3D, as rows
    normal: Floats  # toward the higher stations
    view: Floats  # turns its x and y into axes that are carried along the loft without a twist

    def in_space(self, points: Points) -> Floats:
        return self.origin + coordinates(points) @ self.axes

    def in_view(self, points: Points) -> Points:
        return (coordinates(points) @ self.view).view(np.complex128).ravel()

    def runs_anticlockwise(self, loop: Loop) -> bool:
        """As seen from the higher stations."""
        (a, b), (c, d) = self.view.tolist()
        return bool(loop.area_mm2 * (a * d - b * c) > 0)


class Unplaced(NamedTuple):
    frame: str
    position: int
    station_mm: float
    plane: Plane | None
    loops: tuple[Loop, ...]


def placed(profiles: Sequence[Unplaced]) -> list[Section]:
    """At least one profile, in station order. Those without a plane stand along a straight line."""
    planes = [p.plane or Plane((0, 0, p.station_mm), (1, 0, 0), (0, 1, 0)) for p in profiles]
    origins = np.array([plane.origin for plane in planes], float) - planes[0].origin
    axes = np.array([(plane.x_axis, plane.y_axis) for plane in planes], float)
    normals = np.cross(axes[:, 0], axes[:, 1])
    middles = coordinates(np.array([profile.loops[0].path.mean() for profile in profiles]))
    steps = np.diff(origins + (middles[:, :, None] * axes).sum(axis=1), axis=0)
    for before, after, step in zip(normals, normals[1:], steps, strict=False):
        agree = before @ after
        if (agree if abs(agree) > _ALIKE_COSINE else (before @ step) * (after @ step)) < 0:
            after *= -1
    # By the number of steps first, so that the one frame that is out of place takes the blame.
    advances = (normals[:-1] * steps).sum(axis=1)
    if (np.sign(advances).sum() or advances.sum()) < 0:
        normals *= -1

    sections, carried, before = [], np.array([axes[0, 0], np.cross(normals[0], axes[0, 0])]), normals[0]
    for profile, origin, own_axes, normal in zip(profiles, origins, axes, normals, strict=True):
        # The smallest rotation that takes the last normal to this one.
        carried = carried - np.outer(carried @ normal, before + normal) / max(1 + before @ normal, 1e-9)
        before, (frame, position, station_mm, _, loops) = normal, profile
        sections.append(
            Section(frame, position, station_mm, loops, origin, own_axes, normal, own_axes @ carried.T)
        )
    return sections


def bodies(sections: Sequence[Section]) -> Iterator[list[Section]]:
    """Runs of sections with the same outlines and holes, in which loop n always continues loop n."""
    for _, alike in groupby(sections, lambda section: [loop.depth for loop in section.loops]):
        body = [next(alike)]
        for section in alike:  # noqa: B031
            body.append(section._replace(loops=_continuing(body[-1], section)))
        yield body


def _continuing(before: Section, section: Section) -> tuple[Loop, ...]:
    depths = np.array([loop.depth for loop in section.loops])
    if len(set(depths.tolist())) == len(depths):
        return section.loops
    cost = abs(_boxes(before)[:, None] - _boxes(section)).sum(axis=2)
    cost[depths[:, None] != depths] = np.inf
    chosen: dict[int, int] = {}
    taken = set[int]()
    for cell in np.argsort(cost, axis=None, kind="stable").tolist():
        old, new = divmod(cell, len(depths))
        if old not in chosen and new not in taken:
            chosen[old] = new
            taken.add(new)
            if len(taken) == len(depths):
                break
    return tuple(section.loops[chosen[old]] for old in range(len(depths)))


def _boxes(section: Section) -> Floats:
    """The corners of each loop's bounding box, as shares of the whole profile's."""
    paths = [coordinates(section.in_view(loop.path)) for loop in section.loops]
    boxes = np.array([(path.min(axis=0), path.max(axis=0)) for path in paths])
    low, high = boxes.min(axis=(0, 1)), boxes.max(axis=(0, 1))
    return np.asarray((boxes - low) / (high - low)).reshape(-1, 4)
