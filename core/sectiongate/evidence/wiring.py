"""What the cases showed about which parameter moves which part."""

from typing import Literal

from sectiongate.evidence.readings import Record

# moved: as the contract expects or permits. still: stayed still, as it must or may. frozen: should have
# moved, and did not. wrong: moved by a wrong amount. leaked: moved, and must not. untested: no case shows.
Link = Literal["moved", "still", "frozen", "wrong", "leaked", "untested"]


class Tried(Record):
    """The values that a parameter took over all cases and frames, today's among them."""

    unit: str  # "mm", "deg" or ""
    least: float | None = None
    most: float | None = None
    choices: tuple[float | str, ...] = ()  # of a choice or a switch, in place of the two above


class Wiring(Record):
    exercised: Literal["workbook", "parameters", "nothing"]
    regenerations: int
    follow_ups: int = 0  # of the regenerations, those spent on naming what caused a failure
    matrix: dict[str, dict[str, Link]] = {}  # by part, then by parameter; empty when nothing was exercised
    tried: dict[str, Tried] = {}  # by parameter
