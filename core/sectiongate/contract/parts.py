"""[geometry], [mutation] and [parts]: the model, and what its parts must measure."""

from collections.abc import Iterator
from typing import Literal

from sectiongate.contract.expressions import Formula
from sectiongate.contract.terms import NotNegative, Reference, Terms, Words, parameters_in
from sectiongate.units import LengthUnit


class WiringPolicy(Terms, rename="camel"):
    dimension_mm: float = 0.5
    response_mm: float = 2.0
    still_mm: float = 1e-6


class Geometry(Terms):
    python: str | None = None
    command: tuple[str, ...] | None = None
    snapshot: str | None = None
    dxf: str | None = None
    unit: LengthUnit | None = None
    host: Literal["dynamo", "revit"] | None = None


class Mutation(Terms):
    skip: Words | None = None


class Dimension(Terms):
    equals: Formula
    tolerance: NotNegative | None = None

    def __post_init__(self) -> None:
        self.normalise_formulas("equals")

    def references(self) -> Iterator[Reference]:
        return parameters_in(self.equals)


class PartTerms(Terms):
    width: Formula | Dimension | None = None
    moves_with: tuple[str, ...] = ()
    may_move_with: tuple[str, ...] = ()
    unchecked: Words | None = None
    reference: bool = False
    when: Formula | None = None  # the part exists exactly where this is not zero
    frames: tuple[str, ...] = ()  # patterns for the frames that have the part; empty for all
