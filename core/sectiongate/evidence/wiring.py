"""What the cases showed about which parameter moves which part."""

from typing import Literal

from sectiongate.evidence.readings import Record


class Wiring(Record):
    exercised: Literal["workbook", "parameters", "nothing"]
    regenerations: int
