"""Whole graphs in the stand-in host, against the real core."""

import json
import shutil

import pytest

from tests.hosts.dynamo.player import PRELUDE, Code, Player
from tests.support import edit, run, set_cell

SECTION, FAN_OUT, LOFT, SELECTION = (
    "1 Check a section.dyn",
    "2 Mutation by fan-out.dyn",
    "3 Gate then loft.dyn",
    "4 Check before a loft.dyn",
)


def report(examples, folder="tunnel"):
    return json.loads((examples / folder / "gate-results" / "report.json").read_bytes())


def blocking(examples, folder="tunnel"):
    return {(f["code"], *f["parts"]) for f in report(examples, folder)["findings"] if f["blocking"]}


def replayed(examples, tmp_path):
    """The verdict in a fresh checkout, with no host."""
    checkout = shutil.copytree(examples, tmp_path / "ci", ignore=shutil.ignore_patterns("gate-results"))
    return checkout, run("check", checkout / "tunnel", "--recording", checkout / "recording.json")


@pytest.mark.parametrize("oldest", [True, False])
def test_the_self_check_on_both_pythons(package, examples, oldest):
    with Player(package, oldest) as player:
        played = player.play(examples / "0 Self-check.dyn")
        # The package has now used Arc and Point, which a user's `import *` must still give.
        player.call(
            examples, "BuildFrame", partNames="a", geometry=Code("arc((1, 0), (0, 1), (-1, 0))"), unit="m"
        )
    assert played.watches["Self-check"].count(": yes") == 3
    assert played.undisposed["Sectiongate.SelfCheck"] == 0


def test_one_section_passes_and_a_wrong_one_is_shown(player, examples):
    played = player.play(examples / SECTION)
    assert played.warnings == []
    assert report(examples, "one-section")["technicalPass"]
    assert "builds the section once" in played.watches["Verdict"]
    edit(examples / SECTION, "radius + lining, -lining", "radius + lining, 0.0")
    player.play(examples / SECTION)
    assert {part for _, part in blocking(examples, "one-section")} == {"outer_face"}


def test_a_sound_model_passes_and_its_recording_replays(player, examples, tmp_path):
    book = (examples / "tunnel.xlsx").read_bytes()
    assert player.play(examples / FAN_OUT).warnings == []
    live = report(examples)
    assert (live["technicalPass"], live["downstreamAllowed"]) == (True, False)
    assert (examples / "tunnel.xlsx").read_bytes() == book
    checkout, said = replayed(examples, tmp_path)
    assert said.exit_code == 0
    assert report(checkout)["evidenceHash"] == live["evidenceHash"]

    replay = ("check", checkout / "tunnel", "--recording", checkout / "recording.json")
    edit(checkout / FAN_OUT, '"X": 420.0', '"X": 999.0')
    assert run(*replay).exit_code == 0
    edit(checkout / "Example.SectionFromWorkbook.dyf", "rows[3][1] / 1000", "0.35")
    assert run(*replay).exit_code == 1


def test_a_frozen_constant_fails_live_and_offline(player, examples, tmp_path):
    for sheet in ("S2", "S3"):
        set_cell(examples / "tunnel.xlsx", sheet, "B4", 350)  # so that every dimension is right today
    edit(examples / "Example.SectionFromWorkbook.dyf", "rows[3][1] / 1000", "0.35")
    player.play(examples / FAN_OUT)
    live = report(examples)
    assert not live["technicalPass"]
    assert {(*f["parts"], *f["parameters"]) for f in live["findings"] if f["blocking"]} == {
        ("outer_face", "lining")
    }
    checkout, said = replayed(examples, tmp_path)
    assert said.exit_code == 1
    assert report(checkout)["findings"] == live["findings"]


def test_a_graph_that_ignores_the_workbook_it_is_given_fails(player, examples):
    fixed_path = json.dumps(json.dumps(str(examples / "tunnel.xlsx")))[1:-1]
    edit(examples / "Example.SectionFromWorkbook.dyf", 'case[\\"workbook\\"]', fixed_path)
    assert player.play(examples / FAN_OUT).warnings == []
    assert ("MODEL_IGNORES_WORKBOOK", "inner_face", "outer_face") in blocking(examples)


def test_the_loft_is_shut_until_approval_and_after_any_change(player, examples):
    def loft():
        played = player.play(examples / LOFT)
        assert played.watches["Gate"].startswith("Open" if played.watches["Loft"] else "Shut")
        return played.watches["Loft"]

    def approve():
        assert run("approve", examples / "tunnel", "--by", "Checker").exit_code == 0

    assert loft() is None
    assert report(examples)["technicalPass"]
    approve()
    assert loft() == loft() == ["Solid", "Solid"]
    assert run("revoke", examples / "tunnel", "--by", "Checker", "--reason", "Look again.").exit_code == 0
    assert loft() is None
    approve()
    assert loft()
    set_cell(examples / "tunnel.xlsx", "S2", "B2", 4.9)
    assert loft() is None
    assert report(examples)["technicalPass"]
    approve()
    edit(examples / "Example.SectionFromValues.dyf", "1e-6", "1e-5")
    assert loft() is None


@pytest.mark.parametrize(("step_mm", "sound"), [(500, True), (0.5, False)])
def test_selected_profiles_are_checked_with_no_contract(player, examples, step_mm, sound):
    def profile(y, step):
        corners = [(0, y, 0), (4000, y, 0), (4000, y, step), (4000, y, 3000), (0, y, 3000)]
        return [f"line({a}, {b})" for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]

    lines = sorted(profile(0, 500) + profile(5000, step_mm) + profile(9000, 500))
    inputs = {
        "Lines of the profiles": f"{PRELUDE}OUT = [{', '.join(lines)}]",
        "Length unit (mm, cm, m, in or ft)": "mm",
    }
    played = player.play(examples / SELECTION, inputs)
    assert played.warnings == []
    assert ("section 2" in played.watches["Verdict"]) is not sound
    assert played.watches["Passed"] is sound
    assert played.undisposed["Sectiongate.CheckLoft"] == len(lines)  # the copies in its result
