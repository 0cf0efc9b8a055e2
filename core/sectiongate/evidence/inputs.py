"""What the sources say today, and where each value came from."""

from sectiongate.evidence.readings import Measured, Record
from sectiongate.units import Unit


class SourceFile(Record):
    name: str  # its key under [sources]
    path: str  # as the contract gives it
    content_hash: str  # saving an unchanged file again does not change it


class Value(Record):
    value: float | str  # mm, degrees or a pure number; on and off are 1.0 and 0.0; text for a text choice
    unit: Unit  # as the contract states it
    source: str  # a key under [sources]
    sheet: str
    cell: str  # such as "C4"
    raw: str  # as the cell has it
    # What the cell would hold if it were a plain number, per unit of `value`: 0.001 for metres,
    # 100 for 2.5 typed as a percentage, 1 for 0.025 shown as one.
    stored_per_value: float
    confirmed_by: tuple[str, ...] = ()  # empty where the value rests on one source only

    @property
    def place(self) -> str:
        return f"{self.source}:{self.sheet}!{self.cell}"


class FrameInputs(Record):
    name: str
    station_mm: float | None
    values: dict[str, Value]  # by parameter; every parameter has one
    station: Value | None = None  # where a cell gave the station


class Inputs(Record):
    sources: tuple[SourceFile, ...]
    frames: tuple[FrameInputs, ...]  # at least one
    measured: Measured  # contradicted units, disagreeing second sources, garbled text
