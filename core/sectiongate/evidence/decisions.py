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
    sizes: dict[str, float]  # by frame, how bad the finding was; it returns when that grows
