"""Parameters that cannot be used, and a document that objects. It must come back unchanged every time."""

import pytest

from tests.revit.revit import CONTRACT, FRAMES, GLOBALS, LOFT, codes_of, report_of

ONE_FRAME = {"A": FRAMES["A"]}
NO_LOFT = CONTRACT.replace(LOFT, "")


def blamed(gate):
    return {
        (f["code"], *f["parameters"]) for f in report_of(gate)["findings"] if f["code"].startswith("REVIT")
    }


def test_instance_parameters_that_cannot_be_used_are_findings(revit, tmp_path):
    traits = {"r": "twice", "lining": "missing", "tilt": "number", "bolts": "read-only"}
    gate = revit.start(tmp_path, traits=traits)
    failed = revit.press("Validate")
    assert blamed(gate) == {
        ("REVIT_PARAMETER_AMBIGUOUS", "r"),
        ("REVIT_PARAMETER_MISSING", "lining"),
        ("REVIT_PARAMETER_TYPE", "tilt"),
        ("REVIT_PARAMETER_READ_ONLY", "bolts"),
    }
    assert failed.headline == "FAILED: 4 things to mend" and "And 1 more" in failed.text

    paged = revit.press("Show", "More findings", "needs an angle")
    assert [dialog[1] for dialog in paged.dialogs] == ["1 to 3 of 4", "4 to 4 of 4"]
    assert paged.selected == ["A", "B", "C"]


@pytest.mark.parametrize("scene", [{"drawn_as": "family"}, {"holder": "global"}])
def test_formula_driven_and_reporting_parameters_are_findings(revit, tmp_path, scene):
    contract = NO_LOFT.replace(*GLOBALS) if "holder" in scene else NO_LOFT
    gate = revit.start(tmp_path, contract, ONE_FRAME, traits={"r": "formula", "tilt": "read-only"}, **scene)
    revit.press("Validate")
    assert blamed(gate) == {("REVIT_PARAMETER_FORMULA", "r"), ("REVIT_PARAMETER_READ_ONLY", "tilt")}


def test_one_parameter_cannot_serve_frames_that_differ(revit, tmp_path):
    gate = revit.start(tmp_path, holder="shared")
    assert revit.press("Mutation").unchanged
    assert blamed(gate) >= {("REVIT_PARAMETER_AMBIGUOUS", "r"), ("REVIT_VALUE_DIFFERS", "r")}


@pytest.mark.parametrize(
    ("trouble", "words"), [("fail", "Regeneration failed."), ("error", "Constraints are not satisfied.")]
)
def test_a_refused_regeneration_is_a_finding_that_names_the_one_parameter(revit, tmp_path, trouble, words):
    gate = revit.start(tmp_path, NO_LOFT, ONE_FRAME)
    revit.edit("constrain", "tilt", trouble)
    failed = revit.press("Mutation")
    assert codes_of(gate) == {"MODEL_CRASHED"}
    assert {name for finding in report_of(gate)["findings"] for name in finding["parameters"]} == {"tilt"}
    assert f"Revit refused: {words}" in failed.text
    assert failed.unchanged and failed.undo_steps == []


def test_a_set_that_returns_false_is_a_refusal(revit, tmp_path):
    revit.start(tmp_path, NO_LOFT, ONE_FRAME, traits={"bolts": "stubborn"})
    failed = revit.press("Mutation")
    assert failed.headline.startswith("FAILED") and '"bolts" did not take its new value' in failed.text


def test_a_warning_neither_stops_the_test_nor_fails_it_even_after_a_reload(revit, tmp_path):
    revit.start(tmp_path, NO_LOFT, ONE_FRAME)
    revit.edit("constrain", "tilt", "warning")
    revit.forget_modules()
    assert revit.press("Mutation").headline.startswith("AWAITING APPROVAL")


@pytest.mark.parametrize(
    ("trouble", "words"), [("cancel", "was cancelled"), ("crash", "Another add-in failed")]
)
def test_a_cancel_or_an_error_leaves_the_document_as_it_was(revit, tmp_path, trouble, words):
    revit.start(tmp_path, NO_LOFT, ONE_FRAME)
    revit.edit("constrain", "tilt", trouble)
    stopped = revit.press("Mutation")
    assert stopped.headline == "Could not run" and words in stopped.text
    assert "Measured again, the document is unchanged" in stopped.text
    assert stopped.unchanged and stopped.undo_steps == []


def test_holding_escape_cancels_between_cases(revit, tmp_path):
    revit.start(tmp_path, NO_LOFT, ONE_FRAME)
    revit.hold_escape_from_case(3)
    stopped = revit.press("Mutation")
    revit.forget_modules()
    assert "was cancelled" in stopped.text and stopped.regenerations == 2 and stopped.unchanged


def test_a_document_that_does_not_come_back_is_a_finding(revit, tmp_path):
    gate = revit.start(tmp_path, NO_LOFT, ONE_FRAME)
    revit.edit("leak_on_rollback", "A")
    failed = revit.press("Mutation")
    assert "REVIT_DOCUMENT_NOT_RESTORED" in codes_of(gate) and "Do not save it" in failed.text


def test_a_read_only_document_gets_a_message(revit, tmp_path):
    revit.start(tmp_path, NO_LOFT, ONE_FRAME)
    revit.edit("make_read_only")
    assert "cannot change the document" in revit.press("Mutation").text


def test_marking_a_parameter_absent_does_not_excuse_the_part_that_needs_it(revit, tmp_path):
    contract = NO_LOFT + 'parameters.lining = { absent = "Not modelled yet" }\n'
    gate = revit.start(tmp_path, contract, ONE_FRAME, traits={"lining": "missing"})
    revit.press("Mutation")
    assert codes_of(gate) == {"PARAMETER_FROZEN"}
