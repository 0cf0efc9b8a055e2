"""Assembles converted curves into the frames of a snapshot, in mm."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from sectiongate_bridge.curves import Converted
from sectiongate_bridge.planes import Plane, times


def named(converted: Converted, element_id: str) -> Converted:
    """Adds the element that a curve came from."""
    return converted._replace(curve={**converted.curve, "id": element_id})


def frame_data(
    parts: Mapping[str, Iterable[Converted]], plane: Plane, station: float | None = None
) -> dict[str, Any]:
    """One entry of a snapshot's "frames". `station` is in the plane's unit."""
    frame: dict[str, Any] = {
        "parts": {name: _part_data(list(curves)) for name, curves in parts.items()},
        "plane": {
            "origin": list(times(plane.origin, plane.mm_per_unit)),
            "x_axis": list(plane.x_axis),
            "y_axis": list(plane.y_axis),
        },
    }
    if station is not None:
        frame["station"] = station * plane.mm_per_unit
    return frame


def _part_data(curves: list[Converted]) -> dict[str, Any]:
    return {
        "curves": [converted.curve for converted in curves],
        "off_plane": max((converted.off_plane_mm for converted in curves), default=0.0),
    }
