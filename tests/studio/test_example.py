"""The whole way, on a real drawing: from no contract to an approved gate."""

import tomllib
from math import dist

from playwright.sync_api import expect

from sectiongate import verify
from tests.studio.modeller import Modeller, serving
from tests.support import edit

WALKWAY = "floor_level + trough_depth"


def test_clicks_build_a_gate_that_passes_catches_a_fault_and_is_approved(example, page):
    (example / "gate.toml").unlink()
    with serving(example) as studio:
        user = Modeller(page, studio)
        user.begin("Inner profile of the tunnel", "section.xlsx", "model.py:build")

        user.go("Cells")
        user.bind("B4", "B5", "B6", "B7", "B8")

        user.go("Parts")
        user.press("Run the model to list its parts")
        user.state("crown", radius="radius", max_y="centre_level + radius")
        user.state("trough", width="trough_width", height="trough_depth", min_y="floor_level")
        for side in ("left", "right"):
            user.state(f"{side}_wall", radius="radius", min_y=WALKWAY, moves_with=["centre_level"])
        movers = ["radius", "centre_level"]
        user.state("left_walkway", max_x="-trough_width / 2", min_y=WALKWAY, moves_with=movers)
        user.state("right_walkway", min_x="trough_width / 2", min_y=WALKWAY, moves_with=movers)

        user.go("Drawing")
        user.press("drawing.png")
        user.anchor((486, 1445), -4260, -800)
        user.anchor((1492, 1445), 4260, -800)
        user.anchor((989, 1143), 0, "1.75 m")
        user.tick("trough")
        user.tab("Roles")
        user.trace("crown", (478, 680), (1500, 680))
        user.trace("left_wall", (437, 728), (330, 1350))
        user.trace("right_wall", (1540, 728), (1648, 1350))
        user.trace("left_walkway", (348, 1368), (474, 1368))
        user.trace("right_walkway", (1504, 1368), (1630, 1368))

        user.go("Check")
        user.press("Run the check")
        expect(user.report.locator("h1")).to_contain_text("PASSED, awaiting approval")
        expect(user.report.locator("header")).to_contain_text("5 of 5 drawing roles")
        anchors = tomllib.loads((example / "gate.toml").read_text("utf-8"))["drawings"]["section"]["anchors"]
        for anchor, corner in zip(anchors, [(486, 1445), (1492, 1445), (989, 1143.5)], strict=True):
            assert dist(anchor["pixel"], corner) < 1.5

        sound, broken = "[0, centre + radius]", "[0, 7400]"
        edit(example / "model.py", sound, broken)
        user.press("Run the check")
        expect(user.report.locator("h1")).to_contain_text("FAILED")
        expect(user.report.locator(".cause").first).to_contain_text("crown")
        expect(user.report.locator("main")).to_contain_text("radius is book:Section!B4")
        expect(page.get_by_role("button", name="Approve")).to_have_count(0)
        user.report.get_by_role("button", name="Show on the drawing").first.click()
        expect(user.report.locator("#fault-label")).to_contain_text("crown")

        edit(example / "model.py", broken, sound)
        user.press("Run the check")
        expect(user.report.locator("h1")).to_contain_text("PASSED, awaiting approval")
        assert not verify(example).downstream_allowed
        user.approve("Checker")
        expect(user.report.locator("h1")).to_contain_text("approved by Checker")

        assert user.complaints == []
        assert {address.startswith((studio.address, "data:")) for address in user.addresses} == {True}
    assert verify(example).downstream_allowed
