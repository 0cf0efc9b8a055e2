"""From Validate to Loft, through the real button scripts and the real core."""

from math import pi

import pytest

from tests.revit.revit import CONTRACT, FRAMES, GLOBALS, LOFT, codes_of, report_of
from tests.support import run, set_cell


def replayed(revit, gate):
    """The report that the export gives with no Revit, and the exit code."""
    exported = revit.press("Export", gate.parent / "export.json")
    assert exported.headline == "Exported"
    result = run(
        "check", gate, "--out", gate.parent / "ci", "--locked", "--recording", gate.parent / "export.json"
    )
    return report_of(gate, "ci"), result.exit_code


@pytest.mark.parametrize("year", ["revit", "revit_2026"])
def test_a_sound_family_passes_and_lofts_after_approval_until_it_is_edited(year, request, tmp_path):
    revit = request.getfixturevalue(year)
    gate = revit.start(tmp_path)
    checked = revit.press("Validate", "Open the report")
    assert checked.headline.startswith("AWAITING APPROVAL")
    assert "Scope: Three type sections" in checked.text
    assert checked.opened == [str(tmp_path / "gate-results" / "report.html")]
    assert checked.regenerations > 0 and checked.unchanged and checked.undo_steps == []

    shut = revit.press("Loft")
    assert shut.headline.startswith("AWAITING APPROVAL") and shut.lofts == []

    assert revit.press("Approve", "Approve as Checker").headline.startswith("PASSED and approved by Checker")
    lofted = revit.press("Loft")
    [solid], evidence = lofted.lofts, report_of(gate)["evidenceHash"]
    near, far = ((pi / 2 + 2) * (r + 0.4) ** 2 - pi * r**2 for r in (4, 4.5))
    assert solid["volume_m3"] == pytest.approx((near + far) / 2 * 10 + far * 20, rel=1e-3)
    assert (solid["name"], solid["stamp"]) == ("lining", evidence)
    assert solid["comments"] == [f"sectiongate evidence {evidence}"]
    assert lofted.undo_steps == ["sectiongate loft"]

    # The workbook does not mind a few tenths of a millimetre, but the approval was for another shape.
    revit.edit("put", "B", "lining", 400.2)
    shut = revit.press("Loft")
    assert shut.headline.startswith("STALE") and "geometry" in shut.text and shut.unchanged


def test_an_approval_needs_a_yes_and_holds_for_one_result_and_one_solid(revit, tmp_path):
    gate = revit.start(tmp_path, CONTRACT.replace(*GLOBALS), holder="global")
    revit.edit("spoil", "B", "backwards")
    revit.press("Validate")
    assert revit.press("Approve").headline == "Approve this result?"
    assert not gate.with_suffix(".approvals.json").exists()
    revit.press("Approve", "Approve as")
    assert replayed(revit, gate) == (report_of(gate), 0)

    # B was drawn the other way round and from another corner, which must not twist the loft.
    [solid] = revit.press("Loft").lofts
    a, b, c = [4400, 0, 0], [4900, 10_000, 0], [4900, 30_000, 0]
    assert solid["starts_mm"] == [[a, b], [b, c]]  # in one piece, Revit would swell it between B and C
    again = revit.press("Loft")
    assert again.headline == "This result is already lofted" and len(again.lofts) == 1

    set_cell(tmp_path / "tunnel.xlsx", "A", "B2", 450)
    stale = revit.press("Loft")
    assert stale.headline.startswith("STALE") and "tunnel.xlsx" in stale.text
    refused = revit.press("Export", tmp_path / "late.json")
    assert refused.headline == "Could not run" and not (tmp_path / "late.json").exists()


def test_a_dimension_that_is_not_tied_to_its_parameter_fails_here_and_offline(revit, tmp_path):
    gate = revit.start(tmp_path, holder="type")
    assert revit.press("Validate").headline.startswith("AWAITING APPROVAL")
    revit.edit("freeze", "lining")
    failed = revit.press("Validate")
    assert failed.headline == "FAILED: 1 thing to mend" and failed.unchanged
    assert codes_of(gate) == {"PARAMETER_FROZEN"}
    assert {name for f in report_of(gate)["findings"] for name in f["parameters"]} == {"lining"}
    assert replayed(revit, gate) == (report_of(gate), 1)
    assert revit.press("Approve").headline.startswith("FAILED")
    assert revit.press("Loft").lofts == []


def test_a_half_millimetre_segment_is_located_before_the_loft(revit, tmp_path):
    gate = revit.start(tmp_path)
    revit.edit("spoil", "B", "sliver", 0.5)
    failed = revit.press("Validate", "Show the first finding")
    assert codes_of(gate) - {"CASE_MISSING"} == {"LOFT_SHORT_SEGMENT"}
    assert failed.headline == "FAILED: 1 thing to mend"
    assert "0.5 mm" in failed.text and "frame B" in failed.text and "mutation test was not run" in failed.text
    assert failed.regenerations == 0
    assert (failed.selected, failed.looks_at_mm) == (["B"], [1000, 10_000, -4900])

    # Show left one section selected, which must not become the thing to check.
    trial = revit.press("Trial")
    assert trial.headline == "The trial loft failed" and "a curve in B is 0.5 mm long" in trial.text


def test_what_only_revit_can_see_gives_the_same_verdict_offline(revit, tmp_path):
    gate = revit.start(tmp_path, traits={"tilt": "read-only"})
    revit.edit("put", "C", "lining", 401)
    failed = revit.press("Mutation")
    assert {"REVIT_PARAMETER_READ_ONLY", "REVIT_VALUE_DIFFERS"} <= codes_of(gate)
    assert "lining is 401 mm in the document, but 400 mm in book:C!B2" in str(report_of(gate)["findings"])
    assert "Measured again, the document is unchanged" in failed.text
    assert replayed(revit, gate) == (report_of(gate), 1)


def test_a_family_in_its_editor_passes_with_an_array_that_makes_new_elements(revit_2026, tmp_path):
    revit_2026.start(tmp_path, CONTRACT.replace(LOFT, ""), {"A": FRAMES["A"]}, drawn_as="family")
    checked = revit_2026.press("Mutation")
    assert checked.headline.startswith("AWAITING APPROVAL"), checked.text
    assert checked.unchanged
