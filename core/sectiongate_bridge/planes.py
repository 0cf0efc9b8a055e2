"""A section's plane, and the little 3D arithmetic that the adapters need."""

from __future__ import annotations

from math import hypot
from typing import NamedTuple

from sectiongate_bridge.errors import BridgeError

Vector = tuple[float, float, float]

MM_PER = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "ft": 304.8}


def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def times(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def mm_per(unit: object) -> float:
    """Hosts' numbers have no unit of their own, so none is ever assumed."""
    if (name := str(unit).strip().lower()) not in MM_PER:
        raise BridgeError(f'"{unit}" is not a unit of length. State one of: {", ".join(MM_PER)}.')
    return MM_PER[name]


class Plane(NamedTuple):
    """Build one with `plane_of`. The origin is in the host's unit."""

    origin: Vector
    x_axis: Vector
    y_axis: Vector
    normal: Vector
    mm_per_unit: float

    def project(self, point: Vector) -> Vector:
        """x and y in the plane, then the distance off it, all in mm."""
        # Written out, because every point of every case comes through here.
        (ox, oy, oz), (ax, ay, az), (bx, by, bz), (nx, ny, nz), scale = self
        x, y, z = (point[0] - ox) * scale, (point[1] - oy) * scale, (point[2] - oz) * scale
        return x * ax + y * ay + z * az, x * bx + y * by + z * bz, x * nx + y * ny + z * nz


def plane_of(origin: Vector, x_axis: Vector, y_axis: Vector, unit: str) -> Plane:
    """The axes may have any length. y is turned, within the plane, to stand square to x."""
    normal = cross(x_axis, y_axis)
    if not hypot(*normal) > 1e-9 * hypot(*x_axis) * hypot(*y_axis):
        raise BridgeError("The plane's axes are parallel or have no length. Give two different directions.")
    x_axis, normal = times(x_axis, 1 / hypot(*x_axis)), times(normal, 1 / hypot(*normal))
    return Plane(origin, x_axis, cross(normal, x_axis), normal, mm_per(unit))
