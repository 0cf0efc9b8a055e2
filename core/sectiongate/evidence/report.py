"""report.json: the verdict, and the evidence that it was computed from."""

from typing import Literal

from sectiongate.contract.policy import Policy
from sectiongate.evidence.decisions import Approval, Waiver
from sectiongate.evidence.drawings import DrawingEvidence
from sectiongate.evidence.inputs import FrameInputs, SourceFile
from sectiongate.evidence.readings import Measured, Record
from sectiongate.evidence.wiring import Wiring
from sectiongate.geometry.curves import Point

REPORT_FORMAT = 1


class Basis(Record):
    """Everything that a result rests on. When any of it changes, the result is stale."""

    terms_hash: str
    comparison_version: int
    sources: tuple[SourceFile, ...]
    image_hashes: dict[str, str]  # by drawing
    model_hashes: dict[str, str]
    geometry_hash: str

    def hashes(self) -> dict[str, str]:
        """By what a person would call each thing."""
        return {
            "The contract, or its list of frames,": self.terms_hash,
            **{f"The source {source.path}": source.content_hash for source in self.sources},
            **{f"The picture of drawing {name}": value for name, value in self.image_hashes.items()},
            **{f"The model's file {name}": value for name, value in self.model_hashes.items()},
            "The geometry": self.geometry_hash,
        }

    def changed_in(self, other: "Basis") -> list[str]:
        mine, others = self.hashes(), other.hashes()
        return [what for what in mine | others if mine.get(what) != others.get(what)]


class Evidence(Record):
    basis: Basis
    locked_terms_hash: str  # what the lock held when measuring began
    frames: tuple[FrameInputs, ...]
    measured: Measured
    wiring: Wiring
    drawings: tuple[DrawingEvidence, ...]
    # Model files that a replayed recording names and this computer did not have. Any other must stay.
    absent_files: tuple[str, ...] = ()


class Place(Record):
    """One symptom of a finding."""

    frame: str = ""
    case: str = ""
    at_mm: Point | None = None
    expected: str = ""
    found: str = ""
    authority: str = ""
    size: float | None = None
    message: str = ""  # these two only where they differ from the finding's
    remedy: str = ""


class Finding(Record):
    """One fault, with every frame in which it shows."""

    id: str  # stable between runs; `waive` and `approve --decide` take it
    code: str
    blocking: bool
    message: str
    parts: tuple[str, ...]
    key: str
    parameters: tuple[str, ...]
    count: int
    places: tuple[Place, ...]  # today's first, then the worst
    remedy: str
    diagnosis: str = ""
    waiver: Waiver | None = None


class Cause(Record):
    """One item of the punch list: the findings that one repair should clear, the most telling first."""

    title: str
    blocking: bool
    symptoms: int
    finding_ids: tuple[str, ...]


class RoleVerdict(Record):
    drawing: str
    role: str
    frame: str
    passed: bool


class CheckVerdict(Record):
    """For the check at the same position in the evidence."""

    passed: bool
    tightest: int | None  # the position of the reading with the least headroom
    headroom: float | None  # None where that reading could not be measured


class Counts(Record):
    checks: int
    checks_passed: int
    roles: int
    roles_passed: int
    blocking_findings: int
    other_findings: int
    causes: int


class Report(Record):
    format: int
    technical_pass: bool
    downstream_allowed: bool
    state: Literal["failed", "awaiting approval", "approved"]
    scope: str
    not_checked: tuple[str, ...]
    policy: Policy
    findings: tuple[Finding, ...]
    punch_list: tuple[Cause, ...]
    authority_differences: tuple[str, ...]  # each as "drawing.role"; an approval must decide them all
    approval: Approval | None
    counts: Counts
    evidence_hash: str
    check_verdicts: tuple[CheckVerdict, ...]
    role_verdicts: tuple[RoleVerdict, ...]
    evidence: Evidence
    seal: str  # a hash of all the rest, which shows accidental and careless edits
