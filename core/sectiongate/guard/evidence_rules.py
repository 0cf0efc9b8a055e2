"""Rules over raw evidence. Each yields the faults that it sees."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from sectiongate.contract.policy import Policy
from sectiongate.errors import listed
from sectiongate.evidence.drawings import DrawingEvidence, RoleEvidence
from sectiongate.evidence.readings import Fault
from sectiongate.evidence.report import Evidence
from sectiongate.guard.limits import check_faults
from sectiongate.guard.roles import role_faults


def scored_roles(evidence: Evidence) -> list[tuple[DrawingEvidence, RoleEvidence]]:
    return [(drawing, role) for drawing in evidence.drawings for role in _holdouts(drawing)]


def _holdouts(drawing: DrawingEvidence) -> list[RoleEvidence]:
    return [role for role in drawing.roles if role.use in ("holdout", "authority_diff")]


def authority_differences(evidence: Evidence) -> list[tuple[DrawingEvidence, RoleEvidence]]:
    return [(drawing, role) for drawing, role in scored_roles(evidence) if role.use == "authority_diff"]


def role_fault(code: str, drawing: DrawingEvidence, role: RoleEvidence, problem: str) -> Fault:
    message = f"Role {role.name} of drawing {drawing.name} {problem}."
    return Fault(code=code, key=f"roles.{role.name}", message=message, parts=(role.part,), frame=role.frame)


def _drawing_fault(code: str, drawing: DrawingEvidence, problem: str, roles: Iterable[RoleEvidence]) -> Fault:
    return Fault(
        code=code,
        key="drawings",
        message=f"Drawing {drawing.name} {problem}.",
        parts=tuple(sorted({role.part for role in roles})),
        frame=drawing.frame,
    )


def faults_seen(evidence: Evidence, _: Policy) -> Iterator[Fault]:
    yield from evidence.measured.faults
    for drawing in evidence.drawings:
        yield from drawing.faults


def figures_within_limits(evidence: Evidence, _: Policy) -> Iterator[Fault]:
    for check in evidence.measured.checks:
        yield from check_faults(check)


def roles_within_limits(evidence: Evidence, policy: Policy) -> Iterator[Fault]:
    for drawing in evidence.drawings:
        for role in drawing.roles:
            yield from role_faults(drawing, role, policy.raster)


def something_checked(evidence: Evidence, _: Policy) -> Iterator[Fault]:
    if all(check.kind == "source" for check in evidence.measured.checks) and not scored_roles(evidence):
        yield Fault(code="NO_CHECKS", key="contract", message="Nothing was measured on the geometry.")


def locked_before_run(evidence: Evidence, _: Policy) -> Iterator[Fault]:
    drifted = any(fault.code == "LOCKED_THRESHOLD_DRIFT" for fault in evidence.measured.faults)
    if evidence.locked_terms_hash != evidence.basis.terms_hash and not drifted:
        message = "These measurements were made under terms that were not locked at the time."
        yield Fault(code="THRESHOLD_NOT_LOCKED_BEFORE_RUN", key="lock", message=message)


def measured_both_ways(evidence: Evidence, _: Policy) -> Iterator[Fault]:
    for drawing, role in scored_roles(evidence):
        if (role.forward is None) != (role.reverse is None):
            yield role_fault("DISTANCES_IN_ONE_DIRECTION_ONLY", drawing, role, "was measured one way only")


def sides_distinct(evidence: Evidence, _: Policy) -> Iterator[Fault]:
    for drawing, role in scored_roles(evidence):
        if role.forward and len({role.source_hash, role.geometry_hash, role.render_hash} - {""}) < 3:
            yield role_fault("SOURCE_TARGET_HASH_NOT_DISTINCT", drawing, role, "compares a thing with itself")


def sides_independent(evidence: Evidence, _: Policy) -> Iterator[Fault]:
    for drawing, role in scored_roles(evidence):
        if set(role.source_ids) & set(role.model_ids) - {""}:
            problem = "has the same DXF entities as the part that it is compared with"
            yield role_fault("SOURCE_VECTOR_TRACE_REUSED_FOR_RESIDUAL", drawing, role, problem)


def calibration_excluded(evidence: Evidence, _: Policy) -> Iterator[Fault]:
    for drawing, role in scored_roles(evidence):
        if role.part in drawing.calibration_parts:
            problem = f"scores {role.part}, which calibrated it"
            yield role_fault("CALIBRATION_ROLE_NOT_EXCLUDED", drawing, role, problem)


def holdouts_held_out(evidence: Evidence, _: Policy) -> Iterator[Fault]:
    parts: dict[tuple[str, str], set[str]] = defaultdict(set)
    for drawing in evidence.drawings:
        parts[drawing.image_hash, drawing.frame].update(drawing.calibration_parts)
    ink = {
        (d.image_hash, r.source_hash) for d in evidence.drawings for r in d.roles if r.use == "calibration"
    }
    for drawing, role in scored_roles(evidence):
        elsewhere = parts[drawing.image_hash, drawing.frame].difference(drawing.calibration_parts)
        if role.part in elsewhere or (role.source_hash and (drawing.image_hash, role.source_hash) in ink):
            problem = "scores what also calibrates that picture"
            yield role_fault("HOLDOUT_REUSED_FOR_CALIBRATION", drawing, role, problem)


def enough_holdouts(evidence: Evidence, policy: Policy) -> Iterator[Fault]:
    limits = policy.raster
    for drawing in evidence.drawings:
        roles = _holdouts(drawing)
        # The same stroke under two names is one piece of evidence.
        strokes = {role.source_hash or role.name for role in roles}
        blocking = {role.source_hash or role.name for role in roles if role.use == "holdout"}
        if not roles:
            yield _drawing_fault("HOLDOUT_MISSING", drawing, "has no role that is scored", ())
        elif len(strokes) < limits.holdout_roles or len(blocking) < limits.blocking_holdout_roles:
            problem = (
                f"scores {len(strokes)} different strokes, {len(blocking)} of them blocking; "
                f"it needs {limits.holdout_roles} and {limits.blocking_holdout_roles}"
            )
            yield _drawing_fault("TOO_FEW_HOLDOUTS", drawing, problem, ())


def few_exemptions(evidence: Evidence, policy: Policy) -> Iterator[Fault]:
    for drawing in evidence.drawings:
        for side in ("left", "right"):
            roles = [role for role in drawing.roles if role.use == "authority_diff" and role.side == side]
            if len(roles) > policy.raster.exempt_roles_per_side:
                problem = f"exempts {listed(role.name for role in roles)}, all on its {side}"
                yield _drawing_fault("TOO_MANY_AUTHORITY_EXEMPT_ROLES", drawing, problem, roles)


def differences_not_systematic(evidence: Evidence, policy: Policy) -> Iterator[Fault]:
    frames_by_part = defaultdict(list)
    for _, role in authority_differences(evidence):
        frames_by_part[role.part].append(role.frame)
    for part, frames in frames_by_part.items():
        places, spread = len(frames), len(set(frames))
        if places >= policy.raster.systematic_places and spread >= policy.raster.systematic_frames:
            message = f"{part} differs from its symbol in {places} places over {spread} frames."
            for frame in frames:
                yield Fault(
                    code="AUTHORITY_DIFF_SYSTEMATIC",
                    key="drawings",
                    message=message,
                    parts=(part,),
                    frame=frame,
                )


RULES: list[Callable[[Evidence, Policy], Iterator[Fault]]] = [
    faults_seen,
    figures_within_limits,
    roles_within_limits,
    something_checked,
    locked_before_run,
    measured_both_ways,
    sides_distinct,
    sides_independent,
    calibration_excluded,
    holdouts_held_out,
    enough_holdouts,
    few_exemptions,
    differences_not_systematic,
]


def evidence_faults(evidence: Evidence, policy: Policy) -> list[Fault]:
    return [fault for rule in RULES for fault in rule(evidence, policy)]
