"""Rules over what a report claims. Each compares it with the verdict that its own evidence gives."""

from collections.abc import Callable, Iterator

from sectiongate.evidence.drawings import summarise
from sectiongate.evidence.readings import Fault
from sectiongate.evidence.report import REPORT_FORMAT, Report
from sectiongate.guard.evidence_rules import role_fault, scored_roles
from sectiongate.guard.verdict import Standing, counts, verdict


def _fault(code: str, message: str) -> Fault:
    return Fault(code=code, key="report", message=message)


def current_version(claimed: Report, _: Report, standing: Standing) -> Iterator[Fault]:
    made, locked = claimed.evidence.basis.comparison_version, standing.lock.comparison_version
    if (claimed.format, made) != (REPORT_FORMAT, locked):
        yield _fault(
            "STALE_PAYLOAD_VERSION",
            f"The result has format {claimed.format} and comparison version {made}; "
            f"those in force are {REPORT_FORMAT} and {locked}.",
        )


def locked_thresholds(claimed: Report, due: Report, _: Standing) -> Iterator[Fault]:
    if claimed.policy != due.policy:
        yield _fault("LOCKED_THRESHOLD_DRIFT", "The result states other thresholds than those in force.")


def role_passes_match(claimed: Report, due: Report, _: Standing) -> Iterator[Fault]:
    for (drawing, role), row in zip(scored_roles(due.evidence), due.role_verdicts, strict=True):
        if row not in claimed.role_verdicts:
            problem = (
                f"{'passes' if row.passed else 'fails'} by its distances, but the result does not say so"
            )
            yield role_fault("ROLE_PASS_DOES_NOT_MATCH_LOCKED_THRESHOLD", drawing, role, problem)


def calibration_not_scored(claimed: Report, _: Report, __: Standing) -> Iterator[Fault]:
    rows = {(row.drawing, row.role) for row in claimed.role_verdicts}
    for drawing in claimed.evidence.drawings:
        for role in drawing.roles:
            if role.use == "calibration" and (drawing.name, role.name) in rows:
                yield role_fault(
                    "CALIBRATION_ROW_SCORED_AS_HOLDOUT", drawing, role, "is counted as a holdout"
                )


def locked_drawings_present(claimed: Report, _: Report, standing: Standing) -> Iterator[Fault]:
    if claimed.evidence.basis.terms_hash == standing.lock.terms_hash:
        shown = {drawing.name for drawing in claimed.evidence.drawings}
        for name in sorted(standing.lock.terms["drawings"].keys() - shown):
            yield _fault("HOLDOUT_MISSING", f"The result leaves out the locked drawing {name}.")


def scope_as_checked(claimed: Report, due: Report, _: Standing) -> Iterator[Fault]:
    if claimed.scope != due.scope or (claimed.approval and claimed.approval.scope != due.scope):
        yield _fault("SCOPE_OVERCLAIMED", f'The result claims another scope than "{due.scope}".')
    elif claimed.not_checked != due.not_checked:
        yield _fault("SCOPE_OVERCLAIMED", "The result misstates what was not checked.")


def approval_given(claimed: Report, due: Report, standing: Standing) -> Iterator[Fault]:
    claims = claimed.downstream_allowed or claimed.state == "approved" or claimed.approval
    on_record = claimed.approval in standing.decisions.approvals
    if claims and not (due.downstream_allowed and on_record):
        yield _fault(
            "APPROVAL_NOT_GIVEN", "The result claims an approval, but none stands for this evidence."
        )


def counts_match(claimed: Report, _: Report, __: Standing) -> Iterator[Fault]:
    details = counts(claimed.check_verdicts, claimed.role_verdicts, claimed.findings, claimed.punch_list)
    roles = [role for drawing in claimed.evidence.drawings for role in drawing.roles]
    distances = [one_way for role in roles for one_way in (role.forward, role.reverse) if one_way]
    if (
        claimed.counts != details
        or any(finding.count != len(finding.places) for finding in claimed.findings)
        or not all(any(n for _, n in d.histogram) and d == summarise(d.histogram) for d in distances)
    ):
        yield _fault("HEADLINE_COUNT_MISMATCH", "A count in the result differs from the rows behind it.")


def verdict_follows(claimed: Report, due: Report, _: Standing) -> Iterator[Fault]:
    def gist(report: Report) -> tuple[object, ...]:
        verdicts = (
            report.technical_pass,
            report.state == "failed",
            report.check_verdicts,
            report.evidence_hash,
        )
        return (
            *verdicts,
            report.findings,
            report.punch_list,
            report.authority_differences,
            len(report.role_verdicts),
        )

    if gist(claimed) != gist(due):
        yield _fault(
            "VERDICT_DOES_NOT_MATCH_EVIDENCE",
            "The result's verdict or findings are not those that its measurements and today's waivers give.",
        )


RULES: list[Callable[[Report, Report, Standing], Iterator[Fault]]] = [
    current_version,
    locked_thresholds,
    role_passes_match,
    calibration_not_scored,
    locked_drawings_present,
    scope_as_checked,
    approval_given,
    counts_match,
    verdict_follows,
]


def claim_faults(claimed: Report, standing: Standing) -> list[Fault]:
    due = verdict(claimed.evidence, standing)
    return [fault for rule in RULES for fault in rule(claimed, due, standing)]
