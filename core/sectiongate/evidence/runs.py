"""The geometry that the model gave for each case."""

from sectiongate.evidence.readings import BASELINE, Fault, Record
from sectiongate.geometry.curves import Frame
from sectiongate.immutable import Immutable

REPEAT = "repeat"  # the id of the last planned case, which has the baseline's values

Address = tuple[str, str, str]  # source, sheet, cell
Stored = float | str | bool  # what a cell holds


class Move(Record):
    """One lever, moved: a parameter's own cells, or cells that a parameter's formula rests on."""

    parameters: tuple[str, ...]  # every parameter that follows; several if they share a cell or a formula
    cells: tuple[tuple[Address, Stored], ...]


class Case(Record):
    id: str
    values: dict[str, dict[str, float | str]]  # frame, then parameter; complete, in mm and degrees
    # The case that this one is compared with. It is not the baseline when a switch had to be thrown first.
    against: str = BASELINE
    moves: dict[str, Move] = {}  # by lever; how it differs from the case that it is compared with
    held: dict[str, Move] = {}  # how that case differs from the baseline
    follows: str = ""  # the planned case whose moves it repeats in part, after that one failed


class Run(Immutable):
    case: Case
    frames: dict[str, Frame]
    error: str = ""  # the model's own output, when it gave no geometry


class Recording(Immutable):
    runs: tuple[Run, ...]  # the baseline first
    model_hashes: dict[str, str] = {}  # by path from the contract's folder, with /
    faults: tuple[Fault, ...] = ()  # stale, missing or surplus cases; what only a host could see
    through_workbook: bool = False  # the model was given changed workbooks, not only changed values
    output_hashes: dict[str, str] = {}  # by case, of the raw output; only straight from a running model

    @property
    def baseline(self) -> Run:
        return self.runs[0]
