"""What a host may ask. Geometry is in mm, as the "frames" of a snapshot, or with each frame as JSON text."""

from typing import Any

from sectiongate.evidence.readings import Fault
from sectiongate.immutable import Immutable

PROTOCOL = 1


class Request(Immutable, tag_field="request", tag=str.lower, rename="camel", forbid_unknown_fields=True):
    protocol: int


class Version(Request):
    echo: Any = None


class Find(Request):
    text: str
    paths: list[str]


class AboutContract(Request):
    gate: str


class Parameters(AboutContract):
    pass


class Plan(AboutContract):
    workbooks: bool = False  # also write each case as changed copies of the workbooks


class HostRun(Immutable, forbid_unknown_fields=True):
    case: str
    frames: dict[str, Any] | None = None
    error: str = ""
    # A follow-up says what it is, as the core gave it.
    follows: str = ""
    levers: list[str] = []


class Check(AboutContract):
    runs: list[HostRun] = []
    stamp: str | None = None  # the plan's
    workbooks: bool = False
    model_files: list[str] = []
    faults: list[Fault] = []
    # By frame and parameter, its value in each element of the document that has it.
    document_values: dict[str, dict[str, list[float | str]]] = {}
    # The host will run the cases that the answer lists: the planned ones if it sent a sound baseline alone,
    # and after a failure those that single out the parameter to blame.
    can_run_more: bool = False


class Record(Check):
    """With no runs it exports what the last check judged, which `frames` must still match."""

    to: str
    frames: dict[str, Any] | None = None


class Status(AboutContract):
    frames: dict[str, Any]
    with_lofts: bool = False
    model_files: list[str] = []


class Approve(AboutContract):
    by: str
    evidence_hash: str  # from Status, which has held the result against the geometry as it is now


class Preloft(Request):
    frames: dict[str, Any]
    out: str


class Lofts(Request):
    frames: dict[str, Any]
    gate: str | None = None


AnyRequest = Version | Find | Parameters | Plan | Check | Record | Status | Approve | Preloft | Lofts
