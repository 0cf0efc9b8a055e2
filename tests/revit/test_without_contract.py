"""The pre-loft check, the trial loft, and the buttons that need no passing result."""

import pytest

from tests.revit.revit import FRAMES, write_project

PROFILES = [f"{frame} {n}" for frame in FRAMES for n in range(5)]


@pytest.fixture
def lines(revit, tmp_path):
    revit.start(tmp_path, None, drawn_as="model lines", holder="global")
    revit.select(PROFILES)
    return revit


def test_sound_profiles_pass_the_pre_loft_check_which_opens_no_loft(lines):
    lines.select([])
    passed = lines.press("Validate", picks=PROFILES)
    assert passed.headline == "PASSED the pre-loft check" and "no dimension was compared" in passed.text
    for button in ("Loft", "Approve", "Export", "Mutation"):
        refused = lines.press(button)
        assert "no contract yet" in refused.text and refused.unchanged
    assert lines.press("Show").headline == "Nothing to show"


def test_escape_while_picking_ends_quietly(lines):
    lines.select([])
    assert lines.press("Validate").dialogs == []


def test_a_gap_is_shown_and_then_checked_again_with_one_line_still_selected(lines):
    lines.edit("spoil", "B", "gap", 0.4)
    lines.select([*PROFILES, "B 5"])
    assert "has a gap" in lines.press("Validate").text
    shown = lines.press("Show")
    assert (shown.selected, shown.looks_at_mm) == (["B 2", "B 3"], [1000, 10_000, -4900])
    lines.select(["B 2"])
    trial = lines.press("Trial", "All 16", "Show the curves")
    assert trial.headline == "The trial loft failed" and trial.selected == ["B 2", "B 3"]
    lines.edit("delete", "B 2")
    lines.edit("delete", "B 3")
    assert "are gone" in lines.press("Show").text


def test_a_short_segment_of_an_imported_polyline_is_found(revit, tmp_path):
    revit.start(tmp_path, None, drawn_as="import", holder="global")
    failed = revit.press("Validate", "Show the first finding")
    assert "0.5 mm" in failed.text and failed.looks_at_mm == [1000, 0, 0]


def test_a_trial_loft_keeps_nothing_and_uses_the_live_tolerance(lines):
    trial = lines.press("Trial")
    assert trial.headline == "The trial loft gave a solid" and "profile: 647.29" in trial.text
    assert trial.unchanged and trial.undo_steps == []
    lines.edit("set_short_curve", 4500)
    assert "is 4400 mm long, and Revit needs 4500 mm" in lines.press("Trial").text


def test_a_loft_with_no_volume_fails_the_trial_and_the_self_check(lines):
    lines.edit("make_lofts_empty")
    assert "no solid of positive volume" in lines.press("Trial").text
    assert lines.press("SelfCheck").headline == "Self-check failed"


def test_the_contract_is_remembered_for_each_document_and_never_inside_it(lines, tmp_path):
    gate = write_project(tmp_path)
    assert "cannot read this" in lines.press("Contract", tmp_path / "absent.toml").text
    assert lines.press("Contract", gate).unchanged
    lines.forget_modules()
    assert lines.press("Contract").text == str(gate)
    assert "Nothing in this document has been checked" in lines.press("Loft").text
    lines.open(path=tmp_path / "another.rvt", frames=FRAMES)
    assert "no contract yet" in lines.press("Loft").text
    lines.open(path=tmp_path / "tunnel.rvt", frames=FRAMES)
    lines.press("Contract", "Use none")
    assert "no contract yet" in lines.press("Loft").text


def test_the_self_check_needs_no_document_and_names_a_missing_core(revit_2026, tmp_path):
    revit_2026.start(tmp_path, None)
    revit_2026.close()
    assert "No document is open" in revit_2026.press("Validate").text
    passed = revit_2026.press("SelfCheck")
    assert (
        passed.headline == "Self-check passed" and "Revit 2026" in passed.text and "0.7804 mm" in passed.text
    )

    pointer = revit_2026.extension / "lib" / "sectiongate_bridge" / "core_python.txt"
    python = pointer.read_bytes()
    pointer.write_text(str(tmp_path / "uninstalled" / "python.exe"), encoding="utf-8")
    failed = revit_2026.press("SelfCheck")
    pointer.write_bytes(python)
    assert failed.headline == "Self-check failed" and "cannot be started" in failed.text
