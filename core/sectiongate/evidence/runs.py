"""The geometry that the model gave for each case."""

from sectiongate.evidence.readings import Fault, Record
from sectiongate.geometry.curves import Frame
from sectiongate.immutable import Immutable


class Case(Record):
    id: str
    values: dict[str, dict[str, float | str]]  # frame, then parameter; complete, in mm and degrees


class Run(Immutable):
    case: Case
    frames: dict[str, Frame]
    error: str = ""  # the model's own output, when it gave no geometry


class Recording(Immutable):
    runs: tuple[Run, ...]  # the baseline first
    model_hashes: dict[str, str] = {}  # by path from the contract's folder, with /
    faults: tuple[Fault, ...] = ()  # stale, missing or surplus cases; what only a host could see

    @property
    def baseline(self) -> Run:
        return self.runs[0]
