"""The verdict that evidence gives under a lock and people's decisions."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from sectiongate.contract.policy import Policy
from sectiongate.evidence.decisions import Decisions
from sectiongate.evidence.readings import Fault
from sectiongate.evidence.report import (
    REPORT_FORMAT,
    Cause,
    CheckVerdict,
    Counts,
    Evidence,
    Finding,
    Report,
    RoleVerdict,
)
from sectiongate.files import hash_value
from sectiongate.guard.evidence_rules import authority_differences, evidence_faults, scored_roles
from sectiongate.guard.findings import findings_of, punch_list
from sectiongate.guard.limits import check_verdict
from sectiongate.guard.lock import Lock
from sectiongate.guard.roles import role_passes
from sectiongate.guard.waivers import apply_waivers


class Standing(NamedTuple):
    """What holds today, apart from any one result."""

    scope: str
    policy: Policy
    lock: Lock
    decisions: Decisions
    today: date


def verdict(evidence: Evidence, standing: Standing, more_faults: Sequence[Fault] = ()) -> Report:
    """An unsealed report."""
    findings = tuple(
        apply_waivers(finding, standing.decisions.waivers, standing.today)
        for finding in findings_of([*evidence_faults(evidence, standing.policy), *more_faults])
    )
    technical_pass = not any(finding.blocking for finding in findings)
    evidence_hash = hash_value([evidence.basis, [finding.waiver for finding in findings if finding.waiver]])
    differences = tuple(f"{drawing.name}.{role.name}" for drawing, role in authority_differences(evidence))
    approval = standing.decisions.standing_approval(evidence_hash)
    if approval and not (
        technical_pass and approval.scope == standing.scope and approval.decisions.keys() >= set(differences)
    ):
        approval = None
    causes = punch_list(findings)
    checks = tuple(map(check_verdict, evidence.measured.checks))
    roles = role_verdicts(evidence, standing.policy)
    return Report(
        format=REPORT_FORMAT,
        technical_pass=technical_pass,
        downstream_allowed=approval is not None,
        state="approved" if approval else "awaiting approval" if technical_pass else "failed",
        scope=standing.scope,
        not_checked=not_checked(evidence),
        policy=standing.policy,
        findings=findings,
        punch_list=causes,
        authority_differences=differences,
        approval=approval,
        counts=counts(checks, roles, findings, causes),
        evidence_hash=evidence_hash,
        check_verdicts=checks,
        role_verdicts=roles,
        evidence=evidence,
        seal="",
    )


def role_verdicts(evidence: Evidence, policy: Policy) -> tuple[RoleVerdict, ...]:
    return tuple(
        RoleVerdict(
            drawing=drawing.name, role=role.name, frame=role.frame, passed=role_passes(role, policy.raster)
        )
        for drawing, role in scored_roles(evidence)
    )


def not_checked(evidence: Evidence) -> tuple[str, ...]:
    lines = [*evidence.measured.not_checked, *(line for d in evidence.drawings for line in d.not_checked)]
    if not evidence.drawings:
        lines.append("The geometry was not compared with any drawing.")
    if all(check.kind != "loft" for check in evidence.measured.checks):
        lines.append("No profile was checked for lofting.")
    return tuple(dict.fromkeys(lines))


def counts(
    checks: Sequence[CheckVerdict],
    roles: Sequence[RoleVerdict],
    findings: Sequence[Finding],
    causes: Sequence[Cause],
) -> Counts:
    return Counts(
        checks=len(checks),
        checks_passed=sum(check.passed for check in checks),
        roles=len(roles),
        roles_passed=sum(role.passed for role in roles),
        blocking_findings=sum(finding.blocking for finding in findings),
        other_findings=sum(not finding.blocking for finding in findings),
        causes=sum(cause.blocking for cause in causes),
    )
