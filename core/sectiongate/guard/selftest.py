"""The guard's test of itself, on every run: clean evidence raises nothing, each planted fault its code."""

from collections.abc import Callable, Iterator
from datetime import date
from typing import Any

from msgspec.structs import replace

from sectiongate.contract.policy import POLICY
from sectiongate.evidence.decisions import DECISIONS_FORMAT, Decisions
from sectiongate.evidence.drawings import DrawingEvidence, RoleEvidence, summarise
from sectiongate.evidence.readings import Check, Fault, Measured, Reading
from sectiongate.evidence.report import Basis, Evidence, Report, RoleVerdict
from sectiongate.evidence.wiring import Wiring
from sectiongate.guard.claim_rules import claim_faults
from sectiongate.guard.lock import new_lock
from sectiongate.guard.verdict import Standing, verdict

STANDING = Standing(
    "One section", POLICY, new_lock({"drawings": {"sheet": {}}}), Decisions(format=DECISIONS_FORMAT), date.min
)
_NEAR, _FAR = summarise(((0, 90), (1, 10))), summarise(((30, 100),))
_READING = Reading(frame="main", expected=100.0, found=100.25, tolerance=0.5)
_WIDTH = Check(
    key="parts.slab.width",
    kind="dimension",
    code="NOTHING_MEASURED",
    subject="width of slab",
    parts=("slab",),
    rule="equals",
    unit="mm",
    readings=(_READING,),
)
_ROLES = tuple(
    RoleEvidence(
        name=name,
        part=name,
        frame="main",
        use="holdout",
        side="left",
        forward=_NEAR,
        reverse=_NEAR,
        source_hash=f"ink of {name}",
        geometry_hash=f"curves of {name}",
        render_hash=f"render of {name}",
        detection_floor_mm=30.0,
    )
    for name in ("crown", "wall", "kerb", "slab", "drain")
)
_DUCT = RoleEvidence(name="duct", part="duct", frame="main", use="calibration", side="left")
_DRAWING = DrawingEvidence(
    name="sheet", image="", image_hash="", frame="main", calibration_parts=("duct",), roles=(*_ROLES, _DUCT)
)
CLEAN = Evidence(
    basis=Basis(
        terms_hash=STANDING.lock.terms_hash,
        comparison_version=1,
        sources=(),
        image_hashes={},
        model_hashes={},
        geometry_hash="",
    ),
    locked_terms_hash=STANDING.lock.terms_hash,
    frames=(),
    measured=Measured(checks=(_WIDTH,)),
    wiring=Wiring(exercised="nothing", regenerations=0),
    drawings=(_DRAWING,),
)


def _found(found: float | None) -> Evidence:
    check = replace(_WIDTH, readings=(replace(_READING, found=found),))
    return replace(CLEAN, measured=Measured(checks=(check,)))


def _drawing(**changes: Any) -> Evidence:
    return replace(CLEAN, drawings=(replace(_DRAWING, **changes),))


def _roles(count: int, **changes: Any) -> Evidence:
    changed = tuple(replace(role, **changes) for role in _ROLES[:count])
    return _drawing(roles=changed + _DRAWING.roles[count:])


def _repeated_difference() -> Evidence:
    frames = map(str, range(POLICY.raster.systematic_places))
    return replace(
        CLEAN, drawings=tuple(_roles(1, use="authority_diff", frame=f).drawings[0] for f in frames)
    )


# Evidence with one fault in it, and the finding that must block.
BAD_EVIDENCE: list[tuple[str, Evidence]] = [
    ("CONTRACT_IS_DRAFT", _drawing(faults=(Fault(code="CONTRACT_IS_DRAFT", key="", message=""),))),
    (_WIDTH.code, _found(100.75)),
    (_WIDTH.code, _found(99.25)),
    (_WIDTH.code, _found(None)),
    ("RASTER_MISMATCH", _roles(1, forward=_FAR)),
    ("RASTER_MISMATCH", _roles(1, reverse=_FAR)),
    ("NO_CHECKS", replace(CLEAN, measured=Measured(), drawings=())),
    ("THRESHOLD_NOT_LOCKED_BEFORE_RUN", replace(CLEAN, locked_terms_hash="")),
    ("DISTANCES_IN_ONE_DIRECTION_ONLY", _roles(1, reverse=None)),
    ("SOURCE_TARGET_HASH_NOT_DISTINCT", _roles(1, render_hash=_ROLES[0].source_hash)),
    ("SOURCE_VECTOR_TRACE_REUSED_FOR_RESIDUAL", _roles(1, source_ids=("2F",), model_ids=("2F",))),
    ("CALIBRATION_ROLE_NOT_EXCLUDED", _roles(1, part="duct")),
    (
        "HOLDOUT_REUSED_FOR_CALIBRATION",
        _drawing(roles=(*_ROLES, replace(_DUCT, source_hash=_ROLES[0].source_hash))),
    ),
    ("HOLDOUT_MISSING", _drawing(roles=(_DUCT,))),
    ("TOO_FEW_HOLDOUTS", _roles(2, use="invalid")),
    ("TOO_MANY_AUTHORITY_EXEMPT_ROLES", _roles(2, use="authority_diff")),
    ("AUTHORITY_DIFF_SYSTEMATIC", _repeated_difference()),
]
_DUCT_ROW = RoleVerdict(drawing="sheet", role="duct", frame="main", passed=True)
# Changes to a clean report, and the fault that its audit must raise.
FALSE_CLAIMS: list[tuple[str, Callable[[Report], dict[str, Any]]]] = [
    ("STALE_PAYLOAD_VERSION", lambda report: {"format": report.format - 1}),
    ("LOCKED_THRESHOLD_DRIFT", lambda report: {"policy": replace(report.policy, distance_metric="none")}),
    ("ROLE_PASS_DOES_NOT_MATCH_LOCKED_THRESHOLD", lambda _: {"evidence": _roles(1, forward=_FAR)}),
    (
        "CALIBRATION_ROW_SCORED_AS_HOLDOUT",
        lambda report: {"role_verdicts": (*report.role_verdicts, _DUCT_ROW)},
    ),
    ("HOLDOUT_MISSING", lambda _: {"evidence": replace(CLEAN, drawings=())}),
    ("SCOPE_OVERCLAIMED", lambda _: {"scope": "The whole tunnel"}),
    ("APPROVAL_NOT_GIVEN", lambda _: {"downstream_allowed": True}),
    ("HEADLINE_COUNT_MISMATCH", lambda report: {"counts": replace(report.counts, roles_passed=99)}),
    ("VERDICT_DOES_NOT_MATCH_EVIDENCE", lambda _: {"evidence": _found(200.0)}),
]


def self_test() -> list[Fault]:
    return [Fault(code="MUTATION_NOT_CAUGHT", key="guard", message=message) for message in _failures()]


def _failures() -> Iterator[str]:
    clean = verdict(CLEAN, STANDING)
    if (
        clean.findings
        or not clean.technical_pass
        or clean.downstream_allowed
        or claim_faults(clean, STANDING)
    ):
        yield "The guard misjudged clean evidence."
    for code, evidence in BAD_EVIDENCE:
        report = verdict(evidence, STANDING)
        if report.technical_pass or code not in {finding.code for finding in report.findings}:
            yield f"The guard missed a planted {code}."
    for code, changes in FALSE_CLAIMS:
        if code not in {fault.code for fault in claim_faults(replace(clean, **changes(clean)), STANDING)}:
            yield f"The guard missed a planted {code}."
