"""The whole of gate.toml."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from sectiongate.contract.drawings import Drawing
from sectiongate.contract.expressions import is_parameter_name
from sectiongate.contract.lofts import Loft
from sectiongate.contract.parameters import Frames, Parameter, Source
from sectiongate.contract.parts import Geometry, Mutation, PartTerms
from sectiongate.contract.relations import Relation
from sectiongate.contract.revit import RevitTerms
from sectiongate.contract.terms import Reference, Terms, Words


class Contract(Terms):
    schema: Literal[1]
    scope: Words
    # A drafted contract only mirrors the model, so it cannot pass until a person removes this.
    draft: bool = False
    sources: dict[str, str | Source] = {}
    frames: Frames | None = None
    geometry: Geometry
    mutation: Mutation = Mutation()
    parameters: dict[str, Parameter] = {}
    parts: dict[str, PartTerms] = {}
    unchecked: dict[str, Words] = {}
    relations: dict[str, Relation] = {}
    drawings: dict[str, Drawing] = {}
    lofts: tuple[Loft, ...] = ()
    revit: RevitTerms | None = None

    def __post_init__(self) -> None:
        for name in self.parameters:
            if not is_parameter_name(name):
                raise ValueError(f'"{name}" cannot name a parameter. Use letters, digits and _.')
        if both := self.parts.keys() & self.unchecked.keys():
            raise ValueError(f'"{min(both)}" is under both [parts] and [unchecked]. Keep one.')
        exempt = {name: PartTerms(unchecked=reason) for name, reason in self.unchecked.items()}
        self.normalise("parts", self.parts | exempt)
        self.normalise("unchecked", {})
        self.normalise("sources", {name: self.source(name) for name in self.sources})
        # The order of keys in the file must change neither the cases nor the evidence.
        for field in ("sources", "parameters", "parts", "relations", "drawings"):
            self.normalise(field, dict(sorted(getattr(self, field).items())))

    def source(self, name: str) -> Source:
        source = self.sources[name]
        return Source(path=source) if isinstance(source, str) else source

    def all_references(self) -> Iterator[tuple[str, Reference]]:
        """Every name that any table uses, with the table's place in the file."""
        return _references("", self)


def _references(place: str, value: object) -> Iterator[tuple[str, Reference]]:
    if isinstance(value, Terms):
        yield from ((place.lstrip("."), reference) for reference in value.references())
        value = {field: getattr(value, field) for field in value.__struct_fields__}
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _references(f"{place}.{key}", item)
    elif isinstance(value, tuple):
        for number, item in enumerate(value, 1):
            yield from _references(f"{place}[{number}]", item)


class Gate(NamedTuple):
    """A contract and where it lives."""

    path: Path
    contract: Contract

    def file(self, relative: str) -> Path:
        """A path from the contract. Backslashes work everywhere, since contracts are written on Windows."""
        return self.path.parent / relative.replace("\\", "/")

    def place(self, key: str) -> str:
        """The `where` of a GateError about one key of the contract."""
        return f"{self.path}, {key}"
