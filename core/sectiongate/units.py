"""The units that a contract may state. Inside the product lengths are mm and angles degrees."""

from math import degrees
from typing import Literal

LengthUnit = Literal["mm", "cm", "m", "in", "ft"]
Unit = Literal["mm", "cm", "m", "in", "ft", "deg", "rad", "%", "none"]

MM_PER: dict[str, float] = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "ft": 304.8}
DEGREES_PER: dict[str, float] = {"deg": 1.0, "rad": degrees(1.0)}
# What one of each unit is worth inside the product.
SCALE: dict[str, float] = MM_PER | DEGREES_PER | {"%": 0.01, "none": 1.0}


def inner_unit(unit: str) -> str:
    """What a value stated in `unit` has become: "mm", "deg", or "" for a pure number."""
    return "mm" if unit in MM_PER else "deg" if unit in DEGREES_PER else ""


def figure(value: float, unit: str = "") -> str:
    """A number for people: three decimals at most, or two significant digits when it is tiny."""
    text = f"{value:.2g}" if 0 < abs(value) < 0.01 else f"{value + 0.0:.3f}".rstrip("0").rstrip(".")
    return f"{text} {unit}".rstrip()
