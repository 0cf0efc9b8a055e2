"""Puts a part's response into an expression, where it is plainly linear."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sectiongate.contract.expressions import Values
from sectiongate.contract.policy import POLICY
from sectiongate.geometry.curves import Part
from sectiongate.geometry.measure import measure

# Exports are often rounded to a thousandth. A step of 2 % bends a tunnel's chord by a thousand times this.
_STRAIGHT_MM = 0.002
# Of each group no more than so many are stated, since the rest follow from them.
_GROUPS = (
    (1, ("radius",)),
    (2, ("width", "min_x", "max_x", "center_x", "arc_center_x")),
    (2, ("height", "min_y", "max_y", "center_y", "arc_center_y")),
    (1, ("count",)),
)


class Sighting(NamedTuple):
    """A part in one frame of one run."""

    frame: str
    values: Values
    part: Part


class Line(NamedTuple):
    factors: dict[str, float]  # by parameter; none is zero
    constant: float

    def __str__(self) -> str:
        terms = [(factor, _product(abs(factor), name)) for name, factor in self.factors.items()]
        terms += [(self.constant, f"{abs(self.constant):.12g}")] if self.constant or not terms else []
        terms.sort(key=lambda term: term[0] < 0)
        text = "".join(f" {'-' if size < 0 else '+'} {term}" for size, term in terms)
        return text[3:] if text[1] == "+" else f"-{text[3:]}"


def _product(factor: float, name: str) -> str:
    if factor < 1 and (divisor := round(1 / factor)) <= 12 and factor == 1 / divisor:
        return f"{name} / {divisor}"
    return name if factor == 1 else f"{factor:.12g} * {name}"


def lines(sightings: Sequence[Sighting], drivers: Sequence[str]) -> dict[str, Line]:
    """The simplest properties that follow the drivers linearly in every sighting, by name.

    A part without drivers gets its fixed size instead.
    """
    found: dict[str, Line] = {}
    for most, names in _GROUPS:
        fits = {name: line for name in names if (line := _line(sightings, drivers, name))}
        if "radius" in found:
            # An arc's extent says nothing new where it follows the same parameters as its radius.
            fits = {
                n: line for n, line in fits.items() if line.factors.keys() - found["radius"].factors.keys()
            }
        if not drivers and names[0] in fits.keys() - {"count"}:
            found[names[0]] = fits[names[0]]
        chosen: dict[str, Line] = {}
        for name in sorted(fits, key=lambda name: (len(fits[name].factors), bool(fits[name].constant))):
            # 0.35721 * radius is no dimension of the design: it serves only if nothing else shows radius.
            plain = all(factor == _plain(factor, 3) for factor in fits[name].factors.values())
            told = {
                driver for line in (chosen if plain else found | chosen).values() for driver in line.factors
            }
            if len(chosen) < most and fits[name].factors.keys() - told:
                chosen[name] = fits[name]
        found |= chosen
    return found


def _line(sightings: Sequence[Sighting], drivers: Sequence[str], name: str) -> Line | None:
    measured = [measure(sighting.part, name) for sighting in sightings]
    if None in measured:
        return None
    y = np.array(measured, float)
    x = np.array([[float(sighting.values[driver]) for driver in drivers] for sighting in sightings])
    # Each frame's first sighting is taken off, so that only responses are fitted.
    firsts: dict[str, int] = {}
    starts = [firsts.setdefault(sighting.frame, at) for at, sighting in enumerate(sightings)]
    dx, dy = x - x[starts], y - y[starts]
    exact, _, rank, _ = np.linalg.lstsq(dx, dy)
    # Any response fits a line through as many points as there are drivers.
    if drivers and (rank < len(drivers) or len(np.unique(dx, axis=0)) <= rank + 1):
        return None
    exact[np.abs(dx * exact).max(axis=0) < _STRAIGHT_MM] = 0
    fits = []
    for digits in range(1, 11):
        factors = np.array([_plain(factor, digits) for factor in exact])
        rests = y - x @ factors
        still = ~dx[:, factors != 0].any(axis=1)
        if np.ptp(rests) <= _STRAIGHT_MM and np.abs(dy[still]).max() <= POLICY.wiring.still_mm:
            by_driver = {
                driver: float(factor) for driver, factor in zip(drivers, factors, strict=True) if factor
            }
            fits.append(Line(by_driver, round(float(rests[0]), 2) + 0.0))
    # A constant may be no more than what a short factor leaves over.
    return min(fits, key=lambda line: line.constant % 1 != 0, default=None)


def _plain(factor: float, digits: int) -> float:
    """To so many digits, or as a third, a sixth and so on if it is that near to one."""
    if 0.08 < abs(factor) < 1 and abs(abs(1 / factor) - round(abs(1 / factor))) < 1e-4:
        return 1 / round(1 / factor)
    return float(f"{factor:.{digits}g}")
