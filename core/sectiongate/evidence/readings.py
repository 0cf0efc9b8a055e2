"""What a check hands to the guard: figures with their limits, and faults that have no figure."""

from collections.abc import Iterable
from math import inf, isfinite
from typing import Literal

from sectiongate.geometry.curves import Point
from sectiongate.immutable import Immutable

BASELINE = "baseline"
Rule = Literal["equals", "at_most", "at_least"]


class Record(Immutable, rename="camel", omit_defaults=True):
    """Anything that is saved in report.json. Never put NaN or infinity in one; use None."""


class Reading(Record):
    """One figure in one frame. A check keeps the worst case of each frame, not every case."""

    frame: str
    expected: float | None
    found: float | None  # None when it could not be measured, which never agrees
    tolerance: float
    case: str = BASELINE
    authority: str = ""  # who says so: a cell with its value and unit, the drawing, or a rule
    at_mm: Point | None = None
    parameters: tuple[str, ...] = ()  # those to blame if it disagrees, where that is known
    code: str = ""  # a sharper diagnosis than the check's own code
    note: str = ""  # a whole sentence that the finding adds


class Check(Record):
    key: str  # its place in the contract, such as "parts.crown.radius"
    kind: str  # "dimension", "response", "still", "relation", "loft", "source"...
    code: str  # raised by a reading that disagrees
    subject: str  # what was measured, such as "radius of crown"
    parts: tuple[str, ...]
    rule: Rule
    unit: str
    readings: tuple[Reading, ...]


class Fault(Record):
    """Something seen in one place that needs attention. The catalogue says whether its code blocks."""

    code: str
    key: str  # faults with the same code, key and parts become one finding
    message: str  # whole sentences, without the frame, which the finding lists
    parts: tuple[str, ...] = ()
    frame: str = ""
    case: str = ""
    parameters: tuple[str, ...] = ()
    at_mm: Point | None = None
    expected: str = ""
    found: str = ""
    authority: str = ""
    diagnosis: str = ""  # faults with the very same one are one cause, whatever their parts
    size: float | None = None  # how bad, larger is worse; a waiver lapses when it grows
    remedy: str = ""  # in place of the catalogue's, such as "Reverse frame 12."


class Measured(Record):
    """The result of one area of checks."""

    checks: tuple[Check, ...] = ()
    faults: tuple[Fault, ...] = ()
    not_checked: tuple[str, ...] = ()  # whole sentences, printed on every verdict

    def __add__(self, other: "Measured") -> "Measured":
        return Measured(
            checks=self.checks + other.checks,
            faults=self.faults + other.faults,
            not_checked=self.not_checked + other.not_checked,
        )


def headroom(rule: Rule, reading: Reading) -> float:
    """How much further the figure could stray. Below zero it is outside its limit."""
    if reading.found is None or reading.expected is None or not isfinite(reading.found - reading.expected):
        return -inf
    over = reading.found - reading.expected
    # Rounding keeps a figure exactly on its limit from falling either way with the platform.
    return round(reading.tolerance - {"equals": abs(over), "at_most": over, "at_least": -over}[rule], 9)


def worst(rule: Rule, readings: Iterable[Reading]) -> Reading:
    """The first reading with the least headroom. Noise in the last digits does not pick it."""

    def rank(reading: Reading) -> tuple[bool, float]:
        room = headroom(rule, reading)
        return room >= 0, round(room, 4)

    return min(readings, key=rank)
