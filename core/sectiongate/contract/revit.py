"""[revit]: how a Revit document's elements and parameters map to the contract's names."""

from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from sectiongate.contract.terms import Reference, Terms, Words


class RevitPolicy(Terms, rename="camel"):
    # People type into Revit what its dialogs show, which is rounded: to the millimetre, or to two decimals.
    value_mm: float = 0.5
    value_deg: float = 0.005
    value_plain: float = 1e-6
    # Stations are rounded too, and distance along a spline is only estimated.
    station_mm: float = 5.0


POLICY = RevitPolicy()


class RevitParameter(Terms):
    """`r1 = "R1"` is short for `r1 = { name = "R1" }`."""

    name: Words | None = None  # may hold {frame}
    kind: Literal["global", "family", "instance", "type"] | None = None  # needed only among namesakes
    absent: Words | None = None  # why the document has none, as with a limit that only a relation uses

    def __post_init__(self) -> None:
        if self.absent and (self.name or self.kind):
            raise ValueError(
                "the parameter is marked absent, but has a name or a kind. Remove one or the other."
            )


class RevitTerms(Terms):
    part_parameter: Words | None = None  # names an element's part, in place of its line style or subcategory
    frame_parameter: Words | None = None  # names a section's frame, in place of its order along the run
    alignment: Words | None = None  # the line style of the model lines that the sections stand on
    alignment_start_mm: float = 0.0  # the station at which those lines start
    parts: dict[str, Words | tuple[Words, ...]] = {}  # what Revit calls each part, where that differs
    parameters: dict[str, Words | RevitParameter] = {}

    def __post_init__(self) -> None:
        labels = {part: (names,) if isinstance(names, str) else names for part, names in self.parts.items()}
        owners: dict[str, str] = {}
        for part, names in labels.items():
            for name in names:
                if owners.setdefault(name.strip().casefold(), part) != part:
                    raise ValueError(f'"{name}" is given for two parts. Draw each part in its own style.')
        self.normalise("parts", labels)
        self.normalise("parameters", {name: self.parameter(name) for name in self.parameters})

    def parameter(self, name: str) -> RevitParameter:
        """Unless the table says otherwise, Revit's name is the contract's."""
        target = self.parameters.get(name, name)
        if isinstance(target, str):
            return RevitParameter(name=target)
        return target if target.absent else replace(target, name=target.name or name)

    def references(self) -> Iterator[Reference]:
        # Not the parts: to give one a name in Revit is not to check it.
        return (Reference("parameter", name) for name in self.parameters)
