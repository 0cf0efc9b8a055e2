"""The tunnel's support types, and what changes from section to section."""

from random import Random
from typing import NamedTuple


class Support(NamedTuple):
    name: str
    lining_mm: int
    shotcrete_mm: int
    overbreak_mm: int
    bolt_length_m: float
    bolt_count: int
    transverse_m: float
    longitudinal_m: float
    grout_depth_m: float
    forepoling: str


SUPPORTS = (
    Support("P-1", 300, 50, 100, 3.0, 5, 2.5, 3.5, 1.0, "no"),
    Support("P-2", 300, 50, 100, 3.0, 7, 2.0, 3.0, 1.0, "no"),
    Support("P-2a", 300, 80, 100, 3.0, 7, 2.0, 2.5, 1.0, "no"),
    Support("P-3", 300, 80, 150, 4.0, 9, 1.8, 2.0, 1.5, "no"),
    Support("P-3a", 300, 100, 150, 4.0, 11, 1.5, 2.0, 1.5, "no"),
    Support("P-4", 300, 120, 150, 4.0, 13, 1.5, 1.5, 1.5, "no"),
    Support("P-4a", 350, 120, 200, 4.0, 13, 1.5, 1.5, 2.0, "no"),
    Support("P-5", 400, 160, 200, 4.0, 15, 1.5, 1.2, 2.0, "no"),
    Support("P-5a", 400, 160, 200, 4.0, 15, 1.5, 1.2, 2.0, "yes"),
    Support("P-6", 400, 200, 200, 4.0, 15, 1.5, 1.0, 2.5, "yes"),
    Support("P-6a", 500, 250, 200, 5.0, 17, 1.2, 1.0, 3.0, "yes"),
    Support("L-1", 400, 120, 150, 5.0, 13, 1.8, 2.0, 1.5, "no"),
    Support("L-2", 450, 160, 200, 5.0, 15, 1.5, 1.5, 2.0, "no"),
    Support("E-1", 500, 200, 200, 4.0, 15, 1.5, 1.0, 2.5, "yes"),
    Support("E-2", 600, 250, 200, 5.0, 17, 1.2, 0.8, 3.0, "yes"),
)
# From the west portal, through a lay-by and a fault zone, to the east portal.
_ALONG_THE_TUNNEL = (
    "E-1 P-6 P-5a P-5 P-4 P-3 P-2 P-1 P-1 P-2 P-2a P-3 P-3a L-1 L-2 L-1 P-3 "
    "P-4 P-4a P-5 P-6 P-6a P-6 P-5 P-4 P-3a P-2a P-2 P-3 P-4a P-5a P-6 E-2"
)
_CURVE_CROSSFALLS = {
    18: -0.01,
    19: 0.01,
    20: 0.02,
    21: 0.03,
    22: 0.03,
    23: 0.03,
    24: 0.02,
    25: 0.01,
    26: -0.01,
}


class Section(NamedTuple):
    name: str
    length_m: float
    support: Support
    crossfall: float
    is_layby: bool


def sections(seed: int) -> list[Section]:
    random, by_name = Random(seed), {support.name: support for support in SUPPORTS}
    return [
        Section(
            name=f"T_sec_{number:02}",
            length_m=9.0 * (2 + int(6 * random.random())),  # whole pours of the lining
            support=by_name[support],
            crossfall=_CURVE_CROSSFALLS.get(number, -0.02),
            is_layby=support.startswith("L"),
        )
        for number, support in enumerate(_ALONG_THE_TUNNEL.split(), 1)
    ]
