import re

from sectiongate import approve, check
from sectiongate.guard.selftest import STANDING
from sectiongate.guard.verdict import verdict
from sectiongate.reports.page import report_page
from tests.guard.cases import fault, with_faults
from tests.support import edit, set_cell


def test_a_fault_can_be_found_by_keyboard_in_a_file_that_needs_nothing_else(culvert, page):
    check(culvert)
    set_cell(culvert / "culvert.xlsx", "Culvert", "B6", 350)
    edit(culvert / "model.py", 'p["pipe"]', "600")
    check(culvert)
    fetched = []
    page.on("request", lambda request: fetched.append(request.url.partition(":")[0]))
    page.goto((culvert / "gate-results/report.html").as_uri())
    assert "FAILED" in page.inner_text("h1")
    text = page.inner_text("main")
    assert "pipe is book:Culvert!B7" in text
    assert "haunch went from 200 to 350 in main" in text
    assert page.locator(".matrix td.frozen").all_inner_texts() == ["F"]

    picture = page.locator("svg")
    whole = picture.get_attribute("viewBox")
    picture.press("n")
    assert page.inner_text("#fault-label").startswith("Fault 1 of")
    close_up = picture.get_attribute("viewBox")
    picture.press("+")
    assert len({whole, close_up, picture.get_attribute("viewBox")}) == 3
    picture.press("0")
    assert picture.get_attribute("viewBox") == whole
    page.get_by_label("Model", exact=True).press("Space")
    assert page.locator("svg .model").is_hidden()
    assert page.locator("svg .unclaimed").is_hidden()
    page.get_by_role("button", name="Show the strokes").press("Enter")
    assert page.locator("svg .unclaimed").is_visible()
    assert [scheme for scheme in fetched if scheme != "data"] == ["file"]


def test_an_approved_page_shows_the_approval_and_each_detection_floor(culvert):
    check(culvert)
    report = approve(culvert, by="Checker")
    html = (culvert / "gate-results/report.html").read_text(encoding="utf-8")
    assert all(words in html for words in ("approved by Checker", "not a signature", "one source only"))
    assert all(f"{role.detection_floor_mm:.0f} mm" in html for role in report.evidence.drawings[0].roles)


def test_users_text_stays_text(page):
    typed = '</title></script>"><img src=x onerror=alert(1)> 터널 隧道 トンネル Příloha'
    evidence = with_faults(*(fault(message=typed, parts=(typed,), frame=typed + n) for n in "12"))
    page.set_content(report_page(verdict(evidence, STANDING._replace(scope=typed)), []))
    assert page.inner_text(".scope strong") == page.inner_text("h3") == typed
    assert page.locator("img").count() == 0


def test_each_cause_leads_to_its_own_fault_and_paper_gets_every_drawing(culvert, page):
    contract = (culvert / "gate.toml").read_text(encoding="utf-8")
    second = contract[contract.index("[drawings.section]") :].replace(".section", ".second")
    (culvert / "gate.toml").write_text(contract + second.replace("pipe = {", 'drain = { part = "pipe",'))
    check(culvert)
    page.goto((culvert / "gate-results/report.html").as_uri())
    assert page.locator(".drawing[open]").count() == 1
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".drawing[open]").count() == 2
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator(".drawing[open]").count() == 1

    edit(culvert / "model.py", 'p["pipe"] / 2', "220")
    edit(culvert / "model.py", "[face, rise + slab]", "[face, rise + slab - 150]")
    check(culvert)
    page.reload()
    for words, role in (("diameter of pipe", "drain|pipe"), ("outer_face", "outer_face")):
        page.locator(".cause", has_text=words).get_by_role("button").first.click()
        assert re.search(f"of \\d+\\. ({role}):", page.inner_text("#fault-label"))
    labels = []
    page.locator("#next-fault").focus()
    for key in ("Enter", "Enter", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
        labels.append(page.inner_text("#fault-label"))
    assert labels[0] == labels[3] != labels[1]
    assert page.locator(".matrix tbody th").first.inner_text() == "pipe"

    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 380
