from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from sectiongate.codes import CATALOGUE
from sectiongate.evidence.decisions import Waiver
from sectiongate.evidence.report import Cause, Place
from sectiongate.guard.findings import findings_of, punch_list
from sectiongate.guard.selftest import STANDING
from sectiongate.guard.verdict import verdict
from sectiongate.guard.waivers import apply_waivers, sizes_of
from tests.guard.cases import decided, fault, with_faults

NOTE, INTEGRITY, EARLY = "NUMERIC_AUTHORITY_DIFF", "NO_CHECKS", "RASTER_MISMATCH"


def test_66_symptoms_are_one_finding_and_one_cause():
    (finding,) = findings_of(
        fault(frame=f"F{n}", size=n, parts=("slab",), parameters=("ba"[n % 2],)) for n in range(66)
    )
    assert (finding.count, finding.places[0].frame, finding.parameters) == (66, "F65", ("a", "b"))
    assert (finding.code, finding.key, finding.parts, finding.blocking) == (
        "NOTHING_MEASURED",
        "k",
        ("slab",),
        True,
    )
    assert finding.remedy == CATALOGUE[finding.code].remedy
    assert punch_list([finding]) == (
        Cause(title="Wrong.", blocking=True, symptoms=66, finding_ids=(finding.id,)),
    )


def test_places_keep_what_differs_and_the_unmeasured_lead():
    place = {
        "frame": "B",
        "case": "c",
        "at_mm": (1, 2),
        "expected": "1",
        "found": "2",
        "authority": "B4",
        "size": 9,
    }
    other = place | {"message": "Also wrong.", "remedy": "Turn B."}
    (finding,) = findings_of([fault(**other), fault(frame="A", remedy="Turn A.")])
    assert (finding.message, finding.remedy, finding.places) == (
        "Wrong.",
        "Turn A.",
        (Place(frame="A"), Place(**other)),
    )


def test_todays_symptom_leads_and_a_waiver_still_holds_the_worst_first():
    (finding,) = findings_of([fault(case="case 2", size=9), fault(case="baseline", size=1), fault(size=2)])
    assert [place.size for place in finding.places] == [2, 1, 9]
    assert sizes_of(finding) == {"": (9, 2, 1)}


def test_ids_are_stable_and_tell_findings_apart():
    findings = findings_of([fault(), fault(key="j"), fault(parts=("a",)), fault(code=EARLY)])
    assert len({finding.id for finding in findings}) == 4
    # Users' waivers hold these ids.
    assert findings_of([fault(frame="B", message="Other.")])[0].id == "ba745b82"


def test_integrity_leads_and_notes_come_last():
    findings = findings_of(fault(code=code) for code in (NOTE, "NOTHING_MEASURED", EARLY, INTEGRITY))
    assert [finding.code for finding in findings] == [INTEGRITY, EARLY, "NOTHING_MEASURED", NOTE]
    assert [cause.blocking for cause in punch_list(findings)] == [True, True, True, False]


def grouped(**faults):
    findings = findings_of(fault(key=key, **fields) for key, fields in faults.items())
    keys = {finding.id: finding.key for finding in findings}
    return ["".join(keys[finding_id] for finding_id in cause.finding_ids) for cause in punch_list(findings)]


def test_causes():
    slab, by_w = {"parts": ("slab",)}, {"parameters": ("w",)}
    assert grouped(a=slab, b=slab | by_w, c={"parts": ("kerb",)} | by_w) == ["bca"]
    assert grouped(a=slab | by_w, b=slab | {"parameters": ("h",)}) == ["a", "b"]
    assert grouped(a=slab | {"case": "case-1"}, b=slab | {"case": "baseline"}, c=slab, d={}) == ["bca", "d"]
    assert grouped(a=slab, b=slab | by_w | {"case": "case 1"}) == ["a", "b"]
    assert grouped(
        a={"diagnosis": "Shifted."}, b={"diagnosis": "Mirrored."}, c={"diagnosis": "Shifted."}
    ) == ["ac", "b"]
    assert grouped(a=slab | {"frame": "5"}, b=slab | {"frame": "7"}) == ["a", "b"]
    assert grouped(a=slab, b={"parts": ("slab", "kerb")}, c={"parts": ("kerb",)}) == ["ab", "c"]
    assert grouped(a=slab | by_w, b={"parts": ("kerb",)} | by_w, c={"parts": ("kerb",)}) == ["abc"]
    assert grouped(a={"code": "NO_GEOMETRY"} | by_w, b={"code": INTEGRITY}, lock={}) == ["lock", "ab"]
    assert grouped(a=slab, b=slab | {"code": EARLY}) == ["ba"]
    assert grouped(a=slab, b=slab | {"code": NOTE}) == ["a", "b"]
    assert grouped(a=slab, b=slab | {"code": INTEGRITY}, c={"code": INTEGRITY}) == ["bc", "a"]


@pytest.mark.parametrize(
    "reason", ["WRONG_PARAMETER", "WRONG_FRAME", "MIRRORED_SIDE", "COPY_OF_PART", "COPY_OF_TRACE"]
)
def test_a_reason_leads_its_symptoms_and_a_source_leads_both(reason):
    width, height = ({"code": "DIMENSION_MISMATCH", "parameters": (name,)} for name in "wh")
    why = {"code": reason, "parameters": ("w", "h"), "case": "case 1"}
    assert grouped(a=width, b=height, c=why) == ["cab"]
    assert grouped(a=width, b=why, c=width | {"code": "UNIT_CONTRADICTED"}) == ["cba"]


def test_a_frame_on_the_wrong_sheet_is_one_cause():
    a, b, c = ({"code": "WRONG_FRAME", "frame": "5", "parameters": (name,)} for name in "whd")
    assert grouped(a=a, b=b, c=c | {"frame": "7"}, d=c | {"code": EARLY, "parameters": ("x",)}) == [
        "ab",
        "c",
        "d",
    ]


NAMES = st.lists(st.sampled_from("abc"), max_size=2).map(tuple)


@given(st.lists(st.builds(fault, code=st.sampled_from(sorted(CATALOGUE)), parts=NAMES, parameters=NAMES)))
def test_grouping_loses_nothing(faults):
    findings = findings_of(faults)
    causes = punch_list(findings)
    assert sorted(i for cause in causes for i in cause.finding_ids) == sorted(f.id for f in findings)
    assert sum(cause.symptoms for cause in causes) == len(faults)
    assert any(cause.blocking for cause in causes) == any(CATALOGUE[fault.code].blocking for fault in faults)


def finding_with(*sizes, **more):
    return findings_of(fault(frame=frame, size=size, **more) for frame, size in sizes)[0]


WAIVED = finding_with(("A", 3.0), ("A", 1.0), ("B", None))
LAST_DAY = date(2027, 3, 1)
WAIVER = Waiver(
    finding_id=WAIVED.id, reason="RFI 12", by="Checker", when="", until=LAST_DAY, sizes=sizes_of(WAIVED)
)


@pytest.mark.parametrize("sizes", [[("A", 3.0), ("A", 1.0), ("B", None)], [("A", 3.00001)], [("B", 500.0)]])
def test_a_waiver_holds_while_nothing_is_worse(sizes):
    finding = apply_waivers(finding_with(*sizes), [WAIVER], LAST_DAY)
    assert (finding.blocking, finding.waiver) == (False, WAIVER)


@pytest.mark.parametrize(
    "sizes", [[("A", 3.0001)], [("A", None)], [("C", 0.1)], [("A", 2.0)] * 2, [("A", 0.1)] * 3]
)
def test_a_finding_returns_when_it_worsens(sizes):
    finding = apply_waivers(finding_with(*sizes), [WAIVER], LAST_DAY)
    assert (finding.blocking, finding.message) == (True, "Wrong. It is worse than when Checker waived it.")


def test_a_finding_returns_when_its_newest_waiver_expires():
    finding = apply_waivers(WAIVED, [replace(WAIVER, until=date.max), WAIVER], date(2027, 3, 2))
    assert (finding.blocking, finding.message) == (True, "Wrong. Its waiver expired on 2027-03-01.")


def test_a_waiver_covers_no_other_finding_and_no_integrity_finding():
    integrity = finding_with(("B", None), code=INTEGRITY)
    assert apply_waivers(integrity, [replace(WAIVER, finding_id=integrity.id)], LAST_DAY) == integrity
    assert apply_waivers(finding_with(("B", None), key="other"), [WAIVER], LAST_DAY).blocking


def test_an_approval_rests_on_the_waivers_in_force():
    evidence = with_faults(fault(frame="B"))
    plain, waived = verdict(evidence, STANDING), verdict(evidence, decided(waivers=(WAIVER,)))
    assert (plain.technical_pass, waived.technical_pass) == (False, True)
    assert plain.evidence_hash != waived.evidence_hash
