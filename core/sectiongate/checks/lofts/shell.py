"""The shell that stitching gives: vertex n of each profile joined to vertex n of the next, with two caps."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

import numpy as np

from sectiongate.checks.lofts.placing import Section
from sectiongate.checks.relations.edges import xy
from sectiongate.checks.relations.linework import Floats, Indices
from sectiongate.contract.lofts import POLICY
from sectiongate.geometry.curves import Point

EDGE_CODES = ("SHELL_OPEN", "SHELL_NOT_MANIFOLD", "SHELL_ORIENTATION")


class ShellFigure(NamedTuple):
    code: str
    frame: str
    found: float
    at_mm: Point | None


class Shell:
    """Of at least two sections, whose loop n always continues loop n."""

    def __init__(self, body: Sequence[Section]) -> None:
        self._body = body
        self._flat = np.concatenate([loop.path for section in body for loop in section.loops])
        self._points = np.concatenate([s.in_space(loop.path) for s in body for loop in s.loops])
        self._points -= self._points[0]
        sizes = [[len(loop.path) for loop in section.loops] for section in body]
        self._section_of = np.repeat(range(len(body)), np.sum(sizes, axis=1))
        numbered = np.split(np.arange(len(self._flat)), np.cumsum(sizes)[:-1])

        quads, self._caps = [], []
        for which, first_loop in enumerate(body[0].loops):
            rings = numbered[which :: len(body[0].loops)]
            # Seen from the higher stations, outlines must run anticlockwise and holes clockwise.
            outward = [s.runs_anticlockwise(s.loops[which]) != bool(first_loop.depth % 2) for s in body]
            for a, b in pairwise(rings):
                sides = np.arange(min(len(a), len(b)))
                strip = np.stack([a[sides], a[(sides + 1) % len(a)], b[(sides + 1) % len(b)], b[sides]], 1)
                quads.append(strip if mode(outward) else strip[:, ::-1])
            self._caps += [
                rings[0][::-1] if outward[0] else rings[0],
                rings[-1] if outward[-1] else rings[-1][::-1],
            ]
        self._quads = np.concatenate(quads)

    def figures(self, triangles: bool) -> Iterator[ShellFigure]:
        yield from self._edge_counts()
        if not triangles:
            yield from self._warps()
        yield ShellFigure("SHELL_VOLUME", self._body[0].frame, self._volume_mm3(), xy(self._flat[0]))

    def _at(self, code: str, vertex: int, found: float) -> ShellFigure:
        return ShellFigure(code, self._body[self._section_of[vertex]].frame, found, xy(self._flat[vertex]))

    def _edge_counts(self) -> Iterator[ShellFigure]:
        starts = np.concatenate([self._quads.ravel(), *self._caps])
        ends = np.concatenate(
            [np.roll(self._quads, -1, 1).ravel(), *(np.roll(cap, -1) for cap in self._caps)]
        )
        # Vertices at one place are one vertex, as they are to the builder.
        welded: Indices = np.unique(np.round(self._points / POLICY.vertex_mm), axis=0, return_inverse=True)[
            1
        ].ravel()
        real = welded[starts] != welded[ends]
        starts, a, b = starts[real], welded[starts[real]], welded[ends[real]]
        names = np.minimum(a, b) * len(welded) + np.maximum(a, b)
        _, first_use, edge, uses = np.unique(
            names, return_index=True, return_inverse=True, return_counts=True
        )
        same_way = np.bincount(edge, np.sign(b - a)) != 0
        wrong = uses == 1, uses > 2, (uses == 2) & same_way
        for code, is_wrong in zip(EDGE_CODES, wrong, strict=True):
            yield self._at(code, min(starts[first_use[is_wrong]], default=0), float(is_wrong.sum()))

    def _warps(self) -> Iterator[ShellFigure]:
        """The worst face of each span, by the distance between its diagonals."""
        a, b, c, d = self._points[self._quads.T]
        normals = np.cross(c - a, d - b)
        warps_mm = abs((normals * (b - a)).sum(axis=1)) / np.maximum(np.linalg.norm(normals, axis=1), 1e-3)
        # Rounded, so that noise does not choose the place among faces that are all flat.
        warps_mm, later = warps_mm.round(3), self._quads.max(axis=1)
        order = np.lexsort((-warps_mm, self._section_of[later]))
        for face in order[np.unique(self._section_of[later][order], return_index=True)[1]]:
            yield self._at("SHELL_FACE_WARPED", later[face], float(warps_mm[face]))

    def _volume_mm3(self) -> float:
        def fan(polygons: Floats) -> float:
            return float((polygons[:, :1] * np.cross(polygons[:, 1:-1], polygons[:, 2:])).sum()) / 6

        return fan(self._points[self._quads]) + sum(fan(self._points[cap][None]) for cap in self._caps)
