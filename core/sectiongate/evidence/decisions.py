"""What people decided. These are records, not signatures: whoever can edit the file can write one."""

from datetime import date

from sectiongate.evidence.readings import Record


class Revocation(Record):
    by: str
    when: str
    reason: str


class Approval(Record):
    evidence_hash: str
    scope: str
    by: str
    when: str  # ISO 8601, UTC
    note: str
    decisions: dict[str, str]  # for each authority difference, what was decided
    revoked: Revocation | None = None


class Waiver(Record):
    finding_id: str
    reason: str
    by: str
    when: str
    until: date  # the last day on which it holds
    # By frame, how bad each symptom was, the worst first. The finding returns when that grows.
    sizes: dict[str, tuple[float | None, ...]]


DECISIONS_FORMAT = 1


class Decisions(Record):
    """The approvals file. Nothing is ever taken out of it."""

    format: int
    approvals: tuple[Approval, ...] = ()
    waivers: tuple[Waiver, ...] = ()

    def standing_approval(self, evidence_hash: str) -> Approval | None:
        standing = (a for a in reversed(self.approvals) if a.evidence_hash == evidence_hash and not a.revoked)
        return next(standing, None)
