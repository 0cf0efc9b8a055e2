"""What every table of a contract has in common."""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

import msgspec

from sectiongate.contract.expressions import Formula, expression
from sectiongate.immutable import Immutable

Positive = Annotated[float, msgspec.Meta(gt=0)]
NotNegative = Annotated[float, msgspec.Meta(ge=0)]
# Reasons and scopes are read by people, so blank ones do not count.
Words = Annotated[str, msgspec.Meta(pattern=r"\S")]


class Reference(NamedTuple):
    kind: Literal["parameter", "source", "part"]
    name: str


class Terms(Immutable, forbid_unknown_fields=True):
    """One table. Raise ValueError from __post_init__ to refuse it; the loader adds the place.

    __post_init__ also puts every field in one normal form, which is what the lock holds.
    """

    def references(self) -> Iterator[Reference]:
        """The names that this table itself uses.

        The loader refuses unknown parameters and sources. A part named here counts as covered.
        """
        return iter(())

    def normalise(self, field: str, value: object) -> None:
        msgspec.structs.force_setattr(self, field, value)

    def normalise_formulas(self, *fields: str) -> None:
        for field in fields:
            if (formula := getattr(self, field)) is not None:
                self.normalise(field, expression(formula).text)


def parameters_in(*formulas: Formula | None) -> Iterator[Reference]:
    for formula in formulas:
        if formula is not None:
            yield from (Reference("parameter", name) for name in expression(formula).names)
