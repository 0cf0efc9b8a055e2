"""[sources], [frames] and [parameters]: where the values come from."""

from collections.abc import Iterator

from sectiongate.contract.terms import Positive, Reference, Terms
from sectiongate.units import LengthUnit, Unit


class Source(Terms):
    """`book = "tunnel.xlsx"` is short for `book = { path = "tunnel.xlsx" }`."""

    path: str
    unit: LengthUnit | None = None  # of a DXF file, whose header is often absent or wrong
    encoding: str | None = None


class Frames(Terms):
    sheets: str | None = None


class Parameter(Terms):
    cell: str | None = None
    unit: Unit
    # These are in the parameter's own unit, as the workbook has it.
    step: Positive | None = None
    range: tuple[float, float] | None = None
    integer: bool = False
    choices: tuple[float | str | bool, ...] = ()

    def references(self) -> Iterator[Reference]:
        if self.cell:
            yield Reference("source", self.cell.partition(":")[0])
