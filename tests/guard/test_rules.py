import pytest
from msgspec.structs import replace

from sectiongate.contract.policy import POLICY
from sectiongate.evidence.decisions import Revocation
from sectiongate.evidence.drawings import summarise
from sectiongate.evidence.readings import Fault, Measured
from sectiongate.evidence.report import Counts, RoleVerdict
from sectiongate.guard.claim_rules import claim_faults
from sectiongate.guard.evidence_rules import evidence_faults
from sectiongate.guard.selftest import CLEAN, STANDING
from sectiongate.guard.verdict import verdict
from tests.guard.cases import (
    DRAWING,
    approval_of,
    check,
    decided,
    drawing,
    fault,
    reading,
    with_checks,
    with_drawings,
    with_faults,
)

FAR = summarise(((30, 100),))
DIFFERS = {"use": "authority_diff"}
REPORT = verdict(CLEAN, STANDING)


def on_role(code, problem, role="crown", part="crown"):
    message = f"Role {role} of drawing sheet {problem}."
    return Fault(code=code, key=f"roles.{role}", message=message, parts=(part,), frame="main")


def on_drawing(code, problem, parts=()):
    return Fault(code=code, key="drawings", message=f"Drawing sheet {problem}.", parts=parts, frame="main")


def in_frames(*frames):
    return with_drawings(*(drawing(crown=DIFFERS | {"frame": frame}) for frame in frames))


def too_few(strokes, blocking):
    return on_drawing(
        "TOO_FEW_HOLDOUTS",
        f"scores {strokes} different strokes, {blocking} of them blocking; it needs 4 and 3",
    )


NO_CHECKS = Fault(code="NO_CHECKS", key="contract", message="Nothing was measured on the geometry.")
ONE_WAY = on_role("DISTANCES_IN_ONE_DIRECTION_ONLY", "was measured one way only")
SAME = on_role("SOURCE_TARGET_HASH_NOT_DISTINCT", "compares a thing with itself")
REUSED = on_role("HOLDOUT_REUSED_FOR_CALIBRATION", "scores what also calibrates that picture")
BY_CROWN = replace(drawing(crown={"use": "calibration"}), name="other", calibration_parts=("crown",))


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        (replace(with_checks(), drawings=()), NO_CHECKS),
        (replace(with_checks(check(reading(100), kind="source")), drawings=()), NO_CHECKS),
        (
            replace(with_faults(fault()), locked_terms_hash="other"),
            Fault(
                code="THRESHOLD_NOT_LOCKED_BEFORE_RUN",
                key="lock",
                message="These measurements were made under terms that were not locked at the time.",
            ),
        ),
        (with_drawings(drawing(crown={"forward": None})), ONE_WAY),
        (with_drawings(drawing(crown={"reverse": None})), ONE_WAY),
        (with_drawings(drawing(crown={"render_hash": "ink of crown"})), SAME),
        (with_drawings(drawing(crown={"geometry_hash": "ink of crown"})), SAME),
        (with_drawings(drawing(crown={"geometry_hash": "render of crown"})), SAME),
        (with_drawings(drawing(crown={"render_hash": ""})), SAME),
        (
            with_drawings(drawing(crown={"source_ids": ("f:1", "f:2"), "model_ids": ("f:2",)})),
            on_role(
                "SOURCE_VECTOR_TRACE_REUSED_FOR_RESIDUAL",
                "has the same DXF entities as the part that it is compared with",
            ),
        ),
        (
            with_drawings(drawing(crown={"part": "duct"})),
            on_role("CALIBRATION_ROLE_NOT_EXCLUDED", "scores duct, which calibrated it", part="duct"),
        ),
        (with_drawings(drawing(duct={"source_hash": "ink of crown"})), REUSED),
        (with_drawings(DRAWING, replace(BY_CROWN, roles=DRAWING.roles[1:5])), REUSED),
        (
            with_drawings(replace(DRAWING, roles=())),
            on_drawing("HOLDOUT_MISSING", "has no role that is scored"),
        ),
        (with_drawings(drawing(crown={"use": "invalid"}, wall={"use": "invalid"})), too_few(3, 3)),
        (
            with_drawings(drawing(crown={"source_hash": "ink of slab"}, wall={"source_hash": "ink of slab"})),
            too_few(3, 3),
        ),
        (
            with_drawings(drawing(crown={"use": "invalid"}, wall=DIFFERS, kerb=DIFFERS | {"side": "right"})),
            too_few(4, 2),
        ),
        *(
            (
                with_drawings(drawing(crown=DIFFERS | {"side": side}, wall=DIFFERS | {"side": side})),
                on_drawing(
                    "TOO_MANY_AUTHORITY_EXEMPT_ROLES",
                    f"exempts crown, wall, all on its {side}",
                    ("crown", "wall"),
                ),
            )
            for side in ("left", "right")
        ),
        (
            in_frames(*"AABBC"),
            Fault(
                code="AUTHORITY_DIFF_SYSTEMATIC",
                key="drawings",
                message="crown differs from its symbol in 5 places over 3 frames.",
                parts=("crown",),
                frame="C",
            ),
        ),
    ],
)
def test_evidence_that_is_refused(evidence, expected):
    assert expected in evidence_faults(evidence, POLICY)
    assert not verdict(evidence, STANDING).technical_pass


@pytest.mark.parametrize(
    "evidence",
    [
        CLEAN,
        with_checks(),
        replace(CLEAN, drawings=()),
        with_drawings(drawing(crown={"source_ids": ("f:1", ""), "model_ids": ("g:1", "")})),
        with_drawings(drawing(crown={"use": "calibration"}, wall=DIFFERS)),
        with_drawings(drawing(crown=DIFFERS, wall=DIFFERS | {"side": "right"})),
        with_drawings(DRAWING, replace(BY_CROWN, image_hash="another picture")),
        with_drawings(DRAWING, replace(BY_CROWN, frame="B", roles=DRAWING.roles[1:5])),
        in_frames(*"ABCD"),
        in_frames(*"AAABBB"),
    ],
)
def test_evidence_that_is_sound(evidence):
    assert evidence_faults(evidence, POLICY) == []


def test_one_fault_gives_one_code():
    def codes(evidence):
        return [fault.code for fault in evidence_faults(evidence, POLICY)]

    drifted = replace(with_faults(fault(code="LOCKED_THRESHOLD_DRIFT")), locked_terms_hash="other")
    assert codes(drifted) == ["LOCKED_THRESHOLD_DRIFT"]
    assert codes(with_drawings(drawing(crown={"part": "duct"}))) == ["CALIBRATION_ROLE_NOT_EXCLUDED"]
    blank = {"forward": None, "reverse": None, "source_hash": ""}
    assert codes(with_drawings(drawing(crown=blank, wall=blank, kerb=blank))) == ["ROLE_HAS_NO_INK"] * 3


def on_report(code, message):
    return Fault(code=code, key="report", message=message)


NOT_GIVEN = on_report(
    "APPROVAL_NOT_GIVEN", "The result claims an approval, but none stands for this evidence."
)
MISCOUNTED = on_report("HEADLINE_COUNT_MISMATCH", "A count in the result differs from the rows behind it.")
OTHER_SCOPE = on_report("SCOPE_OVERCLAIMED", 'The result claims another scope than "One section".')
UNFOUNDED = on_report(
    "VERDICT_DOES_NOT_MATCH_EVIDENCE",
    "The result's verdict or findings are not those that its measurements and today's waivers give.",
)
FINDING = verdict(with_faults(fault()), STANDING).findings[0]
NEAR = DRAWING.roles[0].forward


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        (
            {"evidence": replace(CLEAN, basis=replace(CLEAN.basis, comparison_version=7))},
            on_report(
                "STALE_PAYLOAD_VERSION",
                "The result has format 1 and comparison version 7; those in force are 1 and 1.",
            ),
        ),
        (
            {"policy": replace(POLICY, raster=replace(POLICY.raster, p95_px=8 + 1e-9))},
            on_report("LOCKED_THRESHOLD_DRIFT", "The result states other thresholds than those in force."),
        ),
        (
            {"evidence": with_drawings(drawing(crown={"reverse": FAR}))},
            on_role(
                "ROLE_PASS_DOES_NOT_MATCH_LOCKED_THRESHOLD",
                "fails by its distances, but the result does not say so",
            ),
        ),
        (
            {"role_verdicts": REPORT.role_verdicts[1:]},
            on_role(
                "ROLE_PASS_DOES_NOT_MATCH_LOCKED_THRESHOLD",
                "passes by its distances, but the result does not say so",
            ),
        ),
        (
            {"role_verdicts": (RoleVerdict(drawing="sheet", role="duct", frame="main", passed=True),)},
            on_role("CALIBRATION_ROW_SCORED_AS_HOLDOUT", "is counted as a holdout", "duct", "duct"),
        ),
        (
            {"evidence": with_drawings()},
            on_report("HOLDOUT_MISSING", "The result leaves out the locked drawing sheet."),
        ),
        ({"scope": "The whole tunnel"}, OTHER_SCOPE),
        ({"approval": approval_of(CLEAN, scope="The whole tunnel")}, OTHER_SCOPE),
        ({"not_checked": ()}, on_report("SCOPE_OVERCLAIMED", "The result misstates what was not checked.")),
        ({"downstream_allowed": True}, NOT_GIVEN),
        ({"state": "approved"}, NOT_GIVEN),
        ({"approval": approval_of(CLEAN)}, NOT_GIVEN),
        ({"counts": replace(REPORT.counts, checks=2)}, MISCOUNTED),
        (
            {"findings": (replace(FINDING, count=2),), "counts": replace(REPORT.counts, blocking_findings=1)},
            MISCOUNTED,
        ),
        ({"evidence": with_drawings(drawing(crown={"reverse": replace(NEAR, p95_px=0)}))}, MISCOUNTED),
        (
            {"evidence": with_drawings(drawing(crown={"forward": replace(NEAR, histogram=((0, 0),))}))},
            MISCOUNTED,
        ),
        ({"evidence": with_checks(check(reading(101)))}, UNFOUNDED),
        ({"technical_pass": False}, UNFOUNDED),
        ({"state": "failed"}, UNFOUNDED),
        ({"evidence_hash": "0"}, UNFOUNDED),
    ],
)
def test_claims_that_are_refused(claims, expected):
    assert expected in claim_faults(replace(REPORT, **claims), STANDING)


def test_a_drawing_added_since_is_staleness_and_not_a_missing_holdout():
    older = replace(
        with_drawings(), basis=replace(CLEAN.basis, terms_hash="older"), locked_terms_hash="older"
    )
    assert claim_faults(verdict(older, STANDING), STANDING) == []


def test_a_pass_opens_nothing_until_a_person_approves():
    assert (REPORT.technical_pass, REPORT.downstream_allowed, REPORT.state) == (
        True,
        False,
        "awaiting approval",
    )
    standing = decided((approval_of(CLEAN),))
    report = verdict(CLEAN, standing)
    assert (report.downstream_allowed, report.state, report.approval.by) == (True, "approved", "Checker")
    assert claim_faults(report, standing) == claim_faults(REPORT, standing) == []
    assert claim_faults(replace(report, approval=replace(report.approval, by="Chief")), standing) == [
        NOT_GIVEN
    ]


DIFFERENT = with_drawings(drawing(crown=DIFFERS | {"forward": FAR}))


@pytest.mark.parametrize(
    ("evidence", "changes", "state"),
    [
        (CLEAN, {"evidence_hash": "other"}, "awaiting approval"),
        (CLEAN, {"scope": "Other"}, "awaiting approval"),
        (CLEAN, {"revoked": Revocation(by="Checker", when="", reason="Wrong sheet")}, "awaiting approval"),
        (with_faults(fault()), {}, "failed"),
        (DIFFERENT, {}, "awaiting approval"),
        (DIFFERENT, {"decisions": {"sheet.crown": "The cell rules."}}, "approved"),
    ],
)
def test_an_approval_is_for_exactly_one_passing_result(evidence, changes, state):
    report = verdict(evidence, decided((approval_of(evidence, **changes),)))
    assert (report.state, report.downstream_allowed) == (state, state == "approved")


def test_counts_and_rows():
    evidence = replace(
        with_checks(check(reading(100)), check(reading(100), reading(103))),
        drawings=(drawing(crown=DIFFERS | {"forward": FAR}, wall={"reverse": FAR}),),
    )
    report = verdict(evidence, STANDING)
    assert report.counts == Counts(
        checks=2, checks_passed=1, roles=5, roles_passed=3, blocking_findings=2, other_findings=1, causes=2
    )
    assert report.role_verdicts[1] == RoleVerdict(drawing="sheet", role="wall", frame="main", passed=False)
    assert (report.check_verdicts[1].tightest, report.authority_differences) == (1, ("sheet.crown",))
    assert (report.scope, report.policy, report.format, report.seal) == ("One section", POLICY, 1, "")


def test_every_verdict_says_what_was_not_checked():
    lofted = Measured(checks=(check(reading(100), kind="loft"),), not_checked=("No bolts.", "No bolts."))
    evidence = replace(CLEAN, measured=lofted, drawings=(replace(DRAWING, not_checked=("No duct.",)),))
    assert verdict(evidence, STANDING).not_checked == ("No bolts.", "No duct.")
    assert verdict(with_drawings(), STANDING).not_checked == (
        "The geometry was not compared with any drawing.",
        "No profile was checked for lofting.",
    )
