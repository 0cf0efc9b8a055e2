"""Stations along the model lines that the sections stand on, measured on plan as surveyors do."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from math import ceil, dist
from typing import NamedTuple

from sectiongate_bridge.errors import BridgeError
from sectiongate_bridge.planes import Plane, Vector, cross, dot, minus, plane_of, times
from sectiongate_revit.api import MM_PER_FOOT
from sectiongate_revit.strokes import Stroke

_STEP_FT = 2000 / MM_PER_FOOT
_JOIN_FT = 1 / MM_PER_FOOT
_UP = (0.0, 0.0, 1.0)


class _Step(NamedTuple):
    stroke: Stroke
    first_share: float
    last_share: float
    middle: Vector


class Alignment:
    """It runs the way that its oldest line was drawn. Stations are in feet."""

    def __init__(self, strokes: Sequence[Stroke], style: str, start_station: float) -> None:
        self._stations = [start_station]
        self._steps: list[_Step] = []
        for stroke, forwards in _joined(strokes, style):
            count = max(8, ceil(stroke.length() / _STEP_FT))
            shares = [n / (2 * count) for n in range(2 * count + 1)][:: 1 if forwards else -1]
            points = [stroke.point(share) for share in shares]
            for n in range(0, 2 * count, 2):
                a, b, c = (point[:2] for point in points[n : n + 3])
                if dist(a, c) < 1e-9:
                    raise BridgeError(
                        f'The alignment "{style}" runs straight up or down, so it has no stations.'
                    )
                # Chords fall short of a bend; two sizes of chord tell by how much.
                self._stations.append(self._stations[-1] + (4 * (dist(a, b) + dist(b, c)) - dist(a, c)) / 3)
                self._steps.append(_Step(stroke, shares[n], shares[n + 2], points[n + 1]))

    def covers(self, station: float) -> bool:
        return self._stations[0] - _JOIN_FT <= station <= self._stations[-1] + _JOIN_FT

    def plane_at(self, station: float) -> Plane:
        """Upright, as seen looking along the alignment, with the origin on it."""
        origin, ahead = self._place(station)
        return plane_of(origin, cross(ahead, _UP), _UP, "ft")

    def crossing(self, plane: Plane, near: Vector) -> tuple[float, Plane]:
        """The station at which it meets a section's plane, and that plane with its origin there."""
        station = self._stations[
            min(range(len(self._steps)), key=lambda n: dist(self._steps[n].middle, near))
        ]
        for _ in range(8):
            origin, ahead = self._place(station)
            if abs(slope := dot(ahead, plane.normal)) < 0.1:
                raise BridgeError(
                    "A section lies along the alignment, not across it. Leave it out of the selection."
                )
            if abs(move := dot(minus(plane.origin, origin), plane.normal) / slope) < 1e-9:
                break
            station += move
        if not self.covers(station):
            raise BridgeError("A section stands beyond the end of the alignment. Extend the alignment.")
        facing = times(plane.normal, -1 if slope > 0 else 1)
        x_axis = cross(_UP, facing)
        return station, plane_of(origin, x_axis, cross(facing, x_axis), "ft")

    def _place(self, station: float) -> tuple[Vector, Vector]:
        """The point at a station, and how it moves per foot of station. Past an end it runs straight on."""
        n = min(max(bisect_left(self._stations, station) - 1, 0), len(self._steps) - 1)
        step, size = self._steps[n], self._stations[n + 1] - self._stations[n]
        share_per_foot = (step.last_share - step.first_share) / size
        wanted = step.first_share + (station - self._stations[n]) * share_per_foot
        share = min(max(wanted, 0.0), 1.0)
        tangent = step.stroke.tangent(share)
        return minus(step.stroke.point(share), times(tangent, share - wanted)), times(tangent, share_per_foot)


def _joined(strokes: Sequence[Stroke], style: str) -> list[tuple[Stroke, bool]]:
    """The strokes end to end, each with whether it runs forwards."""
    if not strokes:
        raise BridgeError(
            f'No model line has the style "{style}". Draw the alignment, or correct [revit] alignment.'
        )
    chain, rest = [(strokes[0], True)], {stroke: (stroke.point(0), stroke.point(1)) for stroke in strokes[1:]}
    for tip, at_end in ((strokes[0].point(1), True), (strokes[0].point(0), False)):
        while touching := [
            (s, end) for s, ends in rest.items() for end in (0, 1) if dist(ends[end], tip) < _JOIN_FT
        ]:
            stroke, end = touching[0]
            tip = rest.pop(stroke)[1 - end]
            chain.insert(len(chain) if at_end else 0, (stroke, (end == 0) == at_end))
    if rest:
        raise BridgeError(
            f'The model lines of the style "{style}" do not form one run. Join them end to end.'
        )
    return chain
