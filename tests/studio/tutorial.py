"""The steps of docs/tutorial.md. `python -m tests.studio.tutorial` retakes the manual's screenshots."""

import os
import re
from contextlib import chdir
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect

from tests.browser import open_page
from tests.studio.modeller import Modeller, serving
from tests.support import ROOT, copy_writable, edit, run
from tests.test_docs import commands

TEXT = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
ANCHOR_PIXELS = [(212, 1012), (1187, 1012), (700, 600), (250, 212)]


def walk(page, shoot=lambda name: None):
    """In the working folder. What is typed comes from the tutorial's own text."""
    demo, (_, gate), verify = commands(TEXT)
    assert run(*demo).exit_code == 0
    with serving(Path(gate)) as studio:
        user = Modeller(page, studio)
        user.begin(*re.search(r"scope, `(.*?)`. Tick `(.*?)` and `(.*?)`", TEXT).groups())
        shoot("project")
        state_parts(user, shoot)
        mark_drawing(user, shoot)

        user.go("Check")
        user.press("Run the check")
        expect(user.report.locator("h1")).to_contain_text("PASSED, awaiting approval")
        model, sound, broken = re.search(
            r"Open `(.*?)` in Notepad, replace `(.*?)` with\s`(.*?)`", TEXT
        ).groups()
        edit(Path(model), sound, broken)
        user.press("Run the check")
        expect(user.report.locator("h1")).to_contain_text("FAILED: 1 thing to mend")
        expect(user.report.locator(".cause").first).to_contain_text("span is book:Culvert!B2")
        shoot("failed")

        edit(Path(model), broken, sound)
        user.press("Run the check")
        expect(user.report.locator("h1")).to_contain_text("PASSED, awaiting approval")
        assert run(*verify).exit_code == 1
        page.get_by_label("Your name").fill("Checker")
        shoot("passed")
        user.press("Approve")
        expect(user.report.locator("h1")).to_contain_text("approved by Checker")
    assert run(*verify).exit_code == 0
    assert Path(re.search(r"report to mail is `(.*?)`", TEXT)[1]).is_file()


def state_parts(user, shoot):
    user.go("Cells")
    user.bind("B2", "B3", "B4")
    user.pick_cell("B5")
    shoot("cells")
    user.press("Bind")
    user.bind("B6", "B7")

    user.go("Parts")
    user.press("Run the model to list its parts")
    for part, name, formula in re.findall(r"^\| `(\w+)` \| `(\w+)` \| `(.*)` \|$", TEXT, re.M):
        user.state(part, **{name: formula})
    user.state("opening", moves_with=["haunch"])
    user.part("opening").evaluate("card => card.closest('.scroll').scrollTo(0, 0)")
    shoot("parts")


def mark_drawing(user, shoot):
    user.go("Drawing")
    user.press("drawing.png")
    places = re.findall(r"^\| [A-Z].* \| `(.*)` \| `(.*)` \|$", TEXT, re.M)
    for pixel, place in zip(ANCHOR_PIXELS, places, strict=True):
        user.anchor(pixel, *place)
    user.tick("blinding")
    shoot("anchors")

    user.tab("Roles")
    user.trace("opening", (325, 600), (700, 300), (1075, 600))
    user.trace("opening", (325, 600), (700, 900), (1075, 600))
    user.trace("outer_face", (250, 985), (700, 212), (1150, 985), finish=False)
    shoot("roles")
    user.press("Finish trace")
    user.choose_part("pipe")
    user.tick("Box")
    user.drag((468, 443), (632, 607))
    expect(user.guide).to_have_text("Nothing more is needed in this step.")


def show_like_sheets(page, shoot):
    with serving(copy_writable(ROOT / "samples/tunnel", Path("tunnel")) / "mine.toml") as studio:
        user = Modeller(page, studio)
        user.begin("Road tunnel", "tunnel.xlsx", "model.py:build")
        user.go("Cells")
        user.tab("T_sec_07")
        user.bind("B9", "B10", "B11")
        user.pick_cell("B16")
        shoot("sheets")


def main():
    with TemporaryDirectory() as scratch, chdir(scratch), open_page() as page:
        os.environ["SECTIONGATE_CACHE"] = str(Path(scratch, "cache"))

        def shoot(name):
            page.mouse.move(0, 0)
            page.wait_for_timeout(700)
            picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
            small = picture.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
            small.save(ROOT / f"docs/images/studio-{name}.png", optimize=True)

        page.set_viewport_size({"width": 1120, "height": 740})
        walk(page, shoot)
        show_like_sheets(page, shoot)


if __name__ == "__main__":
    main()
