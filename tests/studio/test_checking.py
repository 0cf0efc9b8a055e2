"""Running the check, giving reasons, and approving."""

import json

import pytest
from playwright.sync_api import expect

from sectiongate import check, record, verify
from tests.support import edit, set_cell


def test_a_run_shows_its_progress_and_can_be_stopped(slab, sit_down, page):
    held = slab / "held"
    waiting = f"    while p['width'] != 1200 and os.path.exists({str(held)!r}):\n        time.sleep(0.02)\n"
    edit(slab / "model.py", "def build(p):\n", f"import os, time\ndef build(p):\n{waiting}")
    held.touch()
    user = sit_down(slab)
    user.go("Check")
    user.press("Run the check", wait=False)
    expect(page.get_by_role("dialog")).to_contain_text("Regenerating the model: case")
    user.press("Stop", wait=False)
    expect(page.get_by_role("dialog")).to_contain_text("Stopping")
    held.unlink()
    user.wait()
    expect(page.locator("main")).to_contain_text("There is no result yet")
    user.press("Run the check")
    expect(user.report.locator("h1")).to_contain_text("PASSED")


def test_changed_terms_need_a_reason(slab, sit_down, page):
    edit(slab / "model.py", 'p["depth"]', 'p["depth"] + 50')
    assert not check(slab).technical_pass
    user = sit_down(slab)
    user.go("Parts")
    user.enter("height of slab", "dept + 50")
    expect(page.get_by_role("alert")).to_contain_text('Did you mean "depth"?')
    user.enter("height of slab", "depth + 50")
    user.go("Check")
    user.press("Run the check", wait=False)
    expect(page.locator(".changes")).to_contain_text("depth + 50")
    user.press("Cancel")
    expect(page.locator("main")).to_contain_text("no longer holds")
    user.press("Run the check", wait=False)
    user.enter("Why did they change?", "Topping added in RFI 12")
    expect(user.report.locator("h1")).to_contain_text("PASSED")
    assert "Topping added in RFI 12" in (slab / "gate.lock").read_text("utf-8")


def test_an_approval_decides_each_difference_and_can_be_revoked(culvert, sit_down, page):
    set_cell(culvert / "culvert.xlsx", "Culvert", "B7", 450)
    user = sit_down(culvert)
    user.go("Drawing")
    user.tab("Roles")
    role = page.get_by_role("group", name="pipe", exact=True)
    role.locator("summary").click()
    user.enter("overrules this stroke", "The symbol is not to scale", role)
    user.go("Check")
    user.press("Run the check")
    user.approve("검토자")
    assert not verify(culvert).downstream_allowed
    page.get_by_label("Your decision on section.pipe").fill("The cell rules")
    user.press("Approve")
    expect(user.report.locator("header")).to_contain_text("Decided on section.pipe: The cell rules")
    assert verify(culvert).report.approval.by == "검토자"
    user.press("Revoke approval…", wait=False)
    page.get_by_role("dialog").get_by_label("Your name").fill("Checker")
    user.enter("Reason", "Sheet 4 was superseded")
    expect(user.report.locator("h1")).to_contain_text("awaiting approval")
    assert not verify(culvert).downstream_allowed


def test_only_the_result_that_was_read_and_still_holds_is_approved(slab, connect):
    client = connect(slab)
    client.finish("check")
    approval = {
        "by": "Checker",
        "note": "",
        "decisions": {},
        "evidence_hash": client.ask("result")["evidenceHash"],
    }
    set_cell(slab / "book.xlsx", "S", "B1", 1300)
    assert (client.ask("result")["state"], client.get("report").content) == ("stale", b"")
    assert "RESULT_STALE" in client.post("approve", **approval).message
    client.finish("check")
    assert "no longer the result that you read" in client.post("approve", **approval).message
    assert not (slab / "gate.approvals.json").exists()


@pytest.mark.parametrize("name", ["gate.toml", "model.py", "sizes.txt", "gate-results/checked-geometry.json"])
def test_a_pass_is_withdrawn_when_any_file_behind_it_changes(slab, connect, name):
    (slab / "sizes.txt").write_text("1200")
    edit(slab / "model.py", "def build", "open(__file__.replace('model.py', 'sizes.txt')).close()\ndef build")
    check(slab)
    client = connect(slab)
    assert [client.ask("result")["state"] for _ in range(2)] == ["awaiting approval"] * 2
    text = (slab / name).read_text("utf-8")
    (slab / name).write_text(text.replace("slab", "slabs").replace("1200", "13000"), "utf-8")
    assert client.ask("result")["state"] == "stale"


def test_a_report_that_was_edited_to_pass_is_not_shown(slab, connect):
    edit(slab / "model.py", 'p["depth"]', "300")
    check(slab)
    saved = slab / "gate-results/report.json"
    saved.write_text(json.dumps(json.loads(saved.read_bytes()) | {"technicalPass": True}))
    assert connect(slab).ask("result")["state"] == "stale"


def test_a_model_that_stops_gives_its_message(slab, sit_down, page):
    edit(slab / "model.py", 'p["depth"]', 'p["thickness"]')
    user = sit_down(slab)
    user.go("Check")
    user.press("Run the check")
    expect(page.get_by_role("alert")).to_contain_text("thickness")
    expect(page.get_by_role("alert")).not_to_contain_text("Traceback")


def test_a_host_is_checked_through_its_recording_and_its_result_is_left_alone(slab, sit_down, page):
    record(slab, slab / "recording.json")
    user = sit_down(slab)
    user.tick("A Dynamo graph")
    user.go("Parts")
    user.press("List the model's parts")
    expect(page.get_by_role("alert")).to_contain_text("run the check once in Dynamo")
    user.go("Check")
    page.get_by_label("Recording").select_option("recording.json")
    user.press("Run the check")
    expect(user.report.locator("h1")).to_contain_text("PASSED")
    page.get_by_label("Recording").select_option("")
    user.press("Save for checking")
    assert verify(slab).technical_pass

    set_cell(slab / "book.xlsx", "S", "B1", 1300)
    user.go("Parts")
    user.press("Remove all checks of slab")
    user.press("List the model's parts")
    expect(user.guide).to_contain_text("Nothing checks slab yet")
